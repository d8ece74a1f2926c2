"""Does an annotator lean on one cue? Judged from their answers to rows that hid nothing.

Masked rows are left out: shown only a few attributes, even an expert must go by one or two.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Cases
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
_HALF_LIFE = float(os.environ.get("HL", 150))
_MOST_ANSWERS = 96
_MEMORY = 1000


@dataclass(frozen=True)
class Leaning:
    log_odds: float
    """For one cue, against the better of a weighted sum and guessing."""
    attribute: str = ""
    """The likeliest cue."""


NO_EVIDENCE = Leaning(-np.inf)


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
        roles, codes = self._pool.roles, dict[object, int]()
        unmasked = [
            (answer.row, codes.setdefault(answer.label, len(codes)), age)
            for age, answer in enumerate(reversed(answers))
            if answer.hidden == roles.never_shown
        ]
        if len(codes) < 2:
            return NO_EVIDENCE
        rows, labels, ages = np.array(unmasked[:_MOST_ANSWERS]).T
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
        if not odds:
            return NO_EVIDENCE
        by_attribute = pooled(odds)
        return Leaning(float(log_mean(by_attribute)), roles.visible_names[by_attribute.argmax()])
