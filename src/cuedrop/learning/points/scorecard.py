"""Each attribute's points as a table, with the doubt about them and where they came from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from cuedrop.learning.models.basis import Term, known
from cuedrop.learning.models.belief import Belief
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.points.model import AttributePoints, Points
from cuedrop.sentences import counted
from cuedrop.tables import Column
from cuedrop.tables.column import moment_of

GAP = "(missing)"
_Z = 1.96
_SCHEMA = {
    "attribute": pl.String,
    "value": pl.String,
    "class": pl.String,
    **dict.fromkeys(["points", "doubt", "share", "start", "end"], pl.Float64),
    **dict.fromkeys(["start_points", "end_points"], pl.Float64),
    "source": pl.String,
}


class _Line(NamedTuple):
    """A range of a curve, a level, a word or the gap. Its points are a mixture of some slots'."""

    value: str
    slots: tuple[int, ...]
    mixture: tuple[float, ...]
    share: float
    is_range: bool = False


def scorecard_of(model: Points, belief: Belief, seen: Observations) -> pl.DataFrame:
    lines, pool = [], seen.pool
    for attribute, whole in zip(model.attributes, pool.visibility.attributes, strict=True):
        name, column = whole.name, whole.take(pool.reference_rows)
        attribute = _as_a_curve(attribute, column) if attribute.is_line else attribute
        source = "struck" if name in belief.struck else _source(name, belief, seen)
        for line in _lines(attribute, column):
            points = attribute.points[list(line.slots)]
            ends = attribute.knots[list(line.slots)].tolist() if line.is_range else [None] * 2
            for score, label in enumerate([None] if model.has_one_score else model.classes):
                spread = belief.spread_of_points(name, line.slots, line.mixture, score)
                middle, doubt = line.mixture @ points[:, score], spread and _Z * spread
                at_ends = points[:, score].tolist() if line.is_range else ends
                facts = middle + 0.0, doubt, line.share, *ends, *at_ends
                lines.append(
                    (name, line.value, None if label is None else str(label), *facts, source)
                )
    frame = pl.DataFrame(lines, _SCHEMA, orient="row")
    return frame.drop("class") if model.has_one_score else frame


def _as_a_curve(line: AttributePoints, column: Column) -> AttributePoints:
    knots = np.array(Term.fit(column, np.arange(len(column))).knots)
    points = line.of(Column(column.spec, np.append(knots, np.nan), np.append(knots, np.nan)))
    return replace(line, knots=knots, points=points, is_line=False)


def _lines(attribute: AttributePoints, column: Column) -> Iterator[_Line]:
    spec, knots, gap = attribute.spec, attribute.knots, len(attribute.points) - 1
    numbers = known(column)
    if not len(knots):
        for slot, name in enumerate((spec.words or spec.levels)[:gap]):
            share = attribute.shares[slot] if spec.words else np.mean(numbers == slot)
            yield _Line(name, (slot,), (1,), float(share))
    elif spec.levels or len(values := np.unique(numbers[numbers == numbers])) <= len(knots):
        for value in np.arange(len(spec.levels)) if spec.levels else values:
            below, part = divmod(float(np.interp(value, knots, range(gap))), 1)
            slots, share = (int(below), min(int(below) + 1, gap - 1)), np.mean(numbers == value)
            yield _Line(_spelled(float(value), column), slots, (1 - part, part), float(share))
    else:
        counts = np.histogram(numbers[numbers == numbers], knots)[0]
        for slot, ends in enumerate(pairwise(knots)):
            text = " to ".join(_spelled(end, column) for end in ends)
            yield _Line(text, (slot, slot + 1), (0.5, 0.5), counts[slot] / len(numbers), True)
    if (gaps := float(np.isnan(numbers).mean())) or attribute.points[gap].any():
        yield _Line(GAP, (gap,), (1,), gaps)


def _spelled(number: float, column: Column) -> str:
    if column.levels:
        return column.levels[int(number)]
    if column.kind == "date":
        return f"{moment_of(float(number)):%Y-%m-%d}"
    digits = np.format_float_positional(
        number, max(4, len(f"{abs(number):.0f}")), fractional=False, trim="-"
    )
    return f"{digits}%" if column.spec.unit == "%" else digits


def _source(name: str, belief: Belief, seen: Observations) -> str:
    """Such as "statement of kim; 41 answers of kim, lee; 30 outcomes"."""
    visible, parts = seen.pool.visibility.visible_names, []
    stating = [who for who in belief.stated_by if any(p[1] == name for p in seen.statements[who])]
    if stating:
        parts.append(_of(f"statement{'s' * (len(stating) > 1)}", stating))
    shown = seen.shown[:, visible.index(name)] if name in visible else np.zeros(len(seen), bool)
    if counts := {who: n for who, places in seen.by_annotator() if (n := int(shown[places].sum()))}:
        parts.append(_of(counted(sum(counts.values()), "answer"), list(counts)))
    for count, what in [
        (seen.outcome_count, "outcome"),
        (len(seen.settled) - seen.outcome_count, "ruling"),
    ]:
        if count:
            parts.append(counted(count, what))
    return "; ".join(parts) or "nothing yet"


def _of(what: str, people: list[str | None]) -> str:
    names = [name for name in people if name is not None]
    listed = ", ".join(names) if len(names) <= 4 else f"{len(names)} people"
    return f"{what} of {listed}" if names else what
