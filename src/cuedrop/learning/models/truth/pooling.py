"""The truth: the team's opinions are its prior mean, and known rows and a base rate correct it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cuedrop.learning.arrays import Floats, Indices, Matrix
from cuedrop.learning.models import prior
from cuedrop.learning.models.truth.additive import ROUNDS, Additive, Posterior
from cuedrop.learning.models.truth.base_rate import BaseRate
from cuedrop.learning.models.truth.shares import chances_of, settle
from cuedrop.learning.models.truth.team import Member, standardised


def pooled(team: Collection[Member], model: Additive, struck: Collection[str]) -> Floats:
    """The mean of the opinions by their precision, flattened as far as nobody is trusted."""
    total = np.zeros((model.class_count, len(model.shapes) + 1))
    for member in team:
        total += member.precision * _doubting_look_alikes(member, model, struck)
    return prior.SPREAD * _anyone_trusted(team) * model.strike(model.unit(total), struck)


def _doubting_look_alikes(member: Member, model: Additive, struck: Collection[str]) -> Floats:
    """An attribute that goes with a struck one keeps its points as far as its own use is proven.

    Otherwise a few lucky answers would let the struck one back in under another name.
    """
    if not struck:
        return member.opinion
    opinion, habit = member.opinion.copy(), member.habit

    def points(names: Collection[str]) -> Floats:
        return standardised(model.logits(opinion - model.shapes.without(opinion, names)))

    of_struck = points(struck)
    for name, sureness in zip(habit.names, habit.order.sureness, strict=True):
        if name not in struck and habit.answers:
            likeness = min(
                1.0, max(float(np.mean(points([name]) * of_struck)), 0) / prior.LOOK_ALIKE
            )
            doubt = habit.by_cues * likeness * (1 - sureness**2)
            opinion += doubt * (model.shapes.without(opinion, [name]) - opinion)
    return opinion


def corrected(opinion: Floats, model: Additive, design: Matrix, labels: Indices) -> Posterior:
    usual = prior.DISTANCE / np.sqrt(len(model.shapes.columns))
    posterior = model.fit(design, labels, opinion, usual, ROUNDS)
    if not len(labels):
        return posterior
    # Rows near the boundary cannot show how steep the opinion should be. So it steepens with the
    # correction, which would otherwise drown it on all the other rows.
    known, typical = (design @ opinion.T).var(axis=0).sum(), model.logits(opinion).var(axis=1).sum()
    unchecked = 1 - min(1, known / (prior.TYPICAL_SPREAD * typical + 1e-12)) ** 2
    growth = unchecked * model.spread(posterior.theta - opinion) / prior.SPREAD
    return replace(posterior, theta=posterior.theta + growth * opinion)


def shares_by_rate(
    theta: Floats,
    rate: BaseRate,
    model: Additive,
    team: Collection[Member],
    outcomes: Posterior | None,
) -> Floats:
    """Only `outcomes`, where there are enough to calibrate by, can overrule the rate."""
    variance = _variance_by_opinion(team) if outcomes is None else _variance(outcomes, model)
    return settle(rate, model.shares(theta), variance, overrule=outcomes is not None)


def _variance(posterior: Posterior, model: Additive) -> Floats:
    """That of the log odds of each class's mean probability."""
    chances = chances_of(model.logits(posterior.theta))
    variances = []
    for own, is_own in zip(chances, np.eye(len(chances)), strict=True):
        slopes = (own * (is_own[:, None] - chances)) @ model.shapes.sample / len(own)
        variances.append(posterior.variance_along(slopes / (own.mean() * (1 - own.mean()) + 1e-12)))
    return np.array(variances)


def _variance_by_opinion(team: Collection[Member]) -> float:
    if not team:
        return prior.WRONG_RATE**2
    by_sum = [member.habit.explanations.weighted_sum for member in team]
    share = np.average(by_sum, weights=[member.precision for member in team])
    error = share * prior.ERROR_BY_SUM + (1 - share) * prior.ERROR_BY_CUES
    return float(error / _anyone_trusted(team)) ** 2


def _anyone_trusted(team: Collection[Member]) -> float:
    return float(1 - np.prod([1 - member.trust for member in team]))
