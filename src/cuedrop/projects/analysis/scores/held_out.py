"""A model's scores on the held-out outcomes, beside the rivals that need no answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuedrop import evaluation
from cuedrop.evaluation import AtTop, ClassScores, Estimate
from cuedrop.evaluation.curves import AtThreshold, CalibrationBin
from cuedrop.learning import Scorer
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.fitting import LogisticFitter
from cuedrop.projects.analysis.scores.groups import Group, score_groups
from cuedrop.projects.analysis.scores.rivals import RANKERS, Rival, verdict
from cuedrop.projects.setup import Setup, Snapshot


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

    def constant_answers(self) -> list[int]:
        """The commonest class and, where costs make it another, the cheapest to answer always."""
        commonest, cheapest = int(self.sizes.argmax()), int((self.sizes @ self.costs).argmin())
        return list(dict.fromkeys([commonest, cheapest]))

    def unbeaten_answer(self, model: Scorer) -> str | None:
        """A class such that always answering it does as well as the model, if there is one."""
        if not len(self):
            return None
        decided = evaluation.decide(model.probabilities(self.values), self.costs)
        for answer in self.constant_answers():
            if self.costs[self.truth, answer].sum() <= self.costs[self.truth, decided].sum():
                return self.classes[answer]
        return None


class Examiner:
    """Scores models for as long as a project's rows, settings and outcomes stay the same."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._setup = snapshot.setup
        self.held_out = KnownRows(snapshot.setup, snapshot.history.outcomes.held_out)
        self.taught = KnownRows(snapshot.setup, snapshot.history.outcomes.taught)
        of_mistakes = self.held_out.costs[self.held_out.costs > 0]
        self._metric = "cost" if np.ptp(of_mistakes) else "accuracy"

    def evaluate(self, model: Scorer, interview: Scorer | None) -> Evaluation | None:
        if not len(test := self.held_out):
            return None
        chances, truth, costs = model.probabilities(test.values), test.truth, test.costs
        by_class = np.array(list(self._setup.learner.costs.values()))
        card = evaluation.evaluate(chances, truth, costs=costs, cases=test.cases)
        rivals = [self._constant_rival(chances, answer) for answer in test.constant_answers()]
        if (alone := self._outcomes_alone) is not None:
            title = f"the {len(self.taught):,} taught outcomes alone"
            scores = evaluation.score(alone, truth, costs=costs)
            rivals.append(self._rival("outcomes_alone", title, scores, chances, alone))
        if interview is not None:
            stated, title = interview.probabilities(test.values), RANKERS["interview_alone"]
            scores = evaluation.score(stated, truth, costs=costs)
            rivals.append(self._rival("interview_alone", title, scores, chances, stated))
        logits = model.predictor.logits(test.values.encoded_by(model.reader))
        return Evaluation(
            verdict=verdict(card, self._metric, rivals),
            rows=card.rows,
            metric=self._metric,
            scores=card.scores,
            rivals=tuple(rivals),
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

    @cached_property
    def _outcomes_alone(self) -> Floats | None:
        """The probabilities from plain logistic regression on the taught outcomes."""
        taught, ones = self.taught, np.ones(len(self.taught))
        if np.count_nonzero(taught.sizes) < 2:
            return None
        features = self._setup.learner.encode(self._setup.table)
        design = np.column_stack([features[taught.rows], ones])
        model = LogisticFitter(len(taught.classes)).fit(design, taught.truth, ones, None)
        return model.probabilities(features[self.held_out.rows])

    def _constant_rival(self, chances: Floats, answer: int) -> Rival:
        test = self.held_out
        shares = np.broadcast_to(test.sizes / len(test), chances.shape)
        always = np.full(len(test), answer)
        scores = evaluation.score(shares, test.truth, costs=test.costs, decisions=always)
        name = "commonest" if answer == test.sizes.argmax() else "cheapest"
        title = f"always answering “{test.classes[answer]}”"
        return self._rival(name, title, scores, chances, np.eye(len(test.classes))[always])

    def _rival(
        self, name: str, title: str, scores: Mapping[str, Floats], ours: Floats, theirs: Floats
    ) -> Rival:
        test = self.held_out
        lead = evaluation.compare(ours, theirs, test.truth, costs=test.costs, cases=test.cases)
        differences = {metric: lead[metric] for metric in (self._metric, "roc_auc")}
        return Rival(name, title, plain_scores(scores), differences)


def plain_scores(scores: Mapping[str, Floats]) -> dict[str, float | None]:
    return {name: None if np.isnan(value) else float(value) for name, value in scores.items()}
