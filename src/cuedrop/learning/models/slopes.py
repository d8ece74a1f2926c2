"""A model summed up as one weight for each plain feature."""

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.basis import Basis
from cuedrop.learning.models.predictors import Binary, Multinomial
from cuedrop.learning.models.scorer import Scorer
from cuedrop.learning.pool import Pool

_ROWS = 5000


def slopes_of(scorer: Scorer, pool: Pool) -> dict[str, Floats]:
    """By feature, a weight for each score. A curve gives the slope of its best line."""
    if not isinstance(scorer.predictor, Binary | Multinomial):
        raise CuedropError("Only a linear model has weights. Inspect `learner.model`.")
    theta, basis = np.atleast_2d(scorer.predictor.theta)[:, :-1], scorer.reader
    if not isinstance(basis, Basis):
        return dict(zip(pool.encoder.feature_names, theta.T, strict=True))
    rows = pool.reference_rows[:_ROWS]
    slots, features = basis.encode(pool.visibility.attributes, rows), pool.features[rows]
    slopes: dict[str, Floats] = {}
    for term in basis.parts:
        own, span = basis.spans[term.spec.name], pool.encoder.spans[term.spec.name]
        if term.spec.words:
            names, found = term.feature_names[:-1], theta[:, own].T[:-1]
        else:
            points, plain = slots[:, own] @ theta[:, own].T, features[:, span].astype(np.float64)
            names = pool.encoder.feature_names[span]
            found = np.linalg.lstsq(plain - plain.mean(axis=0), points, rcond=1e-5)[0]
        slopes.update(zip(names, found, strict=True))
    return slopes
