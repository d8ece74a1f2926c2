"""A column read as classes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import UNSEEN, Column, as_series
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.kinds import declare_column
from cuedrop.tables.table import Table

# Pairs that the alphabet would put positive first.
_NEGATIVE_FIRST = (
    ("-", "+"),
    ("nein", "ja"),
    ("nee", "ja"),
    ("normal", "abnormal"),
    ("rejected", "accepted"),
    ("rejected", "approved"),
    ("denied", "approved"),
)


@dataclass(frozen=True, eq=False)
class Target:
    """`codes` holds each row's position in `classes`, or -1 for a gap. Of two, 1 is positive."""

    name: str
    classes: tuple[Any, ...]
    codes: NDArray[np.intp]


def read_target(table: Table, name: str, *, positive: object = None) -> Target:
    """Read a column as classes, which keep their type: numbers, booleans or text.

    `positive` names a class or several. The result then has two classes, the rest and those; a
    side that merges several is named by joining them.

    >>> target = read_target(Table({"y": ["Yes", "no", "YES ", "Yes", None]}), "y")
    >>> target.classes, target.codes.tolist()
    (('no', 'Yes'), [1, 0, 1, 1, -1])
    """
    column = table[name]
    target = classes_of(column)
    if len(target.classes) < 2:
        found = f"only the class {target.classes[0]!r}" if target.classes else "no values"
        raise CuedropError(
            f"The target {column.name!r} has {found}, and needs two classes or more. "
            "Name another column, or add rows of another class."
        )
    if positive is not None:
        return _one_against_rest(target, positive)
    words = tuple(fold(str(label)) for label in target.classes)
    is_backwards = words[::-1] in _NEGATIVE_FIRST or words[-1] in _negations(words[0])
    if column.kind != "ordered" and len(words) == 2 and is_backwards:
        return _one_against_rest(target, target.classes[0])
    return target


def _negations(word: str) -> set[str]:
    return {f"{no}{joint}{word}" for no in ("no", "not", "non", "un") for joint in ("", *" -_")}


def classes_of(column: Column) -> Target:
    is_numeric = column.kind == "number" or as_series(column.cells[:1]).dtype.is_numeric()
    levelled = column
    if column.kind != "number" and (not column.levels or (column.numbers == UNSEEN).any()):
        levelled = declare_column(column.name, column.cells, "category", Context())
    filled = np.flatnonzero(~np.isnan(levelled.numbers))
    _, first, inverse = np.unique(levelled.numbers[filled], return_index=True, return_inverse=True)
    codes = np.full(len(column), -1, dtype=np.intp)
    codes[filled] = inverse
    is_from_cells = is_numeric and column.kind != "number"
    value = column.cells.item if is_from_cells else levelled.value
    return Target(column.name, tuple(value(int(row)) for row in filled[first]), codes)


def _one_against_rest(target: Target, positive: object) -> Target:
    is_several = isinstance(positive, Iterable) and not isinstance(positive, str)
    wanted = list(positive) if is_several else [positive]  # type: ignore[call-overload]
    chosen = sorted({code for label in wanted for code in _codes_named(target, label)})
    rest = [code for code in range(len(target.classes)) if code not in chosen]
    if not chosen or not rest:
        raise CuedropError(
            f"{'Every' if chosen else 'No'} class of {target.name!r} is named as positive. "
            f"Name some of: {', '.join(map(str, target.classes))}."
        )
    sides = [[target.classes[code] for code in side] for side in (rest, chosen)]
    if len(target.classes) == 2:
        classes = tuple(side[0] for side in sides)
    else:
        classes = tuple(" or ".join(map(str, side)) for side in sides)
    codes = np.where(target.codes < 0, -1, np.isin(target.codes, chosen)).astype(np.intp)
    return Target(target.name, classes, codes)


def _codes_named(target: Target, label: object) -> list[int]:
    """The class that `label` spells or, failing that, the classes that it lists with commas."""
    codes = {fold(str(known)): code for code, known in enumerate(target.classes)}
    if label in target.classes:
        return [target.classes.index(label)]
    parts = [str(label)] if fold(str(label)) in codes else str(label).split(",")
    for part in parts:
        if fold(part) not in codes:
            raise unknown_name(f"class of {target.name!r}:", part, map(str, target.classes))
    return [codes[fold(part)] for part in parts]
