"""The attributes that a habit relies on, in order, each with the rule that matches the answers."""

from dataclasses import dataclass, replace

import numpy as np

from cuedrop.audit.findings import Role
from cuedrop.cues import Cases, Codes, Cue, Flags, fit_cue, votes_of
from cuedrop.cues.cue import best_cue
from cuedrop.learning.models.annotators.habit import Habit

_MOST_CUES = 5
# One more cut, as in "yes between 30 and 50", must match this share more, and this many answers.
_BAND_GAIN, _BAND_LUCK = 0.05, 3
# A band or a gap is pointed out to the belief if it gains this many standard errors of a share.
_CLEAR_GAIN = 3
_MANY_ANSWERS, _CLOSE_MATCH = 200, 0.9
# A fallback is named when the habit is this sure that it is used, and of what it says.
_SURE_OF_A_FALLBACK = 0.7
# A further cue is named when it has this part in the answers, beside the first cue's.
_NOTABLE_PART = 0.2
# A look-alike gives this share of the first cue's answers, and misses at most so many more.
_ALIKE, _LUCKY_ANSWERS = 0.85, 1


@dataclass(frozen=True)
class Ranked:
    cue: Cue
    role: Role
    rows: Flags
    """Where the cue had its say."""


def sharpened(cases: Cases, labels: Codes) -> Cases:
    """The cases from which to infer a habit.

    The belief cuts a number once, at one of two dozen quantiles. So it is handed a rule's answers
    in place of the attribute where the rule is clearly a band ("yes between 30 and 50") or about
    gaps, or matches so many answers so well that the cut's exact place matters.
    """
    sharp = cases.values.copy()
    for place in np.flatnonzero(~cases.categorical).tolist():
        values, shown = cases.values[:, place], cases.shown[:, place]
        if cue := matching_cue(cases, labels, place):
            count, match = shown.sum(), np.mean((cue.says(values) == labels)[shown])
            plain = fit_cue(cases, labels, place, balanced=False)
            one_cut = plain.score if plain else np.bincount(labels[shown]).max() / count
            is_exact = count >= _MANY_ANSWERS and match >= _CLOSE_MATCH
            if is_exact or match - one_cut > _CLEAR_GAIN * 0.5 / np.sqrt(count):
                sharp[:, place] = cue.says(values)
    return replace(cases, values=sharp)


def ordered_cues(habit: Habit, cases: Cases, labels: Codes) -> list[Ranked]:
    """The first cue, and then each that decides the rows that hid all of those before it."""
    ranked: list[Ranked] = []
    rows = np.ones(len(labels), dtype=bool)
    sure = np.minimum(habit.order.used, habit.order.sureness) >= _SURE_OF_A_FALLBACK
    for column in np.lexsort((-habit.reliance, habit.order.ranks.round(2))).tolist():
        if len(ranked) == _MOST_CUES or not rows.any() or (ranked and not sure[column]):
            break
        shown = rows & cases.shown[:, column]
        if cue := matching_cue(cases.take(shown), labels[shown], column):
            ranked.append(Ranked(cue, "fallback" if ranked else "first", shown))
            rows = rows & ~shown
    return ranked


def weighed_cues(habit: Habit, cases: Cases, labels: Codes) -> list[Ranked]:
    """The attributes that have a notable part in the answers, the largest first."""
    columns = np.argsort(-habit.reliance, kind="stable")[:_MOST_CUES]
    notable = columns[habit.reliance[columns] >= _NOTABLE_PART * habit.reliance.max()]
    cues = filter(None, (matching_cue(cases, labels, column) for column in notable.tolist()))
    return [
        Ranked(cue, "further" if place else "first", cases.shown[:, cue.column])
        for place, cue in enumerate(cues)
    ]


def matching_cue(cases: Cases, labels: Codes, column: int) -> Cue | None:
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
    if banded and banded.score > to_beat + _BAND_GAIN + _BAND_LUCK / len(values):
        return banded
    return plain or fit_cue(cases, labels, column)


def look_alikes(ranked: Ranked, cases: Cases, labels: Codes) -> list[int]:
    """The other attributes that give nearly the cue's answers, and match the labels as well."""
    cases, labels = cases.take(ranked.rows), labels[ranked.rows]
    votes, alike = votes_of(ranked.cue, cases), []
    for column in set(range(cases.width)) - {ranked.cue.column}:
        twin = fit_cue(cases, votes, column)
        if twin and twin.score >= _ALIKE:
            lost = np.sum(votes == labels) - np.sum(votes_of(twin, cases) == labels)
            alike += [column] * bool(lost <= _LUCKY_ANSWERS)
    return sorted(alike)
