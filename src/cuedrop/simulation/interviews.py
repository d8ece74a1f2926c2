"""What a simulated annotator says when asked which attributes matter, and which way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtri

from cuedrop.cues import Cases, Codes, Flags, Floats
from cuedrop.cues.cue import rank_cues
from cuedrop.errors import unknown_name
from cuedrop.learning.record.statement import Cues
from cuedrop.simulation.annotators.protocol import Answerer, Person, Votes, votes_of
from cuedrop.tables import Column, Table

Direction: TypeAlias = str | list[str]

_PLACES_OFF = 1.5  # How far a person misjudges the rank of one of their own cues.
_WORTH_SAYING = 0.3  # The correlation from which a direction tells a class's votes.


@dataclass(frozen=True)
class Interview:
    named: int
    """How many cues are named."""
    wrong: float = 0.0
    """The chance that a cue is said to point to the next class."""
    among: int | None = None
    """They are any of the person's first so many. By default they are the first, roughly."""

    def of(
        self, cues: Votes, table: Table, classes: Sequence[str], rng: np.random.Generator
    ) -> Cues:
        """The statement of someone who goes by these cues, in the terms of this table."""
        names = [name for name in cues if table[name].is_attribute]
        if self.among is None:
            order = rng.normal(np.arange(len(names)), _PLACES_OFF).argsort()
        else:
            order = rng.permutation(min(len(names), self.among))
        stated: dict[str, dict[str, Direction]] = {}
        for name in (names[place] for place in order[: self.named]):
            votes = (cues[name] + (rng.random() < self.wrong)) % len(classes)
            for code, direction in _directions(table[name], votes, len(classes)).items():
                stated.setdefault(classes[code], {})[name] = direction
        return stated


INTERVIEWS = {
    "frank": Interview(named=5),
    "vague": Interview(named=3, wrong=1 / 7, among=8),
    "backward": Interview(named=5, wrong=1),
}


def get_interview(kind: object) -> Interview:
    if not isinstance(kind, str) or kind not in INTERVIEWS:
        raise unknown_name("interview", kind, INTERVIEWS)
    return INTERVIEWS[kind]


def cues_behind(answer: Answerer, pool: Table, labels: Codes) -> Votes:
    """An annotator with no cues of their own, such as `expert`, speaks of the table's best."""
    if isinstance(answer, Person):
        return answer.cues
    columns = [column for column in pool.columns if column.has_numbers]
    return votes_of(rank_cues(Cases.of(columns), labels), pool) if columns else {}


class _Wording(NamedTuple):
    direction: Direction
    fit: float
    """Its correlation with the rows that are meant."""


def _directions(column: Column, votes: Codes, class_count: int) -> dict[int, Direction]:
    """The class that is easiest to describe is named. Of more than two, so is any that fits."""
    best = {
        code: max(_wordings(column, votes == code), key=lambda wording: wording.fit)
        for code in range(class_count)
    }
    # Of two classes, each usually fits as well as the other. People then speak of the second.
    easiest = max(reversed(best), key=lambda code: round(best[code].fit, 9))
    return {
        code: direction
        for code, (direction, fit) in best.items()
        if (fit > 0 if code == easiest else class_count > 2 and fit > _WORTH_SAYING)
    }


def _wordings(column: Column, is_meant: Flags) -> Iterator[_Wording]:
    """The ways to say which values of this attribute are meant."""
    gaps = np.isnan(column.numbers)
    yield _Wording("missing", _correlation(gaps, is_meant))
    if words := column.spec.words:
        place = int(((is_meant - is_meant.mean()) @ column.mentions).argmax())
        mentions = column.mentions[:, [place]].toarray()[:, 0]
        yield _Wording([words[place]], _correlation(mentions, is_meant))
    elif column.kind == "category":
        codes = np.unique(column.numbers[is_meant & ~gaps]).astype(int)
        levels = [column.levels[code] for code in codes]
        yield _Wording(levels, _correlation(np.isin(column.numbers, codes), is_meant))
    else:
        scores = _normal_scores(column.numbers)
        rising = _correlation(scores, is_meant)
        yield _Wording("high" if rising >= 0 else "low", abs(rising))
        if abs(rising) < _WORTH_SAYING:  # One end is the simpler thing to say, where it will do.
            distances = np.where(gaps, abs(scores[~gaps]).mean(), abs(scores))
            yield _Wording("extreme", _correlation(distances, is_meant))


def _normal_scores(numbers: Floats) -> Floats:
    """Of each value's rank. A gap counts as the median."""
    from scipy.stats import rankdata

    ranks = rankdata(numbers, nan_policy="omit")
    return np.asarray(np.nan_to_num(ndtri((ranks - 0.5) / np.isfinite(ranks).sum())))


def _correlation(one: Floats | Flags, other: Flags) -> float:
    return float(np.corrcoef(one, other)[0, 1]) if one.std() and other.std() else 0.0
