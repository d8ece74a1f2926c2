"""Reading a table from a file."""

from collections.abc import Iterator, Sequence
from os import PathLike

import polars as pl

from cuedrop.tables.column import ColumnSpec
from cuedrop.tables.context import Context
from cuedrop.tables.kinds import Kinds
from cuedrop.tables.table import Table, type_columns


def read_table(
    source: str | PathLike[str],
    *,
    kinds: Kinds | None = None,
    like: Sequence[ColumnSpec] | None = None,
) -> Table:
    """Read a CSV file, or a bundled table such as "sample:german-credit"."""
    path = str(source)
    if path.startswith("sample:"):
        from cuedrop.datasets import SAMPLES

        sample = SAMPLES[path.removeprefix("sample:")]
        path, kinds = str(sample.path), {**sample.kinds, **(kinds or {})}
    cells = pl.read_csv(path, infer_schema=False).to_dict()
    context = Context(cells=cells.values(), from_file=True)
    return Table.from_columns(type_columns(cells, context, kinds=kinds, like=like or ()))


def read_batches(source: str | PathLike[str], *, like: Sequence[ColumnSpec]) -> Iterator[Table]:
    yield read_table(source, like=like)
