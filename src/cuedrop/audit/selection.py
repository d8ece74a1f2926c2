"""Whom past decisions selected, by the protected columns."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from cuedrop.cues import Codes, Flags
from cuedrop.errors import unknown_name
from cuedrop.evaluation.impact import Decisions, Impact, measure_impact
from cuedrop.learning import Learner
from cuedrop.learning.classes import favoured_class
from cuedrop.tables import Column, Table, find_class

_ROWS_FITTED = 20_000


def impact_of_decisions(
    protected: Sequence[Column],
    attributes: Sequence[Column],
    classes: Sequence[str],
    labels: Codes,
    people: Mapping[str | None, Codes],
    is_whole: Flags,
    favourable: str | None,
) -> Impact:
    """Decisions on rows that were not shown whole are left out: they hide a person's habit."""
    named = (
        favoured_class(classes, False) if favourable is None else find_class(favourable, classes)
    )
    if named is None:
        raise unknown_name("class", favourable, classes)
    selected = labels == classes.index(str(named))
    by_person = {name: rows[is_whole[rows]] for name, rows in people.items()}
    rows = np.concatenate(list(by_person.values()))
    table, points_of = Table.from_columns(attributes), None
    some = np.random.default_rng(0).permutation(rows)[:_ROWS_FITTED]
    if 0 < selected[some].sum() < len(some):  # The points of a model that imitates the decisions.
        learner = Learner(table.take(some), [False, True])
        learner.teach(range(len(some)), selected[some].tolist())
        points_of = partial(learner.points.toward, 1, table)
    each = {name: Decisions(own, selected[own]) for name, own in by_person.items() if name}
    everyone = Decisions(rows, selected[rows])
    return measure_impact(protected, str(named), "the decisions give", everyone, each, points_of)
