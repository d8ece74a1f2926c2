"""What was noticed while rows were scored, gathered so that each thing is said just once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from cuedrop.learning.shift import Sums, describe_shifts, sum_up
from cuedrop.tables import Table


@dataclass
class Tally:
    """Shifts are sought in each batch, as one file of many may differ, and in all rows together."""

    rows: int = 0
    sums: dict[str, Sums] = field(default_factory=dict)
    shifts: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    """Like `shifts`, the first warning for each column, by its name."""

    def count(self, model: Any, features: Table, place: str, keys: Collection[str] = ()) -> None:
        """`keys` are the columns by which the batch was picked, so that it is no fair sample."""
        encoder = model["encode"].encoder
        sums = sum_up(encoder, features.columns)
        shifts = describe_shifts(encoder, {name: sums[name] for name in sums.keys() - keys})
        self.add(Tally(len(features), sums, {n: f"{place}: {text}" for n, text in shifts.items()}))

    def note(self, warnings: Iterable[str], features: Table, place: str) -> None:
        """Keep what reading a batch gave as warnings."""
        for text in warnings:
            named = (name for name in features.names if f"olumn {name!r}" in text)
            self.spellings.setdefault(next(named, text), f"{place}: {text}")

    def add(self, later: "Tally") -> None:
        self.rows += later.rows
        self.shifts = later.shifts | self.shifts
        self.spellings = later.spellings | self.spellings
        for name, sums in later.sums.items():
            self.sums[name] = self.sums[name] + sums if name in self.sums else sums

    def warnings(self, model: Any) -> list[str]:
        shifts = self.shifts | describe_shifts(model["encode"].encoder, self.sums)
        return [*self.spellings.values(), *shifts.values()]
