"""Files and frames as one typed `Table`, with every value kept as it was written."""

from cuedrop.tables.atomic import replacing
from cuedrop.tables.column import Column, ColumnSpec, Kind
from cuedrop.tables.context import TableWarning
from cuedrop.tables.reading import read_batches, read_table
from cuedrop.tables.table import Table, as_table
from cuedrop.tables.target import Target, read_target
from cuedrop.tables.writing import write_batches, write_table

__all__ = [
    "Column",
    "ColumnSpec",
    "Kind",
    "Table",
    "TableWarning",
    "Target",
    "as_table",
    "read_batches",
    "read_table",
    "read_target",
    "replacing",
    "write_batches",
    "write_table",
]
