"""The ways of asking that a simulation compares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning import HIDING_POLICIES, SAMPLERS, Dropout, get_hiding_policy, get_sampler
from cuedrop.learning.choosing.hiding.dropout import SignedDropout
from cuedrop.simulation.base_rates import Rate, describe
from cuedrop.simulation.interviews import get_interview
from cuedrop.simulation.naming import by_unique_name, name_of


@dataclass(frozen=True, kw_only=True, eq=False)
class Arm:
    """One way of asking. The sampler and the hiding policy are names or objects.

    >>> Arm(hiding="dropout", base_rate="true").name
    'entropy + dropout + base rate true'
    >>> Arm(interview="frank").name, Arm(interview="frank").interview_alone.name
    ('entropy + adaptive + frank interview', 'frank interview alone')
    """

    sampler: Any = "entropy"
    hiding: Any = "adaptive"
    base_rate: Rate = None
    name: str = ""
    """What the results call it; by default, made from its parts."""
    model: Any = None
    """A model's name or a classifier, for this arm alone."""
    asks: bool = True
    """False for an arm that goes by its interview alone or, without one, by the known outcomes."""
    interview: str | None = None
    """How the annotators first state their cues: "frank", "vague" or "backward"."""

    def __post_init__(self) -> None:
        if self.interview is not None:
            get_interview(self.interview)
        if self.is_interview_alone:  # It is the same rival, however its arm asks and learns.
            for part, plain in {"sampler": "entropy", "hiding": "none", "model": None}.items():
                object.__setattr__(self, part, plain)
        sampler, hiding, base_rate, _ = self.parts.values()
        if isinstance(self.sampler, str):
            get_sampler(sampler)
        if isinstance(self.hiding, str):
            get_hiding_policy(hiding)
        if not self.name:
            stated = self.interview and f"{self.interview} interview"
            words = [
                sampler if self.asks else f"{stated or 'outcomes'} alone",
                self.hides and hiding,
                self.model is not None and name_of(self.model, {}),
                self.asks and stated,
                self.base_rate and f"base rate {base_rate}",
            ]
            object.__setattr__(self, "name", " + ".join(str(word) for word in words if word))

    @property
    def parts(self) -> dict[str, str]:
        """The sampler, the hiding policy, the base rate and the interview, in words."""
        return {
            "sampler": name_of(self.sampler, SAMPLERS),
            "hiding": name_of(self.hiding, HIDING_POLICIES),
            "base_rate": "off" if self.base_rate is None else describe(self.base_rate),
            "interview": self.interview or "off",
        }

    @property
    def hides(self) -> bool:
        return self.asks and self.parts["hiding"] != "none"

    @property
    def is_interview_alone(self) -> bool:
        return self.interview is not None and not self.asks

    @property
    def interview_alone(self) -> "Arm":
        """The rival of an arm with an interview. It is told the same base rate."""
        return replace(self, asks=False, name="")

    @property
    def without_interview(self) -> "Arm":
        return replace(self, interview=None, name="")

    @property
    def is_yardstick(self) -> bool:
        """Whether this arm hides nothing, or hides by the paper's rule."""
        return not self.hides or isinstance(get_hiding_policy(self.hiding), Dropout | SignedDropout)

    def asks_like(self, other: "Arm") -> bool:
        """Whether the two differ at most in name."""
        return (
            _same(self.sampler, other.sampler, SAMPLERS)
            and _same(self.hiding, other.hiding, HIDING_POLICIES)
            and (self.base_rate, self.model, self.asks, self.interview)
            == (other.base_rate, other.model, other.asks, other.interview)
        )


def _same(one: Any, other: Any, registry: Mapping[str, object]) -> bool:
    one, other = (
        registry.get(part, part) if isinstance(part, str) else part for part in (one, other)
    )
    return bool(one is other or one == other)


BASELINE = Arm(hiding="none")
OUTCOMES_ALONE = Arm(hiding="none", asks=False)
RANDOM = Arm(sampler="random", hiding="none")


def baseline_for(outcomes: int) -> Arm:
    """The arm that gains are measured from."""
    return OUTCOMES_ALONE if outcomes else BASELINE


def find(wanted: Arm, arms: Iterable[Arm]) -> Arm | None:
    return next((arm for arm in arms if arm.asks_like(wanted)), None)


def cross(samplers: list[Any], hiding: list[Any], base_rates: list[Rate]) -> list[Arm]:
    """Every combination, each also with nothing hidden, so that hiding is judged on its own."""
    combinations = product(base_rates, samplers, ["none", *hiding])
    grid = [Arm(sampler=s, hiding=h, base_rate=rate) for rate, s, h in combinations]
    return [RANDOM, BASELINE, *grid]


def line_up(arms: list[Arm], baseline: Arm) -> tuple[Arm, ...]:
    """Drop repeated arms, add the baseline if it is missing, and make the names unique.

    An arm with an interview gets its twin without one, and its interview alone.
    """
    kept: list[Arm] = []
    for arm in arms:
        if not isinstance(arm, Arm):
            raise CuedropError(f"arms takes objects such as Arm(hiding='rotate'), not {arm!r}.")
        if not find(arm, kept):
            kept.append(arm)
    for arm in [arm for arm in kept if arm.asks and arm.interview]:
        if not find(arm.without_interview, kept):
            kept.insert(kept.index(arm), arm.without_interview)
        if not find(arm.interview_alone, kept):
            kept.append(arm.interview_alone)
    if not find(baseline, kept):
        kept.insert(0, baseline)
    named = by_unique_name((arm.name, arm) for arm in kept)
    return tuple(replace(arm, name=name) for name, arm in named.items())
