"""What the default gains on a folder of labelled tables, with simulated annotators.

Each table is a CSV file whose last column is a two-class target. It is sampled down to 3,000 rows,
and its curves are read at every 25th answer. Finished runs are saved, so the same command resumes.

    python benchmarks/suite.py DATA_DIR
    python benchmarks/suite.py DATA_DIR --release OLD/src --prototype prototype.py --each-table
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from printing import print_table
from rivals import curve_of, fingerprint, kept_runs, prototype_learner, released_learner
from scipy.stats import sem

from cuedrop.evaluation import METRICS
from cuedrop.simulation import Arm, Problem, Team, load_problem
from cuedrop.simulation.base_rates import told
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import Repeat, Run, set_up

QUERIES = 350
SHOWN = [list(METRICS).index(name) for name in ("accuracy", "roc_auc")]


@dataclass(frozen=True)
class Setting:
    annotator: str
    rate: str | None = None
    outcomes: int = 0

    @property
    def given(self) -> str:
        if self.outcomes:
            return f"{self.outcomes} outcomes"
        return f"{self.rate} rate" if self.rate else "nothing"


ALONE = ["take-the-best", "sloppy", "tree", "tally", "narrow", "novice", "biased", "expert"]
SETTINGS = [
    *(Setting(annotator) for annotator in ALONE),
    *(Setting(annotator, "rough") for annotator in ("take-the-best", "sloppy", "expert")),
    *(Setting(annotator, outcomes=count) for count in (30, 100) for annotator in ALONE[:2]),
]


class Suite:
    """Runs each learner on one repeat, unless that run was kept."""

    def __init__(
        self, keep: Callable[..., Any], seed: int, rivals: dict[str, Callable[..., Any]]
    ) -> None:
        self._keep, self._seed, self._rivals = keep, seed, rivals
        self._yardstick = fingerprint("simulation/annotators", "simulation/running", "cues")
        self._ours = fingerprint("learning")

    def runs(self, problem: Problem, setting: Setting, number: int) -> tuple[Run, Run]:
        """The baseline's and the default's."""
        repeat, key = self._set_up(problem, setting, number)
        # Outcomes alone are the same for every annotator, and the baseline is told no rate.
        plain = Arm(hiding="none", asks=not setting.outcomes)
        baseline = self._keep((key, plain.asks and setting.annotator), lambda: repeat().run(plain))
        default = Arm(base_rate=setting.rate)
        return baseline, self._keep((key, setting, self._ours), lambda: repeat().run(default))

    def areas(self, problem: Problem, setting: Setting, number: int) -> np.ndarray:
        """Accuracy and AUC along the curve: of the commonest class, the runs and each rival."""
        repeat, key = self._set_up(problem, setting, number)
        baseline, default = self.runs(problem, setting, number)
        curves = [baseline.commonest[:, None], baseline.scores, default.scores]
        for name, make in self._rivals.items():
            run = partial(_rival_curve, make, repeat, baseline.labels, setting)
            curves.append(self._keep((key, setting, name), run))
        return np.array([curve[SHOWN].mean(axis=1) for curve in curves])

    def _set_up(
        self, problem: Problem, setting: Setting, number: int
    ) -> tuple[Callable[[], Repeat], object]:
        plan = Plan(queries=QUERIES, every=25, seed=self._seed, outcomes=setting.outcomes)
        repeat = partial(set_up, problem, Team(setting.annotator), plan, number)
        return repeat, (self._yardstick, problem.name, plan, number)


def _rival_curve(
    make: Callable[..., Any], draw: Callable[[], Repeat], points: np.ndarray, setting: Setting
) -> np.ndarray:
    repeat = draw()
    shares = np.bincount(repeat.pool_labels) / len(repeat.pool)
    rate = told(setting.rate, repeat.problem.classes, shares, repeat.number)
    return curve_of(make, repeat, points, rate and dict(enumerate(rate.values())))


def load_tables(folder: Path, seed: int) -> list[Problem]:
    if not (paths := sorted(folder.glob("*.csv"))):
        raise SystemExit(f"{folder} holds no CSV file.")
    return [load_problem(path).sampled(3000, seed) for path in paths]


def pair(values: np.ndarray, sign: str = "+") -> str:
    return " / ".join(f"{value:{sign}.1f}" for value in values)


def cells(areas: np.ndarray, names: list[str]) -> Iterator[str]:
    """From (repeats, tables, learners, metrics)."""
    gains, (commonest, baseline) = areas[:, :, 2:] - areas[:, :, 1:2], areas.mean(axis=(0, 1))[:2]
    yield from (
        f"{commonest[0]:.1f}",
        pair(baseline, ""),
        f"**{pair(gains.mean(axis=(0, 1))[0])}**",
    )
    yield pair(sem(gains[:, :, 0].mean(axis=1)), "")
    by_table = gains[:, :, 0, 0].mean(axis=0)
    yield f"{by_table.min():+.1f} {names[by_table.argmin()]}"
    yield from map(pair, gains.mean(axis=(0, 1))[1:])


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--release", type=Path, metavar="SRC", help="an earlier cuedrop's src/")
    parser.add_argument("--prototype", type=Path, metavar="FILE", help="a script with a Learner")
    parser.add_argument("--annotators", nargs="+", choices=ALONE, default=ALONE)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each-table", action="store_true", help="also print every table's gains")
    parser.add_argument("--checkpoint", type=Path, default=Path("out/suite"), metavar="FILE")
    return parser


def main() -> None:
    parser = build_parser()
    options = parser.parse_args()
    if options.repeats < 2:
        parser.error("A standard error needs two or more repeats.")
    problems = load_tables(options.data, options.seed)
    names = [problem.name for problem in problems]
    rivals = {}
    if options.release:
        rivals["release"] = released_learner(options.release)
    if options.prototype:
        rivals["prototype"] = prototype_learner(options.prototype)
    settings = [one for one in SETTINGS if one.annotator in options.annotators]
    with kept_runs(options.checkpoint) as keep:
        suite = Suite(keep, options.seed, rivals)
        by_repeat = [
            [
                [suite.areas(problem, setting, number) for problem in problems]
                for setting in settings
            ]
            for number in range(options.repeats)
        ]
    areas = dict(zip(settings, np.swapaxes(by_repeat, 0, 1), strict=True))
    header = [
        "annotator",
        "given",
        "commonest class",
        "baseline",
        "gain",
        "standard error",
        "worst table",
    ]
    print_table(
        f"Accuracy / AUC on {len(names)} tables, {options.repeats} repeats, simulated annotators",
        [*header, *(f"{name}'s gain" for name in rivals)],
        ([one.annotator, one.given, *cells(found, names)] for one, found in areas.items()),
    )
    if options.each_table:
        gains = [(found[:, :, 2] - found[:, :, 1]).mean(axis=0) for found in areas.values()]
        print_table(
            "The default's gain on each table",
            ["table", *(f"{one.annotator}, {one.given}" for one in areas)],
            ([name, *(pair(gain[place]) for gain in gains)] for place, name in enumerate(names)),
        )


if __name__ == "__main__":
    main()
