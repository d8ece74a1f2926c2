"""The team's opinion as one linear model: (classes, features + 1) coefficients."""

from collections.abc import Collection

import numpy as np

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.truth.regression import fit_around, normalised
from cuedrop.learning.models.truth.shares import offsets_for
from cuedrop.learning.models.truth.team import Member, standardised

# How steep the tally's soft labels are, and as how many rows they count. Two classes do best with
# a well shrunk fit. With more, only a sharp one leaves room for a class between two others.
_FIT_OF_TWO, _FIT_OF_MORE = (1, 15), (3, 100)
# Beside the tally, the plain fit to the answers still adds a little.
PLAIN_PART = 0.3
# Each cue has this much of the say of the one before it in how common the classes are.
_NEXT_CUE = 0.4
_SKEW_SAY = 1.3
_STEP_LIKE = 5


def pooled(team: Collection[Member], plain: Floats, named: Indices, sample: Floats) -> Floats:
    """Blend the cues' tally with `plain`, the logistic regression on all the answers, by how much
    of the team goes by cues. It covers the `named` classes, and its logits have a spread of 1.
    """
    plain = _unit(plain, sample)
    voices = np.array([member.voice * member.habit.by_cues for member in team])
    by_cues = voices.sum() / sum(member.voice for member in team)
    if by_cues < 1e-3:
        return plain
    voices /= voices.sum()
    tally = np.tensordot(voices, [member.tally[named] for member in team], axes=1)
    theta = _unit(_unit(_linear(tally, sample), sample) + PLAIN_PART * plain, sample)
    said = voices @ [_shares_said(member)[named] for member in team]
    theta[:, -1] = 0
    theta[:, -1] = _cut(theta @ sample.T, said)
    return _unit(by_cues * theta + (1 - by_cues) * plain, sample)


def _linear(tally: Floats, sample: Floats) -> Floats:
    steepness, rows = _FIT_OF_TWO if len(tally) == 2 else _FIT_OF_MORE
    targets = normalised(steepness * standardised(tally))[0] * rows / len(sample)
    spreads = np.append(np.ones(sample.shape[1] - 1), 10)
    return fit_around(np.zeros((len(tally), len(spreads))), sample, targets, spreads).theta


def _shares_said(member: Member) -> Floats:
    """How much of the pool this person's leading cues give to each class."""
    order = member.habit.order
    weights = order.sureness * _NEXT_CUE**order.ranks + 1e-12
    return np.asarray(weights @ order.says / weights.sum())


def _cut(logits: Floats, said: Floats) -> Floats:
    """The intercepts with which each class wins its share of the rows."""
    shares = said + 0.01
    if len(said) == 2:
        # Many cuts lie near the median and say nothing of shares. A second witness is the score's
        # skew, since the rarer class lies in its long tail. The bolder of the two has more say.
        above_mean = np.bincount(logits.argmax(axis=0), minlength=2) / logits.shape[1]
        log_odds = np.diff(np.log([shares, above_mean + 0.01]))[:, 0] * [1, _SKEW_SAY]
        total = log_odds @ np.abs(log_odds)
        shares = np.exp([0, np.sign(total) * np.sqrt(abs(total))])
    return offsets_for(_STEP_LIKE * logits, shares / shares.sum()) / _STEP_LIKE


def _unit(theta: Floats, sample: Floats) -> Floats:
    theta = theta - theta.mean(axis=0)
    spread = np.sqrt((theta @ sample.T).var(axis=1).mean())
    return np.asarray(theta / spread if spread > 1e-6 else theta)
