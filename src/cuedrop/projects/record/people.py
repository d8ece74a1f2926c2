"""The people in a log. One rule holds everywhere: case and spacing make no other person."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple, get_args

from cuedrop.errors import CuedropError
from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Event
from cuedrop.learning.record.question import Origin
from cuedrop.learning.record.record import Record, Status
from cuedrop.tables.names import fold

OWNER = "owner"
ASKED_IN_PERSON: tuple[Origin, ...] = ("practice", "direct")
ASKED_OF_PEOPLE: tuple[Origin, ...] = ("direct", "queue")
_LONGEST_NAME = 100
_NAMING_DETAILS = {"annotator", "by"}


def checked_name(name: str) -> str:
    """A person's name without the spaces around it."""
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise CuedropError(
            f"{name!r} cannot be a name. Use 1 to {_LONGEST_NAME} printable characters."
        )
    return name


class Consent(NamedTuple):
    text: str | None
    at: datetime | None


class People(Copyable):
    """Their names, what they have agreed to, and the queries that were put to them in person."""

    def __init__(self) -> None:
        self.consents: defaultdict[str, list[Consent]] = defaultdict(list)
        self.most_answers: Counter[str | None] = Counter()  # That each has had at one time.
        self._spellings = {OWNER: OWNER}
        self._queries: defaultdict[tuple[str | None, Origin, Status], dict[int, Record]]
        self._queries = defaultdict(dict)
        self._asked: Counter[tuple[str | None, Origin]] = Counter()
        self._numbers: dict[int, int] = {}

    def spelling(self, name: str) -> str:
        """A name as the log first spelled it."""
        return self._spellings.get(fold(name), name.strip())

    def respelled(self, event: Event) -> Event:
        for key in event.details.keys() & _NAMING_DETAILS:
            name = self._spellings.setdefault(fold(event.details[key]), event.details[key])
            event = event._replace(details={**event.details, key: name})
        return event

    def queries(self, person: str, status: Status, origin: Origin = "direct") -> Collection[Record]:
        return self._queries.get((person, origin, status), {}).values()

    def practice(self, person: str) -> list[Record]:
        """Their practice queries, in the order asked."""
        own = (
            one for status in get_args(Status) for one in self.queries(person, status, "practice")
        )
        return sorted(own, key=self.number)

    def has_begun(self, person: str) -> bool:
        """Whether they have had a query that counts."""
        return self._asked[person, "direct"] > 0

    def number(self, record: Record) -> int:
        """1 for a person's first query, and so on. Their practice is counted by itself."""
        return self._numbers.get(record.id, 0)

    def track(self, earlier: Record | None, record: Record) -> None:
        if record.origin not in ASKED_IN_PERSON:
            return
        whose = record.annotator, record.origin
        if earlier is None:
            self._asked[whose] += 1
            self._numbers[record.id] = self._asked[whose]
        else:
            del self._queries[*whose, earlier.status][record.id]
        self._queries[*whose, record.status][record.id] = record
        answers = len(self._queries.get((record.annotator, "direct", "answered"), ()))
        self.most_answers[record.annotator] = max(self.most_answers[record.annotator], answers)
