"""The annotator who is always right."""

from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes
from cuedrop.simulation.annotators.protocol import Answerer
from cuedrop.tables import Table


@dataclass(frozen=True)
class Truth:
    """Gives the row's true label, whatever is shown: the ceiling."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        answers: list[int] = labels.tolist()
        return lambda shown, row: answers[row]
