"""A project's history: a learner's, and also its settings and its people."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from cuedrop.learning.record.events import Event, after, opened
from cuedrop.learning.record.history import History
from cuedrop.learning.record.record import Record
from cuedrop.projects.people import OWNER
from cuedrop.projects.settings import Settings, from_json
from cuedrop.tables.names import fold


class Consent(NamedTuple):
    text: str | None
    at: datetime | None


class ProjectHistory(History):
    settings: Settings

    def __init__(self) -> None:
        super().__init__()
        self.added_batches: list[int] = []  # How many rows each has.
        # Rows that were listed to be looked up: chosen ones to teach, and random ones to score on.
        self.suggested: set[int] = set()
        self.drawn: set[int] = set()
        # Rows that were asked about before their outcome was known, and the outcomes before that.
        self.asked_blind: set[int] = set()
        self.known_from_the_start: set[int] = set()
        self.trial_answers = 0
        # This history as it stood when the trial's last planned answer came in.
        self.at_end_of_trial: ProjectHistory | None = None
        self._planned_answers: int | None = None
        self._spellings = {OWNER: OWNER}
        self._counts: Counter[tuple[str | None, str]] = Counter()
        self.consents: defaultdict[str, list[Consent]] = defaultdict(list)
        # By their ids: -1, -2 and so on. They are kept apart from the records, which count.
        self.practice: dict[int, Record] = {}
        self._practice_ids: defaultdict[str | None, list[int]] = defaultdict(list)
        self._query_ids: defaultdict[str | None, list[int]] = defaultdict(list)

    @property
    def table_batches(self) -> int:
        return 1 + len(self.added_batches)

    @property
    def in_trial(self) -> bool:
        return self._planned_answers is not None and self.at_end_of_trial is None

    def person(self, name: str) -> str:
        """A name as the log first spelled it."""
        return self._spellings.get(fold(name), name.strip())

    def count(self, person: str, status: str) -> int:
        """How many of the queries that were put to this person have this status."""
        return self._counts[person, status]

    def queries_of(self, person: str) -> Sequence[int]:
        """The ids of the queries that were put to this person, in order."""
        return self._query_ids.get(person, ())

    def practice_of(self, person: str | None) -> list[Record]:
        return [self.practice[query] for query in self._practice_ids.get(person, ())]

    def number(self, record: Record) -> int:
        """1 for a person's first query, and so on. Practice rows are numbered apart."""
        if record.origin == "practice":
            return self._practice_ids[record.annotator].index(record.id) + 1
        return bisect_left(self.queries_of(str(record.annotator)), record.id) + 1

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

    def opinions(self) -> list[Record]:
        """`answers` without the owner's rulings, which are nobody's labelling."""
        return [record for record in self.answers() if record.origin != "ruling"]

    def rulings(self) -> list[Record]:
        """The rulings that stand, in the order first made."""
        return [record for record in self.answers_of(OWNER) if record.origin == "ruling"]

    def apply(self, event: Event) -> None:
        for key in event.details.keys() & {"annotator", "by"}:
            name = self._spellings.setdefault(fold(event.details[key]), event.details[key])
            event = event._replace(details={**event.details, key: name})
        if event.query is not None and event.query < 0:
            self._apply_to_practice(event, event.query)
            return
        super().apply(event)
        if event.query is not None and event.kind not in ("noted", "rated"):
            record = self[event.query]
            if event.kind == "asked" and record.origin == "direct":
                self._query_ids[record.annotator].append(record.id)
            if event.kind == "asked" and self.outcome(record.row) is None:
                if not self.asked_blind:
                    self.known_from_the_start = set(self.outcomes())
                self.asked_blind.add(record.row)
            self._keep_seen(record)
            if self.in_trial and self.trial_answers == self._planned_answers:
                self.at_end_of_trial = self.copy()

    def _apply_to_practice(self, event: Event, query: int) -> None:
        self.position += 1
        if event.kind == "asked":
            record = opened(event, self.position)
            self._practice_ids[record.annotator].append(query)
        else:
            record = after(self.practice[query], event, self.position, self.never_shown)
        self.practice[query] = record

    def _keep_seen(self, changed: Record) -> None:
        """What a person has seen of a row stays seen, under whichever query they answer."""
        twins = self.shown_to(str(changed.annotator), changed.row)
        sights = twins + [r for r in self.practice_of(changed.annotator) if r.row == changed.row]
        if len(sights) > 1:
            unseen = set.intersection(*(set(sight.hidden) for sight in sights))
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
                plan = self.settings.plan
                self._planned_answers = None if plan is None else plan.answers
            case "rows-added":
                self.added_batches.append(event.details["rows"])
            case "lookups":
                self.suggested.update(event.details.get("suggested", ()))
                self.drawn.update(event.details.get("drawn", ()))
            case "consented":
                consent = Consent(self.settings.consent, event.at)
                self.consents[event.details["annotator"]].append(consent)
            case _:
                super()._apply_to_all(event)

    def _list(self, record: Record) -> None:
        super()._list(record)
        self._counts[record.annotator, record.status] += record.origin == "direct"
        self.trial_answers += record.arm is not None and record.status == "answered"

    def _unlist(self, record: Record) -> None:
        super()._unlist(record)
        self._counts[record.annotator, record.status] -= record.origin == "direct"
        self.trial_answers -= record.arm is not None and record.status == "answered"


def belongs_to(record: Record, person: str) -> bool:
    """Whether this person was asked here, and so may see and change it."""
    return record.origin == "direct" and record.annotator == person
