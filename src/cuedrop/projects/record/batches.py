"""The files that came in, each with what it said. What stands is what the others add up to."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Event
from cuedrop.learning.record.outcomes import labels_by_row

Kind: TypeAlias = Literal["rows", "outcomes", "opinions"]


class Change(NamedTuple):
    """What a batch did to one answer. `before` is None if it brought the answer."""

    query: int
    before: Hashable
    after: Hashable


@dataclass(frozen=True)
class Batch:
    number: int
    kind: Kind
    name: str | None
    lines: int
    digest: str | None
    """Of its rows or opinions, however they are sorted or spelled."""
    position: int
    at: datetime | None
    rows: Sequence[range]
    """Those that it holds, apart from the project's first rows."""
    outcomes: dict[int, Hashable]
    answers: Sequence[Change]
    withdrawn_at: datetime | None = None
    withdrawn_position: int | None = None


class Batches(Copyable):
    def __init__(self) -> None:
        self.every: list[Batch] = []
        self.withdrawn_rows: frozenset[int] = frozenset()

    @property
    def standing(self) -> Iterator[Batch]:
        return (batch for batch in self.every if batch.withdrawn_at is None)

    def given_before(self, digest: str) -> Batch | None:
        return next((batch for batch in self.standing if batch.digest == digest), None)

    def add(self, event: Event) -> None:
        details = event.details
        self.every.append(
            Batch(
                number=len(self.every) + 1,
                kind=details["kind"],
                name=details.get("name"),
                lines=details["lines"],
                digest=details.get("digest"),
                position=details.get("position", event.position),
                at=event.at,
                rows=[range(*ends) for ends in details.get("rows", ())],
                outcomes=labels_by_row(details.get("outcomes", {})),
                answers=[Change(*change) for change in details.get("answers", ())],
            )
        )
        self._find_withdrawn_rows()

    def withdraw(self, event: Event) -> None:
        place = event.details["batch"] - 1
        self.every[place] = replace(
            self.every[place], withdrawn_at=event.at, withdrawn_position=event.position
        )
        self._find_withdrawn_rows()

    def _find_withdrawn_rows(self) -> None:
        gone = [batch for batch in self.every if batch.withdrawn_at]
        rows = {row for batch in gone for span in batch.rows for row in span}
        if rows:
            rows.difference_update(*(span for batch in self.standing for span in batch.rows))
        if rows != self.withdrawn_rows:
            self.withdrawn_rows = frozenset(rows)


def spans_of(rows: Iterable[int]) -> list[list[int]]:
    """Rows as a `batch` event holds them.

    >>> spans_of([7, 3, 4, 5])
    [[3, 6], [7, 8]]
    """
    spans: list[list[int]] = []
    for row in sorted(set(rows)):
        if spans and spans[-1][1] == row:
            spans[-1][1] += 1
        else:
            spans.append([row, row + 1])
    return spans
