"""Annotators who add up a few cues, with noise, as people do in studies of judgement."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cuedrop.cues import Cases, Codes
from cuedrop.cues.cue import rank_cues
from cuedrop.simulation.annotators.graded import GradedCue
from cuedrop.simulation.annotators.protocol import Answerer, Person, attributes_of, votes_of
from cuedrop.tables import Table

_CUES = 6
_MISJUDGED = 0.08


@dataclass(frozen=True, kw_only=True)
class Lens:
    """Weighs the six best cues by their correlation with the truth, a little misjudged.

    The sum has a spread of 1 before its `noise`, and is cut at the classes' true shares. A hidden
    cue adds nothing.
    """

    noise: float = 0.6
    anchor: float | None = None
    """The first cue's weight, in lengths of the others' weights."""
    veto: float = 0.0
    """The share of the rows, the worst on the fourth cue, that get the first class at once."""

    def fit(self, pool: Table, labels: Codes, rng: np.random.Generator) -> Answerer:
        columns = attributes_of(pool)
        ranked = rank_cues(Cases.of(columns), labels)[:_CUES]
        best = [cue.column for cue in ranked] or [0]
        cues = [GradedCue.of(columns[place], labels) for place in best]
        weights = np.array([cue.validity for cue in cues]) + rng.normal(0, _MISJUDGED, len(cues))
        if self.anchor is not None and len(cues) > 1:
            weights[0] = self.anchor * np.linalg.norm(weights[1:])
        grades = np.array([cue.grade(cue.column.numbers) for cue in cues])
        weights /= (weights @ grades).std() or 1
        noise = rng.normal(0, self.noise, len(pool))
        cuts = np.quantile(weights @ grades + noise, np.bincount(labels).cumsum()[:-1] / len(pool))
        vetoing = min(3, len(cues) - 1)
        worst = np.quantile(grades[vetoing], self.veto, method="lower")

        def answer(shown: Mapping[str, object], row: int) -> int:
            seen = {
                place: float(cue.grade(cue.column.number_of(shown[cue.column.name])))
                for place, cue in enumerate(cues)
                if cue.column.name in shown
            }
            if self.veto and seen.get(vetoing, np.inf) < worst:
                return 0
            total = sum(weights[place] * grade for place, grade in seen.items())
            return int(cuts.searchsorted(total + noise[row]))

        return Person(answer, votes_of(ranked, pool))
