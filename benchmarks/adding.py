"""How long it takes to add 100,000 rows from a CSV file to a project of a million.

Each row has an id, eight numbers and a category. Each step opens the project afresh, as the
commands do. Times are of the CPU, summed over its cores.

    python benchmarks/adding.py
"""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from printing import duration, print_table

from cuedrop import Project

FIRST, NEW = 1_000_000, 100_000


def timed(path: Path, step: Callable[[Project], object]) -> str:
    start = time.process_time()
    with Project.open(path) as project:
        step(project)
    return duration(time.process_time() - start)


def main() -> None:
    rng, count = np.random.default_rng(0), FIRST + NEW
    rows = pl.DataFrame(
        {"id": [f"L{number:08}" for number in range(count)]}
        | {f"x{number}": rng.normal(size=count).round(3) for number in range(8)}
        | {"town": rng.choice(list("abcdef"), count)}
    )
    with TemporaryDirectory() as folder:
        new, outcomes = Path(folder, "new.csv"), Path(folder, "outcomes.csv")
        rows[FIRST:].write_csv(new)
        rows[FIRST:].select("id", y=pl.col("x0") > 0).write_csv(outcomes)
        steps = {
            "adding": lambda project: project.add_rows(new),
            "adding them again": lambda project: project.add_rows(new),
            "their outcomes": lambda project: project.add_outcomes(outcomes, label="y"),
        }
        lines = []
        for name, key in (("id", "id"), ("values", None)):
            path = Path(folder, f"{name}.cuedrop")
            Project.create(path, rows[:FIRST], ["false", "true"], id_column=key).close()
            lines.append([name, *(timed(path, step) for step in steps.values())])
    print_table("Adding rows", ["rows matched by", *steps], lines)


if __name__ == "__main__":
    main()
