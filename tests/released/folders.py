"""A user's folder, with small made-up versions of the files that the docs' commands name."""

import sqlite3
from contextlib import closing

import numpy as np
import polars as pl

from cuedrop import Project

LAB = """
from cuedrop.learning import Mask

class ShowExtremes:
    trains_on_shown = True

    def hide(self, case):
        return Mask(case.names[:1])

class Tired:
    def fit(self, pool, labels, rng):
        return lambda shown, row: labels[row]
"""


def make_loans(count=320):
    rng = np.random.default_rng(0)
    income, debt = rng.normal(50, 10, (2, count)).round(1)
    return pl.DataFrame(
        {
            "ref": [f"L{number:03}" for number in range(count)],
            "income": income,
            "debt": debt,
            "sex": rng.choice(["female", "male"], count),
            "repaid": np.where(income + rng.normal(0, 5, count) > debt, "yes", "no"),
        }
    )


def write_tables(folder, classes):
    outcomes = make_loans()
    loans = outcomes.with_columns(pl.col("repaid").replace(["yes", "no"], classes))
    first, later = loans[:300], loans[300:].drop("repaid")
    known = outcomes[100:140].select("ref", "repaid")
    people = pl.Series(["Ann", "Bo"] * 20)
    tables = {
        "loans": first.with_columns(repaid=pl.when(pl.int_range(pl.len()) < 80).then("repaid")),
        "past-loans": first,
        "this-week next-week week-2 new": later,
        "old-loans settled repaid to-teach": known.with_columns(outcome=loans["repaid"][100:140]),
        "decisions": outcomes[:40].with_columns(decision=loans["repaid"][:40], officer=people),
        "cases": later.rename({"ref": "case"}),
        "chosen": later[:5].select(case="ref"),
        "people": pl.DataFrame({"name": ["Ann", "Bo"]}),
    }
    for names, table in tables.items():
        for name in names.split():
            table.write_csv(folder / f"{name}.csv")
    (folder / "applications").mkdir()
    later.write_parquet(folder / "applications" / "part.parquet")
    march = pl.DataFrame({"zip": [10115, 80331, 20095], "grade": ["low", "mid", "high"]})
    march.write_excel(folder / "loans.xlsx", worksheet="March")
    with closing(sqlite3.connect(folder / "bank.db")) as bank:
        bank.executescript("CREATE TABLE loans (id, year); INSERT INTO loans VALUES (1, 2024)")
    return first


def furnish(folder, classes, **settings):
    """`loans.cuedrop` has outcomes and two people's answers, and `model.json` is its model."""
    loans = write_tables(folder, classes)
    (folder / "consent.txt").write_text("We time your answers.")
    (folder / "lab.py").write_text(LAB)
    Project.create(folder / "cases.cuedrop", folder / "cases.csv", ["yes", "no"]).close()
    table = folder / "loans.csv"
    settings |= {"id_column": "ref", "truth_column": "repaid"}
    with Project.create(folder / "loans.cuedrop", table, classes, **settings) as project:
        for name in ["Kim", "Lee"] * 15:
            card = project.ask(annotator=name)
            project.tell(card, loans["repaid"][card.row], annotator=name)
        project.import_answers({"ref": ["L205"], "Kim": classes[:1]}, label="Kim")
        project.export(model=folder / "model.json")
