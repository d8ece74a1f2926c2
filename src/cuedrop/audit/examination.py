"""The audit of one annotator: the learner's own belief about them, put into a finding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuedrop.audit.findings import Finding, Share, Verdict
from cuedrop.audit.fits import cross_validate
from cuedrop.audit.ranking import habit_of, ordered_cues, weighed_cues
from cuedrop.audit.reliance import describe_cue
from cuedrop.audit.summary import summarise
from cuedrop.cues import Cases, Codes
from cuedrop.learning.models.annotators.habit import Habit
from cuedrop.tables import Column

# Beyond this many, a random sample is examined: more answers would hardly move a share.
MOST_ANSWERS = 2000
FEWEST_ANSWERS = 10
_FEWEST_OF_A_CLASS = 4
_SURE_ENOUGH = 0.8
# No model of a person is exact, so no more than this is claimed.
_MOST_CONFIDENCE = 0.99
# On rows that active learning chose, a weighted sum can seem to predict even a coin.
_MOST_GUESSING, _MOST_GUESSING_FOR_A_SUM = 0.2, 0.002
# A sum is one cue if one attribute gives this share of its variance.
_ONE_SIDED = 0.85
# A rule that matches this share of the answers leaves nothing for other cues to explain.
_NEARLY_ALL = 0.995


def examine(
    name: str | None,
    cases: Cases,
    labels: Codes,
    outcomes: Codes | None,
    columns: Sequence[Column],
    classes: Sequence[str],
    seed: int,
) -> Finding:
    counts = np.bincount(labels, minlength=len(classes)).tolist()
    known = np.array([]) if outcomes is None else (outcomes == labels)[outcomes >= 0]
    finding = Finding(
        annotator=name,
        top_cue=None,
        verdict="unclear",
        confidence=None,
        summary="",
        answers=len(labels),
        class_counts=dict(zip(classes, counts, strict=True)),
        hidden_share=float(1 - cases.shown.mean()),
        cues=(),
        fits={},
        accuracy=Share.of(known) if len(known) else None,
    )
    if len(labels) >= FEWEST_ANSWERS and np.count_nonzero(counts) > 1:
        rows = _sample(cases, labels, seed)
        cases, labels = cases.take(rows), labels[rows]
        finding = replace(finding, fits=cross_validate(columns, cases, labels, seed))
        finding = _with_cues(finding, cases, labels, columns, classes)
    return replace(finding, summary=summarise(finding))


def _sample(cases: Cases, labels: Codes, seed: int) -> Codes:
    """The answers to examine. They are sorted first, so the order in which they came is lost."""
    order = np.lexsort([labels, *cases.shown.T, *cases.values.T])
    return np.random.default_rng(seed).permutation(order)[:MOST_ANSWERS]


def _with_cues(
    finding: Finding, cases: Cases, labels: Codes, columns: Sequence[Column], classes: Sequence[str]
) -> Finding:
    habit = habit_of(columns, cases, labels)
    ranked = ordered_cues(habit, cases, labels)
    is_a_sum = habit.explanations.weighted_sum > 0.5
    most_guessing = _MOST_GUESSING_FOR_A_SUM if is_a_sum else _MOST_GUESSING
    if not ranked or habit.explanations.guessing > most_guessing:
        return finding
    first = ranked[0]
    match = np.mean((first.cue.says(cases.values[:, first.cue.column]) == labels)[first.rows])
    verdict, confidence = _verdict(habit, labels, one_rule_suffices=bool(match >= _NEARLY_ALL))
    if verdict == "several-cues":
        ranked = weighed_cues(habit, cases, labels) or ranked
    cues = tuple(describe_cue(one, cases, labels, columns, classes) for one in ranked)
    return replace(
        finding, top_cue=cues[0].attribute, verdict=verdict, confidence=confidence, cues=cues
    )


def _verdict(
    habit: Habit, labels: Codes, *, one_rule_suffices: bool
) -> tuple[Verdict, float | None]:
    """Add up the explanations that rest on one attribute, and those that rest on several.

    The habit cuts a number only between its bins, so a sum or a tree can win merely by placing
    the same cut more finely.
    """
    one, few, summed, _ = habit.explanations
    variances = habit.swings**2
    if one_rule_suffices:
        one, few, summed = one + few + summed, 0, 0
    elif variances.max() >= _ONE_SIDED * variances.sum():
        one, summed = one + summed, 0
    chance = max(one, few + summed)
    if chance < _SURE_ENOUGH or np.count_nonzero(np.bincount(labels) >= _FEWEST_OF_A_CLASS) < 2:
        return "unclear", None
    return "one-cue" if one == chance else "several-cues", min(chance, _MOST_CONFIDENCE)
