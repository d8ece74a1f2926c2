"""What a trial fixes before its first answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

from cuedrop.errors import CuedropError, require_count, unknown_name
from cuedrop.evaluation import METRICS
from cuedrop.learning.choosing.hiding import HIDING_POLICIES, default_model, get_hiding_policy

DESIGNS = ("blocks", "people")
FEWEST_PEOPLE = 3
"""In an arm, where people are randomised whole. Two who happen to be alike would pass for proof."""
_MOST_ARMS = 6
_LONGEST_BLOCK = 5
_FEWEST_BLOCKS = 10


@dataclass(frozen=True)
class Arm:
    name: str
    hiding: str
    sampler: str
    model: str

    @property
    def strategy(self) -> dict[str, Any]:
        """As a learner's or a project's settings."""
        return {"hiding": self.hiding, "sampler": self.sampler, "model": self.model}


@dataclass(frozen=True)
class Plan:
    """The first arm is the control, and `answers` counts those of all arms together."""

    arms: tuple[Arm, ...]
    answers: int
    score: str
    design: str
    seed: int

    @classmethod
    def of(
        cls,
        arms: Sequence[str],
        answers: int,
        *,
        score: str = "roc_auc",
        design: str = "blocks",
        sampler: str = "entropy",
        seed: int = 0,
    ) -> Self:
        """Check a plan. An arm is written HIDING, or SAMPLER+HIDING to have a sampler of its own.

        >>> Plan.of(["none", "none", "random+rotate"], 300).arms[1:]
        ... # doctest: +NORMALIZE_WHITESPACE
        (Arm(name='none (2)', hiding='none', sampler='entropy', model='logistic'),
         Arm(name='random+rotate', hiding='rotate', sampler='random', model='logistic'))
        """
        is_list = isinstance(arms, list | tuple) and all(isinstance(arm, str) for arm in arms)
        if not is_list or not 2 <= len(arms) <= _MOST_ARMS:
            raise CuedropError(
                f"A trial needs a list of 2 to {_MOST_ARMS} arms by name, such as none and "
                f"adaptive, not {arms!r}."
            )
        fewest = len(arms) * (FEWEST_PEOPLE if design == "people" else 2)
        require_count("The trial's number of answers", answers, least=fewest)
        require_count("seed", seed, least=0)
        if score not in METRICS:
            raise unknown_name("score", score, METRICS)
        if design not in DESIGNS:
            raise unknown_name("design", design, DESIGNS)
        names, parsed = ["".join(arm.split()) for arm in arms], []
        for place, name in enumerate(names):
            own, _, hiding = name.rpartition("+")
            twins = names[:place].count(name)
            unique = f"{name} ({twins + 1})" if twins else name
            parsed.append(Arm(unique, hiding, own or sampler, model_for(hiding)))
        return cls(tuple(parsed), int(answers), score, design, int(seed))

    @property
    def block(self) -> int:
        """How many answers in a row a person gives in one arm. Small trials have shorter runs."""
        return max(1, min(_LONGEST_BLOCK, self.answers // (len(self.arms) * _FEWEST_BLOCKS)))

    @property
    def answers_an_arm(self) -> int:
        return ceil(self.answers / len(self.arms))

    @property
    def most_a_person(self) -> int:
        """Where people are randomised whole, so that no arm is filled by too few of them."""
        return ceil(self.answers_an_arm / FEWEST_PEOPLE)

    @property
    def level(self) -> float:
        """Of each interval, so that all hold together at 95% (Bonferroni)."""
        return 1 - 0.05 / (len(self.arms) - 1)


def model_for(hiding: object) -> str:
    """The model that goes with a policy. A plug-in gets the plain one, and is not loaded."""
    if isinstance(hiding, str):
        hiding = HIDING_POLICIES.get(hiding, HIDING_POLICIES["none"])
    return default_model(get_hiding_policy(hiding))
