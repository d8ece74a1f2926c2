"""Where the statements of a team differ. No answer has a part in this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, product

import numpy as np

from cuedrop.audit.findings import Difference, Disagreement
from cuedrop.audit.reliance import listed
from cuedrop.audit.statements import stated_rule
from cuedrop.cues import Flags
from cuedrop.learning.models.pointing import limits_of, passes
from cuedrop.learning.record.statement import Direction, Limits, StatedCue, Statement
from cuedrop.tables import Column

# Two limits clearly differ if this share of the rows lies between them.
_CLEAR_SHARE = 0.1
_ROWS_COUNTED = 2000
_OPPOSITES = {"high": "low", "low": "high", "extreme": "between", "between": "extreme"}


def find_disagreements(
    statements: Mapping[str, Statement], columns: Sequence[Column], class_count: int
) -> dict[str, tuple[Disagreement, ...]]:
    """Those that each person has a part in. Every statement must name something."""
    found: dict[str, tuple[Disagreement, ...]] = dict.fromkeys(statements, ())
    for column in columns:
        said = {
            person: cues
            for person, statement in statements.items()
            if (cues := tuple(cue for cue in statement if cue.attribute == column.name))
        }
        for kind, disputed in _disputes(said, column, class_count).items():
            sides = {
                cue: [person for person in said if cue in said[person]]
                for cues in said.values()
                for cue in cues
                if cue in disputed
            }
            clauses = [
                f"{listed(people, 'and')} say{'s' * (len(people) == 1)} {stated_rule(cue, column)}"
                for cue, people in sides.items()
            ]
            summary = f"{listed(clauses, 'but' if len(clauses) == 2 else 'and')}."
            for person in {person for people in sides.values() for person in people}:
                found[person] += (Disagreement(column.name, kind, summary),)
        if 0 < len(said) < len(statements):
            who = f"Only {listed(list(said), 'and')} name{'s' * (len(said) == 1)} {column.name}"
            summary = f"{who} ({len(said)} of {len(statements)} people)."
            for person in said:
                found[person] += (Disagreement(column.name, "naming", summary),)
    return found


def _disputes(
    said: Mapping[str, Statement], column: Column, class_count: int
) -> dict[Difference, set[StatedCue]]:
    @cache
    def meant(limits: Limits) -> Flags:
        return passes(limits, column, column.numbers[:: 1 + len(column) // _ROWS_COUNTED])

    disputes: dict[Difference, set[StatedCue]] = defaultdict(set)
    for one, other in _rival_cues(said):
        if _are_opposed(one, other, column, class_count):
            disputes["directions"] |= {one, other}
        elif isinstance(one.direction, Limits) and isinstance(other.direction, Limits):
            ours, theirs = meant(one.direction), meant(other.direction)
            # With more classes, "above 30" for one and "above 60" for the next fit together.
            differ = (
                ours ^ theirs if one.label == other.label else ours & theirs & (class_count < 3)
            )
            if differ.mean() >= _CLEAR_SHARE:
                disputes["limits"] |= {one, other}
    return disputes


def _rival_cues(said: Mapping[str, Statement]) -> Iterator[tuple[StatedCue, StatedCue]]:
    """Pairs from two people, without the cues that both of them state."""
    for ours, theirs in combinations(set(map(frozenset, said.values())), 2):
        yield from product(ours - theirs, theirs - ours)


def _are_opposed(one: StatedCue, other: StatedCue, column: Column, class_count: int) -> bool:
    ours, theirs = _shape(one.direction, column), _shape(other.direction, column)
    if one.label == other.label:
        return _OPPOSITES.get(ours) == theirs
    if isinstance(one.direction, tuple) and isinstance(other.direction, tuple):
        return not set(one.direction).isdisjoint(other.direction)
    return one.direction == other.direction or (class_count < 3 and ours == theirs)


def _shape(direction: Direction, column: Column) -> str:
    """A direction without its limits."""
    if isinstance(direction, str):
        return direction
    if isinstance(direction, tuple):
        ends = {column.levels[: len(direction)]: "low", column.levels[-len(direction) :]: "high"}
        return ends.get(direction, "levels") if column.kind == "ordered" else "levels"
    above, below = limits_of(direction, column)
    if np.isfinite([above, below]).all():
        return "between" if above < below else "extreme"
    return "high" if np.isfinite(above) else "low"
