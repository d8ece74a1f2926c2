"""Masks that hide a person's first cue and can still be answered, and what each would teach."""

import numpy as np

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.choosing.hiding.protocol import Case
from cuedrop.learning.models.habits.habits import RecentHabit
from cuedrop.learning.models.habits.order import CueOrder

_CANDIDATES = 12
_SURE = 0.9
# Beside cues that disagree, a question is worth this much for showing values that are clear cases.
_CLARITY = 0.1


def draw_masks(case: Case, recent: RecentHabit, share: float) -> Flags:
    """(masks, attributes), true where shown. There are none if no other cue seems to be used.

    Attributes are drawn by lot, first those that have decided least. The draw goes on past the
    `share` until the mask has a cue that the person surely uses, or half of those that they may.
    """
    order, since, width = recent.habit.order, recent.shown_since, len(case.names)
    used = order.used * (case.known & (order.bins.used > 1))
    used[order.first] = 0
    if (useless := float((1 - used).prod())) > 0.5:
        return np.empty((0, width), dtype=bool)
    decided = order.decided + order.pulls * (1 / (since @ order.pulls + 1e-12) @ since)
    lots = used / (1 + decided) ** 2 / case.rng.standard_exponential((_CANDIDATES, width))
    drawn = (-lots).argsort()
    is_sure = used >= _SURE
    has_half = (used + width * is_sure)[drawn].cumsum(axis=1) >= used @ ~is_sure / 2
    is_enough = has_half & ((1 - used)[drawn].cumprod(axis=1) <= max(1 - _SURE, useless) + 1e-9)
    least = int(min(max(2, share * width), width - 1) + case.rng.random())
    counts = np.maximum(is_enough.argmax(axis=1) + 1, least)
    masks: Flags = (drawn.argsort() < counts[:, None]) | ~case.hideable
    masks[:, order.first] = False
    return masks


def promise(order: CueOrder, masks: Flags, rows: Indices) -> Floats:
    """(masks, rows): how much an answer would teach.

    Each habit that is still possible would give one answer, but for slips. So the belief learns
    most where it can least foretell the answer. The masks were drawn for the first row, and suit
    another only if it has the values that they show there.
    """
    cells, deciding = order.bins.of(rows).T, masks * order.pulls
    deciding /= deciding.sum(axis=1, keepdims=True)
    votes = order.votes[cells]
    foretold = (deciding @ votes.reshape(len(votes), -1)).reshape(len(masks), len(rows), -1)
    scores = _CLARITY * deciding @ order.bins.clarity[cells] - (foretold**2).sum(axis=2)
    is_gap = cells == (order.bins.starts + order.bins.sizes - 1)[:, None]
    return np.where(masks @ (is_gap & ~is_gap[:, :1]), -np.inf, scores)
