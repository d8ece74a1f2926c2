"""Turning a ranking into a batch that is not many copies of one row."""

from collections.abc import Callable

import numpy as np

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.pool import Pool

# Rows are near-copies within this share of the typical distance between two rows.
_NEAR_COPY = 0.1
_SHORTLIST_FACTORS = (2, 16, 128, 1024)


def varied_batch(rank: Callable[[int], Indices], pool: Pool, count: int, available: int) -> Indices:
    """Go down the ranking and pass over near-copies; take some only where little else is left."""
    if count == 1:
        return rank(1)
    reach = _NEAR_COPY**2 * 2 * float(pool.reference[:1000].var(axis=0).sum())
    for factor in _SHORTLIST_FACTORS:
        shortlist = rank(min(count * factor, available))
        kept = _apart(pool.features[shortlist], reach, count)
        if len(kept) == count or len(shortlist) == available:
            break
    passed_over = np.delete(shortlist, kept)
    return np.concatenate([shortlist[kept], passed_over[: count - len(kept)]])


def fill_batch(pick: Callable[[Indices, int], Indices], rows: Indices, count: int) -> Indices:
    """Ask another library's strategy until it has named `count` distinct rows.

    `pick(rows, wanted)` gives one or more positions in `rows`, the best first. Once is usually
    enough, but some strategies give one row at a time, and some name a row twice.
    """
    chosen: list[int] = []
    while wanted := count - len(chosen):
        places = list(dict.fromkeys(pick(rows, wanted).tolist()))[:wanted]
        chosen += rows[places].tolist()
        rows = np.delete(rows, places)
    return np.array(chosen)


def _apart(features: Floats, squared_reach: float, count: int) -> list[int]:
    lengths = (features**2).sum(axis=1)
    eligible = np.ones(len(features), dtype=bool)
    kept: list[int] = []
    while len(kept) < count and eligible[place := int(eligible.argmax())]:
        kept.append(place)
        eligible &= lengths - 2 * features.dot(features[place]) > squared_reach - lengths[place]
        eligible[place] = False
    return kept
