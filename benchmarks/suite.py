"""What hiding and a base rate gain over plain entropy sampling, on a folder of labelled tables.

Each table is a CSV file whose last column is a two-class target. Each is sampled down to 3,000
rows, and its curves are read at every 25th label. The 1st, 3rd, ... tables in alphabetical order
are the development half; the others are the confirmation half. Finished runs are saved, so the
same command resumes. All annotators are simulated.

    python benchmarks/suite.py DATA_DIR
    python benchmarks/suite.py DATA_DIR --half development --arms adaptive --repeats 3
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from printing import print_table

from cuedrop import CuedropError
from cuedrop.learning import SAMPLERS, Situation
from cuedrop.simulation import Arm, Results, Score, simulate

ANNOTATORS = ["take-the-best", "tuned", "sloppy", "tree", "tally", "expert"]


class AdjustedEntropy:
    """Entropy sampling on the probabilities that the base rate has adjusted."""

    def rank(self, situation: Situation, count: int) -> np.ndarray:
        return SAMPLERS["entropy"].rank(replace(situation, predictor=situation.adjusted()), count)


PUBLISHED = {
    "adaptive": Arm(name="adaptive (default)"),
    "adaptive+rate": Arm(base_rate="true", name="adaptive + base rate"),
    "dropout": Arm(hiding="dropout", name="the paper's rule"),
    "inverse-density": Arm(sampler="inverse-density", hiding="none", name="inverse density"),
    "rate": Arm(hiding="none", base_rate="true", name="base rate alone"),
    "rotate": Arm(hiding="rotate", name="rotate"),
    "adaptive+high-rate": Arm(base_rate="true+10", name="adaptive + rate 10 too high"),
    "adaptive+low-rate": Arm(base_rate="true-10", name="adaptive + rate 10 too low"),
    "adaptive+seen-rate": Arm(
        sampler=AdjustedEntropy(), base_rate="true", name="adaptive + rate, seen by the sampler"
    ),
}
ARMS = PUBLISHED | {
    "random": Arm(sampler="random", hiding="none", name="random sampling"),
    "dropout-signed": Arm(hiding="dropout-signed", name="dropout-signed"),
    "rotate+rate": Arm(hiding="rotate", base_rate="true", name="rotate + base rate"),
}
HALVES = {"all": slice(None), "development": slice(0, None, 2), "confirmation": slice(1, None, 2)}


def by_table(results: Results, arm: Arm, annotator: str) -> list[Score]:
    return [results.score(arm.name, annotator=annotator, table=p.name) for p in results.problems]


def gain(results: Results, arm: Arm, annotator: str) -> str:
    score = results.score(arm.name, annotator=annotator)
    return f"area {score.area:.1f}" if arm is results.baseline else f"{score.gain:+.2f}"


def worst_table(results: Results, arm: Arm, annotator: str) -> str:
    worst = min(by_table(results, arm, annotator), key=lambda score: score.gain.value)
    return f"{worst.gain.value:+.1f} {worst.table}"


def labels_needed(results: Results, arm: Arm, annotator: str) -> str:
    reached = sum(score.labels_needed is not None for score in by_table(results, arm, annotator))
    median = results.score(arm.name, annotator=annotator).labels_needed
    return f"{median or 'never'} ({reached}/{len(results.problems)})"


def print_cells(
    title: str, results: Results, arms: Sequence[Arm], cell: Callable[[Results, Arm, str], str]
) -> None:
    rows = [[arm.name, *(cell(results, arm, who) for who in results.annotators)] for arm in arms]
    print_table(title, ["arm", *results.annotators], rows)


def print_each_table(results: Results) -> None:
    for annotator in results.annotators:
        rows = []
        for problem in results.problems:
            one = results.only(tables=[problem.name])
            rows.append([problem.name, *(gain(one, arm, annotator) for arm in one.arms)])
        print_table(f"Each table: {annotator}", ["table", *(a.name for a in results.arms)], rows)


def print_report(results: Results, halves: dict[str, list[Path]]) -> None:
    for half, paths in halves.items():
        title = f"Gain over plain entropy, {half} ({len(paths)} tables), with 95% intervals"
        print_cells(title, results.only(tables=[p.stem for p in paths]), results.arms, gain)
    others = [arm for arm in results.arms if arm is not results.baseline]
    print_cells("The worst table's gain", results, others, worst_table)
    title = "Median labels to reach plain entropy's final accuracy (tables that reach it)"
    print_cells(title, results, results.arms, labels_needed)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(PUBLISHED))
    parser.add_argument("--annotators", nargs="+", default=ANNOTATORS)
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each-table", action="store_true", help="also print every table's gains")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    parser.add_argument("--checkpoint", default="out/suite.sqlite", metavar="FILE")
    return parser


def main() -> None:
    parser = build_parser()
    options = parser.parse_args()
    paths = sorted(options.data.glob("*.csv"))
    if len(paths) < 2:
        parser.error(f"{options.data} must hold two or more CSV files.")
    try:
        results = simulate(
            paths[HALVES[options.half]],
            annotators=options.annotators,
            arms=[ARMS[name] for name in options.arms],
            repeats=options.repeats,
            seed=options.seed,
            every=25,
            max_rows=3000,
            workers=options.workers,
            scheduler=options.scheduler,
            checkpoint=options.checkpoint,
        )
    except CuedropError as error:
        parser.error(str(error))
    print(f"Simulated annotators; {options.repeats} repeats, over which the intervals are paired.")
    shown = HALVES if options.half == "all" else [options.half]
    print_report(results, {half: paths[HALVES[half]] for half in shown})
    if options.each_table:
        print_each_table(results)


if __name__ == "__main__":
    main()
