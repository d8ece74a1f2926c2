"""A table as bytes: Parquet, with the specs in its metadata.

The numbers are stored beside the cells, so that a stored table means the same for ever, however
the reading of files may change.
"""

import io
import json
from collections.abc import Sequence

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Column, ColumnSpec, as_series

_KEY = "cuedrop.table"
_VERSION = 2


def dump_columns(columns: Sequence[Column]) -> bytes:
    stored = {}
    for position, column in enumerate(columns):
        stored[f"cells_{position}"] = as_series(column.cells)
        stored[f"numbers_{position}"] = pl.Series(column.numbers)
    header = {"version": _VERSION, "columns": [column.spec.to_dict() for column in columns]}
    buffer = io.BytesIO()
    pl.DataFrame(stored).write_parquet(buffer, metadata={_KEY: json.dumps(header)})
    return buffer.getvalue()


def load_columns(stored: bytes) -> list[Column]:
    try:
        header = json.loads(pl.read_parquet_metadata(io.BytesIO(stored))[_KEY])
        frame = pl.read_parquet(io.BytesIO(stored))
    except (pl.exceptions.PolarsError, OSError, KeyError, ValueError) as error:
        raise CuedropError("The stored table is damaged. Restore it from a backup.") from error
    if header["version"] > _VERSION:
        raise CuedropError("The table was stored by a newer cuedrop. Upgrade cuedrop to open it.")
    return [
        Column(ColumnSpec.from_dict(spec), frame[f"cells_{at}"], frame[f"numbers_{at}"].to_numpy())
        for at, spec in enumerate(header["columns"])
    ]
