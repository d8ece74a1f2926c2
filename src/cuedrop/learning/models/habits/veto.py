"""A veto: some values of one attribute settle the answer, whatever else is shown."""

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.order import CueOrder


def find_veto(order: CueOrder, by_sum: Floats) -> int | None:
    """The attribute with a tail, or levels, that get one answer more surely than a sum explains.

    `by_sum` has the chance of each answer under the weighted sum.
    """
    bins, answers = order.bins, order.answers
    is_class = answers.labels[:, None] == np.arange(answers.class_count)
    odds = np.log(np.where(is_class, 1 - prior.VETO_SLIP, prior.VETO_SLIP) / by_sum[:, None])
    whole = answers.shown.all(axis=1)
    by_bin = np.zeros((len(bins.owners), answers.class_count))
    np.add.at(by_bin, answers.binned[whole], odds[whole, None])
    evidence = bins.sum_by_attribute((by_bin - np.log(2)).clip(0)).max(axis=1)
    ranges = by_bin[bins.ranges]
    tails = np.maximum(ranges.cumsum(axis=1), ranges[:, ::-1].cumsum(axis=1))
    evidence[bins.ranged] = tails.max(axis=(1, 2), initial=0)
    best = int((evidence - bins.prices).argmax())
    return best if evidence[best] - bins.prices[best] > prior.VETO_DOUBT else None
