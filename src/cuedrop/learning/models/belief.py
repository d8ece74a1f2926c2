"""What a model makes of the annotators and of the truth. See docs/internals/model.md."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.learning.classes import Classes
from cuedrop.learning.models import prior
from cuedrop.learning.models.fitting import Fitter, LatestFit
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.learning.models.habits.habits import Habits, RecentHabit, judge_of
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Predictor, coefficients, linear_predictor
from cuedrop.learning.models.scorer import Scorer
from cuedrop.learning.models.truth import pooling
from cuedrop.learning.models.truth.additive import Additive, Posterior
from cuedrop.learning.models.truth.base_rate import BaseRate
from cuedrop.learning.models.truth.opinion import opinion_of, stated_opinion
from cuedrop.learning.models.truth.shares import REFERENCE_ROWS, shifted_to, with_shares_of_pool
from cuedrop.learning.models.truth.team import Member, find_swaps, standardised
from cuedrop.learning.pool import Pool

_FEWEST_TO_CALIBRATE = 20
_FEWEST_TO_KNOW, _LITTLE_LEFT = 60, 0.02
_MOST_KNOWN = 100_000


@dataclass(eq=False)
class Model:
    """A learner's choice of model, with the caches and warm starts that are its own."""

    name: str
    """One of the catalogue's, or "own"."""
    fitter: Fitter
    classes: Classes
    base_rate: BaseRate | None
    struck: tuple[str, ...] = ()
    habits: Habits = field(default_factory=Habits)
    latest: LatestFit = field(default_factory=LatestFit)
    opinions: dict[str | None, tuple[object, Floats]] = field(default_factory=dict)

    @property
    def is_additive(self) -> bool:
        return self.name == "annotator-aware"


