"""A fitted model together with the way in which it reads rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from cuedrop.learning.arrays import Floats, Matrix
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.basis import Basis
from cuedrop.learning.models.predictors import Predictor, curve_probabilities
from cuedrop.tables import Table

Reader: TypeAlias = Encoder | Basis


class Rows:
    """Rows of a learner's table, or like them, that many models will score."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._encoded: dict[Reader, Matrix] = {}

    def __len__(self) -> int:
        return len(self._table)

    def encoded_by(self, reader: Reader) -> Matrix:
        if reader not in self._encoded:
            self._encoded[reader] = reader.encode([self._table[one.name] for one in reader.specs])
        return self._encoded[reader]


@dataclass(frozen=True, eq=False)
class Scorer:
    reader: Reader
    predictor: Predictor

    def probabilities(self, rows: Rows) -> Floats:
        """Shape (rows, classes)."""
        return self.predictor.probabilities(rows.encoded_by(self.reader))


def probabilities_of_each(scorers: Sequence[Scorer], rows: Rows) -> Floats:
    """Shape (scorers, rows, classes), for one learner's models."""
    predictors = [scorer.predictor for scorer in scorers]
    return np.asarray(curve_probabilities(predictors, rows.encoded_by(scorers[0].reader)))
