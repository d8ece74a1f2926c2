"""Choosing the next rows and their masks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Indices
from cuedrop.learning.choosing.hiding.protocol import Case, HidingPolicy, Mask
from cuedrop.learning.choosing.samplers import Sampler, Situation
from cuedrop.learning.choosing.samplers.batches import varied_batch
from cuedrop.learning.choosing.samplers.random import cold_start
from cuedrop.learning.record.record import Record


@dataclass(frozen=True)
class Turn:
    """An annotator is waiting for rows. A strategy reads this to choose them."""

    situation: Situation
    sampler: Sampler
    has_model: bool
    """False during the warm-up, when the belief has no predictor yet."""
    answers: Sequence[Record]

    def best_rows(self, count: int) -> list[int]:
        """The sampler's first `count` rows, or all that are open, passing over near-copies."""
        available = int(np.count_nonzero(self.situation.is_open))
        best = varied_batch(self._rank, self.situation.pool, min(count, available), available)
        return list(best.tolist())

    def ranked_rows(self, count: int) -> list[int]:
        """Like `best_rows`, with any near-copies: for picking one of them."""
        return list(self._rank(min(count, int(np.count_nonzero(self.situation.is_open)))).tolist())

    def case(self, row: int, place: int = 0) -> Case:
        """A row as a hiding policy is given it, for the query at this place in the batch."""
        now = self.situation
        return Case(now.pool, row, now.annotator, now.query_id + place, self.answers, now.belief)

    def _rank(self, count: int) -> Indices:
        now = self.situation
        if not self.has_model:
            return cold_start(now.pool.features, now.is_open, now.examples.rows, count, now.rng)
        ranked = np.asarray(self.sampler.rank(now, count))
        rows = ranked.tolist() if ranked.ndim == 1 and ranked.dtype.kind in "iu" else []
        _check_rows(rows, count, now, self.sampler)
        return ranked


def choose(policy: HidingPolicy, turn: Turn, count: int) -> list[tuple[int, Mask]]:
    """A policy with a `choose` of its own picks each row together with its mask."""
    if together := getattr(policy, "choose", None):
        chosen = list(together(turn, count))
        _check_rows([row for row, _ in chosen], count, turn.situation, policy)
        return chosen
    rows = turn.best_rows(count)
    return [(row, policy.hide(turn.case(row, place))) for place, row in enumerate(rows)]


def _check_rows(rows: list[int], count: int, situation: Situation, chooser: object) -> None:
    is_open = situation.is_open
    valid = {row for row in rows if 0 <= row < len(is_open) and is_open[row]}
    if not len(valid) == len(rows) == count:
        raise CuedropError(f"{chooser!r} must return {count} distinct open rows; got {rows}.")
