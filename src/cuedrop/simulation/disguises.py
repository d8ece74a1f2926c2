"""Other ways to write a table that say the same. The simulated annotator sees through them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from cuedrop.cues import Cases, Codes
from cuedrop.cues.cue import rank_cues
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.simulation.annotators.graded import GradedCue
from cuedrop.simulation.annotators.protocol import attributes_of
from cuedrop.simulation.problem import Problem, blaming
from cuedrop.tables import Table

Rewritten = dict[str, object]

_FEWEST_CONTINUOUS_VALUES = 20
_FILLER = (
    "amber birch cedar delta ember fjord grove harbour island jasper kestrel lagoon meadow nectar "
    "orchid pebble quartz river summit thistle umber valley willow yarrow zephyr anchor beacon "
    "canyon dune estuary falcon glacier heron iris juniper kelp lantern maple nickel oasis"
)


def disguised(problem: Problem, disguise: str | None, seed: int) -> Problem:
    if disguise is None:
        return problem
    if disguise not in DISGUISES:
        raise unknown_name("disguise", disguise, DISGUISES)
    table, rng = problem.table, np.random.default_rng(seed)
    with blaming(problem.name):
        new = Table(DISGUISES[disguise](table, problem.labels, rng))
    columns = (new[one.name] if one.name in new.names else one for one in table.columns)
    return replace(problem, disguise=disguise, table=Table.from_columns(columns), undisguised=table)


def continuous_cues(table: Table, labels: Codes) -> list[GradedCue]:
    """The best first."""
    columns = attributes_of(table)
    ranked = (columns[cue.column] for cue in rank_cues(Cases.of(columns), labels))
    cues = (GradedCue.of(column, labels) for column in ranked if column.kind == "number")
    return [cue for cue in cues if len(cue.values) >= _FEWEST_CONTINUOUS_VALUES]


def _folded(table: Table, labels: Codes, rng: np.random.Generator) -> Rewritten:
    """Every second continuous attribute becomes two-sided: both of its extremes say "yes"."""
    folded: Rewritten = {}
    for cue in _some(continuous_cues(table, labels))[::2]:
        distances = ndtri((1 + ndtr(cue.grade(cue.column.numbers))) / 2)
        values = rng.choice([-1, 1], len(table)) * distances
        folded[cue.column.name] = np.where(np.isnan(cue.column.numbers), np.nan, values)
    return folded


def _gaps(table: Table, labels: Codes, rng: np.random.Generator) -> Rewritten:
    """The riskiest third of the best continuous attribute is blank."""
    cue = _some(continuous_cues(table, labels))[0]
    grades = cue.grade(cue.column.numbers)
    is_risky = grades > np.quantile(grades, 2 / 3)
    return {cue.column.name: np.where(is_risky, np.nan, cue.column.numbers)}


def _among_words(
    write: Callable[[list[str]], str],
) -> Callable[[Table, Codes, np.random.Generator], Rewritten]:
    """The first cue's vote becomes one word among filler. The first class gets none."""

    def rewrite(table: Table, labels: Codes, rng: np.random.Generator) -> Rewritten:
        columns = attributes_of(table)
        if not (cues := rank_cues(Cases.of(columns), labels)):
            raise CuedropError("This disguise needs an attribute that tells something.")
        column, cells = columns[cues[0].column], []
        for vote in cues[0].says(column.numbers):
            words = rng.choice(_FILLER.split(), rng.integers(3, 7), replace=False).tolist()
            if vote:
                words[rng.integers(len(words))] = "sign" + "al" * vote
            cells.append(write(words))
        return {column.name: cells}

    return rewrite


def _some(cues: list[GradedCue]) -> list[GradedCue]:
    if not cues:
        raise CuedropError(
            f"This disguise needs a number with {_FEWEST_CONTINUOUS_VALUES} or more different "
            "values. Choose another disguise or table."
        )
    return cues


DISGUISES = {
    "folded": _folded,
    "gaps": _gaps,
    "list": _among_words("; ".join),
    "text": _among_words(lambda words: f"The file speaks of {' and '.join(words)}."),
}
