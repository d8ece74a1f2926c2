"""A trial's result: only its progress while it runs, and all its findings afterwards."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from cuedrop.evaluation import Estimate, score_commonest
from cuedrop.reports import write_file
from cuedrop.trials.arms import ArmResult, describe_arm
from cuedrop.trials.comparison import Comparison, Verdict, compare_arms
from cuedrop.trials.evidence import Evidence
from cuedrop.trials.plan import Plan
from cuedrop.trials.reliance import Reliance, measure_reliance
from cuedrop.trials.report import report_html
from cuedrop.trials.wording import interview_sentences, verdict_sentence


@dataclass(frozen=True)
class TrialResult:
    """Scores run from 0 to 1. While the trial runs, all but its first three fields are empty."""

    plan: Plan
    answers: int
    outcomes: int
    """How many held-out rows the arms are scored on."""
    comparisons: tuple[Comparison, ...] = ()
    """Of each later arm with the first."""
    arms: tuple[ArmResult, ...] = ()
    people: tuple[Reliance, ...] = ()
    commonest: float | None = None
    """The score of always answering the commonest class."""
    interview: float | None = None
    """The score of the people's statements alone, with equal weights. None if they name nothing."""

    @property
    def verdict(self) -> Verdict:
        """Of the second arm against the first: running, helped, hurt or unclear."""
        return self.comparisons[0].verdict if self.comparisons else "running"

    @property
    def difference(self) -> Estimate | None:
        """The second arm's score minus the first's, with its interval."""
        return self.comparisons[0].difference if self.comparisons else None

    @property
    def sentences(self) -> list[str]:
        """The verdict on each later arm, and then the interview alone, in plain words."""
        if not self.comparisons:
            counts = f"{self.answers:,} of its {self.plan.answers:,} answers are in"
            return [f"The trial is running: {counts}, and the arms are compared only when all are."]
        pairs = zip(self.plan.arms[1:], self.comparisons, strict=True)
        verdicts = [verdict_sentence(self.plan, *pair) for pair in pairs]
        return [*verdicts, *interview_sentences(self.plan, self.arms, self.interview)]

    def __str__(self) -> str:
        return " ".join(self.sentences)

    def to_dict(self) -> dict[str, Any]:
        difference = self.difference and asdict(self.difference)
        return {
            "verdict": self.verdict,
            "summary": str(self),
            "difference": difference,
            **asdict(self),
        }

    def to_html(self) -> str:
        """The report: one page that needs no other file."""
        return report_html(self.plan, self.arms, self.commonest, self.interview, result=self)

    def save(self, path: str | PathLike[str]) -> None:
        write_file(Path(path), self.to_html())


def conclude(evidence: Evidence) -> TrialResult:
    plan, labels, costs = evidence.plan, evidence.labels, evidence.costs
    shares = np.bincount(labels, minlength=len(costs)) / len(labels)
    return TrialResult(
        plan=plan,
        answers=plan.answers,
        outcomes=len(labels),
        comparisons=compare_arms(evidence),
        arms=tuple(describe_arm(evidence, arm) for arm in range(len(plan.arms))),
        people=measure_reliance(evidence),
        commonest=float(score_commonest(labels, shares, costs=costs)[plan.score]),
        interview=evidence.score_of_interview(),
    )
