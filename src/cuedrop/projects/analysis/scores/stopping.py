"""Advice on whether more answers are worth asking for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cuedrop.learning.arrays import Indices
from cuedrop.projects.analysis.scores.curves import Stage

_FEWEST_ANSWERS = 100
_SHORTEST_WINDOW = 50
_SETTLED_SHARE = 0.02
_SETTLED_SHARE_OF_A_CLASS = 0.05


@dataclass(frozen=True)
class Stopping:
    """`changed` is the largest share of predictions that differ from a recent model's."""

    settled: bool
    changed: float | None
    advice: str


IN_TRIAL = Stopping(False, None, "Keep going: the trial needs all of its planned answers.")


def advise(
    stages: Mapping[int, Stage | None], classes: Sequence[str], unbeaten: str | None
) -> Stopping:
    """Compare today's decisions with those over the last fifth of the answers.

    `unbeaten` is a class such that always answering it does as well on the known outcomes.
    """
    total = max(stages)
    if total < _FEWEST_ANSWERS:
        return Stopping(False, None, f"Keep going: advice starts at {_FEWEST_ANSWERS} answers.")
    start = max(count for count in stages if count <= total - max(_SHORTEST_WINDOW, total // 5))
    window = [stage for count, stage in stages.items() if count >= start]
    decisions = [stage.decisions for stage in window if stage is not None]
    if len(decisions) < len(window):
        return Stopping(False, None, "Keep going: the model barely tells the classes apart.")
    *earlier, now = decisions
    changed = max(float(np.mean(then != now)) for then in earlier)
    if unbeaten is not None:
        return Stopping(
            False,
            changed,
            "Keep going: on the known outcomes, the model is no better than always answering "
            f"“{unbeaten}”. If more answers do not help, a rough base rate, the costs of "
            "mistakes or more outcomes may.",
        )
    if unused := [name for code, name in enumerate(classes) if code not in now]:
        return Stopping(False, changed, f"Keep going: the model never answers “{unused[0]}” yet.")
    by_class = [max(_moved(then, now, code) for then in earlier) for code in range(len(classes))]
    moved = (
        f"the last {total - start:,} answers changed {changed:.1%} of the predictions, and "
        f"{max(by_class):.1%} of those for “{classes[int(np.argmax(by_class))]}”."
    )
    if changed > _SETTLED_SHARE or max(by_class) > _SETTLED_SHARE_OF_A_CLASS:
        return Stopping(False, changed, f"Keep going: {moved}")
    caveat = "More answers of this kind will change little, which does not prove them right."
    return Stopping(True, changed, f"You can stop: {moved} {caveat}")


def _moved(then: Indices, now: Indices, code: int) -> float:
    """Of the rows that either model gives this class, the share that only one does."""
    return float(np.mean((then != now)[(then == code) | (now == code)]))
