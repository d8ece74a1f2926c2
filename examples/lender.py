"""Eight weeks of a lender's project: new rows and late outcomes each week, then a scored file.

The applications are made up, and the four credit officers are simulated. Real ones would label in
the browser, after `cuedrop label loans.cuedrop`. Every week opens the project's file afresh.
"""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from cuedrop import Project, Table, load_model
from cuedrop.scoring import predict_file
from cuedrop.simulation.annotators import ANNOTATORS

CLASSES = ["approve", "decline"]
SIMULATED = ["tuned", "sloppy", "tree", "expert"]
FIRST_ROWS, OLD_OUTCOMES, WEEKS = 22_000, 400, 8
ROWS_A_WEEK, OUTCOMES_A_WEEK, ANSWERS_A_WEEK = 500, 60, 12
REPAID = {"yes": "approve", "no": "decline"}


def make_applications(count: int, rng: np.random.Generator) -> pl.DataFrame:
    """About 8% are never repaid."""
    income, debt, years, late = rng.normal(size=(4, count))
    home = rng.choice(["own", "mortgage", "rent"], count)
    risk = -3.6 - 0.8 * income + debt - 0.5 * years + 0.8 * late + 0.5 * (home == "rent")
    return pl.DataFrame(
        {
            "ref": [f"L{number:06}" for number in range(count)],
            "income": np.round(45_000 * np.exp(0.35 * income), -2),
            "debt_ratio": np.round(expit(0.7 * debt - 1), 2),
            "years_employed": np.round(np.clip(8 + 4 * years, 0, None)),
            "late_payments": np.round(np.clip(1 + 1.5 * late, 0, None)),
            "home": home,
            "sex": rng.choice(["female", "male"], count),
            "repaid": np.where(rng.random(count) < expit(risk), "no", "yes"),
        }
    )


def main(folder: Path) -> None:
    rng, path = np.random.default_rng(0), folder / "loans.cuedrop"
    loans = make_applications(FIRST_ROWS + (WEEKS + 1) * ROWS_A_WEEK, rng)
    applications, outcomes = loans.drop("repaid"), loans.select("ref", "repaid")
    # A simulated officer's rules are fitted to true outcomes that the project never sees.
    lessons = Table(loans.drop("ref", "sex", "repaid")), (loans["repaid"] == "no").to_numpy() * 1
    officers = {name: ANNOTATORS[name].fit(*lessons, rng) for name in SIMULATED}

    with Project.create(
        path,
        applications.head(FIRST_ROWS),
        CLASSES,
        id_column="ref",
        protected=["sex"],
        base_rate={"decline": (0.05, 0.12)},
        costs={"decline": 5},
        spot_checks=0.1,
        second_opinion=0.1,
    ) as project:
        project.add_outcomes(outcomes.head(OLD_OUTCOMES), label="repaid", mapping=REPAID)

    for week in range(WEEKS):
        with Project.open(path) as project:
            project.add_rows(applications.slice(FIRST_ROWS + week * ROWS_A_WEEK, ROWS_A_WEEK))
            for name in SIMULATED * ANSWERS_A_WEEK:
                card = project.ask(annotator=name)
                project.tell(card, CLASSES[officers[name](card.shown, card.row)], annotator=name)
            settled = outcomes.slice(OLD_OUTCOMES + week * OUTCOMES_A_WEEK, OUTCOMES_A_WEEK)
            chosen = outcomes.join(project.suggest_lookups(5), on="ref", how="semi")
            for found in (settled, chosen):
                project.add_outcomes(found, label="repaid", mapping=REPAID)
            summary = project.summary()
            print(f"Week {week + 1}: {summary.rows:,} rows, {summary.answers} simulated answers")

    with Project.open(path) as project:
        print(project.insights().evaluation.verdict)
        project.export(model=folder / "model.json")

    applications.tail(ROWS_A_WEEK).write_csv(folder / "next-week.csv")
    predict_file(load_model(folder / "model.json"), folder / "next-week.csv", folder / "scored.csv")
    declined = (pl.read_csv(folder / "scored.csv")["prediction"] == "decline").to_numpy()
    unpaid = (outcomes["repaid"].tail(ROWS_A_WEEK) == "no").to_numpy()
    print(
        f"Of next week's {ROWS_A_WEEK} applications the model declines {declined.sum()}, "
        f"among them {(declined & unpaid).sum()} of the {unpaid.sum()} that are never repaid."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
