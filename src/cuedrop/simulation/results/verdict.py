"""One plain sentence: did hiding help here?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cuedrop.evaluation import Estimate, estimate_mean
from cuedrop.simulation.arms import Arm, find
from cuedrop.simulation.results.summary import Comparison

_LISTED_AT_MOST = 3


@dataclass(frozen=True)
class Effect:
    """What a hiding policy added to the area, all else being equal."""

    hiding: str
    annotator: str
    gain: Estimate
    settings: int = 1
    """Over how many samplers and base rates it is averaged."""


def hiding_effects(comparison: Comparison) -> Iterator[Effect]:
    """Set each arm against its twin that hides nothing, and average over a policy's arms.

    So the gain of a better sampler, or of a base rate, is never credited to hiding.
    """
    arms = comparison.grid.arms
    policies: dict[str, list[tuple[Arm, Arm]]] = {}
    for arm in arms:
        if arm.hides and (twin := find(replace(arm, hiding="none"), arms)):
            policies.setdefault(arm.parts["hiding"], []).append((arm, twin))
    for policy, pairs in policies.items():
        leads = np.mean([comparison.lead(*pair) for pair in pairs], axis=0)
        yield Effect(policy, comparison.annotator, estimate_mean(leads), len(pairs))


def verdict(effects: Sequence[Effect]) -> str:
    """
    >>> print(verdict([Effect("rotate", "expert", Estimate(-1.8, -2.2, -1.4))]))
    Hiding hurt here: with the simulated expert annotator, rotate changed mean accuracy by \
-1.8 points (95% interval -2.2 to -1.4).
    """
    if not effects:
        return "Hiding was not tested here: no arm that hides has a twin that shows everything."
    averaged = ", averaged over the samplers and base rates" * any(e.settings > 1 for e in effects)
    return f"{_answer(effects)}: {_evidence(effects)}{averaged}."


def _answer(effects: Sequence[Effect]) -> str:
    if effects[0].gain.low is None:
        return "One repeat cannot tell whether hiding helped here"
    signs = [effect.gain.sign for effect in effects]
    helped, hurt, count = signs.count(1), signs.count(-1), len(signs)
    if not helped and not hurt:
        return "Hiding made no clear difference here"
    if count in (helped, hurt):
        return "Hiding helped here" if helped else "Hiding hurt here"
    if helped and hurt:
        return f"Hiding helped in {helped} of {count} comparisons here, and hurt in {hurt}"
    verb = "helped" if helped else "hurt"
    return f"Hiding clearly {verb} in {helped or hurt} of {count} comparisons here"


def _evidence(effects: Sequence[Effect]) -> str:
    first, *others = effects
    if len(effects) <= _LISTED_AT_MOST and all(e.annotator == first.annotator for e in others):
        *most, last = [
            f"{first.hiding} changed mean accuracy by {_points(first.gain)}",
            *(f"{effect.hiding} by {effect.gain}" for effect in others),
        ]
        changes = f"{', '.join(most)} and {last}" if most else last
        return f"with the simulated {first.annotator} annotator, {changes}"
    worst, *_, best = sorted(effects, key=lambda effect: effect.gain.value)
    return (
        f"with simulated annotators, the change in mean accuracy ran from {_points(worst.gain)}, "
        f"for {worst.hiding} with {worst.annotator}, to {best.gain}, "
        f"for {best.hiding} with {best.annotator}"
    )


def _points(gain: Estimate) -> str:
    return f"{gain}".replace(" (", " points (95% interval ") + " points" * (gain.low is None)
