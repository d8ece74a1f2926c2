"""One person's answers, as cues see them."""

from dataclasses import dataclass

from cuedrop.learning.arrays import Flags, Indices


@dataclass(frozen=True)
class Answers:
    binned: Indices
    """(answers, attributes): the bin of each value, shown or not."""
    shown: Flags
    """(answers, attributes)."""
    labels: Indices
    class_count: int

    def __len__(self) -> int:
        return len(self.labels)
