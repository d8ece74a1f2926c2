"""The one-cue explanation: the cues stand in an order, and the first that is shown decides.

Each cue has a tier and a rule, which maps its bins to classes. The shown cue in the highest tier
gives the answer, but for slips. Tier 0 holds the cues that the person does not use; shown only
those, they guess. The more is hidden, the likelier a wary person is to give one answer regardless.

Belief propagation finds the chance of each tier and rule. It judges a cue without the answer at
hand, so every answer is predicted as if it had been left out.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.answers import Answers
from cuedrop.learning.models.habits.bins import Bins
from cuedrop.learning.models.habits.rules import Rules
from cuedrop.learning.models.habits.stated import Stated
from cuedrop.learning.models.pointing import Hints

_TIERS = 8
_ROUNDS = 5
_STEP = 0.7  # of the way to each new message, since whole steps can swing to and fro
_MOST_SLIP = 0.4
_TINY = 1e-9
_AT_OR_BELOW = np.tril(np.ones((_TIERS, _TIERS)))
_DIFFERENCES = np.eye(_TIERS) - np.eye(_TIERS, k=-1)
_ABOVE_OR_HALF_TIED = 1 - _AT_OR_BELOW + np.eye(_TIERS) / 2


@dataclass(frozen=True)
class CueOrder:
    """Unless they say otherwise, arrays have one entry for each attribute."""

    bins: Bins
    answers: Answers
    tiers: Floats
    """(tiers, attributes): the chance of each tier."""
    votes: Floats
    """(bins, classes): the chance that the cue says that class there."""
    decided: Floats
    """How many of the answers the cue decided."""
    slip: float
    """The share of answers that go against the cue that decides."""
    log_scores: Floats
    """The log probability of each answer, as predicted from the others."""
    is_as_stated: bool
    """Whether there is a statement, and the answers do not belie it."""

    @cached_property
    def first(self) -> int:
        return int(self.ranks.argmin())

    @cached_property
    def used(self) -> Floats:
        """The chance that the person uses the cue at all."""
        return np.asarray(1 - self.tiers[0])

    @cached_property
    def ranks(self) -> Floats:
        """How many cues are expected to stand before it."""
        higher = _ABOVE_OR_HALF_TIED @ self.tiers
        return np.asarray((self.tiers * (higher.sum(axis=1, keepdims=True) - higher)).sum(axis=0))

    @cached_property
    def pulls(self) -> Floats:
        """Of the cues that are shown, each decides with a chance about in proportion to this."""
        return np.asarray((self.ranks + 0.5) ** -2.5)

    @cached_property
    def says(self) -> Floats:
        """(attributes, classes): the share of the table that the cue gives to each class."""
        return self.bins.sum_by_attribute(self.votes * self.bins.shares[:, None])

    @cached_property
    def sureness(self) -> Floats:
        """From 0, where nothing is known of what the cue says, to 1."""
        spread = ((self.votes - self.says[self.bins.owners]) ** 2).sum(axis=1)
        most = (self.says * (1 - self.says)).sum(axis=1) + _TINY
        return np.asarray(np.sqrt(self.bins.sum_by_attribute(spread * self.bins.shares) / most))

    def turning(self, votes: Floats) -> Floats:
        """Of one value for each bin: 0 if it only rises or falls along a number, 1 for a band."""
        ranges, turning = self.bins.ranges, np.zeros(len(self.bins))
        steps = np.diff(votes[ranges]) * (self.bins.shares[ranges[:, 1:]] > 0)
        there_and_back = abs(steps).sum(axis=1) - abs(steps.sum(axis=1))
        turning[self.bins.ranged] = there_and_back / (abs(steps).sum(axis=1) + 1e-9)
        return turning


def fit_order(bins: Bins, rules: Rules, answers: Answers, hints: Hints) -> CueOrder:
    """Every answer must show at least one attribute."""
    graph = _Graph(bins, rules, answers, hints)
    for step in [1.0, *[_STEP] * (_ROUNDS - 1)]:
        graph.tell_the_cues(step)
        graph.predict_the_answers()
    votes = np.einsum("ktb,tb->bk", graph.votes, graph.tiers[:, bins.owners])
    return CueOrder(
        bins,
        answers,
        graph.tiers,
        votes,
        graph.decided(),
        graph.slip,
        graph.log_scores,
        graph.is_as_stated,
    )


class _Graph:
    """A cell is a value that was shown. Messages have the shape (tiers, cells)."""

    def __init__(self, bins: Bins, rules: Rules, answers: Answers, hints: Hints) -> None:
        self._rules = rules
        self._bins, self._labels, self._classes = bins, answers.labels, answers.class_count
        answer, self._cue = np.nonzero(answers.shown)
        self._sizes = answers.shown.sum(axis=1)
        self._starts = self._sizes.cumsum() - self._sizes
        self._said = answers.labels[answer]
        self._cue_slots = np.arange(_TIERS)[:, None] * len(bins) + self._cue
        by_tier = self._said * _TIERS + np.arange(_TIERS)[:, None]
        self._vote_slots = by_tier * len(bins.owners) + answers.binned[answer, self._cue]
        # The top tier has room for about one cue, and each lower one for several times as many.
        self._room = -np.diff([*np.geomspace(1, 0.5 / len(bins), _TIERS - 1), 0])
        ranks = len(bins) * (1 - self._room.cumsum() + self._room / 2)
        self._stated = Stated(hints.statement, bins, rules, answers, np.append(np.inf, ranks))
        self.is_as_stated = self._stated.holds
        self._refused = [np.array(masks) for masks in (hints.skipped, hints.revealed) if masks]
        self._unused, self.slip = prior.UNUSED, prior.SLIP
        self._guess = np.full(self._classes, 1 / self._classes)
        self._hidden = 1 - self._sizes / len(bins)
        self._wariness = prior.WARY * self._guess
        # From an answer to a cue: its log likelihood if the cue is against it, and the gain if not.
        self._if_against = self._if_for = np.zeros(self._cue_slots.shape)
        odds = self._prior() * np.exp(self._stated.of_tiers)
        agrees = self._stated.votes[self._said, answers.binned[answer, self._cue]]
        self._set_cues((odds / odds.sum(axis=0)).take(self._cue_slots), self._if_for + agrees)

    def tell_the_cues(self, step: float) -> None:
        """Work out what each answer says of each shown cue, given the other cues in that row."""
        hit, miss = self._hit_and_miss()
        guess = self._guess[self._said]
        agrees = miss + (hit - miss) * self._agrees
        agrees[0] = guess
        rivals_below = self._by_cell(self._all_below) / self._below
        rivals_at = np.maximum(_DIFFERENCES @ rivals_below, 0)
        rivals_agree = (self._of_rivals(self._claim * agrees) + _TINY / self._classes) / (
            self._of_rivals(self._claim) + _TINY
        )
        overruled = _ABOVE_OR_HALF_TIED @ (rivals_at * rivals_agree.clip(_TINY, 1))
        overruled += self._by_cell(np.divide(*self._wary_and_not())[None])
        decides = rivals_below - rivals_at / 2
        if_for, if_against = decides * hit + overruled, decides * miss + overruled
        if_for[0] = if_against[0] = decides[0] * guess + overruled[0]
        self._if_for = self._if_for + step * (np.log(if_for / if_against) - self._if_for)
        self._if_against = self._if_against + step * (np.log(if_against) - self._if_against)

        shape = self._classes, _TIERS, len(self._bins.owners)
        evidence = _sum_into(shape, self._vote_slots, self._if_for) + self._stated.leanings[:, None]
        self.votes, average = self._rules.votes(evidence)
        average += _sum_into(average.shape, self._cue_slots, self._if_against) - self._stated.norms
        average[1:] -= self._bins.prices
        average[1:] += sum(self._of_refusals(masks, average) for masks in self._refused)
        average += self._stated.of_tiers
        odds = np.exp(average - average.max(axis=0)) * self._prior()
        self.tiers: Floats = odds / odds.sum(axis=0)
        self._unused = _estimate(self.tiers[0].sum(), len(self._bins), prior.UNUSED)

        # Take each answer's own message out again.
        agrees = self.votes.take(self._vote_slots)
        without = agrees * np.exp(-self._if_for)
        total = without + np.maximum(1 - agrees, 0)
        tiers = self.tiers.take(self._cue_slots) * total * np.exp(-self._if_against) + _TINY
        self._set_cues(tiers / tiers.sum(axis=0), without / total)

    def predict_the_answers(self) -> None:
        """Score the answers, and estimate the slip rate and the way of guessing anew."""
        hit, miss = self._hit_and_miss()
        top = self._all_below[1:] - self._all_below[:-1]
        share_for = self._by_answer(self._claim * self._agrees) / self._by_answer(self._claim)
        followed = (top * share_for[1:]).sum(axis=0)
        slipped = miss * (top.sum(axis=0) - followed)
        guessed = self._all_below[0] * self._guess[self._labels]
        wary, unwary = self._wary_and_not()
        chances = hit * followed + slipped + guessed + wary / unwary
        self.log_scores: Floats = np.log(chances * unwary)
        warned = np.bincount(self._labels, wary / unwary / chances, self._classes)
        # What goes to every class alike is a slip.
        self._wariness = (warned - warned.min()) / (self._hidden.sum() + prior.GUESS_WEIGHT)
        guesses = np.bincount(self._labels, guessed / chances, self._classes)
        slips = (slipped / chances).sum()
        meant = len(chances) - guesses.sum() - warned.sum()
        self.slip = min(_estimate(slips, meant, prior.SLIP), _MOST_SLIP)
        self._guess = (guesses + prior.GUESS_WEIGHT / self._classes) / (
            guesses.sum() + prior.GUESS_WEIGHT
        )

    def decided(self) -> Floats:
        top = np.diff(self._all_below, axis=0, prepend=0)
        shares = self._claim * self._by_cell(top / self._by_answer(self._claim))
        return _sum_into((len(self._bins),), self._cue, shares.sum(axis=0))

    def _set_cues(self, tiers: Floats, agrees: Floats) -> None:
        """Each cell's chance of each tier, and of agreeing with the answer if it is in that one."""
        self._agrees = agrees
        self._below = _AT_OR_BELOW @ tiers
        # If the row's top cue is in this tier, the cells are that cue in proportion to this.
        self._claim = tiers / self._below
        self._all_below = np.multiply.reduceat(self._below, self._starts, axis=1) + 1e-200

    def _wary_and_not(self) -> tuple[Floats, Floats]:
        """The chance that each answer is given because much is hidden, and that none is."""
        return self._hidden * self._wariness[self._labels], 1 - self._hidden * self._wariness.sum()

    def _of_refusals(self, masks: Flags, average: Floats) -> Floats:
        """The log odds that each cue is used, by the masks that the person could not answer.

        A whole row, or a cue that the answers prove to be used, was refused for another reason.
        The more such refusals someone has, the less their others say.
        """
        proof = np.logaddexp.reduce(average[1:] + np.log(self._room)[:, None]) - average[0]
        idle = (masks * expit(proof - prior.PROOF_OF_USE)).max(axis=1)
        idle[masks.all(axis=1)] = 1
        says = (1 - idle) / (1 + idle.sum()) ** 2
        return np.asarray(np.log(prior.REFUSED_IN_SPITE) * says @ masks)

    def _prior(self) -> Floats:
        return np.array([self._unused, *(1 - self._unused) * self._room])[:, None]

    def _hit_and_miss(self) -> tuple[float, float]:
        return 1 - self.slip, self.slip / (self._classes - 1)

    def _by_answer(self, cells: Floats) -> Floats:
        return np.add.reduceat(cells, self._starts, axis=1)

    def _by_cell(self, answers: Floats) -> Floats:
        return answers.repeat(self._sizes, axis=1)

    def _of_rivals(self, cells: Floats) -> Floats:
        return np.asarray(self._by_cell(self._by_answer(cells)) - cells)


def _sum_into(shape: tuple[int, ...], slots: Indices, amounts: Floats) -> Floats:
    sums = np.bincount(slots.ravel(), amounts.ravel(), math.prod(shape))
    return sums.reshape(shape).astype(np.float64, copy=False)


def _estimate(hits: float, trials: float, guess: float) -> float:
    return float((hits + guess * prior.GUESS_WEIGHT) / (trials + prior.GUESS_WEIGHT))
