"""Each file that comes in is a batch, which can be listed and taken back."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.record.batches import Batch, Change, Kind
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.split import settle
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import ColumnSpec, ReadOptions, Table, load_table, source_name

_TIME = pl.Datetime("us", "UTC")
_LISTED = {"batch": pl.Int64, "kind": pl.String, "name": pl.String, "lines": pl.Int64}


@dataclass(frozen=True)
class Arrival:
    """A table that is given to a project, and what to call its batch."""

    table: Table
    name: str | None

    @classmethod
    def of(cls, data: Any, name: str | None, like: Sequence[ColumnSpec] = ()) -> Self:
        """The project will interpret the columns, so no kind is guessed for them."""
        if name is None and isinstance(data, str | PathLike):
            name = name_of(data)
        return cls(load_table(data, ReadOptions(as_text=list), like), name)

    def log(
        self, journal: ProjectJournal, kind: Kind, digest: str | None = None, **said: Any
    ) -> int:
        return journal.add_batch(kind, self.name, len(self.table), digest, **said)


@dataclass(frozen=True)
class Withdrawal:
    """How many rows, outcomes and answers were taken back, or went back to what they were."""

    batch: int
    rows: int
    outcomes: int
    answers: int

    def __str__(self) -> str:
        counts = {"Rows": self.rows, "Outcomes": self.outcomes, "Answers": self.answers}
        said = " ".join(f"{what} taken back: {n:,}." for what, n in counts.items() if n)
        return f"Batch {self.batch} is withdrawn. {said or 'Nothing rested on it alone.'}"


def name_of(source: str | PathLike[str]) -> str:
    """Without its folder, and without a database's password."""
    return Path(source_name(source)).name


def digest_of(said: pl.DataFrame, outcomes: Mapping[int, str] | None = None) -> str:
    """The same for the same lines in any order. `outcomes` go with some of the lines."""
    lines = said.write_ndjson().splitlines()
    for line, label in (outcomes or {}).items():
        lines[line] += label
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()


def given_before(batch: Batch) -> str:
    return (
        f"This was given before, as batch {batch.number}, so it changes nothing. To undo a later "
        "correction, withdraw the batch that made it."
    )


def batches_frame(history: ProjectHistory) -> pl.DataFrame:
    lines = [
        (b.number, b.kind, b.name, b.lines, b.at, b.withdrawn_at) for b in history.batches.every
    ]
    return pl.DataFrame(lines, {**_LISTED, "added_at": _TIME, "withdrawn_at": _TIME}, orient="row")


def withdraw(workspace: Workspace, number: int) -> Withdrawal:
    """Leave the project as if the batch had never come. Doing so again changes nothing more."""
    with workspace.writing() as (journal, _):
        history = journal.history
        batch = _numbered(history.batches.every, number)
        if batch.withdrawn_at:
            return Withdrawal(batch.number, 0, 0, 0)
        rows, outcomes = history.batches.withdrawn_rows, history.outcomes.known()
        journal.withdraw(batch.number)
        rows = history.batches.withdrawn_rows - rows
        for query in sorted(history.pending):
            if history[query].row in rows:
                journal.release(query)
        answers = _take_back_answers(journal, batch)
        settle(journal, workspace.setup)
        changed = sum(history.outcomes.of(row) != label for row, label in outcomes.items())
        return Withdrawal(batch.number, len(rows), changed, answers)


def _numbered(batches: Sequence[Batch], number: object) -> Batch:
    if (
        isinstance(number, bool)
        or not isinstance(number, Integral)
        or not 0 < int(number) <= len(batches)
    ):
        raise CuedropError(
            f"There is no batch {number!r}. `cuedrop withdraw PROJECT`, or project.batches(), "
            "lists those that came in."
        )
    return batches[int(number) - 1]


def _take_back_answers(journal: ProjectJournal, withdrawn: Batch) -> int:
    """Each answer goes back through the withdrawn batches, as far as nothing else has said it."""
    history, changes = journal.history, defaultdict[int, list[tuple[Batch, Change]]](list)
    for batch in history.batches.every:
        for change in batch.answers:
            changes[change.query].append((batch, change))
    start = journal.position
    for query in dict.fromkeys(change.query for change in withdrawn.answers):
        label: Hashable = history[query].label
        for batch, change in reversed(changes[query]):
            if not batch.withdrawn_at:
                break
            label = change.before if change.after == label else label
        if history[query].status != "answered":
            continue
        if label is None:
            journal.release(query)
        else:
            journal.revise(query, label)
    return journal.position - start
