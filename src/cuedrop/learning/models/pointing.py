"""A statement as the model reads it, and which values each of its cues points at."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from cuedrop import sentences
from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.record.statement import Direction, Limits
from cuedrop.tables import Column


class Pointer(NamedTuple):
    code: int
    """The class's position."""
    attribute: str
    direction: Direction


Pointers: TypeAlias = tuple[Pointer, ...]
Shown: TypeAlias = tuple[bool, ...]
"""For each visible attribute, whether a query showed it."""


class Hints(NamedTuple):
    """All that is known of a person but their answers."""

    statement: Pointers = ()
    skipped: tuple[Shown, ...] = ()
    revealed: tuple[Shown, ...] = ()
    """The masks that they asked to see behind."""


NO_HINTS = Hints()


def listed(direction: Direction) -> tuple[str, ...]:
    """Its levels or words, if it has any."""
    return direction if isinstance(direction, tuple) else ()


def rows_meant(direction: Direction, column: Column) -> Flags:
    """For any direction but "high", "low" and "extreme", which have no sharp edge."""
    if direction == "missing":
        return np.asarray(np.isnan(column.numbers))
    if words := column.spec.words:
        return np.asarray(column.mentions @ np.isin(words, listed(direction)) > 0)
    return passes(direction, column, column.numbers)


def limits_of(direction: Direction, column: Column) -> tuple[float, float]:
    """The numbers that values lie above and below. Without a limit, all values do."""
    limits = direction if isinstance(direction, Limits) else Limits()
    return (
        -np.inf if limits.above is None else column.number_of(limits.above),
        np.inf if limits.below is None else column.number_of(limits.below),
    )


def passes(direction: Direction, column: Column, numbers: Floats) -> Flags:
    """Which of these values of a scale lie within the limits, or are among the levels."""
    if isinstance(direction, tuple):
        return np.isin(numbers, [column.number_of(level) for level in direction])
    above, below = limits_of(direction, column)
    either_or_both = np.logical_and if above < below else np.logical_or
    return np.asarray(either_or_both(numbers > above, numbers < below))


def narrowed(statement: Pointers, columns: Sequence[Column]) -> Pointers:
    """Beside "above 80" for one class, "above 30" for another means from 30 to 80."""
    by_name, cues = {column.name: column for column in columns}, []
    for code, name, direction in statement:
        rivals = [cue.direction for cue in statement if cue.attribute == name]
        cues.append(Pointer(code, name, _up_to_the_next(direction, rivals, by_name[name])))
    return tuple(cues)


def _up_to_the_next(own: Direction, rivals: Sequence[Direction], column: Column) -> Direction:
    if not isinstance(own, Limits) or None not in (own.above, own.below):
        return own
    limits, place = [one for one in rivals if isinstance(one, Limits)], column.number_of
    if own.below is None:
        higher = (x.above for x in limits if x.below is None and place(x.above) > place(own.above))
        return Limits(own.above, min(higher, key=place, default=None))
    lower = (x.below for x in limits if x.above is None and place(x.below) < place(own.below))
    return Limits(max(lower, key=place, default=None), own.below)


def in_words(direction: Direction, column: Column) -> str:
    """What follows the attribute's name in a sentence, such as "is above 30"."""
    if isinstance(direction, tuple):
        return f"{'mentions' if column.spec.words else 'is'} {sentences.listed(direction, 'or')}"
    if isinstance(direction, str):
        return "is very low or very high" if direction == "extreme" else f"is {direction}"
    above, below = limits_of(direction, column)
    names = ("after", "before") if column.kind == "date" else ("above", "below")
    limits = zip(names, (direction.above, direction.below), strict=True)
    sides = (f"{side} {limit}" for side, limit in limits if limit is not None)
    return f"is {(' and ' if above < below else ' or ').join(sides)}"
