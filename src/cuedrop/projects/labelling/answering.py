"""The annotator's side of a project: asking, answering, and changing one's mind."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from heapq import nlargest

from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.projects.errors import ConflictError, ConsentError, DoneError, NotYoursError
from cuedrop.projects.labelling.asking import put_query, release_abandoned, seconds_idle
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.notes import set_note
from cuedrop.projects.labelling.practice import practice_is_due, put_practice
from cuedrop.projects.labels import match_class
from cuedrop.projects.people import OWNER, checked_name
from cuedrop.projects.state import ProjectPart
from cuedrop.projects.storage import clock
from cuedrop.projects.storage.history import ProjectHistory, belongs_to

_RESUME_SHARE = 0.05  # Of `abandon_after`. A reload sooner than this is not worth a write.
_RATINGS = range(1, 6)


@dataclass(frozen=True)
class Progress:
    """How far one annotator has come. Imported opinions and practice rows do not count."""

    annotator: str
    answered: int
    skipped: int
    budget: int | None


class Answering(ProjectPart):
    """The labelling methods of `Project`. Repeating any of them changes nothing more."""

    def ask(self, *, annotator: str = OWNER) -> Card:
        """The row that this person holds, or else a new one. Raises DoneError at the end."""
        rows = len(self._state.learner().table)
        with self._store.writing() as history:
            annotator, settings = history.person(checked_name(annotator)), history.settings
            if not _has_consented(history, annotator):
                raise ConsentError(
                    f"{annotator} must accept the consent text before the first row."
                )
            if record := _held(history, annotator):
                if seconds_idle(record) > settings.abandon_after * _RESUME_SHARE:
                    self._store.append("resumed", record.id)
            elif practice_is_due(history, annotator, rows):
                record = put_practice(self._state, annotator)
            elif _budget_is_used(history, annotator):
                raise DoneError(f"All {settings.budget} answers of the budget are in.", "budget")
            else:
                release_abandoned(self._state)
                record = put_query(self._state, annotator, "direct")
            number = history.number(record)
        return make_card(record, self._state.setup, number)

    def consent(self, *, annotator: str = OWNER) -> datetime | None:
        """Record that this person accepts the consent text, and give the time at which they did."""
        with self._store.writing() as history:
            person = history.person(checked_name(annotator))
            if history.settings.consent is None:
                raise CuedropError("This project has no consent text to accept.")
            if not _has_consented(history, person):
                self._store.append("consented", annotator=person)
            return history.consents[person][-1].at

    def card(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """One of this person's queries as it stands now."""
        with self._store.reading() as history:
            record = _own(history, query, annotator)
            number = history.number(record)
        return make_card(record, self._state.setup, number)

    def tell(
        self,
        query: Card | int,
        label: object,
        *,
        annotator: str = OWNER,
        seconds: float | None = None,
        note: str | None = None,
        confidence: int | None = None,
    ) -> Card:
        """Save an answer, even one that comes after its row went back to the pool."""
        label = match_class(label, self._state.settings.classes)
        if seconds is not None and not 0 <= seconds < math.inf:
            raise CuedropError(f"The time taken must be 0 seconds or more, not {seconds!r}.")
        with self._changing(query, annotator) as record:
            if record.status != "answered":
                self._keep_one_answer(record)
                taken = _seconds_shown(record) if seconds is None else float(seconds)
                self._store.append("answered", record.id, label=label, seconds=taken)
            elif record.label != label:
                raise ConflictError(
                    f"Query {record.id} is already answered {record.label!r}. "
                    "Revise it to change it."
                )
            set_note(self._store, record, note)
            if confidence is not None:
                self._set_confidence(record, confidence)
        return self.card(query, annotator=annotator)

    def rate(self, query: Card | int, confidence: int, *, annotator: str = OWNER) -> Card:
        """Say how sure an answer is, from 1 (a guess) to 5. Changing the answer clears this."""
        with self._changing(query, annotator) as record:
            if record.status != "answered":
                raise ConflictError(f"Query {record.id} has no answer to rate. Answer it first.")
            self._set_confidence(record, confidence)
        return self.card(query, annotator=annotator)

    def revise(self, query: Card | int, label: object, *, annotator: str = OWNER) -> Card:
        """Change an answer. The earlier one stays in the log and in the export."""
        label = match_class(label, self._state.settings.classes)
        with self._changing(query, annotator) as record:
            if record.status != "answered":
                raise ConflictError(f"Query {record.id} has no answer to change. Answer it first.")
            if record.label != label:
                self._store.append("revised", record.id, label=label)
        return self.card(query, annotator=annotator)

    def retract(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Undo an answer or a skip. `ask` then gives this query again."""
        with self._changing(query, annotator) as record:
            if record.status == "skipped" and record.origin != "practice":
                self._check_free_again(record)
            if record.status in ("answered", "skipped"):
                self._store.append("retracted", record.id)
        return self.card(query, annotator=annotator)

    def skip(self, query: Card | int, *, annotator: str = OWNER, note: str | None = None) -> Card:
        """Pass on a row. It may go to someone else, but not to this person again."""
        with self._changing(query, annotator) as record:
            if record.status == "answered":
                raise ConflictError(f"Query {record.id} is already answered. Undo that to skip it.")
            if record.status != "skipped":
                self._store.append("skipped", record.id, seconds=_seconds_shown(record))
            set_note(self._store, record, note)
        return self.card(query, annotator=annotator)

    def reveal(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Show all but the never-shown columns. The model then trains on what was seen."""
        with self._changing(query, annotator) as record:
            if make_card(record, self._state.setup).can_reveal:
                if record.status in ("answered", "skipped"):
                    raise ConflictError(
                        f"Query {record.id} is already {record.status}. Undo that to see more."
                    )
                self._store.append("revealed", record.id)
        return self.card(query, annotator=annotator)

    def note(self, query: Card | int, text: str, *, annotator: str = OWNER) -> Card:
        """Set the query's note; an empty one clears it."""
        with self._changing(query, annotator) as record:
            set_note(self._store, record, text)
        return self.card(query, annotator=annotator)

    def history(self, *, annotator: str = OWNER, limit: int = 50, offset: int = 0) -> list[Card]:
        """This person's answered and skipped queries, the latest first."""
        with self._store.reading() as history:
            person = history.person(annotator)
            own = history.practice_of(person) + [history[q] for q in history.queries_of(person)]
            done = (record for record in own if record.status in ("answered", "skipped"))
            latest = nlargest(offset + limit, done, key=lambda record: record.position)[offset:]
            numbered = [(record, history.number(record)) for record in latest]
        setup = self._state.setup
        return [make_card(record, setup, number) for record, number in numbered]

    def progress(self, *, annotator: str = OWNER) -> Progress:
        with self._store.reading() as history:
            person = history.person(annotator)
            answered, skipped = (history.count(person, one) for one in ("answered", "skipped"))
            return Progress(person, answered, skipped, history.settings.budget)

    def rows_with_others(self, *, annotator: str = OWNER) -> int:
        """How many rows others hold that would be open to this person if they were given up."""
        with self._store.reading() as history:
            person = history.person(annotator)
            rows = {history[query].row for query in history.pending}
            return sum(all(_leaves_open(r, person) for r in history.about(row)) for row in rows)

    def _set_confidence(self, record: Record, confidence: int) -> None:
        if not self._state.settings.confidence:
            raise CuedropError("This project takes no ratings. Turn them on with confidence=True.")
        if isinstance(confidence, bool) or confidence not in _RATINGS:
            raise CuedropError(f"A rating is a whole number from 1 to 5, not {confidence!r}.")
        if confidence != record.confidence:
            self._store.append("rated", record.id, confidence=int(confidence))

    def _keep_one_answer(self, record: Record) -> None:
        """An abandoned row can come back to the same person while their old page is still open."""
        if record.origin == "practice":
            return
        with self._store.reading() as history:
            for twin in history.shown_to(str(record.annotator), record.row):
                if twin.id != record.id and twin.status == "answered":
                    raise ConflictError("This row was already answered, in another window.")
                if twin.id != record.id and twin.status == "pending":
                    self._store.append("released", twin.id)

    def _check_free_again(self, skipped: Record) -> None:
        with self._store.reading() as history:
            is_held = any(record.status == "pending" for record in history.about(skipped.row))
            if is_held and not history.settings.fixed_rows:
                raise ConflictError("That row is with someone else now, so the skip stands.")
            if _budget_is_used(history, str(skipped.annotator)):
                raise ConflictError("The budget is used, so the skip stands.")

    @contextmanager
    def _changing(self, query: Card | int, annotator: str) -> Iterator[Record]:
        with self._store.writing() as history:
            yield _own(history, query, annotator)


def _budget_is_used(history: ProjectHistory, person: str) -> bool:
    budget = history.settings.budget
    return budget is not None and history.count(person, "answered") >= budget


def _has_consented(history: ProjectHistory, person: str) -> bool:
    text, given = history.settings.consent, history.consents.get(person)
    return text is None or bool(given and given[-1].text == text)


def _held(history: ProjectHistory, person: str) -> Record | None:
    """The query to give this person again. Past the budget, only an answer that was undone."""
    held = history.held_by(person)
    if _budget_is_used(history, person):
        held = [record for record in held if record.revisions]
    held += [record for record in history.practice_of(person) if record.status == "pending"]
    return max(held, key=lambda record: record.position, default=None)


def _leaves_open(record: Record, person: str) -> bool:
    is_own = record.annotator == person
    return record.status == "released" or (record.status != "answered" and not is_own)


def _own(history: ProjectHistory, query: Card | int, annotator: str) -> Record:
    number = query.id if isinstance(query, Card) else query
    person = history.person(annotator)
    if 0 < number < history.next_id and belongs_to(history[number], person):
        return history[number]
    if number in history.practice and history.practice[number].annotator == person:
        return history.practice[number]
    raise NotYoursError(f"{annotator} has no query {number}. Ask for the current one.")


def _seconds_shown(record: Record) -> float:
    now = clock.now()
    return max(0.0, round((now - (record.shown_at or now)).total_seconds(), 3))
