"""How much longer `predict` takes with three reasons for each row, or with a shortlist.

Each figure is the best of some runs, which take turns. It covers reading, scoring and writing.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from cuedrop import Learner
from cuedrop.scoring import predict_file

JOBS = ["clerk", "nurse", "welder", "retired", "teacher", "driver", "student", "farmer"]
SKILLS = ["python", "sql", "excel", "sales", "welding", "french", "driving", "first aid"]
WAYS = {"plain": {}, "reasons": {"reasons": 3}, "shortlist": {"reasons": 3, "top": 50}}
TAUGHT = 2000


def applicants(rows: int, rng: np.random.Generator) -> pl.DataFrame:
    """Six numbers (one with gaps), three categories, a date and a list."""
    columns = {f"amount_{n}": pl.Series(rng.normal(50, 20, rows).round(2)) for n in range(6)}
    columns["amount_5"].scatter(np.flatnonzero(rng.random(rows) < 0.05), None)
    for n in range(3):
        columns[f"job_{n}"] = pl.Series(JOBS).gather(rng.integers(len(JOBS), size=rows))
    columns["seen"] = pl.Series(rng.integers(17_000, 20_000, rows)).cast(pl.Date)
    lists = ["; ".join(rng.choice(SKILLS, rng.integers(1, 5), replace=False)) for _ in range(500)]
    columns["skills"] = pl.Series(lists).gather(rng.integers(len(lists), size=rows))
    return pl.DataFrame(columns)


def taught_model(rng: np.random.Generator) -> object:
    """Every kind of attribute matters, so that every kind gives reasons."""
    table = applicants(TAUGHT, rng)
    odds = table.select(
        (pl.col("amount_0") - pl.col("amount_1")) / 20
        + (pl.col("seen").cast(pl.Int32) - 18_500) / 1000
        + pl.col("job_0").is_in(JOBS[:4]).cast(pl.Int8)
        + 2 * pl.col("skills").str.contains("sql").cast(pl.Int8)
    ).to_series()
    learner = Learner(table, ["reject", "hire"])
    hired = odds.to_numpy() + rng.logistic(size=TAUGHT) > 1
    learner.teach(range(TAUGHT), np.where(hired, "hire", "reject"))
    return learner.model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    given, rng = parser.parse_args(), np.random.default_rng(0)
    model, table = taught_model(rng), applicants(given.rows, rng)
    print(f"{given.rows:,} rows of {table.width} columns, in seconds\n")
    print(
        "| Format | Plain | `--reasons 3` | Ratio | `--top 50 --reasons 3` |\n" + "|---" * 5 + "|"
    )
    with TemporaryDirectory() as folder:
        for suffix, write in {"csv": table.write_csv, "parquet": table.write_parquet}.items():
            write(source := Path(folder, f"rows.{suffix}"))
            seconds = {way: [] for way in WAYS}
            for way in list(WAYS) * given.runs:
                start = time.perf_counter()
                predict_file(model, source, source.with_stem("scored"), **WAYS[way])
                seconds[way].append(time.perf_counter() - start)
            plain, reasons, top = map(min, seconds.values())
            print(f"| {suffix} | {plain:.1f} | {reasons:.1f} | {reasons / plain:.2f} | {top:.1f} |")


if __name__ == "__main__":
    main()
