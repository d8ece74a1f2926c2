"""The default model, or plain logistic regression, as points in the table's own units."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.special import ndtr

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.classes import Classes
from cuedrop.learning.encoding import Mentions, OneHot, Scaled
from cuedrop.learning.models.basis import Term, known
from cuedrop.learning.models.shapes import knot_ranks
from cuedrop.tables import Column, ColumnSpec, Table
from cuedrop.tables.names import distinct_names


@dataclass(frozen=True, eq=False)
class AttributePoints:
    """A number, a date or an ordered category has a curve, which runs straight between its knots.

    Any other attribute has points for each level or word, and none for a new one.
    """

    spec: ColumnSpec
    knots: Floats
    """A date counts in days since 1970, and an ordered level by its place. A new one is a gap."""
    points: Floats
    """Shape (knots, levels or words + 1, scores). The last row is for a gap."""
    shares: Floats
    """Of the table's rows, for each row of `points`."""
    is_line: bool = False
    """Whether the curve goes on beyond its two knots. Otherwise it is level there."""

    @property
    def usual(self) -> Floats:
        """Shape (scores,): the points of an average row."""
        return np.zeros(self.points.shape[1]) if self.is_line else self.shares @ self.points

    def of(self, column: Column) -> Floats:
        """Shape (rows, scores)."""
        is_gap = np.isnan(numbers := known(column) if len(self.knots) else column.numbers)
        if self.spec.words:
            points = column.mentions[:, : len(self.points) - 1] @ self.points[:-1]
        elif self.is_line:
            places = (numbers - self.knots[0]) / np.ptp(self.knots)
            points = self.points[0] + np.outer(places, self.points[1] - self.points[0])
        elif len(self.knots):
            points = np.column_stack(
                [np.interp(numbers, self.knots, p) for p in self.points[:-1].T]
            )
        else:
            points = self.points[np.where(is_gap, 0, numbers).astype(np.intp)]
            points[numbers < 0] = 0
        points[is_gap] = self.points[-1]
        return np.asarray(points)

    def ranks_of(self, numbers: Floats) -> Floats:
        """About what share of the table's values lie below each of these."""
        if self.is_line:
            return np.asarray(ndtr((numbers - self.knots[0]) / np.ptp(self.knots)))
        ranks = np.interp(numbers, self.knots, knot_ranks(self.shares)[1], left=0, right=1)
        # An end that most rows share, such as no arrests, would otherwise rank as middling.
        is_least, is_most = numbers <= self.knots[0], numbers >= self.knots[-1]
        return np.asarray(ranks.clip(0.75 * is_most, 1 - 0.75 * is_least))


@dataclass(frozen=True, eq=False)
class Points:
    """A row's scores are `base` plus its attributes' points.

    Two classes, or ordered ones, share one score: the log odds of each class against the one
    before it, on average. Otherwise each class has a score, and the scores' mean is 0.
    """

    classes: tuple[Hashable, ...]
    attributes: tuple[AttributePoints, ...]
    base: Floats
    loadings: Floats
    """(classes, scores). The probabilities are the softmax of `loadings @ scores + offsets`."""
    offsets: Floats
    losses: Floats
    """(true class, decided class). The prediction is the class that is expected to lose least."""

    @property
    def has_one_score(self) -> bool:
        return len(self.base) == 1

    def of(self, table: Table) -> Floats:
        """Shape (attributes, rows, scores), for a table that was read like the model's."""
        return np.array([one.of(table[one.spec.name]) for one in self.attributes])

    def toward(self, code: int, table: Table, rows: Indices) -> dict[str, Floats]:
        """By attribute, some rows' points for one class against the others."""
        points = self.of(table.take(rows)) @ (
            self.loadings[code] - np.delete(self.loadings, code, 0).mean(0)
        )
        return {one.spec.name: own for one, own in zip(self.attributes, points, strict=True)}

    def decide(self, scores: Floats) -> Indices:
        """From (rows, scores) to places in `classes`."""
        logits = scores @ self.loadings.T + self.offsets
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray((odds @ self.losses).argmin(axis=1))

    def explain(self, table: Table, toward: Hashable = None) -> pl.DataFrame:
        """Where each class has a score, that of `toward`, or else of each row's prediction."""
        points, rows = self.of(table), np.arange(len(table))
        scores, more = np.zeros(len(table), np.intp), {}
        if toward is not None and self.has_one_score:
            raise CuedropError("These classes share one score, so leave `toward` out.")
        if not self.has_one_score:
            named = toward is not None and np.full(len(rows), Classes(self.classes).code(toward))
            scores = self.decide(self.base + points.sum(axis=0)) if named is False else named
            more = {"class": pl.Series(list(map(str, self.classes))).gather(scores)}
        names = distinct_names(["base", *more, *(one.spec.name for one in self.attributes)])
        columns = [self.base[scores], *more.values(), *points[:, rows, scores]]
        return pl.DataFrame(dict(zip(names, columns, strict=True)))


