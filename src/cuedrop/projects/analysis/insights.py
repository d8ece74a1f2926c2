"""The owner's slow numbers, worked out beside the labelling rather than in its way."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from cuedrop.audit import Audit
from cuedrop.errors import CuedropError
from cuedrop.evaluation.impact import Impact
from cuedrop.learning import Follower
from cuedrop.learning.points import Points
from cuedrop.projects.analysis.auditor import Auditor, statements_in
from cuedrop.projects.analysis.charts import Charts, charts_of
from cuedrop.projects.analysis.doubts import Doubt, find_doubts
from cuedrop.projects.analysis.scores.curves import CurvePoint, Stages, curve_frame
from cuedrop.projects.analysis.scores.held_out import Evaluation, Examiner
from cuedrop.projects.analysis.scores.stopping import IN_TRIAL, KnownHabits, Stopping, advise
from cuedrop.projects.analysis.selection import impact_of
from cuedrop.projects.setup import Snapshot


@dataclass(frozen=True)
class Insights:
    """With two classes a feature has one weight, and a positive one favours the second class."""

    answers: int
    audit: Audit | None
    weights: Mapping[str, tuple[float, ...]]
    """Empty unless there is a model, and it is linear."""
    curve: tuple[CurvePoint, ...]
    stopping: Stopping
    evaluation: Evaluation | None = None
    """None until there is a model, and a held-out outcome."""
    calibrated: bool | None = None
    """False while the probabilities rest on opinions alone; None while there is no model."""
    impact: Impact | None = None
    """None unless there is a model, and a protected column."""
    scorecard: Charts | None = None
    """Its main lines. None unless there is a model, and it adds up points."""


class Analyst:
    """Does the slow work, and keeps what still holds. A result depends only on its snapshot."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._grounds: object = None
        self._said: object = None
        self._insights: Insights | None = None
        self._doubts: tuple[Doubt, ...] | None = None

    def insights(self, snapshot: Snapshot) -> Insights:
        with self._lock:
            self._forget_what_changed(snapshot)
            if self._insights is None:
                self._insights = self._work_out(snapshot)
            return self._insights

    def doubts(self, snapshot: Snapshot) -> tuple[Doubt, ...]:
        with self._lock:
            self._forget_what_changed(snapshot)
            if self._doubts is None:
                self._doubts = find_doubts(snapshot, self._learner_of(snapshot))
            return self._doubts

    def points(self, snapshot: Snapshot) -> Points | None:
        with self._lock:
            self._forget_what_changed(snapshot)
            learner = self._learner_of(snapshot)
            return learner.points if learner.is_fitted else None

    def _forget_what_changed(self, snapshot: Snapshot) -> None:
        history = snapshot.history
        grounds = snapshot.setup, history.outcomes.sides, history.barred
        answers = [record.trail.position for record in history.answers()]
        # A mask that someone could not answer tells of their habit too.
        refused = [r.id for r in history.records() if r.revealed or r.status == "skipped"]
        said = answers, refused, statements_in(snapshot), history.trial.is_running
        if grounds != self._grounds:
            self._examiner, self._auditor = Examiner(snapshot), Auditor(in_steps=True)
            self._learner, self._position = snapshot.learner(), history.position
            self._stages = Stages(snapshot.setup, self._examiner.held_out)
            self._habits = KnownHabits()
        elif said == self._said:
            return
        self._grounds, self._said, self._insights, self._doubts = grounds, said, None, None

    def _work_out(self, snapshot: Snapshot) -> Insights:
        learner, examiner = self._learner_of(snapshot), self._examiner
        model = learner.snapshot() if learner.is_fitted else None
        stages = self._stages.up_to(snapshot, model)
        # Taught outcomes flatter the model, so failing even on those is telling.
        known = examiner.held_out or examiner.taught
        unbeaten = None if model is None else known.unbeaten_answer(model)
        classes, has_people = known.classes, max(stages) or statements_in(snapshot)
        return Insights(
            answers=max(stages),
            audit=self._auditor.audit(snapshot) if has_people else None,
            weights=learner.weights() if model is not None and snapshot.setup.is_linear else {},
            curve=tuple(stage.point for stage in stages.values() if stage and stage.point),
            stopping=IN_TRIAL
            if snapshot.history.trial.is_running
            else advise(
                stages, classes, unbeaten, self._habits.of(learner), snapshot.setup.settings
            ),
            evaluation=None
            if model is None
            else examiner.evaluate(model, snapshot.interview_alone()),
            calibrated=None if model is None else learner.calibrated,
            impact=impact_of(snapshot, learner)
            if model and snapshot.setup.settings.protected
            else None,
            scorecard=charts_of(learner.points, learner.scorecard())
            if model and snapshot.setup.is_linear
            else None,
        )

    def _learner_of(self, snapshot: Snapshot) -> Follower:
        """One learner serves a series of snapshots, so that it takes in only what has changed."""
        # Plain logistic regression would start from its last fit, and differ in the last digits.
        is_plain = snapshot.setup.settings.model == "logistic"
        if is_plain or snapshot.history.position < self._position:
            return snapshot.learner()
        self._position = snapshot.history.position
        self._learner.move_on_to(snapshot.history)
        return self._learner


def curve_table(found: Insights) -> pl.DataFrame:
    if found.evaluation is None:
        lacking = "a model" if found.calibrated is None else "held-out outcomes"
        raise CuedropError(
            f"There is no curve yet: it needs {lacking}. Label more rows, and add the "
            "outcomes of some random ones."
        )
    return curve_frame(found.curve, found.evaluation)
