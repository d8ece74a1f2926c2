"""Annotators who go by the best few cues that are shown. Each works for any number of classes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter

import numpy as np

from cuedrop.cues import Cases, Codes, Cue, fit_cue
from cuedrop.cues.cue import median_cue, rank_cues, redirected
from cuedrop.simulation.annotators.protocol import (
    SEE_MORE,
    Answerer,
    Person,
    attributes_of,
    votes_of,
)
from cuedrop.tables import Table

_NOVICE_CASES = 15


@dataclass(frozen=True)
class TakeTheBest:
    """The paper's: cuts at the median, cues ranked by accuracy; the best shown cue decides."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(rank_cues(_cases(pool), labels, median_cue), pool, labels)


@dataclass(frozen=True)
class Tuned:
    """Take-the-best, with each cut and the ranking chosen for balanced accuracy."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Person:
        return _answer_by(rank_cues(_cases(pool), labels), pool, labels)


@dataclass(frozen=True)
class Tree:
    """Of the three best shown tuned cues, the first may exit with yes and the second with no.

    With more than two classes, "no" is the commonest class and "yes" is any other.
    """

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        no = int(np.bincount(labels).argmax()) if labels.max() > 1 else 0
        return _answer_by(rank_cues(_cases(pool), labels), pool, labels, partial(_exit, no), 3)


@dataclass(frozen=True)
class Tally:
    """The class that most of the five best shown tuned cues vote for; the best breaks a tie."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(rank_cues(_cases(pool), labels), pool, labels, _plurality, 5)


@dataclass(frozen=True)
class Novice:
    """Has the tuned cuts, but learned the ranking and directions from 15 cases of each class."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        by_class = (rng.permutation(np.flatnonzero(labels == code)) for code in np.unique(labels))
        met = np.concatenate([rows[:_NOVICE_CASES] for rows in by_class])

        def learn(cases: Cases, labels: Codes, column: int) -> Cue | None:
            cue = fit_cue(cases, labels, column)
            return cue and redirected(cue, cases.values[met, column], labels[met])

        return _answer_by(rank_cues(_cases(pool), labels, learn), pool, labels)


@dataclass(frozen=True)
class Narrow:
    """Knows only the three best tuned cues, and answers at random when none of them is shown."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        cues = rank_cues(_cases(pool), labels)[:3]
        known = {attributes_of(pool)[cue.column].name for cue in cues}
        informed, guess = _answer_by(cues, pool, labels), Guesser().fit(pool, labels, rng)
        return Person(
            lambda shown, row: (guess if known.isdisjoint(shown) else informed)(shown, row),
            informed.cues,
        )


@dataclass(frozen=True)
class Limited:
    """Knows only the five best tuned cues. Shown none, gives the commonest class, or `insists`."""

    insists: bool = False

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        cues = rank_cues(_cases(pool), labels)[:5]
        known = {attributes_of(pool)[cue.column].name for cue in cues}
        answer = _answer_by(cues, pool, labels)
        if not (self.insists and known):
            return answer
        return Person(
            lambda shown, row: SEE_MORE if known.isdisjoint(shown) else answer(shown, row),
            answer.cues,
        )


@dataclass(frozen=True)
class Biased:
    """Like `Tuned`, but puts the fourth-best cue first; of fewer than four, the worst."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        cues = rank_cues(_cases(pool), labels)
        return _answer_by([*cues[:4][-1:], *cues], pool, labels)


@dataclass(frozen=True)
class Guesser:
    """Goes by no cue at all: each row gets a class at random."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        guesses: list[int] = rng.integers(labels.max() + 1, size=len(pool)).tolist()
        return Person(lambda shown, row: guesses[row], {})


def _cases(pool: Table) -> Cases:
    return Cases.of(attributes_of(pool))


def _exit(no: int, votes: list[int]) -> int:
    if votes[0] != no:
        return votes[0]
    return no if no in votes[1:2] else votes[-1]


def _plurality(votes: list[int]) -> int:
    return max(votes, key=votes.count)


def _answer_by(
    cues: Sequence[Cue],
    pool: Table,
    labels: Codes,
    decide: Callable[[list[int]], int] = itemgetter(0),
    most_cues: int = 1,
) -> Person:
    """Put the first shown cues' votes to `decide`. With no cue shown, give the commonest class."""
    columns = attributes_of(pool)
    ranked = [(columns[cue.column].name, columns[cue.column].number_of, cue.answer) for cue in cues]
    commonest = int(np.bincount(labels).argmax())

    def votes_on(shown: Mapping[str, object]) -> Iterator[int]:
        return (vote(read(shown[name])) for name, read, vote in ranked if name in shown)

    def answer(shown: Mapping[str, object], row: int) -> int:
        votes = list(islice(votes_on(shown), most_cues))
        return decide(votes) if votes else commonest

    return Person(answer, votes_of(cues, pool))
