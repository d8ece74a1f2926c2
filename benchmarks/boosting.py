"""Where boosting beats the default model, and where it does not, with simulated annotators.

    python benchmarks/boosting.py DATA_DIR

Both models choose their own rows, 25 at a time, under the default hiding. They are scored on the
test rows after the last answer.
"""

import argparse
from pathlib import Path

import numpy as np
import sklearn.ensemble  # noqa: F401  # Its threads can be limited only once it is loaded.
from printing import print_table
from threadpoolctl import threadpool_limits

from cuedrop import Learner
from cuedrop.evaluation import score
from cuedrop.evaluation.rivals import score_constants
from cuedrop.simulation import load_problem
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import Repeat, set_up

ANSWERS, BATCH, REPEATS = 350, 25, 3
MODELS = ("annotator-aware", "boosting")
METRICS = ("accuracy", "roc_auc")


def final_scores(repeat: Repeat, model: str) -> list[float]:
    classes = repeat.problem.classes
    learner = Learner(repeat.pool, classes, model=model, seed=repeat.learner_seed)
    learner.teach(repeat.start.keys(), repeat.start.values())
    for _ in range(min(ANSWERS, int(0.8 * len(repeat.pool))) // BATCH):
        for query in learner.ask_batch(BATCH):
            learner.tell(query, classes[repeat.answer(query.shown, query.row)])
    chances = learner.predict_proba(repeat.test)
    return [float(one) for one in score(chances, repeat.test_labels, metrics=METRICS).values()]


def commonest_scores(repeat: Repeat) -> list[float]:
    shares = np.bincount(repeat.pool_labels) / len(repeat.pool)
    scores = score_constants(repeat.test_labels, shares)["commonest"]
    return [float(scores[metric]) for metric in METRICS]


def line(annotator: str, files: list[Path]) -> list[str]:
    plan, by_table = Plan(queries=ANSWERS, every=ANSWERS, seed=0), []
    for problem in map(load_problem, files):
        repeats = [set_up(problem, ANNOTATORS[annotator], plan, n) for n in range(REPEATS)]
        runs = [[commonest_scores(r), *(final_scores(r, m) for m in MODELS)] for r in repeats]
        by_table.append(100 * np.mean(runs, axis=0))
    means = ["{:.1f} / {:.1f}".format(*pair) for pair in np.mean(by_table, axis=0)]
    lead = np.array([scores[2, 0] - scores[1, 0] for scores in by_table])
    named = [f"{lead[place]:+.1f} {files[place].stem}" for place in np.argsort(-lead)]
    wins = f"{(lead > 0).sum()} of {len(files)}"
    return [annotator, *means, wins, ", ".join(named[:3]), ", ".join(named[-2:])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.csv"))
    header = ["annotator", "commonest class", "default", "boosting", "tables that boosting wins"]
    with threadpool_limits(1):
        lines = (line(annotator, files) for annotator in ("truth", "sloppy"))
        print_table("Accuracy / AUC", [*header, "its best leads", "its worst"], lines)
