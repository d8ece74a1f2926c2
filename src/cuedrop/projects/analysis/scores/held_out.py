"""A model's scores on the held-out outcomes, beside the rivals that need no answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop import evaluation
from cuedrop.evaluation import AtTop, ClassScores, Estimate
from cuedrop.evaluation.curves import AtThreshold, CalibrationBin
from cuedrop.evaluation.metrics import metric_for_decisions
from cuedrop.evaluation.rivals import Rival, constant_answers, meet_rivals, outcomes_alone
from cuedrop.evaluation.scorecard import Scorecard
from cuedrop.evaluation.verdict import verdict
from cuedrop.learning import Scorer
from cuedrop.learning.arrays import Indices
from cuedrop.projects.analysis.scores.groups import Group, score_groups
from cuedrop.projects.setup import Setup, Snapshot
from cuedrop.sentences import counted

_FEW_ROWS, _FEW_OF_A_CLASS = 30, 10


@dataclass(frozen=True)
class Evaluation:
    """The scores on `rows` held-out outcomes, by the names in `cuedrop.evaluation.METRICS`."""

    verdict: str
    rows: int
    metric: str
    """What decisions are judged by: `cost` where mistakes differ in cost, else `accuracy`."""
    scores: Mapping[str, Estimate | None]
    rivals: tuple[Rival, ...]
    classes: Mapping[str, ClassScores]
    costs: Mapping[str, float]
    calibration: Mapping[str, list[CalibrationBin]]
    """For each class against the rest, as are `thresholds` and `top`."""
    thresholds: Mapping[str, list[AtThreshold]]
    top: Mapping[str, list[AtTop]]
    """Shortlists of up to half of the rows, so none where there are under ten."""
    groups: Mapping[str, tuple[Group, ...]]
    """For each protected column."""


class KnownRows:
    """Some rows whose true class is known, ready for a model to be scored on."""

    def __init__(self, setup: Setup, known: Mapping[int, object]) -> None:
        learner = setup.learner
        self.classes = tuple(setup.settings.classes)
        self.costs = learner.losses
        self.rows: Indices = np.array(sorted(known), dtype=np.intp)
        self.values = learner.rows(self.rows)
        self.cases = setup.cases[self.rows] if known else self.rows
        codes = [self.classes.index(known[row]) for row in self.rows.tolist()]
        self.truth: Indices = np.array(codes, dtype=np.intp)
        self.sizes = np.bincount(self.truth, minlength=len(self.classes))

    def __len__(self) -> int:
        return len(self.rows)

    def unbeaten_answer(self, model: Scorer) -> str | None:
        """A class such that always answering it does as well as the model, if there is one."""
        if not len(self):
            return None
        decided = evaluation.decide(model.probabilities(self.values), self.costs)
        for answer in constant_answers(self.sizes / len(self), self.costs).values():
            if self.costs[self.truth, answer].sum() <= self.costs[self.truth, decided].sum():
                return self.classes[answer]
        return None


class Examiner:
    """Scores models for as long as a project's rows, settings and outcomes stay the same."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._setup = snapshot.setup
        self.held_out = KnownRows(snapshot.setup, snapshot.history.outcomes.held_out)
        self.taught = KnownRows(snapshot.setup, snapshot.history.outcomes.taught)
        self._metric = metric_for_decisions(self.held_out.costs)
        self._outcomes_alone = outcomes_alone(self._setup.learner, snapshot.history.outcomes.taught)

    def evaluate(self, model: Scorer, interview: Scorer | None) -> Evaluation | None:
        if not len(test := self.held_out):
            return None
        chances, truth, costs = model.probabilities(test.values), test.truth, test.costs
        by_class = np.array(list(self._setup.learner.costs.values()))
        card = evaluation.evaluate(chances, truth, costs=costs, cases=test.cases)
        models = {"outcomes_alone": self._outcomes_alone, "interview_alone": interview}
        rivals = meet_rivals(
            chances,
            truth,
            classes=test.classes,
            costs=costs,
            cases=test.cases,
            metric=self._metric,
            models={name: one.probabilities(test.values) for name, one in models.items() if one},
            taught=len(self.taught),
        )
        logits = model.predictor.logits(test.values.encoded_by(model.reader))
        return Evaluation(
            verdict=_verdict(card, self._metric, rivals),
            rows=card.rows,
            metric=self._metric,
            scores=card.scores,
            rivals=rivals,
            classes=dict(zip(test.classes, card.classes, strict=True)),
            costs=dict(zip(test.classes, by_class.tolist(), strict=True)),
            calibration={
                name: evaluation.calibration(chances, truth, positive=code)
                for code, name in enumerate(test.classes)
            },
            thresholds={
                name: evaluation.along_threshold(chances, truth, positive=code, costs=by_class)
                for code, name in enumerate(test.classes)
            },
            top={
                name: evaluation.along_top(logits, truth, positive=code, cases=test.cases)
                for code, name in enumerate(test.classes)
            },
            groups={
                name: score_groups(
                    self._setup.table[name],
                    test.rows,
                    chances,
                    truth,
                    test.cases,
                    costs,
                    test.classes,
                )
                for name in self._setup.settings.protected
            },
        )


def _verdict(card: Scorecard, metric: str, rivals: Sequence[Rival]) -> str:
    subject = f"On {counted(card.rows, 'held-out row')}, the model"
    scores = {name: None if one is None else one.value for name, one in card.scores.items()}
    said = verdict(subject, scores, rivals, metric)
    if card.rows < _FEW_ROWS or min(one.rows for one in card.classes) < _FEW_OF_A_CLASS:
        which = "So few rows" if card.rows < _FEW_ROWS else "So few rows of the rarest class"
        said += f" {which} say little: add the outcomes of more random rows."
    return said
