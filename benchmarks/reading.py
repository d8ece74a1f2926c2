"""How long `read_table` takes on a CSV file of 20 columns, beside Polars' own `read_csv`.

Each reading runs in a fresh process, so that its peak memory is its own.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from cuedrop import read_table

JOBS = ["clerk", "nurse", "self-employed", "retired", "teacher", "driver", "student", "farmer"]
FORMS: dict[str, dict[str, object]] = {
    "plain": {},
    "quoted": {"quote_style": "non_numeric", "line_terminator": "\r\n", "null_value": ""},
    "european": {"separator": ";", "decimal_comma": True},
}
PART_ROWS = 250_000
SAMPLE_ROWS = 10_000


def make_part(rows: int, first_id: int, rng: np.random.Generator) -> pl.DataFrame:
    """An id, ten decimals (two with gaps), four counts, four categories and a date."""
    columns = {"id": pl.Series(np.arange(first_id, first_id + rows))}
    for index in range(10):
        amounts = rng.normal(50, 20, rows).round(4)
        amounts[rng.random(rows) < (0.05 if index < 2 else 0)] = np.nan
        columns[f"amount_{index}"] = pl.Series(amounts, nan_to_null=True)
    for index in range(4):
        columns[f"count_{index}"] = pl.Series(rng.integers(0, 1000, rows))
        columns[f"job_{index}"] = pl.Series(JOBS).gather(rng.integers(0, len(JOBS), rows))
    columns["seen"] = pl.Series(rng.integers(17_000, 20_000, rows)).cast(pl.Date)
    return pl.DataFrame(columns)


def write_file(path: Path, rows: int, form: str) -> None:
    rng = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, PART_ROWS):
            part = make_part(min(PART_ROWS, rows - start), start, rng)
            part.write_csv(file, include_header=start == 0, **FORMS[form])


def measure(reader: str, path: Path, form: str) -> tuple[float, float]:
    """Seconds, and the process's peak memory in GB."""
    start = time.perf_counter()
    if reader == "polars":
        pl.read_csv(path, **(FORMS[form] if form == "european" else {}))
    else:
        read_table(path, sample=SAMPLE_ROWS if reader == "sample" else None)
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def best_of(repeats: int, reader: str, path: Path, form: str) -> tuple[float, float]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return min(pool.apply(measure, (reader, path, form)) for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=["plain"])
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    print(f"| rows | form | file | Polars | `read_table` | ratio | `sample={SAMPLE_ROWS}` |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for rows in arguments.rows:
        for form in arguments.forms:
            with TemporaryDirectory() as folder:
                path = Path(folder, "table.csv")
                write_file(path, rows, form)
                size = path.stat().st_size / 1e6
                results = [
                    best_of(arguments.repeats, reader, path, form)
                    for reader in ("polars", "cuedrop", "sample")
                ]
            polars, cuedrop, sample = (f"{s:.2f} s, {memory:.1f} GB" for s, memory in results)
            ratio = f"{results[1][0] / results[0][0]:.1f}×"
            cells = [f"{rows:,}", form, f"{size:,.0f} MB", polars, cuedrop, ratio, sample]
            print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
