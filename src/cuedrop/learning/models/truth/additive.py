"""The one fit: a Bayesian logistic regression on the shapes, about a prior mean."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.learning.models import prior
from cuedrop.learning.models.shapes import Shape, Shapes
from cuedrop.learning.models.solver import Fit, Prior, solve
from cuedrop.learning.models.truth.shares import chances_of, offsets_for

ROUNDS = 4
_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Posterior:
    theta: Floats
    """The likeliest weights."""
    _root: Matrix
    _fit: Fit

    def variance_along(self, direction: Floats) -> float:
        """That of the sum of `direction * theta`, where the direction sums to 0 over classes."""
        along = direction[1:] if len(direction) == 2 else direction
        return self._fit.variance_along(along.ravel() @ self._root)


class Additive:
    """The additive models of one table. Their weights have the shape (classes, shapes + 1).

    Two classes, or ordered ones, share one score: each class's logit is a multiple of it.
    """

    def __init__(self, shapes: Shapes, class_count: int, *, ordered: bool) -> None:
        self.shapes, self.class_count = shapes, class_count
        steps = np.arange(class_count) - (class_count - 1) / 2
        has_one_score = ordered or class_count == 2
        self.loadings = steps[:, None] if has_one_score else np.eye(class_count) / 2**0.5
        """(classes, scores): how far each score moves each class's logit."""
        # The lines share one scale. The other shapes of each attribute have one of their own.
        groups = np.where(shapes.kinds == Shape.LINE, 0, 1 + shapes.owners)
        self._groups = np.tile(groups, self.loadings.shape[1])

    def logits(self, theta: Floats) -> Floats:
        """(classes, rows) of the sample."""
        return np.ascontiguousarray((self.shapes.sample @ theta.T).T)

    def shares(self, theta: Floats) -> Floats:
        """The mean probability of each class."""
        return np.asarray(chances_of(self.logits(theta)).mean(axis=1))

    def with_shares(self, theta: Floats, shares: Floats, design: Matrix | None = None) -> Floats:
        """With these mean probabilities over the rows of `design`, or else of the sample."""
        logits = self.logits(theta) if design is None else (design @ theta.T).T
        intercepts = theta[:, -1] + offsets_for(logits, shares)
        return np.column_stack([theta[:, :-1], intercepts])

    def spread(self, theta: Floats) -> float:
        """That of each logit over the sample."""
        return float(np.sqrt(self.logits(theta - theta.mean(axis=0)).var(axis=1).mean()))

    def unit(self, theta: Floats) -> Floats:
        """Scaled to a spread of 1."""
        spread = self.spread(theta)
        return np.asarray((theta - theta.mean(axis=0)) / (spread if spread > 1e-6 else 1))

    def strike(self, opinion: Floats, names: Collection[str]) -> Floats:
        """The other attributes take over its spread, and the classes stay as common.

        The opinion was formed with the struck ones in view, so none of their part is passed on.
        """
        if not names or not opinion.any():
            return opinion
        rest = self.shapes.without(opinion, names)
        rest /= max(self.spread(rest), prior.LEAST_LEFT)
        return (
            self.with_shares(prior.SPREAD * rest, self.shares(prior.SPREAD * opinion))
            / prior.SPREAD
        )

    def fit(
        self, design: Matrix, labels: Indices, centre: Floats, usual: float, rounds: int
    ) -> Posterior:
        """A weight lies about `usual` from the `centre`.

        In each further round, every group of shapes gets the scale that best explains the labels.
        """
        is_two, groups, weights = self.class_count == 2, self._groups, np.ones(len(labels))
        mean = centre[1:] - centre[:1] if is_two else centre
        root, shared = self._root.copy(), slice(len(groups))
        variances = np.full(groups.max() + 1, usual**2)
        draws, scales = np.zeros(root.shape[1]), np.ones(root.shape[1])
        for _ in range(rounds):
            growth = np.append(np.sqrt(variances[groups]), scales[len(groups) :]) / scales
            root.data *= growth.repeat(np.diff(root.indptr))
            around, scales = Prior(mean.ravel(), root), scales * growth
            fit = solve(design, labels, weights, draws / growth, prior=around, tolerance=_TOLERANCE)
            draws = fit.draws
            # MacKay's update: the squares that were fitted, for each weight that the labels settle.
            squares = np.bincount(groups, draws[shared] ** 2) * variances
            settled = np.bincount(groups, 1 - fit.variances()[shared]).clip(0)
            variances = (squares + prior.FIRMNESS * usual**2) / (settled + prior.FIRMNESS)
            # Rows that were chosen for being hard make every line look weak, so they only widen.
            variances[0] = max(variances[0], usual**2)
        theta = mean + (root @ draws).reshape(mean.shape)
        return Posterior(self.loadings @ theta if is_two else theta, root, fit)

    @cached_property
    def _root(self) -> Matrix:
        """A column for each shape of each score, and then one for each intercept."""
        loadings = np.ones((1, 1)) if self.class_count == 2 else self.loadings
        width, spreads = len(self.shapes) + 1, np.array(prior.SHAPES)[self.shapes.kinds]
        of_shapes = sparse.diags_array(spreads, shape=(width, width - 1))
        of_intercept = prior.INTERCEPT * sparse.eye_array(width, 1, k=1 - width)
        parts = [
            sparse.kron(loadings, of_shapes, format="coo"),
            sparse.kron(np.eye(len(loadings)), of_intercept, format="coo"),
        ]
        return sparse.hstack(parts, format="csc")
