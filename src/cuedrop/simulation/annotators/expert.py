"""The annotator who weighs everything."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes, Flags, Floats
from cuedrop.learning.encoding import Encoder
from cuedrop.simulation.annotators.protocol import Answerer, attributes_of
from cuedrop.tables import Table

# A category's one-hot features sum to a constant, so their covariance alone has no inverse.
RIDGE = 1e-3


@dataclass(frozen=True)
class Expert:
    """Logistic regression on all attributes, a hidden one at its mean given those shown."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        from sklearn.linear_model import LogisticRegression

        columns = attributes_of(pool)
        encoder = Encoder.fit(columns)
        encoded = encoder.encode(columns).astype(np.float64)
        model = LogisticRegression(max_iter=1000).fit(encoded, labels)
        weights, intercepts, classes = model.coef_, model.intercept_, model.classes_.tolist()
        guesser = _ConditionalMean(encoded)

        def answer(shown: Mapping[str, object], row: int) -> int:
            features, known = np.zeros(encoded.shape[1]), np.zeros(encoded.shape[1], dtype=bool)
            for column, part in zip(columns, encoder.parts, strict=True):
                if column.name in shown:
                    span, number = encoder.spans[column.name], column.number_of(shown[column.name])
                    part.write(np.array([number]), features[span, None])
                    known[span] = True
            filled = guesser.fill(features, known)
            scores = weights @ filled + intercepts
            return int(classes[int(scores[0] > 0) if len(scores) == 1 else scores.argmax()])

        return answer


class _ConditionalMean:
    """Fills in hidden features by linear regression on the known ones: the Gaussian mean."""

    def __init__(self, centred: Floats) -> None:
        from scipy.linalg.lapack import dposv

        self._solve = dposv  # a Cholesky solve without the checks, which cost more than it does
        self._covariance = centred.T @ centred / len(centred) + RIDGE * np.eye(centred.shape[1])
        self._precision = np.linalg.inv(self._covariance)

    def fill(self, features: Floats, known: Flags) -> Floats:
        """Both forms give the same mean; the one with the smaller system is used."""
        shown, hidden = known.nonzero()[0], (~known).nonzero()[0]
        features[hidden] = 0
        if 0 < len(hidden) <= len(shown):
            rows = self._precision.take(hidden, axis=0)
            features[hidden] = -self._solve(rows.take(hidden, axis=1), rows @ features)[1]
        elif 0 < len(shown) < len(hidden):
            rows = self._covariance.take(shown, axis=0)
            loadings = self._solve(rows.take(shown, axis=1), features[shown])[1]
            features[hidden] = (loadings @ rows)[hidden]
        return features
