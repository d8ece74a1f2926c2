"""Does an annotator lean on one cue? Judged from their answers to rows that hid nothing.

Masked rows are left out: shown only a few attributes, even an expert must go by one or two.
"""

from collections.abc import Hashable, Mapping, Sequence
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
from cuedrop.learning.pool import Pool
from cuedrop.learning.query import Record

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
    shares: Mapping[Hashable, float] | None = None
    """How often that cue gives each answer over the pool, if it can stand for the annotator."""


_NO_EVIDENCE = Leaning(-np.inf)


class Leanings:
    """Each annotator's leaning, weighed anew at ever longer intervals, up to 16 answers."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._known: dict[str | None, tuple[Sequence[Record], Leaning]] = {}
        self._categorical = np.array([column.kind == "category" for column in pool.roles.visible])
        spans = (pool.encoder.spans[name] for name in pool.roles.visible_names)
        self._features = np.concatenate([np.arange(span.start, span.stop) for span in spans])

    def of(self, annotator: str | None, answers: Sequence[Record]) -> Leaning:
        count = len(answers)
        count -= count % (2 if count < 16 else 4 if count < 48 else 16)
        weighed = answers[max(count - _MEMORY, 0) : count]
        if annotator not in self._known or self._known[annotator][0] != weighed:
            self._known[annotator] = weighed, self._weigh(weighed)
        return self._known[annotator][1]

    def _weigh(self, answers: Sequence[Record]) -> Leaning:
        roles = self._pool.roles
        aged = enumerate(reversed(answers))
        unmasked = [(age, a) for age, a in aged if a.hidden == roles.never_shown][:_MOST_WEIGHED]
        codes: dict[Hashable, int] = {}
        facts = [(age, a.row, codes.setdefault(a.label, len(codes))) for age, a in unmasked]
        if len(codes) < 2:
            return _NO_EVIDENCE
        ages, rows, labels = np.array(facts).T
        values = np.array([column.numbers[rows] for column in roles.visible], np.float64).T
        cases = Cases(values, self._categorical, np.ones(values.shape, dtype=bool))
        features = self._pool.features[rows][:, self._features].astype(np.float64)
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
        shares = self._shares(cases, labels, best, list(codes)) if log_odds > 0 else None
        return Leaning(log_odds, best, shares)

    def _shares(
        self, cases: Cases, labels: Codes, attribute: int, names: list[Hashable]
    ) -> dict[Hashable, float] | None:
        cue = fit_cue(cases, labels, attribute, balanced=False)
        guessing_errs = 1 - np.bincount(labels).max() / len(labels)
        if len(labels) < _FEWEST_TO_STAND or cue is None:
            return None
        if 1 - cue.score > (1 - _LEAST_EXPLAINED) * guessing_errs:
            return None
        votes = cue.says(self._pool.roles.visible[attribute].numbers[self._pool.reference_rows])
        shares = np.bincount(votes, minlength=len(names)) / len(votes)
        return dict(zip(names, shares.tolist(), strict=True))


def unmasked_share(
    pool: Pool, answers: Mapping[str | None, Sequence[Record]], label: Hashable
) -> float | None:
    """How much of the pool those who answered under masks would give `label` if they saw it all.

    Each counts by their masked answers. None if no one's is known.
    """
    shares, weights = [], []
    for annotator, own in answers.items():
        if masked := sum(answer.hidden != pool.roles.never_shown for answer in own):
            leaning = pool.aid(Leanings).of(annotator, own)
            # An expert can seem to lean for a few rows, and must not move the cut meanwhile.
            if leaning.shares and (leaning.log_odds >= _SURE or 2 * masked >= len(own)):
                shares.append(leaning.shares.get(label, 0.0))
                weights.append(masked)
    return float(np.average(shares, weights=weights)) if shares else None