class Belief:
    """It holds until the next answer. Each part is worked out when it is first read."""

    def __init__(self, model: Model, observations: Observations) -> None:
        self._model = model
        self._seen = observations
        self.struck = model.struck

    def of(self, annotator: str | None) -> Habit:
        """How this annotator decides, by all their answers."""
        return self._model.habits.of(annotator, self._seen, len(self._model.classes))

    def recent(self, annotator: str | None) -> RecentHabit:
        """How they have decided of late. It is renewed only now and then, so masks can read it."""
        return self._model.habits.recent(annotator, self._seen, len(self._model.classes))

    def trust(self, annotator: str | None) -> float:
        """The chance that someone who has answered neither guesses nor swaps the classes."""
        return self._team[annotator].trust

    def accuracy(self, annotator: str | None) -> float:
        """The share of their answers that are right, by the outcomes and elsewhere by the truth."""
        seen, chance = self._seen, 1 / len(self._model.classes)
        places = seen.of(annotator)
        hits = np.count_nonzero(self._likeliest[places] == seen.labels[places])
        usual = prior.GUESS_WEIGHT * prior.USUAL_ACCURACY
        share = (hits + usual) / (len(places) + prior.GUESS_WEIGHT)
        return chance + self.trust(annotator) * (share - chance)

    def is_known(self, annotator: str | None) -> bool:
        """Whether more answers from this person would teach little.

        That is so once the first two thirds of them explain nearly all of their opinion's variance.
        """
        seen, model, places = self._seen, self._additive, self._seen.of(annotator)
        if len(places) < _FEWEST_TO_KNOW:
            return False
        first = places[: 2 * len(places) // 3]
        answers = seen.rows[first], seen.shown[first], seen.labels[first]
        earlier = seen.pool.shared(judge_of).habit(
            *answers, model.class_count, seen.hints_of(annotator)
        )
        opinions = opinion_of(earlier, model, *self._picked_rows), self._team[annotator].opinion
        then, now = (standardised(model.logits(opinion)) for opinion in opinions)
        return 1 - max(float(np.mean(then * now)), 0) ** 2 < _LITTLE_LEFT

    @cached_property
    def weights(self) -> Floats:
        """How much each observation counts for a classifier, with a mean of 1.

        The most trusted annotator's answers count like outcomes until there are outcomes to
        calibrate by. From then on a person's answers together count for less and less.
        """
        weights = np.ones(len(self._seen))
        if self.calibrated or len(self._seen.people) > 1:
            most = max((member.trust for member in self._team.values()), default=1)
            for name, one in self._team.items():
                worth = min(
                    one.precision * prior.HALF_TOLD / max(one.habit.answers, 1), one.trust / 2
                )
                weights[self._seen.of(name)] = worth if self.calibrated else one.trust / most
        return weights / weights.mean() if len(weights) else weights

    @property
    def stated_by(self) -> list[str | None]:
        """Those whose statements the model rests on. No model but the additive one learns any."""
        return list(self._seen.statements) if self._model.is_additive else []

    @property
    def calibrated(self) -> bool:
        """Whether known outcomes stand behind the probabilities, and not opinions alone."""
        return self._seen.outcome_count >= _FEWEST_TO_CALIBRATE and self._outcomes_are_typical

    @cached_property
    def fitted(self) -> Predictor:
        """What samplers go by: the classifier, fitted to all labels alike. It needs two classes."""
        model = self._model
        return model.latest.of(model.fitter, self._seen, in_steps=model.is_additive)

    @cached_property
    def scorer(self) -> Scorer:
        """The chance of each class, from all that is known."""
        if not self._model.is_additive:
            return Scorer(self._seen.pool.encoder, self._classifier())
        return self._scorer_of(self._truth)

    @cached_property
    def interview(self) -> Scorer | None:
        """The rival that needs no answer: what was stated, with all cues and people alike."""
        if not (statements := self._seen.statements.values()):
            return None
        model, rate = self._additive, self._model.base_rate
        stated = model.unit(np.sum([stated_opinion(one, model) for one in statements], axis=0))
        theta = prior.SPREAD * model.strike(stated, self.struck)
        return self._scorer_of(theta if rate is None else model.with_shares(theta, rate.middle))

    def spread_of_points(
        self, name: str, slots: Sequence[int], mixture: Sequence[float], score: int
    ) -> float | None:
        """The standard deviation of a mixture of an attribute's points. Only the truth has one."""
        if not self._model.is_additive or name in self.struck:
            return None
        model, span = self._additive, self._additive.shapes.basis.spans[name]
        by_slot = np.zeros(span.stop - span.start)
        np.add.at(by_slot, list(slots), mixture)
        count = model.class_count
        by_class = np.eye(count)[score] - 1 / count
        if model.loadings.shape[1] == 1:
            by_class = (np.eye(count)[-1] - np.eye(count)[0]) / (count - 1)
        direction = np.outer(by_class, model.shapes.direction_of(name, by_slot))
        return float(np.sqrt(self._posterior.variance_along(direction)))

    def _scorer_of(self, theta: Floats) -> Scorer:
        shapes = self._additive.shapes
        return Scorer(shapes.basis, linear_predictor(shapes.points(theta)))

    @cached_property
    def _likeliest(self) -> Indices:
        """The true class of each observation's row, as far as it is known."""
        seen, known = self._seen, slice(self._seen.outcome_count)
        likeliest = (self._additive.shapes.design(seen.rows) @ self._truth.T).argmax(axis=1)
        outcomes = dict(zip(seen.rows[known].tolist(), seen.labels[known], strict=True))
        return np.array(list(map(outcomes.get, seen.rows.tolist(), likeliest)))

    @cached_property
    def _opinion(self) -> Floats:
        return pooling.pooled(self._team.values(), self._additive, self.struck)

    @cached_property
    def _posterior(self) -> Posterior:
        return pooling.corrected(self._opinion, self._additive, *self._known)

    @cached_property
    def _truth(self) -> Floats:
        model, team = self._additive, self._team.values()
        opinion = theta = self._opinion
        outcomes = self._posterior if len(self._known[1]) else None
        if outcomes is not None:
            theta = outcomes.theta
            if self.struck:  # Outcomes too are fitted with them in view.
                theta = model.with_shares(
                    model.shapes.without(theta, self.struck), model.shares(theta)
                )
            if team and not self._outcomes_are_typical:
                theta = model.with_shares(theta, model.shares(opinion))
        counts = np.bincount(self._seen.labels, minlength=model.class_count)
        if not counts.all() and not self._seen.statements:
            rarest = np.where(counts, 1, 0.5 / (counts.sum() + len(counts)))
            theta = model.with_shares(theta, model.shares(theta).clip(1e-6, rarest))
        if (rate := self._model.base_rate) is None:
            return theta
        outcomes = outcomes if self.calibrated else None
        shares = pooling.shares_by_rate(theta, rate, model, team, outcomes)
        # A rate is a promise about the pool, so it is met on more rows than the model's sample.
        design = model.shapes.design(self._seen.pool.reference_rows[:REFERENCE_ROWS])
        return model.with_shares(theta, shares, design)

    def _classifier(self) -> Predictor:
        seen, model = self._seen, self._model
        if model.name != "logistic" and np.ptp(self.weights):
            predictor = model.fitter.fit(seen.design, seen.labels, self.weights, None)
        else:
            predictor = self.fitted
        if self.struck:
            theta, rows = coefficients(predictor).copy(), seen.pool.reference[:REFERENCE_ROWS]
            shares = predictor.probabilities(rows).mean(axis=0)
            for name in self.struck:
                theta[:, seen.pool.encoder.spans[name]] = 0
            predictor = linear_predictor(theta)
            predictor = shifted_to(shares, predictor, predictor.logits(rows).T)
        known = seen.outcome_count * self.calibrated
        if model.base_rate is None and not 0 < known < len(seen):
            return predictor
        outcomes = seen.features[:known], seen.labels[:known]
        return with_shares_of_pool(predictor, seen.pool.reference, model.base_rate, *outcomes)

    @property
    def _outcomes_are_typical(self) -> bool:
        """Those of one class, or one of each, were picked for it, and say nothing of shares."""
        outcomes = self._seen.labels[: self._seen.outcome_count]
        return 1 < len(np.unique(outcomes)) < len(outcomes)

    @cached_property
    def _additive(self) -> Additive:
        classes = self._model.classes
        return self._seen.pool.shared(_additive_of, len(classes), classes.ordered)

    @cached_property
    def _picked(self) -> Indices:
        """The places of outcomes that are just one of each class. They count like answers."""
        count = self._seen.outcome_count
        is_one_each = len(np.unique(self._seen.labels[:count])) == count
        return np.arange(count * (is_one_each and bool(self._seen.people)))

    @property
    def _picked_rows(self) -> tuple[Indices, Indices]:
        return self._seen.rows[self._picked], self._seen.labels[self._picked]

    @cached_property
    def _known(self) -> tuple[Matrix, Indices]:
        """The design and the labels of the other outcomes, and of the rulings."""
        places = self._seen.settled[len(self._picked) :]
        places = places[:: 1 + len(places) // (_MOST_KNOWN + 1)]
        return self._additive.shapes.design(self._seen.rows[places]), self._seen.labels[places]

    @cached_property
    def _team(self) -> dict[str | None, Member]:
        kept, team, picked = self._model.opinions, {}, self._picked_rows
        for name in self._seen.people:
            habit = self.of(name)
            grounds = habit, np.append(*picked).tobytes()
            if name not in kept or kept[name][0] != grounds:
                kept[name] = grounds, opinion_of(habit, self._additive, *picked)
            team[name] = Member(habit, kept[name][1])
        find_swaps(team.values(), self._additive, *self._known)
        return team


def _additive_of(pool: Pool, class_count: int, ordered: bool) -> Additive:
    return Additive(pool.shared(judge_of).shapes, class_count, ordered=ordered)
