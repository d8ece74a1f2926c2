"""A project's history: a learner's, and a part for each thing that only a project has."""

from collections.abc import Hashable
from dataclasses import replace

from cuedrop.learning.record.history import History
from cuedrop.learning.record.log import Event
from cuedrop.learning.record.outcomes import Outcomes
from cuedrop.learning.record.record import Record, by_latest_change
from cuedrop.projects.record.batches import Batches
from cuedrop.projects.record.lookups import Lookups
from cuedrop.projects.record.people import ASKED_OF_PEOPLE, OWNER, Consent, People
from cuedrop.projects.record.trial import TrialProgress
from cuedrop.projects.settings import Settings, from_json
from cuedrop.trials.places import Places

_FIRST_SPLIT = 2  # Its position. It follows the first settings.


class ProjectHistory(History):
    settings: Settings

    def __init__(self) -> None:
        super().__init__()
        self.added_batches: list[int] = []  # How many rows each has.
        self.batches = Batches()
        self.first_split = Outcomes()  # That of the truth column, when the project began.
        self.related: frozenset[int] = frozenset()  # The other rows of cases that are held out.
        self.people = People()
        self.lookups = Lookups()
        self.trial = TrialProgress()

    @property
    def budget_in_trial(self) -> int | None:
        """What spot checks leave of a person's budget."""
        if (budget := self.settings.budget) is None:
            return None
        known = len(self.outcomes.taught) + len(self.outcomes.held_out)
        return budget - min(int(budget * self.settings.spot_checks + 1e-9), known)

    @property
    def places(self) -> Places:
        assert self.trial.plan is not None
        return Places(self.trial.plan, self, self.budget_in_trial, host=OWNER)

    def arm_for(self, person: str) -> int | None:
        """The arm in which this person may answer in the running trial, if there is one."""
        return self.places.arm_for(person) if self.trial.missing > 0 else None

    def opinions_due(self, row: int) -> int:
        """How many people have answered this row when asked, or hold it now."""
        asked = (record for record in self.about(row) if record.origin in ASKED_OF_PEOPLE)
        return sum(record.status in ("pending", "answered") for record in asked)

    def has_consented(self, person: str) -> bool:
        text, given = self.settings.consent, self.people.consents.get(person)
        return text is None or bool(given and given[-1].text == text)

    def shown_to(self, person: str, row: int) -> list[Record]:
        """A row that was abandoned can come back to the same person, as a new query."""
        return [r for r in self.about(row) if r.origin == "direct" and r.annotator == person]

    def answers(self) -> list[Record]:
        """The answers that stand, the latest last."""
        gone = self.batches.withdrawn_rows
        answers = (r for r in self.records() if r.status == "answered" and r.row not in gone)
        return sorted(answers, key=by_latest_change)

    def opinions(self) -> list[Record]:
        """`answers` without the owner's rulings, which are nobody's labelling."""
        return [record for record in self.answers() if record.origin != "ruling"]

    def rulings(self) -> list[Record]:
        """The rulings that stand, in the order first made."""
        gone = self.batches.withdrawn_rows
        return [r for r in self.answers_of(OWNER) if r.origin == "ruling" and r.row not in gone]

    def standing_outcomes(self) -> tuple[dict[int, Hashable], dict[int, int]]:
        """Each row's latest outcome in the batches that stand, and the position of its first."""
        labels = self.first_split.known()
        known_at = dict.fromkeys(labels, _FIRST_SPLIT)
        for batch in self.batches.standing:
            for row in batch.outcomes.keys() - self.batches.withdrawn_rows:
                labels[row] = batch.outcomes[row]
                known_at.setdefault(row, batch.position)
        return labels, known_at

    def apply(self, event: Event) -> bool:
        is_news = super().apply(self.people.respelled(event))
        if is_news and event.query is not None and event.kind not in ("noted", "rated"):
            record = self[event.query]
            if event.kind == "asked" and record.origin != "practice":
                self.lookups.picked_at.setdefault(record.row, event.position)
            if record.origin == "direct":
                self._keep_seen(record)
        self.trial.end_if_complete(event.position, self.outcomes.held_out)
        return is_news

    def _apply_to_all(self, event: Event) -> None:
        match event.kind:
            case "configured":
                self.settings = from_json(event.details)
                self.never_shown = self.settings.never_show
                if not self.trial.is_over:
                    self.trial.plan = self.settings.plan
            case "rows-added":
                self.added_batches.append(event.details["rows"])
            case "lookups":
                self.lookups.apply(event)
            case "batch":
                self.batches.add(event)
            case "withdrawn":
                self.batches.withdraw(event)
            case "unassigned":
                for record in [self[query] for query in event.details["queries"]]:
                    question = record.question._replace(arm=None, chance=None)
                    self._replace(replace(record, question=question))
            case "trial-abandoned":
                self.trial.is_abandoned = True
            case "trial-concluded":
                self.trial.result = event.details
            case "related":
                self.related = frozenset(event.details["rows"])
            case "consented":
                consent = Consent(self.settings.consent, event.at)
                self.people.consents[event.details["annotator"]].append(consent)
            case _:
                super()._apply_to_all(event)
                if event.position == _FIRST_SPLIT:
                    self.first_split = self.outcomes.copy()
        if event.kind in ("batch", "withdrawn", "related"):
            self._bar(self.related | self.batches.withdrawn_rows)

    def _add(self, record: Record) -> None:
        self.people.track(None, record)
        super()._add(record)

    def _replace(self, record: Record) -> None:
        self.people.track(self[record.id], record)
        self.trial.track(record, self.statements)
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
