"""What a sampler is given, and what it must give back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models.belief import Belief
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Predictor
from cuedrop.learning.pool import Pool
from cuedrop.learning.randomness import Purpose, keyed_rng

# Scores closer than this are tied. It is above the error of a fit, so that a resumed run,
# which fits from another starting point, makes the same picks.
TIE = 1e-7
_RUN = 16_384


@dataclass
class Situation:
    """The state of learning when a row must be chosen. A sampler changes none of it."""

    pool: Pool
    is_open: Flags
    annotator: str | None
    """Who will be asked."""
    examples: Observations
    belief: Belief
    """What the model makes of each annotator, and of the truth."""
    fitter: Fitter
    query_id: int

    @property
    def predictor(self) -> Predictor:
        """The model as fitted to the labels."""
        return self.belief.fitted

    @cached_property
    def rng(self) -> np.random.Generator:
        return keyed_rng(self.pool.seed, Purpose.ROW, self.query_id)

    @cached_property
    def open_rows(self) -> Indices:
        return np.flatnonzero(self.is_open)

    def best(self, score: Callable[[Indices], Floats], count: int) -> Indices:
        """The `count` open rows with the highest `score(rows)`, scored in runs to bound memory."""
        rows = self.open_rows
        runs = [score(rows[start : start + _RUN]) for start in range(0, len(rows), _RUN)]
        return self.best_of(rows, np.concatenate(runs), count)

    def best_of(self, rows: Indices, scores: Floats, count: int) -> Indices:
        """The `count` of `rows` (ascending) with the highest scores, best first; ties by lot."""
        if len(rows) == 1:
            return rows
        least = scores.max() if count == 1 else np.partition(scores, -count)[-count]
        contenders = np.flatnonzero(scores >= least - TIE)
        if count == 1:
            winner = self.rng.integers(len(contenders)) if len(contenders) > 1 else 0
            return rows[contenders[winner : winner + 1]]
        order = (-scores[contenders]).argsort(kind="stable")
        ranked = scores[contenders[order]]
        if not (is_lower := ranked[1:] - ranked[:-1] < -TIE).all():
            lots = self.rng.permutation(len(contenders))
            order = order[np.lexsort((lots[order], np.append(0, is_lower.cumsum())))]
        return rows[contenders[order[:count]]]


@runtime_checkable
class Sampler(Protocol):
    def rank(self, situation: Situation, count: int) -> Indices:
        """`count` distinct open rows, the most worth asking about first."""
