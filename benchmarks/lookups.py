"""What 30 outcomes gain when the project chooses the rows, against 30 at random.

Each table is a CSV file whose last column is a two-class target. A simulated annotator answers 80
queries on 70% of up to 2,000 rows, with the default settings, and the model is scored on the rest.
As in a project, the rows to look up come from a random half of the pool. The 1st, 3rd, ... tables
in alphabetical order are the development half; the others are the confirmation half.

    python benchmarks/lookups.py DATA_DIR
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from printing import print_table

from cuedrop import Learner, Table, read_table
from cuedrop.evaluation import estimate_mean, score
from cuedrop.learning.lookups import worth_looking_up
from cuedrop.simulation.annotators import get_annotator
from cuedrop.tables.target import read_target

ANNOTATORS = ["take-the-best", "expert"]
METRICS = ["accuracy", "roc_auc", "brier"]
HALVES = {"development": slice(0, None, 2), "confirmation": slice(1, None, 2)}
ANSWERS, OUTCOMES, RANDOM_DRAWS = 80, 30, 3


def least_sure(learner: Learner, count: int, among: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(among)
    return rows[learner.predict_proba(learner.table)[rows].max(axis=1).argsort()[:count]]


def run(table: Table, labels: np.ndarray, annotator: str, seed: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(table))[:2000]
    train, test = np.split(rows, [len(rows) * 7 // 10])
    pool, truth = table.take(train), labels[train]
    answer = get_annotator(annotator).fit(pool, truth, rng)
    learner = Learner(pool, [0, 1], seed=seed)
    for _ in range(ANSWERS // 5):
        for query in learner.ask_batch(5):
            learner.tell(query, answer(query.shown, query.row))
    among = rng.random(len(pool)) < 0.5

    def scores(known: np.ndarray) -> np.ndarray:
        taught = Learner(pool, [0, 1], seed=seed)
        taught.restore(learner.records(), {int(row): int(truth[row]) for row in known})
        found = score(taught.predict_proba(table.take(test)), labels[test], metrics=METRICS)
        return 100 * np.array([found[name] for name in METRICS])

    if not learner.is_fitted:
        return {}
    draws = (rng.permutation(np.flatnonzero(among))[:OUTCOMES] for _ in range(RANDOM_DRAWS))
    return {
        "random": np.mean([scores(draw) for draw in draws], axis=0),
        "no outcomes": scores(np.array([], dtype=int)),
        "least sure": scores(least_sure(learner, OUTCOMES, among)),
        "asked": scores(np.array([r.row for r in learner.records() if among[r.row]][:OUTCOMES])),
        "suggested": scores(worth_looking_up(learner, OUTCOMES, among)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, action="append")
    parser.add_argument("--repeats", type=int, default=8)
    options = parser.parse_args()
    for half in options.half or HALVES:
        paths = sorted(options.folder.glob("*.csv"))[HALVES[half]]
        results = defaultdict(lambda: defaultdict(list))
        for path in paths:
            table = read_table(path)
            labels, table = read_target(table, table.names[-1]).codes, table.drop(table.names[-1])
            for annotator in ANNOTATORS:
                for seed in range(options.repeats):
                    for way, found in run(table, labels, annotator, seed).items():
                        results[annotator, way][path.stem].append(found)
        means = {
            key: np.array([np.mean(runs, axis=0) for runs in one.values()])
            for key, one in results.items()
        }
        lines = []
        for (annotator, way), found in means.items():
            gains = found - means[annotator, "random"]
            if way == "random":
                cells = [*(f"{mean:.1f}" for mean in found.mean(axis=0)), "", ""]
            else:
                cells = [f"{estimate_mean(gain):+.1f}" for gain in gains.T]
                cells += [f"{np.sum(gains[:, 0] > 0)} of {len(gains)}", f"{gains[:, 0].min():+.1f}"]
            lines.append([annotator, way, *cells])
        print_table(half, ["annotator", "rows", *METRICS, "tables gained", "worst table"], lines)


if __name__ == "__main__":
    main()
