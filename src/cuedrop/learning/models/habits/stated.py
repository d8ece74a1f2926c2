"""What a person's statement says of their cues, as a prior on each one's rule and tier."""

import numpy as np

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.answers import Answers
from cuedrop.learning.models.habits.bins import RANGES, Bins
from cuedrop.learning.models.habits.rules import Rules
from cuedrop.learning.models.pointing import Pointer, Pointers, listed, passes


class Stated:
    """`ranks` has the usual rank of a cue in each tier."""

    def __init__(
        self, statement: Pointers, bins: Bins, rules: Rules, answers: Answers, ranks: Floats
    ) -> None:
        self.leanings = _leanings(statement, bins, answers.class_count)
        """(classes, bins): the log odds for a rule that says that class there."""
        self.holds = bool(statement) and not _is_belied(self.leanings, answers)
        self.leanings *= self.holds
        self.votes = np.full(self.leanings.shape, 1 / answers.class_count)
        """(classes, bins): what each cue says, before any answer."""
        self.norms = np.zeros(len(bins))
        """What the leanings add to the average rule, which must not count for the cue's tier."""
        if self.holds:
            votes, norms = rules.votes(self.leanings[:, None])
            self.votes, self.norms = votes[:, 0], norms[0]
        self.of_tiers = np.zeros((len(ranks), len(bins)))
        """(tiers, attributes): the log likelihood of being named, or not, in that tier."""
        if statement:
            named = np.isin(bins.names, [cue.attribute for cue in statement])
            naming = prior.NAMED_IN_VAIN + prior.NAMED / (1 + (ranks[:, None] / named.sum()) ** 2)
            self.of_tiers += np.log(np.where(named, naming, 1 - naming))


def _leanings(statement: Pointers, bins: Bins, class_count: int) -> Floats:
    leaning = np.zeros((class_count, len(bins.owners)))
    for cue in statement:
        place = bins.names.index(cue.attribute)
        own = slice(bins.starts[place], bins.starts[place] + bins.sizes[place])
        lean = _along_a_scale if bins.ranged[place] else _by_level
        leaning[cue.code, own] += prior.STATED_DIRECTION * lean(cue, bins, place)
    return leaning


def _is_belied(leaning: Floats, answers: Answers) -> bool:
    """Whether the answers plainly go against the stated directions, taken together."""
    pointed = (np.sign(leaning)[:, answers.binned] * answers.shown).sum(axis=2)
    pointed -= pointed.mean(axis=0)
    pointed -= pointed.sum(axis=1, keepdims=True) / max(len(answers), 1)
    agreements = pointed[answers.labels, np.arange(len(answers))]
    return bool(agreements.sum() < -prior.BELIED * np.linalg.norm(agreements))


def _along_a_scale(cue: Pointer, bins: Bins, place: int) -> Floats:
    """The bins of a scale share one rule, so together they count about once."""
    shares = bins.shares[bins.starts[place] :][:RANGES]
    shares = shares / (shares.sum() + 1e-9)
    height = 2 * shares.cumsum() - shares - 1
    match cue.direction:
        case "missing":
            return np.append(-shares, 1)
        case "high" | "low":
            lean = 2 * height * (1 if cue.direction == "high" else -1)
        case "extreme":
            lean = prior.STATED_BAND * (4 * abs(height) - 2)
        case limits:
            is_meant = passes(limits, bins.columns[place], bins.edges[place])
            lean = prior.STATED_BAND * np.where(is_meant, 1, -1)
    return np.append(shares * lean, 0)


def _by_level(cue: Pointer, bins: Bins, place: int) -> Floats:
    column = bins.columns[place]
    if cue.direction == "missing":
        return np.append(np.full(bins.sizes[place] - 1, -0.5), 1)
    if not column.spec.words:
        return np.append(np.where(np.isin(column.levels, listed(cue.direction)), 1, -1), 0)
    lean = np.zeros(bins.sizes[place])
    sought = [column.spec.words[word] in listed(cue.direction) for word in bins.words[place]]
    lean[: 1 + len(sought)] = -1, *sought
    return lean
