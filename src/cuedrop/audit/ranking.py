"""The attributes that a habit relies on, in order, each with the rule that matches the answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuedrop.audit.findings import Role
from cuedrop.cues import Cases, Codes, Cue, Flags, fit_cue, votes_of
from cuedrop.cues.cue import best_cue
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.learning.models.habits.order import CueOrder
from cuedrop.tables import Column

_MOST_CUES = 5
NO_SOUGHT_WORD = "other words"
# One more cut, as in "yes between 30 and 50", must match this many answers more, and so many
# standard deviations of the number that are missed.
_CUT_LUCK, _CUT_DEVIATIONS = 3, 1.5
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


def cases_for(order: CueOrder, columns: Sequence[Column], shown: Flags) -> Cases:
    """The cases, in which a list or a text is a category: the first sought word that it has."""
    cases, bins = Cases.of(columns, shown), order.bins
    specs, binned = list(cases.specs), bins.of(np.arange(len(cases))) - bins.starts
    for place, words in bins.words.items():
        spec = specs[place]
        specs[place] = replace(spec, levels=(NO_SOUGHT_WORD, *(spec.words[one] for one in words)))
        cases.values[:, place] += binned[:, place]  # A gap stays NaN.
    return replace(cases, specs=tuple(specs))


def ordered_cues(order: CueOrder, cases: Cases, labels: Codes) -> list[Ranked]:
    """The first cue, and then each that decides the rows that hid all of those before it."""
    ranked: list[Ranked] = []
    rows = np.ones(len(labels), dtype=bool)
    sure = np.minimum(order.used, order.sureness) >= _SURE_OF_A_FALLBACK
    for column in np.argsort(order.ranks.round(6), kind="stable").tolist():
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
    categorical = cases.categorical[column]
    cue = best_cue(values, credit, column, categorical=categorical, most=classes)
    # Each class may lie on both sides of the one in the middle.
    for most in range(classes + 1, 2 * classes) if not categorical else ():
        score = cue.score if cue else credit.sum(axis=0).max()
        luck = _CUT_LUCK + _CUT_DEVIATIONS * np.sqrt(len(values) * max(1 - score, 0))
        finer = best_cue(values, credit, column, categorical=False, most=most)
        if finer and (finer.score - score) * len(values) > luck:
            cue = finer
    return cue or fit_cue(cases, labels, column)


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
