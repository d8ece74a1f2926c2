"""Two ways to decide from a few cues: a fast-and-frugal tree, and a tally."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.cues.cases import Cases, Codes
from cuedrop.cues.cue import Cue, rank_cues

NO_VOTE = -1
_DEPTH, _FEWEST_TO_SPLIT = 3, 10


@dataclass(frozen=True)
class Step:
    cue: Cue
    exit: int | None
    """The answer with which the cue ends the search; None if it decides either way."""


@dataclass(frozen=True)
class Tree:
    """Cues asked in turn until one exits. Hidden ones are passed over; the last shown decides."""

    steps: tuple[Step, ...]
    default: int

    def says(self, cases: Cases) -> Codes:
        answers = np.full(len(cases), self.default, np.intp)
        undecided = np.ones(len(cases), bool)
        for step in self.steps:
            votes = votes_of(step.cue, cases)
            asked = undecided & (votes != NO_VOTE)
            answers[asked] = votes[asked]
            undecided &= ~asked if step.exit is None else votes != step.exit
        return answers


@dataclass(frozen=True)
class Tally:
    """The majority of the first `size` cues that are shown; the best of them breaks a tie."""

    cues: tuple[Cue, ...]
    size: int
    default: int

    def says(self, cases: Cases) -> Codes:
        classes = max([self.default, *(max(cue.gap, cue.other, *cue.answers) for cue in self.cues)])
        points = np.zeros((len(cases), classes + 1))
        counted = np.zeros(len(cases), np.intp)
        for cue in self.cues:
            votes = votes_of(cue, cases)
            rows = np.flatnonzero((votes != NO_VOTE) & (counted < self.size))
            counted[rows] += 1
            points[rows, votes[rows]] += 1 + 0.5 ** counted[rows]  # the extras sum to under a vote
            if (counted == self.size).all():
                break
        return np.where(counted > 0, points.argmax(axis=1), self.default)


def votes_of(cue: Cue, cases: Cases) -> Codes:
    """A cue's answer in each row, or NO_VOTE where it was hidden."""
    return np.where(cases.shown[:, cue.column], cue.says(cases.values[:, cue.column]), NO_VOTE)


def fit_tally(cues: Sequence[Cue], cases: Cases, labels: Codes, default: int) -> Tally:
    """The tally of the first three or five of the ranked cues, whichever matches more labels."""
    tallies = (Tally(tuple(cues), size, default) for size in (3, 5))
    return max(tallies, key=lambda tally: np.count_nonzero(tally.says(cases) == labels))


def fit_tree(cues: Sequence[Cue], cases: Cases, labels: Codes, default: int) -> Tree:
    """Grow a tree: the best cue exits on its purest side, and the next is fitted to the rest."""
    steps: list[Step] = []
    while cues:
        votes = votes_of(cues[0], cases)
        purest = max(np.unique(votes[votes >= 0]), key=lambda a: np.mean(labels[votes == a] == a))
        steps.append(Step(cues[0], int(purest)))
        cases, labels = cases.take(votes != purest), labels[votes != purest]
        cues = (
            rank_cues(cases, labels)
            if len(steps) < _DEPTH and len(labels) >= _FEWEST_TO_SPLIT
            else ()
        )
    return Tree(tuple(steps), default)
