"""What striking an unfair cue does to the selection ratio, and to AUC against the truth.

    python benchmarks/striking.py [SEEDS]

The applicants are those of examples/hiring.py, and both recruiters are simulated.
"""

import runpy
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from cuedrop import Learner

HIRING = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "hiring.py"))
CLASSES, ROWS, FRESH, GAP = HIRING["CLASSES"], 4000, 40_000, ["career_gap"]
STATEMENT = {"interview": {"career_gap": "low", "test_score": "high", "skills": ["python"]}}
Recruiter = Callable[[Mapping[str, Any], np.random.Generator], str]


def weigher(shown: Mapping[str, Any], rng: np.random.Generator) -> str:
    """Adds up what is shown, the gap most of all."""
    terms = {
        "career_gap": lambda years: 1.3 - years,
        "test_score": lambda score: (score - 62) / 12,
        "skills": lambda skills: ("python" in skills) - 0.4,
        "years_worked": lambda years: (years - 8) / 6,
    }
    total = sum(term(shown[name]) for name, term in terms.items() if name in shown)
    return str(CLASSES[int(total + rng.normal(0, 0.5) > 0)])


def measure(recruiter: Recruiter, seed: int) -> dict[str, tuple[float, float]]:
    """Each model's ratio of the sexes' selection rates, and its AUC, on fresh applicants."""
    rng = np.random.default_rng(seed)
    table = HIRING["make_applicants"](ROWS, rng).drop("ref", "sex", "did_well")
    fresh = HIRING["make_applicants"](FRESH, rng)
    asking = Learner(table, CLASSES, seed=seed)
    for _ in range(HIRING["ANSWERS"]):
        query = asking.ask()
        asking.tell(query, recruiter(query.shown, rng))
    struck = Learner(table, CLASSES, struck=GAP, seed=seed)
    struck.restore(asking.records())
    # As a spreadsheet would have it: the decisions on whole rows, with the column deleted.
    deleted = Learner(table.drop(GAP), CLASSES, model="logistic")
    for row in range(HIRING["ANSWERS"]):
        deleted.teach(row, recruiter(table.row(row, named=True), rng))
    stated = Learner(table, CLASSES, struck=GAP)
    stated.state_cues(STATEMENT)
    models = {"not struck": asking, "struck": struck}
    models |= {"plain labels, column deleted": deleted, "a frank interview alone, struck": stated}
    found = {}
    for name, model in models.items():
        chances = model.predict_proba(fresh)[:, 1]
        rates = [np.mean(chances[fresh["sex"] == sex] > 0.5) for sex in ("female", "male")]
        found[name] = min(rates) / max(rates), 100 * roc_auc_score(fresh["did_well"], chances)
    return found


if __name__ == "__main__":
    seeds = range(100, 100 + (int(sys.argv[1]) if sys.argv[1:] else 20))
    print("| The recruiter | Model | Ratio | Lowest ratio | AUC | Lowest gain in AUC |")
    print("|---|---|---|---|---|---|")
    for habit, recruiter in {"goes by one cue": HIRING["recruiter"], "weighs": weigher}.items():
        runs = [measure(recruiter, seed) for seed in seeds]
        before = np.array([run["not struck"][1] for run in runs])
        for name in runs[0]:
            ratios, aucs = np.array([run[name] for run in runs]).T
            figures = f"{ratios.mean():.2f} | {ratios.min():.2f} | {aucs.mean():.1f}"
            print(f"| {habit} | {name} | {figures} | {(aucs - before).min():+.1f} |")
