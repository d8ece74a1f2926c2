"""A project's history: a learner's, and a part for each thing that only a project has."""

from dataclasses import replace

from cuedrop.learning.record.history import History
from cuedrop.learning.record.log import Event
from cuedrop.learning.record.record import Record, by_latest_change
from cuedrop.projects.record.lookups import Lookups
from cuedrop.projects.record.people import OWNER, Consent, People
from cuedrop.projects.record.trial import TrialProgress
from cuedrop.projects.settings import Settings, from_json


class ProjectHistory(History):
    settings: Settings

    def __init__(self) -> None:
        super().__init__()
        self.added_batches: list[int] = []  # How many rows each has.
        self.people = People()
        self.lookups = Lookups()
        self.trial = TrialProgress()

    def has_consented(self, person: str) -> bool:
        text, given = self.settings.consent, self.people.consents.get(person)
        return text is None or bool(given and given[-1].text == text)

    def shown_to(self, person: str, row: int) -> list[Record]:
        """A row that was abandoned can come back to the same person, as a new query."""
        return [r for r in self.about(row) if r.origin == "direct" and r.annotator == person]

    def answers(self) -> list[Record]:
        """The answers that stand, the latest last."""
        return sorted((r for r in self.records() if r.status == "answered"), key=by_latest_change)

    def opinions(self) -> list[Record]:
        """`answers` without the owner's rulings, which are nobody's labelling."""
        return [record for record in self.answers() if record.origin != "ruling"]

    def rulings(self) -> list[Record]:
        """The rulings that stand, in the order first made."""
        return [record for record in self.answers_of(OWNER) if record.origin == "ruling"]

    def apply(self, event: Event) -> bool:
        is_news = super().apply(self.people.respelled(event))
        if is_news and event.query is not None and event.kind not in ("noted", "rated"):
            record = self[event.query]
            if event.kind == "asked" and record.origin != "practice":
                self.lookups.asked(record.row, self.outcomes)
            if record.origin == "direct":
                self._keep_seen(record)
        return is_news

    def _apply_to_all(self, event: Event) -> None:
        match event.kind:
            case "configured":
                self.settings = from_json(event.details)
                self.never_shown = self.settings.never_show
                if self.trial.ended_at is None:
                    self.trial.plan = self.settings.plan
            case "rows-added":
                self.added_batches.append(event.details["rows"])
            case "lookups":
                self.lookups.apply(event.details)
            case "consented":
                consent = Consent(self.settings.consent, event.at)
                self.people.consents[event.details["annotator"]].append(consent)
            case _:
                super()._apply_to_all(event)

    def _add(self, record: Record) -> None:
        self.people.track(None, record)
        super()._add(record)

    def _replace(self, record: Record) -> None:
        self.people.track(self[record.id], record)
        self.trial.track(self[record.id], record, self.statements)
        super()._replace(record)

    def _keep_seen(self, changed: Record) -> None:
        """What a person has seen of a row stays seen, under whichever query they answer."""
        person, row = str(changed.annotator), changed.row
        twins = self.shown_to(person, row)
        sights = twins + [record for record in self.people.practice(person) if record.row == row]
        if len(sights) > 1:
            unseen = set.intersection(*(set(sight.hidden) for sight in sights))
            revealed = any(twin.revealed for twin in twins)
            for twin in twins:
                if twin is changed or twin.status != "answered":
                    hidden = tuple(name for name in twin.hidden if name in unseen)
                    self._replace(replace(twin, hidden=hidden, revealed=revealed))
