"""The true classes that are known."""

from collections.abc import Hashable, Iterable, Mapping

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Details


class Outcomes(Copyable):
    """Each is `taught`, `held_out` or `set_aside`.

    The model learns nothing from a held-out row, not even from opinions on it, so that it can be
    scored there. An outcome that is set aside is neither taught nor scored on.
    """

    def __init__(self) -> None:
        self.taught: dict[int, Hashable] = {}
        self.held_out: dict[int, Hashable] = {}
        self.set_aside: dict[int, Hashable] = {}

    @property
    def sides(self) -> dict[str, dict[int, Hashable]]:
        return {"taught": self.taught, "held_out": self.held_out, "set_aside": self.set_aside}

    def of(self, row: int) -> Hashable:
        """The row's true class, or None if it is not known."""
        return self.taught.get(row, self.held_out.get(row, self.set_aside.get(row)))

    def known(self) -> dict[int, Hashable]:
        return self.taught | self.held_out | self.set_aside

    def apply(self, details: Details) -> list[int]:
        """Take in an `outcomes` event, and give the rows that it is about."""
        given = {name: labels_by_row(details.get(name, {})) for name in self.sides}
        rows = [row for some in (*given.values(), details.get("unknown", ())) for row in some]
        for name, side in self.sides.items():
            for row in rows:
                side.pop(row, None)
            side.update(given[name])
        return rows


def labels_by_row(grouped: Mapping[Hashable, Iterable[int]]) -> dict[int, Hashable]:
    """The inverse of `rows_by_class`."""
    return {row: label for label, rows in grouped.items() for row in rows}


def rows_by_class(labels: Mapping[int, Hashable]) -> dict[Hashable, list[int]]:
    """Outcomes as an `outcomes` event holds them.

    >>> rows_by_class({7: "yes", 2: "no", 3: "yes"})
    {'no': [2], 'yes': [3, 7]}
    """
    grouped: dict[Hashable, list[int]] = {}
    for row in sorted(labels):
        grouped.setdefault(labels[row], []).append(row)
    return grouped
