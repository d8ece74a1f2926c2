"""What all runs of a simulation have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cuedrop.errors import CuedropError, require_count
from cuedrop.learning.choosing.hiding import default_model, get_hiding_policy
from cuedrop.simulation.arms import Arm


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`simulate` describes each field."""

    queries: int
    every: int
    seed: int
    model: Any = None
    warm_up: int = 1
    outcomes: int = 0
    costs: Mapping[Any, float] | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        require_count("queries", self.queries, least=1)
        require_count("every", self.every, least=1)
        require_count("seed", self.seed, least=0)
        require_count("warm_up", self.warm_up, least=1)
        require_count("outcomes", self.outcomes, least=0)
        if self.top is not None:
            require_count("top", self.top, least=1)
        if self.costs is not None:
            if not isinstance(self.costs, Mapping):
                raise CuedropError(
                    f"costs must map classes to numbers, such as {{'yes': 5}}, not {self.costs!r}."
                )
            object.__setattr__(self, "costs", {str(name): c for name, c in self.costs.items()})

    def model_of(self, arm: Arm) -> Any:
        """The arm's own model, or else the plan's, or else the one that goes with its hiding.

        The baseline and the paper's arms are yardsticks, so they never get cuedrop's own model.
        """
        if arm.model is not None:
            return arm.model
        if self.model is None:
            return default_model(get_hiding_policy(arm.hiding))
        return "logistic" if self.model == "annotator-aware" and arm.is_yardstick else self.model

    def can_use_statements(self, arm: Arm) -> bool:
        return bool(self.model_of(arm) == "annotator-aware")
