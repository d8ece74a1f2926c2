"""The default model on true outcomes alone, beside other additive models.

Each gets up to 1,000 random outcomes of a suite table. It needs `pip install interpret-core`.

    python benchmarks/outcomes.py DATA_DIR
"""

import sys
from pathlib import Path

import numpy as np
from interpret.glassbox import ExplainableBoostingClassifier
from joblib import Parallel, delayed
from printing import along, print_table
from rivals import frame_of
from runs import HALVES, load
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

from cuedrop import Learner
from cuedrop.evaluation import score
from cuedrop.simulation import Team
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

OUTCOMES, REPEATS = 1000, 5
METRICS = ["accuracy", "roc_auc", "brier"]
MODELS = [
    "the commonest class",
    "logistic regression",
    "splines with even knots, and logistic regression",
    "splines with knots at quantiles, and logistic regression",
    "explainable boosting",
    "the default",
]


def splines(numeric: list[str], knots: str) -> object:
    curves = make_pipeline(SimpleImputer(add_indicator=True), SplineTransformer(knots=knots))
    levels = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((curves, numeric), remainder=levels, sparse_threshold=0)
    return make_pipeline(columns, LogisticRegression(max_iter=2000))


def run(path: Path, number: int) -> np.ndarray:
    repeat = set_up(load(path), Team("truth"), Plan(queries=1, every=1, seed=0), number)
    labels, frame, test = (
        repeat.pool_labels[:OUTCOMES],
        frame_of(repeat.pool),
        frame_of(repeat.test),
    )
    numeric = list(frame.select_dtypes("number"))
    boosting = ExplainableBoostingClassifier(interactions=0, outer_bags=2, n_jobs=1)
    rivals = splines(numeric, "uniform"), splines(numeric, "quantile"), boosting
    ours = [Learner(repeat.pool, [0, 1], model=name) for name in ("logistic", None)]
    for learner in ours:
        learner.teach(range(len(labels)), labels)
    chances = [
        np.tile(np.bincount(labels) / len(labels), (len(test), 1)),
        ours[0].predict_proba(repeat.test),
        *(rival.fit(frame[:OUTCOMES], labels).predict_proba(test) for rival in rivals),
        ours[1].predict_proba(repeat.test),
    ]
    scores = score(np.array(chances), repeat.test_labels, metrics=METRICS)
    return 100 * np.array(list(scores.values())).T


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.csv"))
    found = Parallel(-1)(delayed(run)(path, n) for path in paths for n in range(REPEATS))
    by_table = np.reshape(found, (len(paths), REPEATS, len(MODELS), -1)).mean(axis=1)
    halves = np.stack([by_table[half].mean(axis=0) for half in HALVES.values()], axis=1)
    print_table(
        "Accuracy / AUC / Brier score",
        ["model", *HALVES],
        (
            [name, *(along(one, "") for one in own)]
            for name, own in zip(MODELS, halves, strict=True)
        ),
    )
