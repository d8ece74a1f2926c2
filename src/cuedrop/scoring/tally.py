"""What was noticed while rows were scored, gathered so that each thing is said just once."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from cuedrop.learning.models.shift import describe_shifts, sum_up
from cuedrop.tables import ColumnSpec, Table
from cuedrop.tables.shift import Sums

_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|, as were \S+ more|[-+0-9.,]""")


@dataclass
class Tally:
    """Shifts are sought in each batch, as one file of many may differ, and in all rows together."""

    rows: int = 0
    sums: dict[str, Sums] = field(default_factory=dict)
    shifts: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """By a column and a kind of warning, those of the first batch that had any."""

    def count(self, model: Any, features: Table, place: str, keys: Collection[str] = ()) -> None:
        """`keys` are the columns by which the batch was picked, so that it is no fair sample."""
        encoder = model["encode"].encoder
        sums = sum_up(encoder, features.columns)
        shifts = describe_shifts(encoder, {name: sums[name] for name in sums.keys() - keys})
        self.add(Tally(len(features), sums, {n: f"{place}: {text}" for n, text in shifts.items()}))

    def note(self, warnings: Iterable[str], specs: Sequence[ColumnSpec]) -> None:
        """Keep what reading a batch gave as warnings."""
        found: dict[str, list[str]] = {}
        for text in warnings:
            named = (spec.name for spec in specs if f"olumn {spec.name!r}" in text)
            kind = _PARTICULARS.sub("", text.partition(": ")[2])
            found.setdefault(f"{next(named, '')}: {kind}", []).append(text)
        self.add(Tally(spellings=found))

    def add(self, later: "Tally") -> None:
        self.rows += later.rows
        self.shifts = later.shifts | self.shifts
        self.spellings = later.spellings | self.spellings
        for name, sums in later.sums.items():
            self.sums[name] = self.sums[name] + sums if name in self.sums else sums

    def warnings(self, model: Any) -> list[str]:
        shifts = self.shifts | describe_shifts(model["encode"].encoder, self.sums)
        return [*chain(*self.spellings.values()), *shifts.values()]
