"""How the model changed as the answers came in."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cuedrop import evaluation
from cuedrop.errors import CuedropError
from cuedrop.evaluation.rivals import plain_scores
from cuedrop.learning import Record, Scorer
from cuedrop.learning.arrays import Indices
from cuedrop.projects.analysis.auditor import statements_in
from cuedrop.projects.analysis.scores.held_out import Evaluation, KnownRows
from cuedrop.projects.setup import Setup, Snapshot

_MOST_POINTS = 24
# A refit costs in proportion to its answers, so a long project gets fewer.
_MANY_ANSWERS, _MOST_POINTS_OF_MANY = 120, 12
# It also infers every person's habit anew, so a large team gets fewer too.
_MOST_HABITS, _FEWEST_POINTS = 200, 6
_WATCHED_ROWS = 5_000


@dataclass(frozen=True)
class CurvePoint:
    """The held-out scores of the model that the first so many answers give."""

    answers: int
    scores: Mapping[str, float | None] = field(hash=False)
    recall: Mapping[str, float | None] = field(hash=False)


@dataclass(frozen=True)
class Stage:
    """What is kept of one refit: its decisions on a fixed sample of rows, and its scores."""

    decisions: Indices
    point: CurvePoint | None


class Stages:
    """Refits the model on the first so many answers, and keeps the results that still hold.

    Each refit has today's statements, as it has today's outcomes.
    It serves for as long as the project's rows, settings and outcomes stay the same.
    """

    def __init__(self, setup: Setup, held_out: KnownRows) -> None:
        rng = np.random.default_rng(setup.settings.seed)
        self._watched = setup.learner.rows(rng.permutation(setup.standing)[:_WATCHED_ROWS])
        self._held_out = held_out
        self._kept: dict[tuple[int, int, int, Hashable], Stage | None] = {}

    def up_to(self, snapshot: Snapshot, latest: Scorer | None) -> dict[int, Stage | None]:
        """The stages by their number of answers; None where there was no model yet."""
        history = snapshot.history
        statements: Hashable = tuple(statements_in(snapshot).items())
        answers = history.opinions()
        others = history.rulings() + [one for one in history.records() if one.status == "skipped"]
        kept, stages, people = {}, {}, len({record.question.asked_of for record in answers})
        for count in _counts(len(answers), people)[:-1]:
            first = answers[:count]
            until = first[-1].trail.position if first else 0
            earlier = [record for record in others if record.trail.position < until]
            # Whatever is changed moves to the end, and so changes one of the first three.
            key = count, until, len(earlier), statements
            if key not in self._kept:
                self._kept[key] = self._stage(count, _refit(snapshot, [*first, *earlier]))
            kept[key] = stages[count] = self._kept[key]
        self._kept = kept
        return stages | {len(answers): self._stage(len(answers), latest)}

    def _stage(self, count: int, model: Scorer | None) -> Stage | None:
        if model is None:
            return None
        test = self._held_out
        decisions = evaluation.decide(model.probabilities(self._watched), test.costs)
        return Stage(decisions, _point(count, model, test) if len(test) else None)


def curve_frame(curve: Sequence[CurvePoint], latest: Evaluation) -> pl.DataFrame:
    """One row a point. The rivals use no answers, so their columns are the same in every row."""
    rivals = {
        f"{rival.name}_{metric}": value
        for rival in latest.rivals
        for metric, value in rival.scores.items()
    }
    rows = [
        {
            "answers": point.answers,
            "held_out_rows": latest.rows,
            **point.scores,
            **{f"recall_{name}": recall for name, recall in point.recall.items()},
            **rivals,
        }
        for point in curve
    ]
    return pl.DataFrame(rows).cast({pl.Null: pl.Float64})


def _counts(total: int, people: int = 1) -> list[int]:
    """Where to refit. The step doubles as answers come in, so earlier points stay of use.

    >>> _counts(12), _counts(130)[-3:], len(_counts(20_000))
    ([0, 5, 10, 12], [100, 120, 130], 9)
    """
    step, most = 5, _MOST_POINTS_OF_MANY if total > _MANY_ANSWERS else _MOST_POINTS
    most = min(most, max(_MOST_HABITS // max(people, 1), _FEWEST_POINTS))
    while total > step * most:
        step *= 2
    return [*range(0, total - step // 5, step), total]


def _refit(snapshot: Snapshot, records: Sequence[Record]) -> Scorer | None:
    chosen = {record.id for record in records}
    try:
        return snapshot.learner(lambda record: record.id in chosen).snapshot()
    except CuedropError:  # Too few labels then: of two classes, or for the user's classifier.
        return None


def _point(count: int, model: Scorer, test: KnownRows) -> CurvePoint:
    chances = model.probabilities(test.values)
    scores = evaluation.score(chances, test.truth, costs=test.costs)
    is_right = evaluation.decide(chances, test.costs) == test.truth
    recall = {
        name: float(is_right[test.truth == code].mean()) if test.sizes[code] else None
        for code, name in enumerate(test.classes)
    }
    return CurvePoint(count, plain_scores(scores), recall)
