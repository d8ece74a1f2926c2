"""The annotator's side of a project: asking, answering, and changing one's mind."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.projects import second_opinions
from cuedrop.projects.cards import Card
from cuedrop.projects.engine import Engine
from cuedrop.projects.errors import ConflictError, DoneError, NotYoursError
from cuedrop.projects.history import Entry, History
from cuedrop.projects.labels import match_class
from cuedrop.projects.store import now
from cuedrop.projects.tokens import OWNER, checked_name

_RESUME_SHARE = 0.05  # Of `abandon_after`. A reload sooner than this is not worth a write.


@dataclass(frozen=True)
class Progress:
    """How far one annotator has come. Imported opinions do not count."""

    annotator: str
    answered: int
    skipped: int
    budget: int | None


class Desk:
    """The labelling methods of `Project`. Repeating any of them changes nothing more."""

    def __init__(self, path: Path) -> None:
        self._engine = Engine(path)
        self._store = self._engine.store

    def ask(self, *, annotator: str = OWNER) -> Card:
        """The row that this person holds, or else a new one. Raises DoneError at the end."""
        annotator = checked_name(annotator)
        self._engine.pool()
        with self._store.writing() as history:
            progress = self.progress(annotator=annotator)
            if progress.budget is not None and progress.answered >= progress.budget:
                raise DoneError(f"All {progress.budget} answers of the budget are in.", "budget")
            if held := history.held_by(annotator):
                entry = held[-1]
                if now() - entry.changed_at > self._engine.patience * _RESUME_SHARE:
                    self._store.append("resumed", entry.id)
                return self._engine.card(entry)
            self._engine.release_abandoned()
            row = second_opinions.row_due(history.entries, annotator, self._engine.settings)
            return self._engine.card(self._engine.put(annotator, "direct", row))

    def card(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """One of this person's queries as it stands now."""
        with self._store.reading() as history:
            entry = _own(history, query, annotator)
        return self._engine.card(entry)

    def tell(
        self,
        query: Card | int,
        label: object,
        *,
        annotator: str = OWNER,
        seconds: float | None = None,
        note: str | None = None,
    ) -> Card:
        """Save an answer, even one that comes after its row went back to the pool."""
        label = match_class(label, self._engine.settings.classes)
        if seconds is not None and not 0 <= seconds < math.inf:
            raise CuedropError(f"The time taken must be 0 seconds or more, not {seconds!r}.")
        with self._changing(query, annotator) as entry:
            if entry.status != "answered":
                self._keep_one_answer(entry)
                taken = _seconds_shown(entry) if seconds is None else float(seconds)
                self._store.append("answered", entry.id, label=label, seconds=taken)
            elif entry.label != label:
                raise ConflictError(
                    f"Query {entry.id} is already answered {entry.label!r}. Revise it to change it."
                )
            self._engine.set_note(entry, note)
        return self.card(query, annotator=annotator)

    def revise(self, query: Card | int, label: object, *, annotator: str = OWNER) -> Card:
        """Change an answer. The earlier one stays in the log and in the export."""
        label = match_class(label, self._engine.settings.classes)
        with self._changing(query, annotator) as entry:
            if entry.status != "answered":
                raise ConflictError(f"Query {entry.id} has no answer to change. Answer it first.")
            if entry.label != label:
                self._store.append("revised", entry.id, label=label)
        return self.card(query, annotator=annotator)

    def retract(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Undo an answer or a skip. `ask` then gives this query again."""
        with self._changing(query, annotator) as entry:
            if entry.status == "skipped":
                self._check_free_again(entry)
            if entry.status in ("answered", "skipped"):
                self._store.append("retracted", entry.id)
        return self.card(query, annotator=annotator)

    def skip(self, query: Card | int, *, annotator: str = OWNER, note: str | None = None) -> Card:
        """Pass on a row. It may go to someone else, but not to this person again."""
        with self._changing(query, annotator) as entry:
            if entry.status == "answered":
                raise ConflictError(f"Query {entry.id} is already answered. Undo that to skip it.")
            if entry.status != "skipped":
                self._store.append("skipped", entry.id, seconds=_seconds_shown(entry))
            self._engine.set_note(entry, note)
        return self.card(query, annotator=annotator)

    def reveal(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Show all but the never-shown columns. The model then trains on what was seen."""
        with self._changing(query, annotator) as entry:
            if self._engine.card(entry).can_reveal:
                if entry.status in ("answered", "skipped"):
                    raise ConflictError(
                        f"Query {entry.id} is already {entry.status}. Undo that to see more."
                    )
                self._store.append("revealed", entry.id)
        return self.card(query, annotator=annotator)

    def note(self, query: Card | int, text: str, *, annotator: str = OWNER) -> Card:
        """Set the query's note; an empty one clears it."""
        with self._changing(query, annotator) as entry:
            self._engine.set_note(entry, text)
        return self.card(query, annotator=annotator)

    def history(self, *, annotator: str = OWNER, limit: int = 50, offset: int = 0) -> list[Card]:
        """This person's answered and skipped queries, the latest first."""
        done = (e for e in self._entries_of(annotator) if e.status in ("answered", "skipped"))
        latest = nlargest(offset + limit, done, key=lambda entry: entry.position)
        return [self._engine.card(entry) for entry in latest[offset:]]

    def progress(self, *, annotator: str = OWNER) -> Progress:
        statuses = [entry.status for entry in self._entries_of(annotator)]
        answered, skipped = statuses.count("answered"), statuses.count("skipped")
        return Progress(annotator, answered, skipped, self._engine.settings.budget)

    def _keep_one_answer(self, entry: Entry) -> None:
        """An abandoned row can come back to the same person while their old page is still open."""
        for twin in self._entries_of(entry.annotator):
            if twin.row == entry.row and twin.id != entry.id:
                if twin.status == "answered":
                    raise ConflictError("This row was already answered, in another window.")
                if twin.status == "pending":
                    self._store.append("released", twin.id)

    def _check_free_again(self, skipped: Entry) -> None:
        if any(e.row == skipped.row and e.status == "pending" for e in self._store.entries()):
            raise ConflictError("That row is with someone else now, so the skip stands.")
        progress = self.progress(annotator=skipped.annotator)
        if progress.budget is not None and progress.answered >= progress.budget:
            raise ConflictError("The budget is used, so the skip stands.")

    @contextmanager
    def _changing(self, query: Card | int, annotator: str) -> Iterator[Entry]:
        with self._store.writing() as history:
            yield _own(history, query, annotator)

    def _entries_of(self, annotator: str) -> list[Entry]:
        name = annotator.strip()
        return [entry for entry in self._store.entries() if entry.belongs_to(name)]


def _own(history: History, query: Card | int, annotator: str) -> Entry:
    number = query.id if isinstance(query, Card) else query
    if 0 < number < history.next_id and history[number].belongs_to(annotator.strip()):
        return history[number]
    raise NotYoursError(f"{annotator} has no query {number}. Ask for the current one.")


def _seconds_shown(entry: Entry) -> float:
    return max(0.0, round((now() - entry.shown_at).total_seconds(), 3))
