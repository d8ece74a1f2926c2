"""The ways to decide that need no answers. Projects, trials and simulations all meet these."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation.intervals import Estimate
from cuedrop.evaluation.metrics import losses_of, score
from cuedrop.evaluation.scorecard import compare
from cuedrop.learning import Follower, Scorer
from cuedrop.learning.models.fitting import LogisticFitter

CONSTANTS = {
    "commonest": "always answering the commonest class",
    "cheapest": "always answering the cheapest class",
}
MODELS = {"outcomes_alone": "the outcomes alone", "interview_alone": "the interview alone"}


@dataclass(frozen=True)
class Rival:
    """One of `CONSTANTS` or `MODELS`, as a model met it."""

    name: str
    title: str
    scores: Mapping[str, float | None]
    differences: Mapping[str, Estimate | None]
    """The model's score minus this rival's, on the same rows: for its decisions, and its AUC."""


def constant_answers(shares: Floats, costs: Floats | None) -> dict[str, int]:
    """The commonest class and, where costs make it another, the cheapest to answer always.

    >>> constant_answers(np.array([0.7, 0.3]), costs=np.array([1, 5]))
    {'commonest': 0, 'cheapest': 1}
    """
    expected, commonest = shares @ losses_of(costs, len(shares)), int(shares.argmax())
    is_cheapest = np.isclose(expected[commonest], expected.min())
    return {"commonest": commonest} | ({} if is_cheapest else {"cheapest": int(expected.argmin())})


def score_constants(
    labels: Codes, shares: Floats, costs: Floats | None = None
) -> dict[str, dict[str, Floats]]:
    """By name, the scores of each constant answer. It gives `shares` as its probabilities."""
    chances = np.broadcast_to(shares, (len(labels), len(shares)))
    return {
        name: score(chances, labels, costs=costs, decisions=np.full(len(labels), answer))
        for name, answer in constant_answers(shares, costs).items()
    }


def outcomes_alone(learner: Follower, taught: Mapping[int, Hashable]) -> Scorer | None:
    """Plain logistic regression on these outcomes, if they are of two classes or more.

    A rival must be a model that could be used instead, so it too does without what is struck.
    """
    if len(set(taught.values())) < 2:
        return None
    rows, pool, ones = sorted(taught), learner.observations.pool, np.ones(len(taught))
    labels = np.array([learner.classes.index(taught[row]) for row in rows])
    design = np.column_stack([pool.features[rows], ones])
    for name in learner.belief.struck:
        design[:, pool.encoder.spans[name]] = 0
    fitted = LogisticFitter(len(learner.classes)).fit(design, labels, ones, None)
    return Scorer(pool.encoder, fitted)


def meet_rivals(
    chances: Floats,
    labels: Codes,
    *,
    classes: Sequence[Hashable],
    costs: Floats,
    cases: Codes | None,
    metric: str,
    models: Mapping[str, Floats],
    taught: int,
) -> tuple[Rival, ...]:
    """Set a model's probabilities against the constant answers, and against those of `MODELS`.

    `metric` is what decisions are judged by. The outcomes alone were fitted to `taught` rows.
    """

    def rival(name: str, title: str, scores: Mapping[str, Floats], theirs: Floats) -> Rival:
        lead = compare(chances, theirs, labels, costs=costs, cases=cases)
        return Rival(name, title, plain_scores(scores), {m: lead[m] for m in (metric, "roc_auc")})

    shares = np.bincount(labels, minlength=len(classes)) / len(labels)
    constants, rivals = score_constants(labels, shares, costs), []
    for name, answer in constant_answers(shares, costs).items():
        always = np.eye(len(classes))[np.full(len(labels), answer)]
        rivals.append(rival(name, f"always answering “{classes[answer]}”", constants[name], always))
    titles = MODELS | {"outcomes_alone": f"the {taught:,} taught outcomes alone"}
    for name, theirs in models.items():
        rivals.append(rival(name, titles[name], score(theirs, labels, costs=costs), theirs))
    return tuple(rivals)


def plain_scores(scores: Mapping[str, Floats]) -> dict[str, float | None]:
    return {name: None if np.isnan(value) else float(value) for name, value in scores.items()}
