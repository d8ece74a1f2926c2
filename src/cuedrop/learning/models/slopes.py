"""A model summed up as one weight for each plain feature."""

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.basis import Basis
from cuedrop.learning.models.predictors import Binary, Multinomial
from cuedrop.learning.models.scorer import Scorer
from cuedrop.learning.pool import Pool

_ROWS = 5000


def slopes_of(scorer: Scorer, pool: Pool) -> Floats:
    """Shape (scores, features). A curve gives the slope of the straight line that fits it best."""
    if not isinstance(scorer.predictor, Binary | Multinomial):
        raise CuedropError("Only a linear model has weights. Inspect `learner.model`.")
    theta, basis = np.atleast_2d(scorer.predictor.theta)[:, :-1], scorer.reader
    if not isinstance(basis, Basis):
        return theta
    rows = pool.reference_rows[:_ROWS]
    slots, features = basis.encode(pool.visibility.attributes, rows), pool.features[rows]
    slopes = []
    for own, span in zip(basis.spans.values(), pool.encoder.spans.values(), strict=True):
        points, plain = slots[:, own] @ theta[:, own].T, features[:, span].astype(np.float64)
        slopes.append(np.linalg.lstsq(plain - plain.mean(axis=0), points, rcond=1e-5)[0])
    return np.vstack(slopes).T
