"""Choosing rows by a model that is too slow to refit while an annotator waits."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from cuedrop.learning import Sampler, Situation
from cuedrop.learning.arrays import Indices
from cuedrop.projects.setup import Snapshot
from cuedrop.projects.worker import result_of

_LENGTH = 300
_ROWS_SCORED = 30_000


def draw_up(snapshot: Snapshot) -> list[int]:
    """The rows that the slow model would ask about next, out of a sample of the open ones."""
    learner, history = snapshot.learner(), snapshot.history
    is_open = history.open_to(None, len(learner.table))
    if not learner.is_fitted or not is_open.any():
        return []
    rng = np.random.default_rng([history.settings.seed, history.position])
    among = np.zeros_like(is_open)
    among[rng.permutation(np.flatnonzero(is_open))[:_ROWS_SCORED]] = True
    return [question.row for question in learner.propose(None, _LENGTH, among=among)]


class Shortlist:
    """A sampler that follows the slow model's latest list, while the next is being drawn up.

    Until there is a list, and beyond its end, `quick` chooses by the learner's linear model.
    """

    def __init__(self, start_next: Callable[[], Future[list[int]]], quick: Sampler) -> None:
        self._start_next = start_next
        self._quick = quick
        self._rows = np.zeros(0, dtype=np.intp)
        self._coming: Future[list[int]] | None = None

    def rank(self, situation: Situation, count: int) -> Indices:
        if self._coming is None or self._coming.done():
            if self._coming is not None:
                self._take(self._coming)
            self._coming = self._start_next()
        # The list may be about rows that were added after this learner was made.
        rows = self._rows[self._rows < len(situation.is_open)]
        rows = rows[situation.is_open[rows]]
        return rows[:count] if len(rows) >= count else self._quick.rank(situation, count)

    def _take(self, drawn: Future[list[int]]) -> None:
        try:
            self._rows = np.array(result_of(drawn), dtype=np.intp)
        except Exception as error:  # The user's classifier may raise anything.
            self._rows = self._rows[:0]
            warnings.warn(f"A linear model chooses the rows for now. {error}", stacklevel=1)
