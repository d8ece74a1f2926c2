"""Advice on whether more answers are worth asking for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cuedrop.audit.reliance import listed
from cuedrop.learning import Follower
from cuedrop.learning.arrays import Indices
from cuedrop.learning.models.habits.habit import Habit
from cuedrop.projects.analysis.scores.curves import Stage
from cuedrop.projects.settings import Settings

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
    known: Mapping[str, bool] = field(default_factory=dict, hash=False)
    """For each person, whether their habit is known, so that more answers would teach little."""


IN_TRIAL = Stopping(False, None, "Keep going: the trial needs all of its planned answers.")


class KnownHabits:
    """Telling whether a habit is known takes a second inference, so it is done once for each."""

    def __init__(self) -> None:
        self._kept: dict[Habit, bool] = {}

    def of(self, learner: Follower) -> dict[str, bool]:
        belief, kept = learner.belief, self._kept
        habits = {str(name): belief.of(name) for name in learner.observations.people}
        self._kept = {
            habit: kept[habit] if habit in kept else belief.is_known(name)
            for name, habit in habits.items()
        }
        return {name: self._kept[habit] for name, habit in habits.items()}


def advise(
    stages: Mapping[int, Stage | None],
    classes: Sequence[str],
    unbeaten: str | None,
    known: Mapping[str, bool] | None = None,
    settings: Settings | None = None,
) -> Stopping:
    """`unbeaten` is a class such that always answering it does as well on the known outcomes."""
    remedies = _remedies(settings or Settings(classes))
    found, known = _by_the_decisions(stages, classes, unbeaten, remedies), known or {}
    return replace(found, advice=found.advice + _whom_to_ask(known, found.settled), known=known)


def _remedies(settings: Settings) -> str:
    """What may help a poor model, of the things that the project does not have yet."""
    given = {"a rough base rate": settings.base_rate, "the costs of mistakes": settings.costs}
    return listed([*(name for name in given if not given[name]), "more outcomes"], "or")


def _whom_to_ask(known: Mapping[str, bool], settled: bool) -> str:
    """Known habits do not settle the model, since the cuts between its classes may still move."""
    if not (done := [name for name in known if known[name]]):
        return ""
    whose = "their habit is" if len(done) == 1 else "their habits are"
    little = f" More answers from {listed(done, 'and')} would teach little, since {whose} known."
    if others := [name for name in known if not known[name]]:
        return f"{little} {'If you go on, ask' if settled else 'Ask'} {listed(others, 'and')}."
    return f"{little} Someone new, or true outcomes, would teach more."


def _by_the_decisions(
    stages: Mapping[int, Stage | None], classes: Sequence[str], unbeaten: str | None, remedies: str
) -> Stopping:
    """Compare today's decisions with those over the last fifth of the answers."""
    total = max(stages)
    if total < _FEWEST_ANSWERS:
        return Stopping(False, None, f"Keep going: advice starts at {_FEWEST_ANSWERS} answers.")
    start = max(count for count in stages if count <= total - max(_SHORTEST_WINDOW, total // 5))
    window = [stage for count, stage in stages.items() if count >= start]
    decisions = [stage.decisions for stage in window if stage is not None]
    if len(decisions) < len(window):
        why = "there is no model yet" if window[-1] is None else "the model is too new to judge"
        return Stopping(False, None, f"Keep going: {why}.")
    *earlier, now = decisions
    changed = max(float(np.mean(then != now)) for then in earlier)
    if unbeaten is not None:
        return Stopping(
            False,
            changed,
            "Keep going: on the known outcomes, the model is no better than always answering "
            f"“{unbeaten}”. If more answers do not help, {remedies} may.",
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
