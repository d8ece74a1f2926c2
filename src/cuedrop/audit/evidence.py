"""The evidence for a cue: the log probability of the answers, averaged over all its settings.

Averaging, where a fit would take the best, charges an attribute for its freedom: a category of
twenty levels must match many more answers than a yes/no column to be believed as much.
"""

import numpy as np
from scipy.special import gammaln

from cuedrop.cues import Codes, Floats, slots_of, sum_by

# How often someone who follows a cue slips, each as likely beforehand.
SLIPS = np.array([0.005, 0.03, 0.07, 0.12, 0.17, 0.23, 0.3])


def log_mean(logs: Floats | list[float]) -> float:
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))


def constant_evidence(counts: Floats | Codes) -> float:
    """For answers given at fixed but unknown rates, under Jeffreys' prior."""
    prior = len(counts) / 2
    each = gammaln(counts + 0.5) - gammaln(0.5)
    return float(each.sum() + gammaln(prior) - gammaln(counts.sum() + prior))


def slipping(classes: int) -> Floats:
    """The settings of someone who means one answer and slips to any other; see `cue_evidence`."""
    slips = SLIPS[:, None, None]
    return np.log(np.where(np.eye(classes, dtype=bool), 1 - slips, slips / (classes - 1)))


def cue_evidence(values: Floats, labels: Codes, settings: Floats, *, categorical: bool) -> Floats:
    """The evidence, under each setting, that this attribute alone puts the annotator in a state.

    `settings[setting, state, answer]` is the log probability of an answer in a state. Each level
    of a category has its own state; a number is cut into one range a state, and its gaps have
    their own.
    """
    marks = np.eye(settings.shape[2])[labels]
    if categorical:
        return _any_state(settings @ sum_by(slots_of(values), marks).T).sum(axis=1)
    gaps = np.isnan(values)
    in_gaps = _any_state(settings @ marks[gaps].sum(axis=0))
    counts = sum_by(np.unique(values[~gaps], return_inverse=True)[1], marks[~gaps])
    if len(counts) < 2:
        return in_gaps + _any_state(settings @ counts.sum(axis=0))
    return in_gaps + _any_ranges(counts, settings)


def _any_state(logs: Floats) -> Floats:
    mean: Floats = np.logaddexp.reduce(logs, axis=1) - np.log(logs.shape[1])
    return mean


def _any_ranges(counts: Floats, settings: Floats) -> Floats:
    """Average over the cuts and over each range's state: the forward algorithm.

    A cut is as likely as the rows beside it are many, so a column that is mostly 0 is most likely
    cut just above 0.
    """
    states = settings.shape[1]
    below = settings @ counts.cumsum(axis=0).T  # (setting, state, values so far)
    sizes = counts.sum(axis=1)
    beside = sizes[:-1] + sizes[1:]
    cut_prior = np.log(beside / beside.sum())
    if states == 2:
        split = below[:, :, :-1] + (below[:, :, -1:] - below[:, :, :-1])[:, ::-1] + cut_prior
        peak = split.max(axis=(1, 2), keepdims=True)
        mean: Floats = np.log(np.exp(split - peak).sum(axis=(1, 2)) / 2) + peak.ravel()
        return mean
    cut_prior = np.append(-np.log(len(sizes)), cut_prior)  # or the range is empty
    before = np.concatenate([np.zeros_like(below[:, :, :1]), below[:, :, :-1]], axis=2)
    ending = _any_state(below)
    for cut in range(1, states):
        start = np.concatenate([np.zeros_like(ending[:, :1]), ending[:, :-1]], axis=1) + cut_prior
        ways = np.logaddexp.accumulate(start[:, None] - before, axis=2)
        ending = _any_state(below + ways) + np.log(cut)  # cuts are counted in ascending order only
    return ending[:, -1]
