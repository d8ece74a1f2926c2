"""A project's history: a learner's, and also its settings and its people."""

from collections import Counter

from cuedrop.learning.queries.events import Event
from cuedrop.learning.queries.history import History
from cuedrop.learning.queries.record import Record
from cuedrop.projects.people import OWNER
from cuedrop.projects.settings import Settings, from_json
from cuedrop.tables.names import fold


class ProjectHistory(History):
    settings: Settings

    def __init__(self) -> None:
        super().__init__()
        self.table_batches = 1
        self._spellings = {OWNER: OWNER}
        self._counts: Counter[tuple[str | None, str]] = Counter()

    def person(self, name: str) -> str:
        """A name as the log first spelled it."""
        return self._spellings.get(fold(name), name.strip())

    def count(self, person: str, status: str) -> int:
        """How many of the queries that were put to this person have this status."""
        return self._counts[person, status]

    def held_by(self, person: str) -> list[Record]:
        """Their pending queries, the latest last."""
        held = (self[query] for query in self.pending if belongs_to(self[query], person))
        return sorted(held, key=lambda record: record.position)

    def shown_to(self, person: str, row: int) -> list[Record]:
        """A row that was abandoned can come back to the same person, as a new query."""
        return [record for record in self.about(row) if belongs_to(record, person)]

    def answers(self) -> list[Record]:
        """The answers that stand, the latest last."""
        answers = (record for record in self.records if record.status == "answered")
        return sorted(answers, key=lambda record: record.position)

    def apply(self, event: Event) -> None:
        for key in event.details.keys() & {"annotator", "by"}:
            name = self._spellings.setdefault(fold(event.details[key]), event.details[key])
            event = event._replace(details={**event.details, key: name})
        super().apply(event)
        if event.query is not None and event.kind != "noted":
            self._keep_seen(self[event.query])

    def _keep_seen(self, changed: Record) -> None:
        """What a person has seen of a row stays seen, under whichever query they answer."""
        twins = self.shown_to(str(changed.annotator), changed.row)
        if len(twins) > 1:
            unseen = set.intersection(*(set(twin.hidden) for twin in twins))
            revealed = any(twin.revealed for twin in twins)
            for twin in twins:
                if twin is changed or twin.status != "answered":
                    hidden = tuple(name for name in twin.hidden if name in unseen)
                    self.put(twin.changed(hidden=hidden, revealed=revealed))

    def _apply_to_all(self, event: Event) -> None:
        match event.kind:
            case "configured":
                self.settings = from_json(event.details)
                self.never_shown = self.settings.never_show
            case "rows-added":
                self.table_batches += 1
            case _:
                super()._apply_to_all(event)

    def _list(self, record: Record) -> None:
        super()._list(record)
        self._counts[record.annotator, record.status] += record.origin == "direct"

    def _unlist(self, record: Record) -> None:
        super()._unlist(record)
        self._counts[record.annotator, record.status] -= record.origin == "direct"


def belongs_to(record: Record, person: str) -> bool:
    """Whether this person was asked here, and so may see and change it."""
    return record.origin == "direct" and record.annotator == person
