"""The one-cue model: the best attribute decides and, where it is hidden, the next best."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cuedrop.audit.evidence import SLIPS, constant_evidence, cue_evidence, log_mean, slipping
from cuedrop.cues import Cases, Codes, Cue, Floats, Step, Tree, best_cue, fit_cue

# Under masks the cue that explains the most rows need not come first, so several are tried there.
CANDIDATES = 3
SHORTLIST = 10


@dataclass(frozen=True)
class Ranking:
    cues: tuple[Cue, ...]
    gains: tuple[float, ...]
    """The log odds, over guessing, of the first cue, of the first two, and so on."""
    default: int

    def says(self, cases: Cases) -> Codes:
        return Tree(tuple(Step(cue, None) for cue in self.cues), self.default).says(cases)


def fit_ranking(cases: Cases, labels: Codes, classes: int) -> Ranking:
    """The order of cues with the most evidence, for someone who slips equally often with each."""
    gains = _gains(cases, labels, classes, range(cases.width))
    shortlist = sorted(gains, key=lambda column: -log_mean(gains[column]))[:SHORTLIST]
    firsts = shortlist[: 1 if cases.shown.all() else CANDIDATES]
    rankings = (_follow(cases, labels, classes, {c: gains[c]}, shortlist) for c in firsts)
    nothing = Ranking((), (), int(np.bincount(labels).argmax()))
    return max(rankings, key=lambda ranking: max(ranking.gains, default=-np.inf), default=nothing)


def matching_cue(cases: Cases, labels: Codes, column: int) -> Cue | None:
    """The cue that matches most labels; where guessing does as well, the best balanced one."""
    rows, values = cases.seen(column)
    credit = np.eye(labels.max() + 1)[labels[rows]]
    most = np.count_nonzero(credit.any(axis=0))
    cue = best_cue(values, credit, column, categorical=cases.categorical[column], most=most)
    return cue or fit_cue(cases, labels, column)


def _gains(cases: Cases, labels: Codes, classes: int, columns: Iterable[int]) -> dict[int, Floats]:
    """Each attribute's evidence over guessing, on the rows that showed it, at each slip rate."""
    gains, settings = {}, slipping(classes)
    for column in columns:
        rows, values = cases.seen(column)
        counts = np.bincount(labels[rows], minlength=classes)
        if np.count_nonzero(counts) > 1 and not _is_constant(values):
            categorical = cases.categorical[column]
            evidence = cue_evidence(values, labels[rows], settings, categorical=categorical)
            gains[column] = evidence - constant_evidence(counts) - np.log(cases.width)
    return gains


def _is_constant(values: Floats) -> bool:
    return bool((values == values[0]).all() or np.isnan(values).all())


def _follow(
    cases: Cases, labels: Codes, classes: int, gains: dict[int, Floats], shortlist: list[int]
) -> Ranking:
    """Take the best of `gains`, then again and again the best for the rows that hid all so far."""
    default = int(np.bincount(labels).argmax())
    cues, totals, so_far = [], [], np.zeros(len(SLIPS))
    while gains:
        odds = {column: log_mean(so_far + gain) for column, gain in gains.items()}
        column = max(odds, key=odds.__getitem__)
        if not (cue := matching_cue(cases, labels, column)):
            break
        cues.append(cue)
        totals.append(odds[column])
        so_far += gains[column]
        rest = ~cases.shown[:, column]
        cases, labels = cases.take(rest), labels[rest]
        gains = _gains(cases, labels, classes, shortlist)
    return Ranking(tuple(cues), tuple(totals), default)
