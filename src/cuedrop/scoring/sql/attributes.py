"""One attribute's points, from its cell."""

import re
from collections import defaultdict

import numpy as np
import polars as pl
from sqlglot import exp

from cuedrop.learning.arrays import Floats
from cuedrop.learning.points import AttributePoints
from cuedrop.scoring.sql.dialects import Dialect
from cuedrop.scoring.sql.expressions import (
    DIGITS,
    Sql,
    Step,
    case,
    is_in,
    is_null,
    join,
    part_of,
    total,
    trimmed,
)
from cuedrop.scoring.sql.measures import date_steps, number_steps
from cuedrop.scoring.sql.spellings import level_steps, mentions, word_steps
from cuedrop.tables import Column, ColumnSpec
from cuedrop.tables.column import UNSEEN
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.gaps import GAP_WORDS
from cuedrop.tables.parsing.levels import level_positions

_TRUTH_WORDS = ("no", "yes", "false", "true", "n", "y", "f", "t", "0", "1")


def reading_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """From a cell's text to the value that `points_for` takes."""
    if spec.words:
        return word_steps(spec, dialect)
    if spec.kind in ("number", "date"):
        return (number_steps if spec.kind == "number" else date_steps)(spec, dialect)
    return [*level_steps(spec, dialect), *_numeral_steps(spec, dialect)]


def points_for(attribute: AttributePoints, value: Sql) -> list[Sql]:
    """For each score."""
    spec = attribute.spec
    if spec.words:
        return [_by_words(spec, points, value) for points in attribute.points.T]
    if spec.kind in ("number", "date"):
        return [_by_curve(attribute, points, value) for points in attribute.points.T]
    keys, places = zip(*_places(spec).items(), strict=True)
    numbers = np.array([*places, UNSEEN, np.nan])
    table = attribute.of(Column(spec, numbers, numbers))
    return [_by_level(keys, points, value) for points in table.T]


def _by_curve(attribute: AttributePoints, points: Floats, number: Sql) -> Sql:
    knots, gap = attribute.knots, (is_null(number), points[-1])
    slopes = np.diff(points[:-1]) / np.diff(knots)
    lines = [
        total([start, join(exp.Mul, slope, join(exp.Sub, number, knot))])
        for start, slope, knot in zip(points, slopes, knots, strict=False)
    ]
    if attribute.is_line:
        return case(gap, otherwise=lines[0])
    below = [join(exp.LTE, number, knot) for knot in knots]
    return case(gap, *zip(below, [points[0], *lines], strict=True), otherwise=points[-2])


def _by_level(keys: tuple[str, ...], points: Floats, key: Sql) -> Sql:
    *known, new, gap = points.tolist()
    alike = defaultdict(list)
    for one, value in zip(keys, known, strict=True):
        alike[value].append(one)
    branches = [(is_in(key, some), value) for value, some in alike.items() if value != new]
    return case((is_null(key), gap), *branches, otherwise=new)


def _by_words(spec: ColumnSpec, points: Floats, text: Sql) -> Sql:
    found = [
        case((mentions(text, word, spec), value), otherwise=0)
        for word, value in zip(spec.words, points[:-1], strict=False)
        if value
    ]
    return case((is_null(text), points[-1]), otherwise=total(found))


def _places(spec: ColumnSpec) -> dict[str, float]:
    """For each spelling, its level's place or NaN. The table's reader judges other words."""
    others = {
        word: level_positions(pl.Series([word]), [word], spec.levels).item()
        for word in [*_TRUTH_WORDS, *sorted(GAP_WORDS)]
    }
    own = {fold(level): float(place) for place, level in enumerate(spec.levels)}
    # Among words, the case of a gap word matters, and has been judged.
    if any(others[word] == UNSEEN for word in GAP_WORDS):
        others = {word: others[word] for word in _TRUTH_WORDS}
    return {word: place for word, place in others.items() if place != UNSEEN} | own


def _numeral_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """A column of numbers may hold 1234 for the level 01234, and 3.0 for 3."""
    numerals = [key for key in _places(spec) if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", key)]

    def by_size(key: Sql) -> Sql:
        digits = case((is_in(part_of(key, 1, 1), "+-"), part_of(key, 2)), otherwise=key)
        is_numeral = join(
            exp.And, is_in(part_of(digits, 1, 1), DIGITS), is_in(trimmed(digits, DIGITS), ["", "."])
        )
        sizes = {float(one): one for one in numerals}
        level = case(*sizes.items(), otherwise=key, of=dialect.number(key))
        return case((is_in(key, numerals), key), (is_numeral, level), otherwise=key)

    def without_zeros(key: Sql) -> Sql:
        short = trimmed(key, "0", "TRAILING")
        is_whole = is_in(trimmed(short, DIGITS + "-", "LEADING"), ".,")
        return case((is_whole, trimmed(short, ".,", "TRAILING")), otherwise=key)

    return [without_zeros, by_size] if numerals else []
