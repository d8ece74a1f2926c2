"""Beyond the suite: a rare class, many classes, mixed teams, and what answers are worth.

Every annotator is simulated. DATA_DIR is the suite's folder, and `rare` needs adult.csv in it.
`team` needs cleanlab. Finished runs are saved.

    python benchmarks/further.py DATA_DIR
    python benchmarks/further.py DATA_DIR --parts rare classes
"""

import argparse
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from printing import along, print_table
from rivals import fingerprint, kept_runs
from runs import load
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from cuedrop import Learner
from cuedrop.evaluation import METRICS, score
from cuedrop.simulation import Arm, Problem, Team, load_problem
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import Repeat, Run, set_up

QUERIES = 350
SHOWN = [list(METRICS).index(name) for name in ("accuracy", "roc_auc")]
RARE = 0.08
RARE_TEAM = "tuned+sloppy+tree+expert"
TEAMS = ["tuned+sloppy+expert", "sloppy+novice+expert+guesser+swapper"]
OUTCOME_COUNTS = [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192]
PLAIN = Arm(hiding="none")
AT_THE_END = Plan(queries=QUERIES, every=QUERIES, seed=0)


@dataclass(frozen=True)
class Bench:
    data: Path
    repeats: int
    kept: MutableMapping[str, Any]

    @property
    def tables(self) -> list[Problem]:
        return [load(path) for path in sorted(self.data.glob("*.csv"))]

    def each(self, name: str, work: Callable[[Repeat], Any], *setting: Any) -> list[Any]:
        """Do `work` on every repeat of a problem, a team and a plan."""
        problem, team, plan = setting
        key = fingerprint("learning", "simulation", "cues"), name, problem.name, team, plan
        for number in range(self.repeats):
            if repr((key, number)) not in self.kept:
                self.kept[repr((key, number))] = work(set_up(problem, Team(team), plan, number))
        return [self.kept[repr((key, number))] for number in range(self.repeats)]

    def runs(self, arm: Arm, *setting: Any) -> list[Run]:
        return self.each(arm.name, lambda repeat: repeat.run(arm), *setting)


def rare(bench: Bench) -> None:
    adult, rng = load_problem(bench.data / "adult.csv"), np.random.default_rng(0)
    sizes = round(10_000 * (1 - RARE)), round(10_000 * RARE)
    rows = np.concatenate(
        [rng.permutation(np.flatnonzero(adult.labels == k))[:size] for k, size in enumerate(sizes)]
    )
    problem = replace(adult, name="rare", table=adult.table.take(rows), labels=adult.labels[rows])
    yes = problem.classes[1]
    plan = replace(AT_THE_END, outcomes=200, costs={yes: 5})
    arms = {
        "the outcomes alone": Arm(hiding="none", asks=False),
        "outcomes and answers, logistic regression": PLAIN,
        "the default": Arm(),
        "the default, given the rate": Arm(base_rate={yes: RARE}),
    }
    cost, auc = map(list(METRICS).index, ("cost", "roc_auc"))
    lines = []
    for name, arm in arms.items():
        runs = bench.runs(arm, problem, RARE_TEAM, plan)
        means = [run.mean_probabilities[1] for run in runs]
        scores = np.mean([run.scores[:, -1] for run in runs], axis=0)
        spread = f"{np.mean(means):.3f} ({min(means):.3f} to {max(means):.3f})"
        lines.append([name, spread, f"{scores[cost]:.1f}", f"{scores[auc]:.1f}"])
    print_table(
        f"Adult cut to {RARE:.0%}, 200 outcomes, {RARE_TEAM}; a missed positive costs 5",
        ["model", "mean probability", "cost of 100 rows", "AUC"],
        [["never flag anyone", "", f"{runs[0].commonest[cost]:.1f}", "50.0"], *lines],
    )


def many_class_tables() -> Iterator[Problem]:
    made = datasets.make_classification(
        1500, 12, n_informative=6, n_classes=4, n_clusters_per_class=1, random_state=1
    )
    values, progress = datasets.load_diabetes(return_X_y=True)
    for name, (X, y) in {
        "iris": datasets.load_iris(return_X_y=True),
        "wine": datasets.load_wine(return_X_y=True),
        "digits": datasets.load_digits(return_X_y=True),
        "diabetes in thirds": (values, pd.qcut(progress, 3, labels=False)),
        "synthetic": made,
    }.items():
        yield load_problem(pd.DataFrame(X).add_prefix("x").assign(y=y.astype(str)), name=name)
    yield load_problem(str(files("cuedrop.datasets") / "car-evaluation.csv"))


def classes(bench: Bench) -> None:
    annotators, plan = ["take-the-best", "sloppy", "expert"], replace(AT_THE_END, every=25)
    names, areas = [], []
    for problem in many_class_tables():
        names.append(f"{problem.name} ({len(problem.classes)})")
        found = [np.bincount(problem.labels).max() / len(problem.labels) * 100]
        for annotator in annotators:
            by_arm = (bench.runs(arm, problem, annotator, plan) for arm in (PLAIN, Arm()))
            found += [np.mean([run.scores[SHOWN[0]] for run in runs]) for runs in by_arm]
        areas.append(found)
    print_table(
        "Three or more classes: the baseline's accuracy along the curve, and the default's gain",
        ["table (classes)", "commonest class", *annotators],
        (
            [name, f"{row[0]:.1f}", *(f"{a:.1f} {b - a:+.1f}" for a, b in row[1:].reshape(-1, 2))]
            for name, row in zip([*names, "mean"], np.r_[areas, [np.mean(areas, 0)]], strict=True)
        ),
    )


