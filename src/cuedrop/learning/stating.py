"""Checking a statement against the classes and the attributes that its author can see."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from numbers import Real
from typing import Any

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning.classes import Classes
from cuedrop.learning.record.statement import Cues, Direction, Limits, StatedCue, Statement
from cuedrop.tables import Column
from cuedrop.tables.names import find, fold

_ALONG_A_SCALE = ("high", "low", "extreme")
_SIDES = ("above", "below")


def checked_statement(cues: Cues, classes: Classes, visible: Sequence[Column]) -> Statement:
    """Names, levels and words come out as the table spells them."""
    if not isinstance(cues, Mapping) or not all(isinstance(c, Mapping) for c in cues.values()):
        example = {classes.labels[-1]: {visible[0].name: directions_for(visible[0])[0]}}
        raise CuedropError(f"A statement says what points to each class, as in {example}.")
    columns, stated = {column.name: column for column in visible}, []
    for label, own in cues.items():
        for given, direction in own.items():
            name = _one_of("attribute", given, list(columns))
            known = classes.labels[classes.code(label)]
            stated.append(StatedCue(known, name, _checked_direction(direction, columns[name])))
    for (label, name), count in Counter(cue[:2] for cue in stated).items():
        if count > 1:
            raise CuedropError(f"{name!r} is named twice for {label!r}. Give it one direction.")
    for (name, _), count in Counter(cue[1:] for cue in stated).items():
        if count == len(classes):
            raise CuedropError(
                f"The same values of {name!r} point to every class. Name them for one."
            )
    return tuple(stated)


def directions_for(column: Column) -> tuple[str, ...]:
    """Those that are one word."""
    has_a_scale = column.has_numbers and column.kind != "category"
    return (*_ALONG_A_SCALE * has_a_scale, "missing")


def _checked_direction(given: Any, column: Column) -> Direction:
    named, choices = directions_for(column), column.spec.words or column.levels
    if isinstance(given, str) and fold(given) in named:
        return fold(given)
    if isinstance(given, Mapping) and "high" in named and given:
        sides = {_one_of("kind of limit", side, _SIDES): limit for side, limit in given.items()}
        limits = Limits(**{side: _checked_limit(limit, column) for side, limit in sides.items()})
        if limits.above == limits.below:
            raise CuedropError(f"The two limits of {column.name!r} are the same. Give one.")
        return limits
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    what = "word" if column.spec.words else "level"
    if choices and (listed := list(given) if is_list else [given] * bool(find(given, choices))):
        found = {_one_of(f"{what} of {column.name!r}:", one, choices) for one in listed}
        return tuple(one for one in choices if one in found)
    right = [*map(repr, named), *["a limit under 'above' or 'below'"] * ("high" in named)]
    if choices:
        some = ", ".join(choices[:30]) + " and more" * (len(choices) > 30)
        right.append(f"a list of its {what}s ({some})")
    raise CuedropError(
        f"{given!r} is no direction for {column.name!r}. "
        f"Give {', '.join(right[:-1])} or {right[-1]}."
    )


def _checked_limit(given: object, column: Column) -> float | str:
    if column.levels:
        return _one_of(f"level of {column.name!r}:", given, column.levels)
    if column.kind == "date" and isinstance(given, str | date):
        with suppress(ValueError):
            return datetime.fromisoformat(str(given)).isoformat().removesuffix("T00:00:00")
    if column.kind == "number" and isinstance(given, Real) and not isinstance(given, bool):
        with suppress(OverflowError):
            if math.isfinite(number := float(given)):
                return int(number) if number.is_integer() else number
    example = "a date such as 2024-12-31" if column.kind == "date" else "a number, without quotes"
    raise CuedropError(f"{given!r} cannot be a limit of {column.name!r}. Give {example}.")


def _one_of(what: str, given: object, names: Sequence[str]) -> str:
    if (found := find(given, names)) is None:
        raise unknown_name(what, given, names)
    return found
