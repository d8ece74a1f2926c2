"""One cue or several? Bayesian model comparison, on the rows that showed the best cue."""

import numpy as np
from scipy.special import logsumexp, softmax

from cuedrop.audit.findings import Verdict
from cuedrop.audit.ranking import SLIPPING, matching_cue
from cuedrop.cues import Cases, Codes, Features, Flags, Floats, votes_of
from cuedrop.cues.evidence import (
    class_pairs,
    cue_evidence,
    guess_evidence,
    log_mean,
    pooled,
    weighted_sum_evidence,
)

SURE_ENOUGH = 0.8
# No model of a person is exact, so no more than this is claimed.
_MOST_CONFIDENCE = 0.99
_FEWEST_OF_A_CLASS = 4
# Further cues must earn this much log probability an answer, or with thousands of answers the
# faintest influence would count as one.
_NEGLIGIBLE = 0.005
# The prior spread of a weighted sum, in log odds: from someone erratic to someone who never errs.
_SPREADS = (1.5, 4.0, 12.0)
# How likely it is beforehand that one cue is used with a sharp cut, a gradual one, or two cuts.
_ONE_CUE_PRIOR = (0.6, 0.3, 0.1)
# The chance that the first cue is overruled, on each side of a second one.
_OVERRULING = np.array([(0.01, 0.3), (0.01, 0.6), (0.01, 0.95), (0.1, 0.5), (0.1, 0.9)])


def weigh(cases: Cases, labels: Codes, column: int) -> tuple[Verdict, float | None]:
    """The verdict and its probability. `column` is the best single cue."""
    shown = cases.shown[:, column]
    cases, labels = cases.take(shown), labels[shown]
    if np.count_nonzero(np.bincount(labels) >= _FEWEST_OF_A_CLASS) < 2:
        return "unclear", None
    evidence = pooled(
        [_evidence(cases.take(rows), yes, column) for rows, yes in class_pairs(labels)]
    )
    _, one, several = softmax(evidence).tolist()
    if max(one, several) < SURE_ENOUGH:
        return "unclear", None
    return "one-cue" if one > several else "several-cues", min(max(one, several), _MOST_CONFIDENCE)


def _evidence(cases: Cases, yes: Flags, column: int) -> Floats:
    """For guessing, for one cue and for several."""
    features = Features.fit(cases)
    encoded, own = features.encode(cases), features.column == column
    choosing = np.log(cases.width)
    cut = float(log_mean(cue_evidence(cases, yes, np.ones(len(yes)), SLIPPING)))
    gradual = _summed(_unit(encoded[:, own]), yes) - choosing
    led = _summed(np.hstack([_unit(encoded[:, own]), _unit(encoded[:, ~own])]), yes) - choosing
    overruled = cut + _overruled(cases, yes, column)
    several = log_mean([_summed(_unit(encoded), yes), led, overruled[0]])
    guessing = guess_evidence(np.sum(~yes), np.sum(yes))
    if not encoded[:, ~own].any():  # no other attribute was seen to vary
        several = guessing
    one = logsumexp([cut, gradual, overruled[1]], b=_ONE_CUE_PRIOR)
    return np.array([guessing, one, several - _NEGLIGIBLE * len(yes)])


def _unit(features: Floats) -> Floats:
    """Scale features so that a sum of them, with unit normal weights, has a variance of 1."""
    return features / (np.sqrt(np.square(features).sum() / len(features)) or 1.0)


def _summed(features: Floats, yes: Flags) -> float:
    weights = np.ones(len(yes))
    return float(log_mean([weighted_sum_evidence(s * features, yes, weights) for s in _SPREADS]))


def _overruled(cases: Cases, yes: Flags, column: int) -> Floats:
    """The log odds, against chance, that departures from the best cut follow another attribute,
    and that they follow a second cut on the same one.
    """
    cue = matching_cue(cases, yes.astype(np.intp), column, bands=False)
    if cue is None:
        return np.zeros(2)
    votes = votes_of(cue, cases)
    departs = votes != yes
    slipping = log_mean(np.log(SLIPPING) @ [np.sum(departs), np.sum(~departs)])
    by_chance, gains = 0.0, []
    for side in (votes == vote for vote in np.unique(votes)):
        guessed = float(guess_evidence(np.sum(~departs[side]), np.sum(departs[side])))
        evidence = cue_evidence(cases.take(side), departs[side], np.ones(np.sum(side)), _OVERRULING)
        others = np.delete(evidence, column, axis=1) if cases.width > 1 else guessed
        gains.append(np.array([log_mean(others), log_mean(evidence[:, column])]) - guessed)
        by_chance += guessed
    return np.asarray(by_chance + log_mean([*gains, np.sum(gains, axis=0)], axis=0) - slipping)