def crowdlab(repeat: Repeat, opinions: int) -> np.ndarray:
    """Whole random rows, with so many opinions each; CROWDLAB's consensus; logistic regression."""
    from cleanlab import multiannotator

    budget, people = min(QUERIES, int(0.8 * len(repeat.pool))), list(repeat.team.values())
    answers = np.full((budget // opinions, len(people)), np.nan)
    for turn in range(len(answers) * opinions):
        row, person = turn // opinions, turn % len(people)
        shown = {column.name: column.value(row) for column in repeat.pool.columns}
        answers[row, person] = people[person](shown, row)
    learner = Learner(repeat.pool, repeat.problem.classes)
    features, model = learner.encode(repeat.pool)[: len(answers)], LogisticRegression(max_iter=1000)
    majority = multiannotator.get_majority_vote_label(answers)
    chances = cross_val_predict(model, features, majority, cv=KFold(5), method="predict_proba")
    found = multiannotator.get_label_quality_multiannotator(
        answers, chances, return_detailed_quality=False, return_annotator_stats=False, verbose=False
    )
    model.fit(features, found["label_quality"]["consensus_label"])
    return _shown_scores(model.predict_proba(learner.encode(repeat.test)), repeat)


def team(bench: Bench) -> None:
    works: dict[str, Callable[[Repeat], np.ndarray]] = {
        "commonest class": lambda repeat: repeat.run(Arm(asks=False)).commonest[SHOWN],
        "entropy, nothing hidden": lambda repeat: repeat.run(PLAIN).scores[SHOWN, -1],
        "CROWDLAB, two opinions a row": partial(crowdlab, opinions=2),
        "CROWDLAB, three opinions a row": partial(crowdlab, opinions=3),
        "the default": lambda repeat: repeat.run(Arm()).scores[SHOWN, -1],
    }
    problems, lines = bench.tables, []
    for name, work in works.items():
        found = [[bench.each(name, work, p, who, AT_THE_END) for p in problems] for who in TEAMS]
        lines.append([name, *(along(scores, "") for scores in np.mean(found, axis=(1, 2)))])
    print_table(f"Accuracy / AUC after {QUERIES} answers from a team", ["method", *TEAMS], lines)


def outcomes_alone(repeat: Repeat) -> np.ndarray:
    """(OUTCOME_COUNTS, SHOWN) for random outcomes, one of each class among them; of ten draws."""
    learner, rng = Learner(repeat.pool, [0, 1], hiding="none"), np.random.default_rng(repeat.number)
    labels, chances = repeat.pool_labels, []
    for _ in range(10):
        rows = rng.permutation(len(labels))
        firsts = rows[np.unique(labels[rows], return_index=True)[1]]
        rows = np.append(firsts, rows[~np.isin(rows, firsts)])
        for count in OUTCOME_COUNTS:
            learner.restore([], {row: labels[row] for row in rows[:count]})
            chances.append(learner.predict_proba(repeat.test))
    return _shown_scores(np.array(chances), repeat).T.reshape(10, -1, len(SHOWN)).mean(axis=0)


def worth(bench: Bench) -> None:
    problems = bench.tables
    curves = [bench.each("outcomes", outcomes_alone, p, "truth", AT_THE_END) for p in problems]
    curve = np.maximum.accumulate(np.mean(curves, axis=(0, 1)))

    def in_outcomes(scores: np.ndarray) -> str:
        counts = (np.interp(s, c, OUTCOME_COUNTS) for s, c in zip(scores, curve.T, strict=True))
        return " / ".join(f"{n:.0f}" + "+" * bool(n == OUTCOME_COUNTS[-1]) for n in counts)

    lines = []
    for annotator in ("take-the-best", "sloppy", "novice", "biased", "expert"):
        runs = [
            [bench.runs(arm, p, annotator, AT_THE_END) for p in problems] for arm in (PLAIN, Arm())
        ]
        finals = [np.mean([run.scores[SHOWN, -1] for run in chain(*own)], axis=0) for own in runs]
        lines.append([annotator, *(f"{in_outcomes(one)} ({along(one, '')})" for one in finals)])
    print_table(
        f"The random true outcomes that give the accuracy / AUC of {QUERIES} answers",
        ["annotator", "nothing hidden", "the default"],
        lines,
    )


def _shown_scores(chances: np.ndarray, repeat: Repeat) -> np.ndarray:
    scores = score(chances, repeat.test_labels, metrics=["accuracy", "roc_auc"])
    return 100 * np.array(list(scores.values()))


PARTS = {part.__name__: part for part in (rare, classes, team, worth)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--checkpoint", type=Path, default=Path("out/further"), metavar="FILE")
    options = parser.parse_args()
    with kept_runs(options.checkpoint) as kept:
        for part in options.parts:
            PARTS[part](Bench(options.data, options.repeats, kept))
