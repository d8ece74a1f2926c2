"""A trial's result: only its progress while it runs, and all its findings afterwards."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from cuedrop import __version__
from cuedrop.evaluation import METRICS, Estimate, score
from cuedrop.evaluation.rivals import Rival, plain_scores
from cuedrop.evaluation.verdict import unbeaten_constant, verdict
from cuedrop.reports import write_file
from cuedrop.trials.arms import ArmResult, describe_arm
from cuedrop.trials.comparison import Comparison, Verdict, compare_arms
from cuedrop.trials.evidence import Evidence
from cuedrop.trials.plan import Plan
from cuedrop.trials.reliance import Reliance, measure_reliance
from cuedrop.trials.report import report_html
from cuedrop.trials.wording import arm_sentences, left_untried, write_score


@dataclass(frozen=True)
class TrialResult:
    """Scores run from 0 to 1. Nothing is compared until the trial has finished.

    A finished one is stored in its project, so a field that is added later needs a default.
    """

    __pydantic_config__ = ConfigDict(ser_json_inf_nan="strings")

    plan: Plan
    answers: int
    outcomes: int
    """How many held-out rows the arms are scored on."""
    taught: int = 0
    """How many known outcomes every arm's model learned from."""
    struck: tuple[str, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    """Of each later arm with the first."""
    arms: tuple[ArmResult, ...] = ()
    people: tuple[Reliance, ...] = ()
    rivals: tuple[Rival, ...] = ()
    """As the best arm's final model met them."""
    findings: tuple[str, ...] = ()
    """The verdict on each later arm, and on the best arm beside its rivals, in plain words."""
    needs: tuple[str, ...] = ()
    """While the trial runs, what it lacks in order to finish, in plain words."""
    is_abandoned: bool = False
    version: str = __version__
    """Of the cuedrop that worked it out."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return TypeAdapter(cls).validate_python(stored)

    def to_stored(self) -> dict[str, Any]:
        return dict(json.loads(TypeAdapter(TrialResult).dump_json(self)))

    @property
    def rival_scores(self) -> dict[str, float]:
        """The main score of each rival, by its name."""
        return {one.name: one.scores[self.plan.score] or 0.0 for one in self.rivals}

    @property
    def commonest(self) -> float | None:
        return self.rival_scores.get("commonest")

    @property
    def interview(self) -> float | None:
        """The score of the people's statements alone. None if they name nothing."""
        return self.rival_scores.get("interview_alone")

    @property
    def verdict(self) -> Verdict:
        """Of the second arm against the first: helped, hurt or unclear, if they were compared."""
        if self.comparisons:
            return self.comparisons[0].verdict
        return "abandoned" if self.is_abandoned else "running"

    @property
    def difference(self) -> Estimate | None:
        """The second arm's score minus the first's, with its interval."""
        return self.comparisons[0].difference if self.comparisons else None

    @property
    def sentences(self) -> list[str]:
        if self.comparisons:
            return list(self.findings)
        counts = f"{self.answers:,} of its {self.plan.answers:,} answers"
        if self.is_abandoned:
            return [
                f"The trial was abandoned with {counts} in, so its arms are not compared. "
                "The project goes on as an ordinary one."
            ]
        said = (
            f"The trial is running: {counts} are in, and the arms are compared only when all are."
        )
        return [said, *self.needs]

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def to_dict(self) -> dict[str, Any]:
        difference = self.difference and asdict(self.difference)
        return {
            "verdict": self.verdict,
            "summary": str(self),
            "difference": difference,
            "commonest": self.commonest,
            "interview": self.interview,
            **asdict(self),
        }

    def to_html(self) -> str:
        """The report: one page that needs no other file."""
        return report_html(self.plan, self.arms, self.rivals, result=self)

    def save(self, path: str | PathLike[str]) -> None:
        write_file(Path(path), self.to_html())


def conclude(evidence: Evidence) -> TrialResult:
    plan, labels = evidence.plan, evidence.labels
    arms = tuple(describe_arm(evidence, arm) for arm in range(len(plan.arms)))
    finals = [evidence.final_predictions(arm) for arm in range(len(arms))]
    scores = [plain_scores(score(final, labels, costs=evidence.costs)) for final in finals]
    best = int(np.argmax([METRICS[plan.score].direction * arm.score for arm in arms]))
    rivals = evidence.rivals_of(finals[best])
    comparisons, findings = [], []
    for place, comparison in enumerate(compare_arms(evidence), 1):
        # To be better than a bad arm is no help, if one answer for every row does as well.
        unbeaten = unbeaten_constant(rivals, plan.score, arms[place].score)
        if unbeaten and comparison.verdict == "helped":
            comparison = replace(comparison, verdict="unclear")
        decided = scores[place][evidence.decided_by] or 0.0
        decides = not unbeaten_constant(rivals, evidence.decided_by, decided)
        comparisons.append(comparison)
        findings.append(arm_sentences(plan, place, comparison, arms, unbeaten, decides=decides))
    subject = (
        f"On {len(labels):,} held-out rows, the final model of the best arm, “{arms[best].name}”,"
    )
    findings.append(verdict(subject, scores[best], rivals, evidence.decided_by, write_score))
    return TrialResult(
        plan=plan,
        answers=plan.answers,
        outcomes=len(labels),
        taught=len(evidence.taught),
        struck=evidence.learners[0].belief.struck,
        comparisons=tuple(comparisons),
        arms=arms,
        people=measure_reliance(evidence),
        rivals=rivals,
        findings=(*findings, *left_untried(plan, arms)),
    )
