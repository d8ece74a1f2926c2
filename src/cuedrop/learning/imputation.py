"""A row as its annotator saw it: hidden features are what the shown ones lead one to expect."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg.lapack import dposv

from cuedrop.learning.arrays import Floats
from cuedrop.learning.encoding import Encoder

SAMPLE_ROWS = 2000
# Shrinks each guess toward the mean: an annotator infers less than a regression would.
_RIDGE = 0.5


class Imputer:
    """Ridge regression of the hidden features on the shown, over a sample of the pool."""

    def __init__(self, encoder: Encoder, sample: Floats) -> None:
        self._spans = encoder.spans
        centred = sample.astype(np.float64)
        self._covariance = centred.T @ centred / len(centred) + _RIDGE * np.eye(centred.shape[1])

    def fill(self, features: Floats, hidden: Sequence[str]) -> Floats:
        is_shown = np.ones(len(features), dtype=bool)
        for name in hidden:
            is_shown[self._spans[name]] = False
        shown = is_shown.nonzero()[0]
        if not len(shown):
            return np.zeros_like(features)
        rows = self._covariance.take(shown, axis=0)
        loadings = dposv(rows.take(shown, axis=1), features[shown])[1]
        return np.where(is_shown, features, loadings.dot(rows))
