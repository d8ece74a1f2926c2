"""What one annotator may do: ask, answer, and change their mind."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from cuedrop.errors import ConflictError, CuedropError
from cuedrop.learning.record.record import Record, by_latest_change
from cuedrop.learning.record.statement import Cues
from cuedrop.projects.errors import ConsentError, DoneError
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.chooser import Chooser
from cuedrop.projects.labelling.progress import own_query, progress_of
from cuedrop.projects.labels import match_class, match_statement
from cuedrop.projects.record import clock
from cuedrop.projects.record.clock import seconds_since
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.record.people import checked_name
from cuedrop.projects.setup import Setup

_RESUME_SHARE = 0.05  # Of `abandon_after`. A reload sooner than this is not worth a write.
_RATINGS = range(1, 6)
_TICK = timedelta(milliseconds=1)  # Exports tell no closer times apart.


class Desk:
    """The log's rules say what may befall a query. These are a project's terms on top of them:
    consent, the budget, whose query it is, and one answer a person to each row.
    """

    def __init__(self, journal: ProjectJournal, setup: Setup, name: str) -> None:
        self._journal = journal
        self._history = journal.history
        self._setup = setup
        self._settings = setup.settings
        self._person = journal.history.people.spelling(name)
        self._age = 0.0

    @contextmanager
    def backdated(self, query: Card | int, age: float) -> Iterator[None]:
        """What the block does to this query was done `age` seconds ago, and has waited since.

        Whatever the age, that was after the row was given, and after the last decision on it.
        """
        trail, now = self._own(query).trail, clock.now()
        known = filter(None, [trail.asked_at, *(one.at for one in trail.revisions)])
        earliest = max([*known, *(one.at for one in trail.decisions if one.at)]) + _TICK
        self._age = max(0.0, min(age, (now - earliest).total_seconds()))
        try:
            with self._journal.dated(now - timedelta(seconds=self._age)):
                yield
        finally:
            self._age = 0.0

    def consent(self) -> datetime | None:
        checked_name(self._person)
        if self._settings.consent is None:
            raise CuedropError("This project has no consent text to accept.")
        if not self._history.has_consented(self._person):
            self._journal.consent(self._person)
        return self._history.people.consents[self._person][-1].at

    def state_cues(self, cues: Cues) -> None:
        statement = match_statement(cues, self._settings.classes, self._setup.visibility.visible)
        self._journal.state(checked_name(self._person), statement)

    def ask(self, chooser: Chooser) -> Card:
        person, settings = checked_name(self._person), self._settings
        if not self._history.has_consented(self._person):
            raise ConsentError(f"{person} must accept the consent text before the first row.")
        if held := self._held():
            is_idle = seconds_since(held.trail.changed_at) > settings.abandon_after * _RESUME_SHARE
            return self._card(self._journal.resume(held.id) if is_idle else held)
        if self._budget_is_used():  # What they still hold is of more use to others.
            for record in list(self._history.people.queries(self._person, "pending")):
                self._journal.release(record.id)
            raise self._out_of_budget()
        release_abandoned(self._journal)
        return self._card(self._journal.ask(chooser.for_person(person)))

    def tell(
        self,
        query: Card | int,
        label: object,
        seconds: float | None = None,
        note: str | None = None,
        confidence: int | None = None,
    ) -> Card:
        label = match_class(label, self._settings.classes)
        if seconds is not None and not 0 <= seconds < math.inf:
            raise CuedropError(f"The time taken must be 0 seconds or more, not {seconds!r}.")
        record = self._own(query)
        if record.status != "answered":
            if not self._has_room_for(record):
                raise self._out_of_budget()
            self._keep_one_answer(record)
        taken = self._seconds_shown(record) if seconds is None else float(seconds)
        self._journal.answer(record.id, label, seconds=taken)
        if confidence is not None:
            self.rate(record.id, confidence)
        return self.note(record.id, note)

    def rate(self, query: Card | int, confidence: int) -> Card:
        record = self._own(query)
        if not self._settings.confidence:
            raise CuedropError("This project takes no ratings. Turn them on with confidence=True.")
        if isinstance(confidence, bool) or confidence not in _RATINGS:
            raise CuedropError(f"A rating is a whole number from 1 to 5, not {confidence!r}.")
        return self._card(self._journal.rate(record.id, int(confidence)))

    def revise(self, query: Card | int, label: object, undoes: bool = False) -> Card:
        label = match_class(label, self._settings.classes)
        return self._card(self._journal.revise(self._own(query).id, label, undoes=undoes or None))

    def retract(self, query: Card | int) -> Card:
        record = self._own(query)
        if record.status == "skipped" and record.origin != "practice":
            self._check_free_again(record.row)
        return self._card(self._journal.retract(record.id))

    def skip(self, query: Card | int, note: str | None = None, undoes: bool = False) -> Card:
        record = self._own(query)
        self._journal.skip(record.id, seconds=self._seconds_shown(record), undoes=undoes or None)
        return self.note(record.id, note)

    def reveal(self, query: Card | int) -> Card:
        return self._card(self._journal.reveal(self._own(query).id))

    def conceal(self, query: Card | int) -> None:
        self._journal.conceal(self._own(query).id)

    def note(self, query: Card | int, text: str | None) -> Card:
        """None leaves the note as it is."""
        record = self._own(query)
        return self._card(record if text is None else self._journal.note(record.id, text))

    def _own(self, query: Card | int) -> Record:
        return own_query(self._history, self._person, query)

    def _card(self, record: Record) -> Card:
        return make_card(record, self._setup, self._history)

    def _budget_is_used(self) -> bool:
        done = progress_of(self._history, self._person)
        return done.budget is not None and done.answered >= done.budget

    def _out_of_budget(self) -> DoneError:
        return DoneError(f"All {self._settings.budget} answers of the budget are in.", "budget")

    def _has_room_for(self, record: Record) -> bool:
        """A budget that was lowered takes nothing away: an undone answer can be given again."""
        if record.origin == "practice" or not self._budget_is_used():
            return True
        answered = progress_of(self._history, self._person).answered
        most = self._history.people.most_answers[self._person]
        return bool(record.trail.revisions) and answered < most

    def _seconds_shown(self, record: Record) -> float:
        return max(0.0, round(seconds_since(record.trail.shown_at) - self._age, 3))

    def _held(self) -> Record | None:
        """The query to give again."""
        people = self._history.people
        held = filter(self._has_room_for, people.queries(self._person, "pending"))
        practice = people.queries(self._person, "pending", "practice")
        return max([*held, *practice], key=by_latest_change, default=None)

    def _keep_one_answer(self, record: Record) -> None:
        """An abandoned row can come back to the same person while their old page is still open."""
        if record.origin == "practice":
            return
        for twin in self._history.shown_to(self._person, record.row):
            if twin.id != record.id and twin.status == "answered":
                raise ConflictError("This row was already answered, in another window.")
            if twin.id != record.id and twin.status == "pending":
                self._journal.release(twin.id)

    def _check_free_again(self, row: int) -> None:
        is_held = any(record.status == "pending" for record in self._history.about(row))
        if is_held and not self._settings.fixed_rows:
            raise ConflictError("That row is with someone else now, so the skip stands.")
        if self._budget_is_used():
            raise ConflictError("The budget is used, so the skip stands.")


def release_abandoned(journal: ProjectJournal) -> None:
    """A queued row stays on offer in the other tool, however long it waits."""
    history = journal.history
    for record in [history[query] for query in sorted(history.pending)]:
        idle = seconds_since(record.trail.changed_at)
        if record.origin == "direct" and idle > history.settings.abandon_after:
            journal.release(record.id)
