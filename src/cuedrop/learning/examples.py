"""The labelled rows that a model is fitted to."""

from bisect import bisect_left

import numpy as np

from cuedrop.learning.arrays import Floats, Indices

# A known outcome counts as this many opinions.
OUTCOME_WEIGHT = 3.0


class Examples:
    """Known outcomes by row, then opinions by query id.

    The order does not depend on when each arrived, so neither does any model fitted to them.
    """

    def __init__(self, width: int) -> None:
        self._keys: list[tuple[bool, int]] = []
        # The last column is the intercept's 1.
        self._design = np.ones((64, width + 1))
        self._rows_and_labels = np.empty((64, 2), dtype=np.intp)

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def design(self) -> Floats:
        return self._design[: len(self)]

    @property
    def features(self) -> Floats:
        """Shape (examples, features), as the model trains on them."""
        return self._design[: len(self), :-1]

    @property
    def rows(self) -> Indices:
        return self._rows_and_labels[: len(self), 0]

    @property
    def labels(self) -> Indices:
        """Positions in the learner's classes."""
        return self._rows_and_labels[: len(self), 1]

    @property
    def outcome_count(self) -> int:
        return bisect_left(self._keys, (True, 0))

    @property
    def weights(self) -> Floats:
        """With a mean of 1, so that the penalty is as strong as it is on unweighted labels."""
        outcomes, count = self.outcome_count, len(self)
        unit = count / (count + (OUTCOME_WEIGHT - 1) * outcomes)
        weights = np.full(count, unit)
        weights[:outcomes] = OUTCOME_WEIGHT * unit
        return weights

    def put_outcome(self, row: int, features: Floats, label: int) -> None:
        self._put((False, row), row, features, label)

    def put_opinion(self, query_id: int, row: int, features: Floats, label: int) -> None:
        self._put((True, query_id), row, features, label)

    def remove_opinion(self, query_id: int) -> None:
        place, count = bisect_left(self._keys, (True, query_id)), len(self)
        del self._keys[place]
        for array in (self._design, self._rows_and_labels):
            array[place : count - 1] = array[place + 1 : count]

    def _put(self, key: tuple[bool, int], row: int, features: Floats, label: int) -> None:
        place, count = bisect_left(self._keys, key), len(self)
        if place == count or self._keys[place] != key:
            if count == len(self._design):
                self._design = np.vstack([self._design] * 2)
                self._rows_and_labels = np.vstack([self._rows_and_labels] * 2)
            if place < count:
                for array in (self._design, self._rows_and_labels):
                    array[place + 1 : count + 1] = array[place:count]
            self._keys.insert(place, key)
        self._design[place, :-1] = features
        self._rows_and_labels[place] = row, label
