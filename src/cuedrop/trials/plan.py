"""What a trial fixes before its first answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Self

from cuedrop.errors import CuedropError, require_count, unknown_name
from cuedrop.evaluation import METRICS
from cuedrop.learning.choosing.hiding import HIDING_POLICIES, default_model, get_hiding_policy

DESIGNS = ("blocks", "people")
FEWEST_PEOPLE = 3
"""In an arm, where people are randomised whole. Two who happen to be alike would pass for proof."""
_INTERVIEW = "interview"
_MOST_ARMS = 6
_LONGEST_BLOCK = 5
_FEWEST_BLOCKS = 10


@dataclass(frozen=True)
class Arm:
    name: str
    hiding: str
    sampler: str
    model: str
    uses_statements: bool = False

    @classmethod
    def of(cls, name: str, sampler: str) -> Self:
        """Read [SAMPLER+]HIDING[+interview]. `sampler` is for an arm that names none."""
        asking = name.removesuffix(f"+{_INTERVIEW}")
        own, _, hiding = asking.rpartition("+")
        arm = cls(name, hiding, own or sampler, model_for(hiding), asking != name)
        if _INTERVIEW in asking.split("+"):
            raise CuedropError(
                f"{name!r} is no arm. Write +{_INTERVIEW} after a hiding policy, as in "
                f"adaptive+{_INTERVIEW}. The interview alone is shown beside the arms of any trial."
            )
        if arm.uses_statements and arm.model != "annotator-aware":
            raise CuedropError(
                f"The arm {name!r} cannot use the statements, since only the model of adaptive "
                f"hiding learns from them. Write {asking}, or adaptive+{_INTERVIEW}."
            )
        return arm

    @property
    def names_its_sampler(self) -> bool:
        return self.name.startswith(f"{self.sampler}+")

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
        """Check a plan.

        >>> for arm in Plan.of(["none", "none", "random+adaptive+interview"], 300).arms:
        ...     print(arm.name, arm.sampler, arm.model, arm.uses_statements)
        none entropy logistic False
        none (2) entropy logistic False
        random+adaptive+interview random annotator-aware True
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
            twins = names[:place].count(name)
            unique = f"{name} ({twins + 1})" if twins else name
            parsed.append(replace(Arm.of(name, sampler), name=unique))
        return cls(tuple(parsed), int(answers), score, design, int(seed))

    @property
    def uses_statements(self) -> bool:
        return any(arm.uses_statements for arm in self.arms)

    @property
    def block(self) -> int:
        """How many answers in a row a person gives in one arm. Small trials have shorter runs."""
        return max(1, min(_LONGEST_BLOCK, self.answers // (len(self.arms) * _FEWEST_BLOCKS)))

    @property
    def answers_an_arm(self) -> int:
        return ceil(self.answers / len(self.arms))

    @property
    def fewest_a_person(self) -> int:
        """With blocks, it takes this many answers to have worked in every arm."""
        return self.block * len(self.arms) if self.design == "blocks" else 1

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
