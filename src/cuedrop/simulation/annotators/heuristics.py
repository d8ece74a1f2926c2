"""Annotators who go by the best few cues that are shown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cuedrop.cues import Cases, Codes, Cue, fit_cue, median_cue, rank_cues
from cuedrop.simulation.annotators.protocol import Answerer, attributes_of, require_two_classes
from cuedrop.tables import Table


@dataclass(frozen=True)
class TakeTheBest:
    """The paper's: cuts at the median, cues ranked by accuracy; the best shown cue decides."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(_first, 1, median_cue, pool, labels)


@dataclass(frozen=True)
class Tuned:
    """Take-the-best, with each cut and the ranking chosen for balanced accuracy."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(_first, 1, fit_cue, pool, labels)


@dataclass(frozen=True)
class Tree:
    """Of the three best shown tuned cues, the first may exit with yes and the second with no."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(_exit, 3, fit_cue, pool, labels)


@dataclass(frozen=True)
class Tally:
    """The majority of the five best shown tuned cues; the best breaks a tie."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        return _answer_by(_majority, 5, fit_cue, pool, labels)


def _first(votes: list[int]) -> int:
    return votes[0]


def _exit(votes: list[int]) -> int:
    exits = (vote for vote, wanted in zip(votes, (1, 0), strict=False) if vote == wanted)
    return next(exits, votes[-1])


def _majority(votes: list[int]) -> int:
    lead = 2 * sum(votes) - len(votes)
    return int(lead > 0) if lead else votes[0]


def _answer_by(
    decide: Callable[[list[int]], int],
    most_cues: int,
    fit: Callable[[Cases, Codes, int], Cue | None],
    pool: Table,
    labels: Codes,
) -> Answerer:
    """Put the best shown cues' votes to `decide`. With no cue shown, guess the commoner class."""
    require_two_classes(labels)
    columns = attributes_of(pool)
    ranked = [
        (columns[cue.column].name, columns[cue.column].number_of, cue.answer)
        for cue in rank_cues(Cases.of(columns), labels, fit)
    ]
    commoner = int(np.bincount(labels).argmax())

    def votes_on(shown: Mapping[str, object]) -> Iterator[int]:
        return (vote(read(shown[name])) for name, read, vote in ranked if name in shown)

    def answer(shown: Mapping[str, object], row: int) -> int:
        votes = list(islice(votes_on(shown), most_cues))
        return decide(votes) if votes else commoner

    return answer
