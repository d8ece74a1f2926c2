"""The rows that rank highest for a class, kept as the batches go by.

Until the list is final, its first column holds each row's log odds in place of its rank.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError, require_count, unknown_name
from cuedrop.learning.classes import favoured_class
from cuedrop.learning.models.predictors import Multinomial
from cuedrop.tables import names


def ranked_class(model: Any, named: object = None) -> Hashable:
    """The class of this name, however a user types it, or else the model's favoured one."""
    classifier = model["classify"]
    classes: list[Hashable] = list(classifier.order_)
    if named is None:
        return favoured_class(classes, classifier.ordered_)
    spelled = list(map(str, classes))
    if (found := names.find(named, spelled)) is None:
        raise unknown_name("class", named, spelled)
    return classes[spelled.index(found)]


@dataclass(frozen=True)
class Shortlist:
    size: int
    label: Hashable

    def __post_init__(self) -> None:
        require_count("top", self.size, least=1)

    def best_of(self, frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
        """Of rows that tie, the earlier comes first."""
        kept = pl.DataFrame()
        for frame in frames:
            both = pl.concat([kept, frame], how="vertical_relaxed") if kept.width else frame
            kept = both.sort(pl.nth(0), descending=True, maintain_order=True)[: self.size]
        return kept

    def ranked(self, frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """One frame, made only once the writer has found that it can write."""
        best = self.best_of(frames)
        if len(best) and best[0, 0] < Multinomial.UNSEEN / 2:
            raise CuedropError(
                f"The model gives no row any chance of being {self.label!r}, so it cannot rank "
                "by that. Teach it some rows of this class, or name another with --of."
            )
        yield best.with_columns(pl.int_range(1, len(best) + 1).alias(best.columns[0]))
