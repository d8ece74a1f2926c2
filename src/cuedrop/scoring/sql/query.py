"""The whole query: cells are read, their points are added, and the scores become the answers."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import polars as pl
from sqlglot import exp

from cuedrop.errors import CuedropError
from cuedrop.learning.models.storing.document import CALIBRATION
from cuedrop.learning.points import AttributePoints, Points, points_of
from cuedrop.scoring.predictions import predictions_frame
from cuedrop.scoring.sql.attributes import points_for, reading_steps
from cuedrop.scoring.sql.dialects import Dialect, as_text
from cuedrop.scoring.sql.expressions import Sql, Value, case, join, sql, total, weighted
from cuedrop.scoring.sql.stages import TABLE, Stages, cell
from cuedrop.tables import ColumnSpec

# The query for SQLite repeats its work for each answer, so it grows with the cube of the classes.
MOST_CLASSES_FOR_SQLITE = 20
_LONGEST_POSTGRES_NAME = 63
# PostgreSQL raises an error where a result is too small for a float.
_LEAST_LOG_ODDS = -300.0
_EXPECTED = {
    "number": "a number",
    "date": "a date, a timestamp, or text like 2024-01-31 or 2024-01-31 14:30:00",
    "list": "text, with ; or , between the items",
    "text": "text",
}


def to_sql(model: Any, dialect: str | None = None) -> str:
    """One SELECT from `cases`, which gives what `cuedrop predict` gives."""
    target, points = Dialect.named(dialect), points_of(model)
    own = pl.DataFrame(schema={one.spec.name: pl.String for one in points.attributes})
    names = predictions_frame(own, own, model).columns[own.width :]
    _check_limits(points, names, target)
    stages = Stages()
    used = [one for one in points.attributes if one.points.any()]
    scores = _scores(stages, used, points, target)
    answers = _answers(stages, scores, points, model.classes_.tolist())
    if calibration := CALIBRATION[model["classify"].calibrated_]:
        answers.append(sql(calibration))
    query = stages.query(dict(zip(names, answers, strict=True)), target)
    text = f"{_heading([one.spec for one in used], target)}{target.write(query)}\n"
    if "\0" in text:
        raise CuedropError("A name, level or word has a NUL character, which SQL cannot hold.")
    return text


def _check_limits(points: Points, names: list[str], dialect: Dialect) -> None:
    if dialect.is_for_sqlite and len(points.classes) > MOST_CLASSES_FOR_SQLITE:
        raise CuedropError(
            f"The {dialect.name} dialect holds {MOST_CLASSES_FOR_SQLITE} classes, and this model "
            f"has {len(points.classes)}. Name another dialect, such as duckdb or postgres."
        )
    longest = max(names, key=lambda name: len(name.encode()))
    if dialect.name == "postgres" and len(longest.encode()) > _LONGEST_POSTGRES_NAME:
        raise CuedropError(
            f"PostgreSQL would cut the column name {longest!r} to {_LONGEST_POSTGRES_NAME} bytes. "
            "Give that class a shorter name."
        )


def _scores(
    stages: Stages, used: list[AttributePoints], points: Points, dialect: Dialect
) -> list[Sql]:
    """Every cell is first made text, so that any type of column will do."""
    values = [as_text(cell(one.spec.name)) for one in used]
    steps = [reading_steps(one.spec, dialect) for one in used]
    for steps_now in zip_longest(*steps, fillvalue=sql):
        values = stages.add([step(one) for step, one in zip(steps_now, values, strict=True)])
    parts = zip(points.base, *map(points_for, used, values), strict=True)
    return stages.add([dialect.number(total(some)) for some in parts])


def _answers(stages: Stages, scores: list[Sql], points: Points, ranked: list[Any]) -> list[Sql]:
    """The prediction and the probabilities. A tie goes to the class that is first in `ranked`."""
    logits = stages.add(
        [
            total([offset, *weighted(loadings, scores)])
            for offset, loadings in zip(points.offsets, points.loadings, strict=True)
        ]
    )
    top, *logits = stages.add([_at_the_best(exp.GTE, logits, logits), *logits])
    odds = stages.add([_odds(join(exp.Sub, logit, top)) for logit in logits])
    places = [points.classes.index(label) for label in ranked]
    losses = [total(weighted(points.losses[:, place], odds)) for place in places]
    chances = [exp.Div(this=one, expression=total(odds), typed=True) for one in odds]
    both = stages.add([*losses, *chances])
    return [_at_the_best(exp.LTE, both[: len(ranked)], ranked), *both[len(ranked) :]]


def _odds(logit: Sql) -> Sql:
    return case((join(exp.LT, logit, _LEAST_LOG_ODDS), 0.0), otherwise=exp.Exp(this=logit))


def _at_the_best(beats: type[exp.Binary], values: list[Sql], results: Sequence[Value]) -> Sql:
    """The result for the first value that no later one beats."""
    wins = [
        join(exp.And, *(join(beats, value, later) for later in values[place + 1 :]))
        for place, value in enumerate(values[:-1])
    ]
    return case(*zip(wins, results, strict=False), otherwise=results[-1])


def _heading(specs: list[ColumnSpec], dialect: Dialect) -> str:
    lines = [
        f"A cuedrop model, in the {dialect.name} dialect.",
        f"It reads a table or view named {TABLE}, in which NULL is a gap, and these columns:",
        *(f"  {_quoted(spec.name)}: {_expected(spec)}" for spec in specs),
    ]
    return "".join(f"-- {line}\n" for line in lines)


def _expected(spec: ColumnSpec) -> str:
    if spec.unit == "%":
        return "a number, with 35 for 35%"
    return _EXPECTED.get(spec.kind, "a level, as text, a number or a boolean")


def _quoted(name: str) -> str:
    """On one line, so that it cannot end the comment."""
    return json.dumps(name, ensure_ascii=not name.isprintable())
