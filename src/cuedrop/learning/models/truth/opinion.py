"""What one person's habit says of the truth."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.learning.models.habits.order import CueOrder
from cuedrop.learning.models.pointing import Pointers, narrowed
from cuedrop.learning.models.shapes import Shape, Shapes
from cuedrop.learning.models.truth.additive import ROUNDS, Additive
from cuedrop.learning.models.truth.interview import equal_weights, stated_shares
from cuedrop.learning.models.truth.shares import offsets_for

# Fewer answers than this cannot say which curves bend, so their scales are not learned.
_FEWEST_TO_BEND = 50
_STEP_LIKE = 5
_NEGLIGIBLE = 1e-3
_RIDGE = 0.02  # A cue's curve may be the very same as its line.


def opinion_of(habit: Habit, model: Additive, picked: Indices, labels: Indices) -> Floats:
    """Weights whose logits have a spread of 1: two views, each as far as the habit is believed.

    One is the tally of the person's cues, and the other the weighted sum that fits their answers.
    The sum also learns from the `picked` rows, whose `labels` are true but not typical.
    """
    answers, by_cues, is_as_stated = habit.order.answers, habit.by_cues, habit.order.is_as_stated
    nothing = np.zeros((model.class_count, len(model.shapes) + 1))
    stated = stated_opinion(habit.statement, model) if is_as_stated else nothing
    if not len(answers):
        return stated
    # The scales of a stated opinion are always learned, so that a poor one is soon let go.
    rounds = ROUNDS if is_as_stated or len(answers) >= _FEWEST_TO_BEND else 1
    design = habit.design
    if len(picked):
        stack = np.vstack if isinstance(design, np.ndarray) else sparse.vstack
        design = stack([design, model.shapes.design(picked)])
    doubt = prior.STATED_DOUBT if is_as_stated else 1
    labels = np.append(answers.labels, labels)
    centre = prior.STATED_WEIGHT * stated
    fitted = model.fit(design, labels, centre, doubt, rounds).theta
    summed = model.unit(centre + _straightened(fitted - centre, model.shapes))
    tally = model.unit(_tally(habit.order, model, stated)) if by_cues > _NEGLIGIBLE else nothing
    theta = model.unit(by_cues * tally + (1 - by_cues) * summed)
    logits = model.logits(theta)
    by_sum = np.log(model.shares(_STEP_LIKE * summed) + 1e-9)
    said = by_cues * _log_shares_said(habit.order, theta, model) + (1 - by_cues) * by_sum
    if is_as_stated:  # One or two answers would otherwise move a stated limit far.
        kept = (prior.STATEMENT_WORTH / (prior.STATEMENT_WORTH + len(answers))) ** 2
        said += kept * (np.log(model.shares(_STEP_LIKE * stated) + 1e-9) - said)
    theta[:, -1] += offsets_for(_STEP_LIKE * logits, softmax(said)) / _STEP_LIKE
    return theta


def stated_opinion(statement: Pointers, model: Additive) -> Floats:
    statement = narrowed(statement, model.shapes.columns)
    theta = model.unit(equal_weights(statement, model))
    shares = stated_shares(statement, model)
    theta[:, -1] += offsets_for(_STEP_LIKE * model.logits(theta), shares) / _STEP_LIKE
    return theta


def _straightened(theta: Floats, shapes: Shapes) -> Floats:
    """A kink in a steady slope is more often the person's own, such as a veto, than the truth's.

    So a curve keeps its bends only as far as they outweigh its slope.
    """
    is_bend, owners = np.isin(shapes.kinds, [Shape.FOLD, Shape.WAVE]), shapes.owners
    squares = np.square(theta[:, :-1]).sum(axis=0) * (shapes.kinds < Shape.GAP)
    kept = np.bincount(owners, squares * is_bend) / (np.bincount(owners, squares) + 1e-12)
    return np.asarray(theta * np.append(np.where(is_bend, kept[owners], 1), 1))


def _tally(order: CueOrder, model: Additive, stated: Floats) -> Floats:
    """People rank their cues by how well each tells the truth, so a cue's rank stands for that.

    The cues vote on the sample, and the tally is regressed on their curves, on every line, and on
    each curve that was `stated`.
    """
    shapes, bins, ranks = model.shapes, order.bins, order.ranks
    validity = (1 + ranks) ** -prior.RANK_DECAY * (1 - ranks / (len(ranks) + 1))
    lines = np.arange(len(shapes) + 1)[:, None] == np.flatnonzero(shapes.kinds == Shape.LINE)
    named = np.unique(shapes.owners[stated[:, :-1].any(axis=0)])
    by_attribute = np.append(shapes.owners, -1)[:, None] == named
    scores = []
    for loading in model.loadings.T:
        votes = (order.votes - order.says[bins.owners]) @ loading
        cast = votes[bins.sample]
        curves = np.hstack(
            [_curves(order, votes, cast, shapes), lines, (loading @ stated)[:, None] * by_attribute]
        )
        values = shapes.sample @ curves
        values -= values.mean(axis=0)
        spreads = values.std(axis=0) + 1e-9
        values /= spreads
        gram = values.T @ values / len(values) + _RIDGE * np.eye(len(spreads))
        weights = np.linalg.solve(gram, cast @ validity @ values / len(values))
        scores.append(curves @ (weights / spreads))
    return np.asarray(model.loadings @ scores)


def _curves(order: CueOrder, votes: Floats, cast: Floats, shapes: Shapes) -> Floats:
    """(shapes + 1, cues): each cue's votes, by bin and as `cast` on the sample, as its shapes.

    A cut stands for a straight line. A curve bends only as far as the votes rise and fall again.
    """
    bins = order.bins
    turning = order.turning(votes)
    alike = shapes.sample.T @ cast / len(cast)
    curves = np.zeros(alike.shape)
    for cue, own in enumerate(np.split(votes, bins.starts[1:])):
        places = shapes.places[bins.names[cue]]
        if bins.ranged[cue]:
            fitted = alike[places[:-1], cue]
            curves[places[-1], cue] = own[-1]
            # A long tail hides a cut from the line, but not from the ranks.
            curves[places[: len(fitted[:1])], cue] = fitted[: Shape.RANK + 1][-1:]
            if len(fitted) > Shape.FOLD:
                curves[places[Shape.FOLD], cue] = turning[cue] * fitted[Shape.FOLD]
        elif (words := bins.words.get(cue)) is not None:
            curves[places[[*words, -1]], cue] = own[[*range(1, len(words) + 1), -1]] - own[0]
        else:
            curves[places, cue] = own
    return curves


def _log_shares_said(order: CueOrder, theta: Floats, model: Additive) -> Floats:
    """How common the classes are, by the first cue's cut and, of two, by the score's skew.

    Either may have nothing to say, so the bolder has more say. But as far as the first cue is all
    that the opinion holds, its cut is taken as it is.
    """
    logits, cut = model.logits(theta), _centred_logs(order.says[order.first])
    says = cut * min(1.0, float(np.ptp(cut)) / prior.BOLD_CUT)
    skew = (
        prior.SKEW_SAY
        * _log_shares_won(logits - logits.mean(axis=1, keepdims=True))
        * (len(says) == 2)
    )
    squares = says * abs(says) + skew * abs(skew)
    others = theta.copy()
    others[:, model.shapes.places[order.bins.names[order.first]]] = 0
    alone = (1 - min(model.spread(others), 1) ** 2) ** 4
    return np.asarray(alone * cut + (1 - alone) * np.sign(squares) * np.sqrt(abs(squares)))


def _log_shares_won(logits: Floats) -> Floats:
    wins = np.bincount(logits.argmax(axis=0), minlength=len(logits))
    return _centred_logs(wins / wins.sum())


def _centred_logs(shares: Floats) -> Floats:
    logs = np.log(shares + 0.01)
    return np.asarray(logs - logs.mean())
