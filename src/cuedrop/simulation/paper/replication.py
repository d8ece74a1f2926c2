"""The paper's experiment, and the checks of its claims."""

from dataclasses import asdict, dataclass
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from cuedrop.datasets import SAMPLES
from cuedrop.evaluation import Estimate
from cuedrop.learning import Dropout, error_probability
from cuedrop.simulation.arms import BASELINE, RANDOM, Arm
from cuedrop.simulation.experiment import simulate
from cuedrop.simulation.paper.claims import Claim, effectiveness_rises, every_table_improves
from cuedrop.simulation.results import Results

DROPOUT = Arm(hiding=Dropout())
OURS = Arm(hiding="adaptive", name="entropy + adaptive (ours)")
PAPERS_ANGLE = Dropout().angle
_SWEPT = {angle: Arm(hiding=Dropout(angle=angle)) for angle in (3.0, 9.0, PAPERS_ANGLE, 45.0)}
_EVERY = 5  # the default model's full fit at every label would take most of the time
_SWEEP_REPEATS = 4
_BOUNDARIES = 200_000


@dataclass(frozen=True)
class ErrorRates:
    """How often take-the-best errs on a row that lies `angle` degrees from the nearer axis."""

    angle: float
    equation: float
    both_shown: float
    nearer_hidden: float


@dataclass(frozen=True)
class Replication:
    results: Results
    """The paper's three arms, and cuedrop's default."""
    swept: Results
    """Drop-out at each of `angles`, and the baseline."""
    error_rates: list[ErrorRates]
    angles: tuple[float, ...] = tuple(_SWEPT)
    boundaries: int = _BOUNDARIES

    @property
    def claims(self) -> list[Claim]:
        checks = (every_table_improves, effectiveness_rises)
        return [check(self.results, DROPOUT.name) for check in checks]

    @property
    def equation_gap(self) -> float:
        """The largest difference between eq. 1 and the Monte Carlo."""
        return max(abs(rates.equation - rates.both_shown) for rates in self.error_rates)

    def gain_at(self, angle: float, table: str | None = None) -> Estimate:
        return self.swept.score(_SWEPT[angle].name, table=table).gain

    def hiding_share_at(self, angle: float) -> float:
        """The percentage of queries on which the rule fired; it hides at most one attribute."""
        hidden = self.swept.to_polars("hidden").filter(arm=_SWEPT[angle].name)["hidden"]
        return float(hidden.sum()) / len(self.swept.problems)

    def to_dict(self) -> dict[str, Any]:
        sweep = [
            {"angle": a, "gain": asdict(self.gain_at(a)), "fired": self.hiding_share_at(a)}
            for a in self.angles
        ]
        rates = [asdict(rates) for rates in self.error_rates]
        claims = [asdict(claim) for claim in self.claims]
        return self.results.to_dict() | {"claims": claims, "angles": sweep, "equation_1": rates}


def replicate(
    *, repeats: int, queries: int, seed: int, workers: int | None, checkpoint: PathLike[str]
) -> Replication:
    """Run the paper's experiment, with a sweep of its angle, on the bundled tables."""
    tables = [f"sample:{name}" for name in SAMPLES]
    run = partial(
        simulate,
        tables,
        queries=queries,
        every=_EVERY,
        seed=seed,
        workers=workers,
        checkpoint=checkpoint,
    )
    rng = np.random.default_rng(seed)
    return Replication(
        results=run(arms=[RANDOM, BASELINE, DROPOUT, OURS], repeats=repeats),
        swept=run(arms=_SWEPT.values(), repeats=min(repeats, _SWEEP_REPEATS)),
        error_rates=[count_errors(angle, rng) for angle in np.linspace(0, 45, 11).tolist()],
    )


def count_errors(angle: float, rng: np.random.Generator) -> ErrorRates:
    """Check eq. 1 by Monte Carlo, on a row whose two cues disagree.

    The true boundary passes through the medians, at an angle uniform over 90°. The annotator
    follows the cue that weighs more in it or, with one cue hidden, the other.
    """
    far, near = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    boundaries = rng.uniform(0, np.pi / 2, _BOUNDARIES)
    far_weight, near_weight = np.cos(boundaries), np.sin(boundaries)
    far_is_right = far_weight * far > near_weight * near
    follows_far = far_weight > near_weight
    return ErrorRates(
        angle=angle,
        equation=float(error_probability(far, near)),
        both_shown=float(np.mean(follows_far != far_is_right)),
        nearer_hidden=float(np.mean(~far_is_right)),
    )
