"""Does an annotator lean on one cue? Judged from their answers to rows that hid nothing.

Masked rows are left out: shown only a few attributes, even an expert must go by one or two.
"""

from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Cases, Codes, fit_cue
from cuedrop.cues.evidence import (
    class_pairs,
    cue_evidence,
    guess_evidence,
    log_mean,
    pooled,
    weighted_sum_evidence,
)
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.observations import Observations

# The chance of a yes on each side of the cue: for someone careful, for someone who slips, and
# for someone whom the cue convinces on one side only, as the first step of a tree does.
_RATES = np.array([(0.02, 0.98), (0.15, 0.85), (0.02, 0.6), (0.4, 0.98)])
# An answer counts half after this many more, so that a change of habit shows.
_HALF_LIFE = 250
_MEMORY = 4 * _HALF_LIFE
_MOST_WEIGHED = 96
# A cue stands for its annotator once it has this many answers, and removes this share of the
# errors of giving their commonest answer.
_FEWEST_TO_STAND = 10
_LEAST_EXPLAINED = 0.4
_SURE = 3.0  # in log odds


@dataclass(frozen=True)
class Leaning:
    log_odds: float
    """For one cue, against the better of a weighted sum and guessing."""
    attribute: int = 0
    """The likeliest cue, as a position among the visible attributes."""
    shares: Floats | None = None
    """How often that cue gives each answer over the pool, if it can stand for the annotator."""


_NO_EVIDENCE = Leaning(-np.inf)


class Leanings:
    """Each annotator's leaning, weighed anew at ever longer intervals, up to 16 answers."""

    def __init__(self) -> None:
        self._known: dict[str | None, tuple[tuple[int, int], Leaning]] = {}

    def of(self, annotator: str | None, seen: Observations) -> Leaning:
        places = seen.of(annotator)
        count = len(places)
        count -= count % (2 if count < 16 else 4 if count < 48 else 16)
        if annotator not in self._known or self._known[annotator][0] != (count, seen.rewrites):
            leaning = _weigh(seen, places[max(count - _MEMORY, 0) : count])
            self._known[annotator] = (count, seen.rewrites), leaning
        return self._known[annotator][1]

    def unmasked_share(self, seen: Observations) -> float | None:
        """The share of the pool that those who had masks would give the second class without."""
        shares, weights = [], []
        for annotator, places in seen.by_annotator():
            if masked := int(seen.guessed[places].sum()):
                leaning = self.of(annotator, seen)
                # An expert can seem to lean for a few rows, and must not move the cut meanwhile.
                is_sure = leaning.log_odds >= _SURE or 2 * masked >= len(places)
                if leaning.shares is not None and is_sure:
                    shares.append(leaning.shares[1])
                    weights.append(masked)
        return float(np.average(shares, weights=weights)) if shares else None


def _weigh(seen: Observations, places: Indices) -> Leaning:
    pool, visible = seen.pool, seen.pool.visibility.visible
    ages = np.flatnonzero(seen.shown[places[::-1]].all(axis=1))[:_MOST_WEIGHED]
    rows, labels = seen.rows[places[::-1][ages]], seen.labels[places[::-1][ages]]
    if len(set(labels.tolist())) < 2:
        return _NO_EVIDENCE
    values = np.array([column.numbers[rows] for column in visible], np.float64).T
    categorical = np.array([column.kind == "category" for column in visible])
    cases = Cases(values, categorical, np.ones(values.shape, dtype=bool))
    spans = tuple(pool.encoder.spans[column.name] for column in visible)
    features = pool.features[rows][:, np.r_[spans]].astype(np.float64)
    odds = []
    for pair, yes in class_pairs(labels):
        weights = 0.5 ** (ages[pair] / _HALF_LIFE)
        rival = max(
            float(guess_evidence(weights @ ~yes, weights @ yes)),
            weighted_sum_evidence(features[pair], yes, weights),
        )
        odds.append(log_mean(cue_evidence(cases.take(pair), yes, weights, _RATES), 0) - rival)
    by_attribute = pooled(odds)
    log_odds, best = float(log_mean(by_attribute)), int(by_attribute.argmax())
    if log_odds <= 0:
        return Leaning(log_odds, best)
    in_pool = visible[best].numbers[pool.reference_rows]
    return Leaning(log_odds, best, _shares(cases, labels, best, in_pool))


def _shares(cases: Cases, labels: Codes, attribute: int, in_pool: Floats) -> Floats | None:
    cue = fit_cue(cases, labels, attribute, balanced=False)
    guessing_errs = 1 - np.bincount(labels).max() / len(labels)
    if len(labels) < _FEWEST_TO_STAND or cue is None:
        return None
    if 1 - cue.score > (1 - _LEAST_EXPLAINED) * guessing_errs:
        return None
    return np.bincount(cue.says(in_pool), minlength=2) / len(in_pool)
