"""How an attribute's values are spread, told so that no single row's value stands out."""

import math
from dataclasses import dataclass

import numpy as np

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.tables import Column
from cuedrop.tables.column import moment_of
from cuedrop.tables.words import fewest_rows

_TAIL = 0.05
_BARS = 16


@dataclass(frozen=True)
class Histogram:
    """Of the middle nine tenths of the values. The three marks are rounded, and written out."""

    low: str
    median: str
    high: str
    bars: tuple[float, ...]
    """From `low` to `high`. The tallest is 1."""
    median_at: float
    """From 0, at `low`, to 1."""


def histogram_of(column: Column) -> Histogram | None:
    """None unless the column holds numbers or dates, and enough of them."""
    values = np.sort(column.numbers[~np.isnan(column.numbers)]).astype(float)
    beyond = fewest_rows(len(column)) - 1
    if column.kind not in ("number", "date") or len(values) <= 2 * beyond + 1:
        return None
    tail = max(beyond, int(_TAIL * len(values)))
    if values[tail] == values[-1 - tail]:  # Nearly all are alike, so the tails are what matters.
        tail = beyond
    middle = values[tail:-tail]
    low, median, high = middle[0], middle[len(middle) // 2], middle[-1]
    counts, edges = _counts(middle)
    marks = (_written(float(mark), float(high - low), column) for mark in (low, median, high))
    low_mark, median_mark, high_mark = marks
    return Histogram(
        low_mark,
        median_mark,
        high_mark,
        bars=tuple((counts / counts.max()).round(2).tolist()),
        median_at=round(float(np.interp(median, edges[[0, -1]], [0, 1])), 2),
    )


def common_choices(column: Column) -> dict[str, float]:
    """The share of rows with each level or word that several have, the commonest first.

    Ordered levels are a scale, so they come whole and in their order.
    """
    if names := column.spec.words:
        counts: Indices = np.asarray(column.mentions.sum(axis=0), dtype=np.intp)
    elif names := column.levels:
        counts = np.bincount(column.numbers[column.numbers >= 0].astype(int), minlength=len(names))
    else:
        return {}
    places = np.arange(len(names))
    if column.kind != "ordered":
        places = np.argsort(-counts, stable=True)[: (counts >= fewest_rows(len(column))).sum()]
    return {names[place]: round(float(counts[place]) / len(column), 2) for place in places}


def _counts(ascending: Floats) -> tuple[Floats, Floats]:
    low, high = ascending[0], ascending[-1]
    if low == high:
        return np.ones(1), np.array([low - 1, high + 1])
    if (ascending % 1 == 0).all() and high - low < _BARS**2:
        # Each bar takes as many whole numbers, or the bars would look like a comb.
        width = math.ceil((high - low + 1) / _BARS)
        return np.histogram(ascending, np.arange(low - 0.5, high + width, width))
    return np.histogram(ascending, np.linspace(low, high, _BARS + 1))


def _written(number: float, span: float, column: Column) -> str:
    """To three digits, or as many as tell the marks apart."""
    if column.kind == "date":
        return f"{moment_of(number):{'%Y-%m-%d' if span > 2 or not span else '%Y-%m-%d %H:%M'}}"
    if number == 0:
        return "0"
    sizes = [abs(number) / 100, *[span / 10] * (span > 0)]
    rounded = round(number, -math.floor(math.log10(min(sizes))))
    return f"{rounded:,.15g}" if abs(rounded) >= 10_000 else f"{rounded:.15g}"  # 1990 is a year.
