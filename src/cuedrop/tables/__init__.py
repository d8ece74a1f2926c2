"""Files and frames as one typed `Table`, with every value kept as it was written."""

from cuedrop.tables.column import Column, ColumnSpec, Kind, moment_of
from cuedrop.tables.files.database import source_name
from cuedrop.tables.files.source import ReadOptions, Report
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.context import TableWarning, warn
from cuedrop.tables.parsing.gaps import GAP_WORDS
from cuedrop.tables.reading import load_table, read_batches, read_table
from cuedrop.tables.shift import describe_shift
from cuedrop.tables.spellings import Spellings, find_class, read_classes
from cuedrop.tables.table import Table, as_table, conform
from cuedrop.tables.target import Target, classes_of, read_target
from cuedrop.tables.writing.atomic import replacing
from cuedrop.tables.writing.formats import write_batches, write_table

__all__ = [
    "GAP_WORDS",
    "Column",
    "ColumnSpec",
    "Kind",
    "ReadOptions",
    "Report",
    "Spellings",
    "Table",
    "TableWarning",
    "Target",
    "as_table",
    "classes_of",
    "conform",
    "describe_shift",
    "find_class",
    "fold",
    "load_table",
    "moment_of",
    "read_batches",
    "read_classes",
    "read_table",
    "read_target",
    "replacing",
    "source_name",
    "warn",
    "write_batches",
    "write_table",
]
