"""Files and frames as one typed `Table`, with every value kept as it was written."""

from cuedrop.tables.column import Column, ColumnSpec
from cuedrop.tables.files.database import source_name
from cuedrop.tables.files.source import ReadOptions, Report
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.context import TableWarning, warn
from cuedrop.tables.reading import load_table, read_table
from cuedrop.tables.shift import describe_shift
from cuedrop.tables.spellings import Spellings, find_class, read_classes
from cuedrop.tables.table import Table, as_table, conform
from cuedrop.tables.writing.atomic import replacing
from cuedrop.tables.writing.formats import write_batches, write_table

__all__ = [
    "Column",
    "ColumnSpec",
    "ReadOptions",
    "Report",
    "Spellings",
    "Table",
    "TableWarning",
    "as_table",
    "conform",
    "describe_shift",
    "find_class",
    "fold",
    "load_table",
    "read_classes",
    "read_table",
    "replacing",
    "source_name",
    "warn",
    "write_batches",
    "write_table",
]
