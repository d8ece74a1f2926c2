"""One person's answers, in the two forms that the explanations read."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class Answers:
    binned: Indices
    """(answers, attributes): the bin of each value, shown or not."""
    shown: Flags
    """(answers, attributes)."""
    design: Floats
    """(answers, features + 1): the encoded rows as they were seen, then the intercept's 1."""
    labels: Indices
    class_count: int

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, places: Indices) -> Self:
        rows = self.binned[places], self.shown[places], self.design[places]
        return type(self)(*rows, self.labels[places], self.class_count)

    def thinned(self, most: int) -> Self:
        """At most so many, picked by their content, so that their order makes no difference."""
        if len(self) <= most:
            return self
        keys = (self.design * np.sqrt(np.arange(2, self.design.shape[1] + 2))).sum(axis=1)
        order = np.lexsort((self.labels, keys))
        return self.take(order[np.arange(most) * len(self) // most])
