"""The rows to choose from, and what can be known about them without labels."""

from collections.abc import Callable, Collection, Hashable
from copy import copy
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.imputation import SAMPLE_ROWS, Imputer
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.learning.record.visibility import Visibility

T = TypeVar("T")

REFERENCE_ROWS = 20_000


class Pool:
    """The `void` rows only keep their places, and are no part of what is usual in the table."""

    def __init__(self, visibility: Visibility, seed: int, void: Collection[int] = ()) -> None:
        self.visibility = visibility
        self.seed = seed
        columns, self._standing = visibility.attributes, None
        if void:
            self._standing = np.delete(np.arange(len(columns[0])), list(void))
            columns = tuple(column.take(self._standing) for column in columns)
        self.has_gaps = np.array([np.isnan(column.numbers).any() for column in columns])
        self.encoder = Encoder.fit(columns)
        self.features = self.encoder.encode(visibility.attributes)
        self.features.flags.writeable = False
        self._caches: dict[Callable[[Pool], Any], Any] = {}
        # Followers share these, so replaying a history works out nothing twice.
        self._shared: dict[Hashable, Any] = {}
        self._seen: dict[tuple[int, tuple[str, ...]], Floats] = {}

    def __len__(self) -> int:
        return len(self.features)

    @cached_property
    def reference_rows(self) -> Indices:
        """A seeded sample that stands for a large pool, in random order: any prefix is a sample."""
        rng = keyed_rng(self.seed, Purpose.REFERENCE)
        count = len(self if self._standing is None else self._standing)
        places = rng.choice(count, min(count, REFERENCE_ROWS), replace=False)
        return places if self._standing is None else self._standing[places]

    @cached_property
    def reference(self) -> Floats:
        return np.asfortranarray(self.features[self.reference_rows])

    def as_seen(self, row: int, hidden: tuple[str, ...]) -> Floats:
        """A row's features, with the hidden ones guessed. Those never shown keep their values."""
        if hidden in ((), self.visibility.never_shown):
            return np.asarray(self.features[row])
        if (row, hidden) not in self._seen:
            known = self.encoder.spans.keys() - self.visibility.never_shown
            guessed = [name for name in hidden if name in known]
            self._seen[row, hidden] = self._imputer.fill(self.features[row], guessed)
        return self._seen[row, hidden]

    @cached_property
    def _imputer(self) -> Imputer:
        return Imputer(self.encoder, self.features[self.reference_rows[:SAMPLE_ROWS]])

    def cached(self, build: Callable[["Pool"], T]) -> T:
        """Build something for this pool once, so that strategies themselves can stay stateless."""
        if build not in self._caches:
            self._caches[build] = build(self)
        return cast(T, self._caches[build])

    def shared(self, build: Callable[..., T], *options: Hashable) -> T:
        """Like `cached`, for what never changes with use, and so can serve every follower."""
        if (key := (build, options)) not in self._shared:
            self._shared[key] = build(self, *options)
        return cast(T, self._shared[key])

    def without_caches(self) -> "Pool":
        """The same rows for another follower. Caches are not shared, since they change with use."""
        twin = copy(self)
        twin._caches = {}
        return twin
