"""Whether the query agrees with `predict` on a million rows in DuckDB, for ten models.

Each seed makes its own rows and model, with gaps, new levels, a list, a date and costs. The seeds
take turns at two classes, three ordered ones and three others. The first three also run the
portable query.

    python benchmarks/sql.py
"""

import time
import warnings
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import duckdb
import numpy as np
import polars as pl
from printing import duration, print_table

from cuedrop import Learner, Table
from cuedrop.scoring import predictions_frame, with_costs
from cuedrop.scoring.model_files import model_bytes
from cuedrop.tables import TableWarning

ROWS, TAUGHT, SEEDS = 1_000_000, 600, 10
TASKS = [(["no", "yes"], False), (["low", "mid", "high"], True), (["a", "b", "c"], False)]


def people(count: int, rng: np.random.Generator, towns: list[str]) -> pl.DataFrame:
    skills = ["; ".join(two) for two in combinations(["SQL", "C++", "Go", "Excel", "Law"], 2)]
    table = pl.DataFrame(
        {
            "age": rng.integers(18, 70, count),
            "income": rng.lognormal(10, 0.5, count),
            "town": pl.Series(towns).gather(rng.integers(len(towns), size=count)),
            "skills": pl.Series(skills).gather(rng.integers(len(skills), size=count)),
            "joined": pl.Series(rng.integers(15_000, 20_000, count)).cast(pl.Date),
        }
    )
    return pl.DataFrame([one.set(pl.Series(rng.random(count) < 0.05), None) for one in table])


def taught(rng: np.random.Generator, classes: list[str], ordered: bool) -> Any:
    table = people(TAUGHT, rng, ["Łódź", "Cork", "L'Aquila"])
    ranks = table.select(pl.all().rank().fill_null(0)).to_numpy() / TAUGHT
    merit = ranks @ rng.normal(size=table.width) + rng.normal(0, 0.2, TAUGHT)
    codes = merit.argsort().argsort() * len(classes) // TAUGHT
    learner = Learner(Table(table, kinds={"skills": "list"}), classes, ordered=ordered)
    learner.teach(range(TAUGHT), [classes[code] for code in codes])
    return with_costs(learner.model, {classes[-1]: 3})


def comparisons() -> Iterator[list[object]]:
    for seed in range(SEEDS):
        rng, (classes, ordered) = np.random.default_rng(seed), TASKS[seed % len(TASKS)]
        model = taught(rng, classes, ordered)
        rows = people(ROWS, rng, ["ŁÓDŹ", "cork ", "L'Aquila", "Oslo"]).with_row_index("line")
        start = time.perf_counter()
        expected = predictions_frame(rows, rows, model)
        predicting = time.perf_counter() - start
        chances = [f"probability_{name}" for name in classes]
        with duckdb.connect() as database:
            database.from_arrow(rows.to_arrow()).create("cases")
            for dialect in ["duckdb", "portable"][: 1 + (seed < len(TASKS))]:
                query = model_bytes(model, "model.sql", dialect).decode()
                start = time.perf_counter()
                found = database.sql(query).pl().sort("line")
                seconds = time.perf_counter() - start
                largest = np.abs((found[chances] - expected[chances]).to_numpy()).max()
                others = found["prediction"].ne_missing(expected["prediction"]).sum()
                task = f"{len(classes)}{', ordered' * ordered}"
                times = map(duration, (seconds, predicting))
                yield [seed, task, dialect, f"{largest:.1e}", others, *times]


if __name__ == "__main__":
    warnings.simplefilter("ignore", TableWarning)
    header = ["seed", "classes", "dialect", "largest difference", "other predictions", "query"]
    print_table(f"SQL against predict, on {ROWS:,} rows", [*header, "predict"], comparisons())
