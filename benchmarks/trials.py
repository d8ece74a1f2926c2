"""How often a trial's verdict is right, with simulated annotators on the bundled tables.

Each trial has 400 answers, and goes through the assignment and the comparison that projects use.

    python benchmarks/trials.py
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
from joblib import Parallel, cpu_count, delayed
from printing import print_table

from cuedrop import plan_trial
from cuedrop.simulation import load_problem
from cuedrop.simulation.annotators import get_annotator
from cuedrop.trials import Plan
from cuedrop.trials.comparison import Comparison, compare_arms
from cuedrop.trials.rehearsal import rehearse

ANSWERS = OUTCOMES = 400
MIXED = ("take-the-best", "sloppy", "tree")


@dataclass(frozen=True)
class Scenario:
    table: str
    team: tuple[str, ...]
    arms: tuple[str, str]
    trials: int
    design: str = "blocks"

    @property
    def cells(self) -> list[object]:
        kinds = ", ".join(dict.fromkeys(self.team))
        people = f"{len(self.team)}{', randomised whole' * (self.design == 'people')}: {kinds}"
        return [self.table, people, ", ".join(self.arms), self.trials]


EQUAL = [
    Scenario("car-evaluation", ("sloppy",) * 3, ("none", "none"), 200),
    Scenario("car-evaluation", ("take-the-best",), ("random+none", "random+none"), 200),
    Scenario("german-credit", MIXED, ("none", "none"), 200),
    Scenario("german-credit", MIXED[:2] * 4, ("none", "none"), 200, "people"),
    Scenario("german-credit", ("take-the-best",), ("adaptive", "adaptive"), 100),
]
UNEQUAL = [
    Scenario("car-evaluation", ("take-the-best",), ("none", "adaptive"), 100),
    Scenario("car-evaluation", ("sloppy",), ("none", "adaptive"), 100),
]


def trial(scenario: Scenario, seed: int) -> Comparison:
    plan = Plan.of(scenario.arms, ANSWERS, design=scenario.design, seed=seed)
    team = [get_annotator(name) for name in np.random.default_rng(seed).permutation(scenario.team)]
    problem = load_problem(f"sample:{scenario.table}")
    return compare_arms(rehearse(problem, plan, team, OUTCOMES))[0]


def measure(scenario: Scenario, workers: int) -> list[object]:
    """The long-run difference is 0 for equal arms, and otherwise the mean over these trials."""
    found = Parallel(workers)(delayed(trial)(scenario, seed) for seed in range(scenario.trials))
    values, lows, highs = np.array([list(vars(one.difference).values()) for one in found]).T
    long_run = 0 if len(set(scenario.arms)) == 1 else values.mean()
    by_rows_alone = [one.luck_of_rows.margin(0.95) for one in found]
    shares = (
        np.mean([one.verdict == "helped" for one in found]),
        np.mean([one.verdict == "hurt" for one in found]),
        np.mean((lows <= long_run) & (long_run <= highs)),
        np.mean(np.abs(values - long_run) <= by_rows_alone),
    )
    margin = f"±{100 * np.median(highs - values):.1f}"
    return [*scenario.cells, f"{100 * long_run:+.1f}", margin, *map("{:.1%}".format, shares)]


def predict(scenario: Scenario, workers: int) -> str:
    forecast = plan_trial(
        f"sample:{scenario.table}",
        arms=scenario.arms,
        annotators=scenario.team,
        people=len(scenario.team),
        answers=ANSWERS,
        workers=workers,
    )
    return f"{forecast.sizes[-1].power[OUTCOMES]:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, help="of each scenario, for a quick look")
    parser.add_argument("--workers", type=int, default=cpu_count())
    options = parser.parse_args()
    equal, unequal = (
        [replace(one, trials=options.trials or one.trials) for one in scenarios]
        for scenarios in (EQUAL, UNEQUAL)
    )
    header = ["table", "simulated people", "arms", "trials", "long-run gain", "median margin"]
    header += ["helped", "hurt", "covered", "covered by the rows' luck alone"]
    rows = ([*measure(one, options.workers), predict(one, options.workers)] for one in unequal)
    print_table("Unequal arms", [*header, "planner's power"], rows)
    print_table("Equal arms", header, (measure(one, options.workers) for one in equal))


if __name__ == "__main__":
    main()
