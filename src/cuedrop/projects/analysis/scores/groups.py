"""Scores broken down by a protected column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cuedrop.evaluation import ClassScores, Estimate, evaluate
from cuedrop.evaluation.protected import groups_of
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.tables import Column


@dataclass(frozen=True)
class Group:
    """The held-out rows that share a value, or a range of values, in a protected column."""

    name: str
    rows: int
    scores: Mapping[str, Estimate | None]
    commonest_accuracy: float
    """The accuracy of always answering this group's own commonest class."""
    classes: Mapping[str, ClassScores]


def score_groups(
    column: Column,
    places: Indices,
    chances: Floats,
    truth: Indices,
    cases: Indices,
    costs: Floats,
    classes: Sequence[str],
) -> tuple[Group, ...]:
    """The other arrays are of the column's rows at `places`. The groups are the whole column's."""
    groups = []
    for name, members in groups_of(column).items():
        if not (rows := members[places]).any():
            continue
        card = evaluate(chances[rows], truth[rows], costs=costs, cases=cases[rows])
        by_class = dict(zip(classes, card.classes, strict=True))
        commonest = max(one.rows for one in card.classes) / card.rows
        groups.append(Group(name, card.rows, card.scores, commonest, by_class))
    return tuple(groups)
