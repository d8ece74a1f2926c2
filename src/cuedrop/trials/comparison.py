"""Each arm against the first, with an interval for the luck of the rows and of the answers.

An arm's score is the mean of its model's scores over the last two fifths of its answers: one
model's score jumps from answer to answer, and the first answers say little about a way of asking.

The luck of the answers is measured by refitting to random halves of them. The bootstrap would
repeat answers, which a model of the annotator takes for consistency, and the jackknife overstates
the spread of actively chosen answers up to threefold.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import stdtrit

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation import METRICS, Estimate
from cuedrop.learning import Record
from cuedrop.trials.evidence import Evidence
from cuedrop.trials.plan import Plan

Verdict: TypeAlias = Literal["running", "abandoned", "helped", "hurt", "unclear"]

JUDGED_AT = tuple(twentieth / 20 for twentieth in range(12, 21))
# Measuring luck takes many refits, so it reads only two of those points: 70% and 90%.
_SPARSE = slice(2, None, 4)
HALVES = 16
REWEIGHTINGS = 200
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Luck:
    """One source of chance: the variance that it adds, and that estimate's degrees of freedom."""

    variance: float
    freedom: float

    def __add__(self, other: "Luck") -> "Luck":
        """Two independent sources together, by Welch and Satterthwaite."""
        total = self.variance + other.variance
        doubt = self.variance**2 / self.freedom + other.variance**2 / other.freedom
        return Luck(total, total**2 / doubt if doubt else self.freedom)

    def margin(self, level: float) -> float:
        return float(stdtrit(self.freedom, (1 + level) / 2)) * sqrt(self.variance)


@dataclass(frozen=True)
class Comparison:
    arm: str
    difference: Estimate
    """This arm's score minus the first arm's. It has no interval if an arm had too few answers."""
    verdict: Verdict
    luck_of_rows: Luck
    luck_of_answers: Luck | None


def compare_arms(evidence: Evidence) -> tuple[Comparison, ...]:
    plan = evidence.plan
    rng = np.random.default_rng([plan.seed, plan.answers])
    arms = range(len(plan.arms))
    models = [_judged_models(evidence, arm) for arm in arms]
    curves = np.array([[evidence.score(model) for model in own] for own in models])
    scores = curves.mean(axis=1).tolist()
    of_rows = _luck_of_rows(evidence, [own[_SPARSE] for own in models], rng)
    control, *others = (_luck_of_answers(evidence, arm, curves[arm], rng) for arm in arms)
    return tuple(
        _judge(evidence, arm, scores[arm] - scores[0], rows, control and own and control + own)
        for arm, rows, own in zip(arms[1:], of_rows, others, strict=True)
    )


def counts_at(shares: Sequence[float], answers: int) -> list[int]:
    return [round(share * answers) for share in shares]


def _judge(
    evidence: Evidence, arm: int, value: float, rows: Luck, answers: Luck | None
) -> Comparison:
    plan, difference = evidence.plan, Estimate(value)
    if answers:
        margin = (rows + answers).margin(plan.level)
        difference = Estimate(value, value - margin, value + margin).within(
            -evidence.span, evidence.span
        )
    sign = difference.sign * METRICS[plan.score].direction
    verdict: Verdict = "helped" if sign > 0 else "hurt" if sign < 0 else "unclear"
    return Comparison(plan.arms[arm].name, difference, verdict, rows, answers)


def _judged_models(evidence: Evidence, arm: int) -> list[Floats]:
    answers = evidence.answers(arm)
    return list(evidence.predictions(arm, answers, counts_at(JUDGED_AT, len(answers))))


def _luck_of_rows(
    evidence: Evidence, models: Sequence[Sequence[Floats]], rng: np.random.Generator
) -> list[Luck]:
    """A Bayesian bootstrap of the held-out cases, with the same weights for every arm."""
    rows = len(evidence.labels)
    cases = np.arange(rows) if evidence.cases is None else evidence.cases
    _, firsts, cases = np.unique(cases, return_index=True, return_inverse=True)
    at_once = max(1, min(REWEIGHTINGS, _CELLS_AT_ONCE // rows))
    batches = []
    for _ in range(ceil(REWEIGHTINGS / at_once)):
        weights = rng.exponential(size=(at_once, len(firsts)))[:, cases]
        batches.append([np.mean([evidence.score(m, weights) for m in own], 0) for own in models])
    control, *others = np.hstack(batches)
    # The rarer classes set how much is known. This bootstrap understates the variance of a mean
    # of n rows by (n - 1) / (n + 1).
    few = max(2, len(firsts) - int(np.bincount(evidence.labels[firsts]).max()))
    variances = np.var(others - control, axis=1, ddof=1) * (few + 1) / (few - 1)
    return [Luck(float(variance), few - 1) for variance in variances]


def _luck_of_answers(
    evidence: Evidence, arm: int, curve: Floats, rng: np.random.Generator
) -> Luck | None:
    """2 (H - J), where H is the variance among halves and J that of the curve's own jitter.

    Halves share half their answers, so two separate trials of that size would differ by 2 H. Twice
    the answers need not lessen that: an AUC can rest on small weights that stay pure noise. The
    jitter from one point of the curve to the next is taken off, because the mean over the curve
    cancels it. It is large where the sampler keeps correcting its model, which a half cannot do.
    """
    halves = _spread_of_halves(evidence, arm, rng)
    if halves is None:
        return None
    jitter = float(np.square(np.diff(curve)).mean()) / 2
    return Luck(max(2 * (halves.variance - jitter), halves.variance / 4), halves.freedom)


def _spread_of_halves(evidence: Evidence, arm: int, rng: np.random.Generator) -> Luck | None:
    answers = evidence.answers(arm)
    unit_of, strata = _units(evidence.plan, answers)
    units = len(strata)
    if units < 2:
        return None
    counts = counts_at(JUDGED_AT[_SPARSE], len(answers))
    # A sampler never returns to what the opening answers settled, so a half would lack it for good.
    opening = np.arange(len(answers)) < len(answers) // 10 * (evidence.plan.design == "blocks")
    scores, scales = np.empty(HALVES), np.empty(HALVES)
    for draw in range(HALVES):
        half = np.lexsort([rng.random(units), strata])[draw % 2 :: 2]
        kept = np.flatnonzero(np.isin(unit_of, half) | opening)
        models = evidence.predictions(
            arm, [answers[place] for place in kept], kept.searchsorted(counts).tolist()
        )
        scores[draw] = np.mean([evidence.score(model) for model in models])
        scales[draw] = len(half) / (units - len(half))
    variance = scales @ np.square(scores - scores.mean()) / (HALVES - 1)
    return Luck(float(variance), 1 / (1 / (units - 1) + 1 / (HALVES - 1)))


def _units(plan: Plan, answers: Sequence[Record]) -> tuple[Codes, Codes]:
    """What was randomised, a block or a person: each answer's unit, and each unit's stratum.

    Blocks are halved within each person, since the same people work in every arm.
    """
    people: dict[str | None, int] = {}
    units: dict[tuple[int, int], int] = {}
    so_far = Counter[int]()
    unit_of = []
    for record in answers:
        person = people.setdefault(record.annotator, len(people))
        key = (person, so_far[person] // plan.block) if plan.design == "blocks" else (0, person)
        unit_of.append(units.setdefault(key, len(units)))
        so_far[person] += 1
    return np.array(unit_of, np.intp), np.array([stratum for stratum, _ in units], np.intp)
