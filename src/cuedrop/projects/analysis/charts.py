"""The scorecard as small charts: a few lines for each attribute, however many it has."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cuedrop.learning.points import Points
from cuedrop.learning.points.scorecard import GAP

_MOST_LINES = 12
_FARTHEST_SCORE, _STEPS, _HALVINGS = 60, 12_001, 40


@dataclass(frozen=True)
class Line:
    """A range, a level, a word or the gap. `doubt` is half of a 95% interval, if there is one."""

    value: str
    points: float
    doubt: float | None


@dataclass(frozen=True)
class Chart:
    attribute: str
    source: str
    lines: tuple[Line, ...]
    left_out: int
    """How many more lines the whole scorecard has."""


@dataclass(frozen=True)
class Score:
    """A row's score is `base` plus its attributes' points. More speak for the class `toward`."""

    toward: str
    base: float
    charts: tuple[Chart, ...]
    """Those that move the score most come first."""


@dataclass(frozen=True)
class Charts:
    scores: tuple[Score, ...]
    """One, unless each class has its own."""
    decisions: tuple[str, ...]
    """How scores become a class, in words."""
    reach: float
    """The most points, up or down, that any line gives."""


def charts_of(model: Points, scorecard: pl.DataFrame) -> Charts:
    """Lines whose `value` is null are left out, as are the least telling of a long list."""
    scores = []
    for toward, base in zip(map(str, model.classes[-len(model.base) :]), model.base, strict=True):
        own = scorecard if model.has_one_score else scorecard.filter(pl.col("class") == toward)
        parts = sorted(own.partition_by("attribute"), key=_sway, reverse=True)
        scores.append(Score(toward, float(base), tuple(map(_chart, parts))))
    sizes = (abs(line.points) for one in scores for chart in one.charts for line in chart.lines)
    return Charts(tuple(scores), decisions_in_words(model), max(sizes, default=0.0))


def decisions_in_words(model: Points, digits: int = 2) -> tuple[str, ...]:
    if not model.has_one_score:
        if not np.ptp(model.losses[model.losses > 0]):
            return ("The class with the highest score is predicted.",)
        return (
            "A class's probability is exp(its score), divided by the sum of that over all classes.",
            "The class that is then expected to cost least is predicted.",
        )
    places, cuts = _cuts(model)
    lows = ["", *(f"at least {cut:z.{digits}f}" for cut in cuts)]
    highs = [*(f"below {cut:z.{digits}f}" for cut in cuts), ""]
    bands = (" and ".join(filter(None, ends)) for ends in zip(lows, highs, strict=True))
    return tuple(
        f"“{model.classes[place]}” is predicted if the score is {band or 'anything'}."
        for place, band in zip(places, bands, strict=True)
    )


def _cuts(model: Points) -> tuple[list[int], list[float]]:
    """The classes that are predicted as the score rises, and the scores at which they change."""
    grid = np.linspace(-_FARTHEST_SCORE, _FARTHEST_SCORE, _STEPS)
    decided = model.decide(grid[:, None])
    last = np.flatnonzero(np.diff(decided))
    low, high = grid[last], grid[last + 1]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        stays = model.decide(middle[:, None]) == decided[last]
        low, high = np.where(stays, middle, low), np.where(stays, high, middle)
    return decided[[*last, -1]].tolist(), high.tolist()


def _sway(lines: pl.DataFrame) -> float:
    return float(lines["points"].abs().dot(lines["share"]) or 0)


def _chart(lines: pl.DataFrame) -> Chart:
    named = lines.drop_nulls("value")
    if len(named) > _MOST_LINES:
        sway = pl.col("points").abs() * pl.col("share").sqrt()
        rank = pl.struct(is_gap=pl.col("value") == GAP, sway=sway).rank("ordinal", descending=True)
        named = named.filter(rank <= _MOST_LINES)
    shown = tuple(Line(*line) for line in named.select("value", "points", "doubt").rows())
    return Chart(lines["attribute"][0], lines["source"][0], shown, len(lines) - len(shown))
