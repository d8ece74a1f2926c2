"""What each arm of a finished trial achieved, and what it took."""

from dataclasses import dataclass

import numpy as np

from cuedrop.evaluation import METRICS
from cuedrop.trials.comparison import JUDGED_AT, counts_at
from cuedrop.trials.evidence import Evidence

LONGEST_SECONDS = 300
"""A question that was open for longer counts as this long: somebody took a break."""
_TWENTIETHS = [twentieth / 20 for twentieth in range(21)]


@dataclass(frozen=True)
class Point:
    answers: int
    score: float


@dataclass(frozen=True)
class ArmResult:
    name: str
    people: int
    statements: int
    """How many of its people's statements it used."""
    answers: int
    skips: int
    reveals: int
    masked: int
    """The answers that were given with something hidden by the policy."""
    score: float
    """The mean of the curve at the points that are judged."""
    curve: tuple[Point, ...]
    seconds_per_answer: float | None
    """The median."""
    hours: float
    gain_per_hour: float | None
    """How much better the curve's last point is than its first, over `hours`."""


def describe_arm(evidence: Evidence, arm: int) -> ArmResult:
    answers = evidence.answers(arm)
    records = [record for record in evidence.records if record.question.arm == arm]
    counts = sorted(set(counts_at(_TWENTIETHS, len(answers))))
    scores = map(float, map(evidence.score, evidence.predictions(arm, answers, counts)))
    curve = dict(zip(counts, scores, strict=True))
    seconds = [record.remarks.seconds for record in answers if record.remarks.seconds is not None]
    hours = sum(min(record.remarks.seconds or 0, LONGEST_SECONDS) for record in records) / 3600
    gain = METRICS[evidence.plan.score].direction * (curve[len(answers)] - curve[0])
    never_shown = set(evidence.never_shown)
    return ArmResult(
        name=evidence.plan.arms[arm].name,
        people=len({record.annotator for record in answers}),
        statements=len(evidence.statements_in(arm, answers)),
        answers=len(answers),
        skips=sum(record.status == "skipped" for record in records),
        reveals=sum(record.revealed for record in records),
        masked=sum(not never_shown.issuperset(record.hidden) for record in answers),
        score=float(np.mean([curve[count] for count in counts_at(JUDGED_AT, len(answers))])),
        curve=tuple(Point(*point) for point in curve.items()),
        seconds_per_answer=float(np.median(seconds)) if seconds else None,
        hours=hours,
        gain_per_hour=gain / hours if hours else None,
    )
