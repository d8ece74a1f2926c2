"""The attributes that the answers follow, in order."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from cuedrop.audit.findings import Role
from cuedrop.cues import Cases, Codes, Cue, Flags, Floats, best_cue, fit_cue, sum_by, votes_of
from cuedrop.cues.evidence import class_pairs, cue_evidence, guess_evidence, log_mean, pooled

# The chance of a yes on each side of the cut, for someone who slips equally often on both.
SLIPPING = np.array([(slip, 1 - slip) for slip in (0.005, 0.03, 0.07, 0.12, 0.17, 0.23, 0.3)])
_MOST_CUES = 5
_CLEAR = np.log(20)
# One more cut, as in "yes between 30 and 50", must match this share more, and this many answers.
_BAND_GAIN, _BAND_LUCK = 0.05, 3


@dataclass(frozen=True)
class Ranked:
    cue: Cue
    role: Role
    rows: Flags
    """Where the cue had its say."""
    rivals: tuple[int, ...] = ()
    """The attributes that explain those rows about as well."""
    stands: bool = True
    """Whether it beats guessing, even as the best of so many attributes."""


def gains_over_guessing(cases: Cases, labels: Codes) -> Floats:
    """Each attribute's log odds, as the only cue, against guessing."""
    gains = []
    for rows, yes in class_pairs(labels):
        evidence = log_mean(cue_evidence(cases.take(rows), yes, np.ones(len(yes)), SLIPPING), 0)
        shown = cases.shown[rows]
        # The rows that showed an attribute may lean one way by chance; that is not its merit.
        guessed = sum(guess_evidence(*_counts(yes, part)) for part in (shown, ~shown))
        gains.append(evidence - guessed)
    return pooled(gains) if gains else np.zeros(cases.width)


def _counts(yes: Flags, part: Flags) -> tuple[Codes, Codes]:
    return part[~yes].sum(axis=0), part[yes].sum(axis=0)


def ordered_cues(cases: Cases, labels: Codes) -> list[Ranked]:
    """The best cue, then again and again the best for the rows that hid all of those so far."""
    ranked: list[Ranked] = []
    rows = np.ones(len(labels), dtype=bool)
    while len(ranked) < _MOST_CUES and len(np.unique(labels[rows])) > 1:
        left, answers = cases.take(rows), labels[rows]
        gains = gains_over_guessing(left, answers)
        cues = (matching_cue(left, answers, int(c)) for c in np.argsort(-gains, kind="stable"))
        if (cue := next(filter(None, cues), None)) is None:
            break
        stands = bool(gains[cue.column] > np.log(cases.width))
        if ranked and not stands:
            break
        close = set(np.flatnonzero(gains > gains[cue.column] - _CLEAR).tolist()) - {cue.column}
        rivals = tuple(other for other in sorted(close) if _mimics(left, cue, other))
        shown = cases.shown[:, cue.column]
        ranked.append(Ranked(cue, "fallback" if ranked else "first", rows & shown, rivals, stands))
        rows = rows & ~shown
    return ranked


def matching_cue(cases: Cases, labels: Codes, column: int, *, bands: bool = True) -> Cue | None:
    """The cue that matches most labels; where guessing does as well, the best balanced one."""
    rows, values = cases.seen(column)
    if (classes := len(np.unique(labels[rows]))) < 2:
        return None
    credit = np.eye(labels.max() + 1)[labels[rows]] / len(values)
    plain, banded = (
        best_cue(values, credit, column, categorical=cases.categorical[column], most=most)
        for most in (classes, classes + 1)
    )
    to_beat = plain.score if plain else credit.sum(axis=0).max()
    if bands and banded and banded.score > to_beat + _BAND_GAIN + _BAND_LUCK / len(values):
        return banded
    return plain or fit_cue(cases, labels, column)


def _mimics(cases: Cases, cue: Cue, column: int) -> bool:
    """Whether a cue on another attribute can give nearly the same answers."""
    both = cases.take(cases.shown[:, cue.column] & cases.shown[:, column])
    twin = fit_cue(both, votes_of(cue, both), column) if len(both) else None
    return twin is not None and twin.score >= 0.85


def further_cues(cases: Cases, labels: Codes, first: Cue) -> list[Ranked]:
    """Add, one by one, the cue that best explains what those so far leave unexplained."""
    marks, chosen = np.eye(labels.max() + 1)[labels], [first]
    while len(chosen) < _MOST_CUES:
        groups = _groups(cases, chosen)
        counts = sum_by(groups, marks)
        residuals = marks - (counts / counts.sum(axis=1, keepdims=True))[groups]
        scored = []
        for column in set(range(cases.width)) - {cue.column for cue in chosen}:
            rows, values = cases.seen(column)
            categorical = cases.categorical[column]
            most = marks.shape[1]
            if cue := best_cue(values, residuals[rows], column, categorical=categorical, most=most):
                levels = len(np.unique(values))
                freedom = (levels - 1) * np.log(2) if categorical else np.log(levels) / 2
                split = _grouped_evidence(sum_by(_groups(cases, [*chosen, cue]), marks))
                scored.append((split - freedom - np.log(cases.width), cue))
        evidence, best = max(scored, key=lambda pair: pair[0], default=(-np.inf, first))
        if evidence <= _grouped_evidence(counts):
            break
        chosen.append(best)
    return [Ranked(cue, "further", cases.shown[:, cue.column]) for cue in chosen[1:]]


def _groups(cases: Cases, cues: list[Cue]) -> Codes:
    votes = np.array([votes_of(cue, cases) for cue in cues]).T
    return np.unique(votes, axis=0, return_inverse=True)[1].ravel()


def _grouped_evidence(counts: Floats) -> float:
    """For each group of rows having class shares of its own, under Jeffreys' prior."""
    prior = counts.shape[1] / 2
    by_class = (gammaln(counts + 0.5) - gammaln(0.5)).sum()
    return float(by_class + (gammaln(prior) - gammaln(counts.sum(axis=1) + prior)).sum())