def points_of(model: Any) -> Points:
    """Of a learner's `model`, or of one that was loaded."""
    classifier, reader = model["classify"], model["encode"].encoder
    if not hasattr(classifier, "coef_"):
        raise CuedropError(
            "This model does not add up points, so it has no scorecard, no reasons and no SQL. "
            'The default model has, and so has model="logistic".'
        )
    theta = np.column_stack([classifier.coef_, classifier.intercept_])
    places = [classifier.classes_.tolist().index(label) for label in classifier.order_]
    theta = (np.vstack([0 * theta, theta]) if len(theta) == 1 else theta)[places]
    steps = np.diff(theta[:, :-1], axis=0)
    if len(theta) == 2 or (classifier.ordered_ and np.allclose(steps, steps[0])):
        loadings, scores = (
            np.arange(len(theta), dtype=float)[:, None],
            np.diff(theta, axis=0).mean(0)[None],
        )
    else:  # A class that no label has named has no odds at all, and is no part of the mean.
        loadings, scores = np.eye(len(theta)), theta - theta[theta[:, -1] > -1e8].mean(axis=0)
    spans = zip(reader.parts, reader.spans.values(), strict=True)
    attributes, shifts = zip(
        *(_attribute(part, scores[:, span].T) for part, span in spans), strict=True
    )
    classes = Classes(classifier.order_, classifier.ordered_)
    costs = np.broadcast_to(classifier.costs_, len(classes))[places]
    offsets = theta[:, -1] - loadings @ scores[:, -1]
    base = scores[:, -1] + sum(shifts)
    return Points(
        classes.labels, attributes, base, loadings, offsets - offsets[0], classes.losses(costs)
    )


def _attribute(
    part: Term | Scaled | OneHot | Mentions, weights: Floats
) -> tuple[AttributePoints, Floats]:
    """From (features, scores) weights. Also gives what they add to every row alike."""
    nothing, no_knots = np.zeros(weights.shape[1]), np.zeros(0)
    if isinstance(part, Term):
        return AttributePoints(
            part.spec, np.array(part.knots), weights, np.array(part.shares)
        ), nothing
    if isinstance(part, Scaled):
        flag = weights[1] if part.gap_share else nothing
        points = np.array([nothing, weights[0], flag]) - part.gap_share * flag
        knots, shares = (
            part.mean + np.array([0, part.scale]),
            [1 - part.gap_share, 0, part.gap_share],
        )
        return AttributePoints(part.spec, knots, points, np.array(shares), is_line=True), nothing
    usual: Floats = np.array(part.shares) @ weights
    if isinstance(part, Mentions):
        points = np.vstack([weights, nothing])
        return AttributePoints(part.spec, no_knots, points, np.append(part.shares, 0)), -usual
    slots: Sequence[int] = list(part.slots)
    points = np.vstack([weights - usual, nothing])[slots]
    shared = np.append(part.shares, 0)[slots] / np.bincount(slots)[slots]
    return AttributePoints(part.spec, no_knots, points, shared), nothing
