"""The project's learner, kept in step with the log."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

import numpy as np

from cuedrop.learning import Learner, Reason, Record
from cuedrop.projects.cards import hidden_names
from cuedrop.projects.history import Entry
from cuedrop.projects.settings import Settings
from cuedrop.tables import Table


class Pool:
    """The rows that may be asked about. Held-out rows and the truth column never enter it."""

    def __init__(
        self,
        table: Table,
        settings: Settings,
        taught: Mapping[int, str],
        held_out: Mapping[int, str],
    ) -> None:
        self.settings = settings
        self.held_out = held_out
        self._gaps = sorted(held_out)
        self._rows = np.delete(np.arange(len(table)), self._gaps)
        self._taught = {self._position(row): label for row, label in taught.items()}
        self._learner = _new_learner(table.take(self._rows) if held_out else table, settings)
        self._blank = self._learner.fork()
        self._followed: list[Entry] | None = None  # None: the learner's history is unknown.
        self._asked = 0

    def ask(self, entries: Sequence[Entry], annotator: str, row: int | None) -> dict[str, Any]:
        """Choose the next query, and give the details that the log keeps of it."""
        self._follow(self._usable(entries))
        query = self._learner.ask(annotator, row=None if row is None else self._position(row))
        self._asked = query.id
        reason = {name: value for name, value in asdict(query.reason).items() if value is not None}
        return {"row": int(self._rows[query.row]), "hidden": query.hidden, "reason": reason}

    def warm_up(self, entries: Sequence[Entry]) -> None:
        self._follow(self._usable(entries))
        if self._learner.is_fitted:
            self._learner.snapshot()

    def learner_after(self, entries: Sequence[Entry]) -> Learner:
        """A learner of one's own. It shares only the encoded rows, so any thread may use it."""
        learner = self._blank.fork()
        self._restore(learner, self._usable(entries))
        return learner

    def _follow(self, entries: list[Entry]) -> None:
        followed, self._followed = self._followed, None
        if followed is None or not self._step(followed, entries):
            self._restore(self._learner, entries)
        self._followed, self._asked = entries, len(entries)

    def _step(self, followed: list[Entry], entries: list[Entry]) -> bool:
        """Pass on only what changed, which is far cheaper than restoring. False: that failed."""
        return len(entries) == self._asked and all(
            _move(self._learner, self._record(number, entry))
            for number, (entry, earlier) in enumerate(zip_longest(entries, followed), start=1)
            if entry is not earlier
        )

    def _restore(self, learner: Learner, entries: Sequence[Entry]) -> None:
        records = [self._record(number, entry) for number, entry in enumerate(entries, start=1)]
        learner.restore(records, self._taught)

    def _usable(self, entries: Sequence[Entry]) -> list[Entry]:
        # An imported opinion may be about a held-out row.
        return [entry for entry in entries if entry.row not in self.held_out]

    def _position(self, row: int) -> int:
        return row - bisect_left(self._gaps, row)

    def _record(self, number: int, entry: Entry) -> Record:
        pair = entry.reason.get("pair")
        return Record(
            id=number,
            row=self._position(entry.row),
            annotator=entry.asked_of,
            hidden=hidden_names(entry, self.settings),
            status=entry.status,
            label=entry.label,
            revealed=entry.revealed,
            reason=Reason(**{**entry.reason, "pair": pair and tuple(pair)}),
        )


def _new_learner(table: Table, settings: Settings) -> Learner:
    truth = () if settings.truth_column is None else (settings.truth_column,)
    return Learner(
        table.drop(*truth),
        settings.classes,
        sampler=settings.sampler,
        hiding=settings.hiding,
        always_show=settings.always_show,
        never_show=[name for name in settings.never_show if name not in truth],
        exclude=[name for name in settings.exclude if name not in truth],
        base_rate=settings.base_rate,
        seed=settings.seed,
    )


def _move(learner: Learner, wanted: Record) -> bool:
    """Try to bring one of the learner's queries to the wanted state."""
    query = wanted.id
    if learner.record(query) == wanted:
        return True
    if learner.record(query).status == "answered":
        learner.retract(query)
    if learner.record(query).status == "pending":
        if wanted.revealed:
            learner.reveal(query)
        if wanted.status == "answered":
            learner.tell(query, wanted.label)
        elif wanted.status == "skipped":
            learner.skip(query)
        elif wanted.status == "released":
            learner.release(query)
    return learner.record(query) == wanted
