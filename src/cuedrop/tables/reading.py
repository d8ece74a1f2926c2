"""Reading a table from a file."""

from collections.abc import Iterator, Sequence
from os import PathLike

from cuedrop.tables.column import ColumnSpec, DateOrder, DecimalMark
from cuedrop.tables.context import warn
from cuedrop.tables.files.source import Form
from cuedrop.tables.kinds import Kinds
from cuedrop.tables.loading import Options, read_with_findings, stream_with_findings
from cuedrop.tables.table import Table


def read_table(
    source: str | PathLike[str],
    *,
    kinds: Kinds | None = None,
    like: Sequence[ColumnSpec] | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: int | bool | None = None,
    decimal: DecimalMark | None = None,
    dates: DateOrder | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Table:
    """Read a CSV, TSV, Excel, Parquet or JSON Lines file, or a bundled "sample:NAME".

    What is left at None is detected. What is ambiguous raises a `CuedropError`, and what is
    doubtful gives a `TableWarning`; each names the option that settles it.

    Args:
        kinds: For a column's name, its kind, or its levels from lowest to highest.
        like: Specs of an earlier table. Their columns must be there, and are read as before.
        sheet: A sheet's name, or its number from 1.
        separator: One character, or "tab".
        encoding: Such as "cp1250".
        header: The header's line, from 1, or False if there is none.
        decimal: The decimal mark, "." or ",".
        dates: The order in a date like 01/02/03: "dmy", "mdy" or "ymd".
        sample: Stream the file, and keep this many rows, drawn at random by `seed`.

    >>> table = read_table("sample:german-credit")
    >>> len(table), table["age"].kind, table["purpose"].kind
    (1000, 'number', 'category')
    """
    options = Options(Form(sheet, separator, encoding, header), kinds, decimal, dates, sample, seed)
    findings = read_with_findings(source, options, like or ())
    for doubt in findings.doubts:
        warn(doubt)
    return findings.table


def read_batches(
    source: str | PathLike[str],
    *,
    like: Sequence[ColumnSpec],
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header: int | bool | None = None,
    decimal: DecimalMark | None = None,
    dates: DateOrder | None = None,
) -> Iterator[Table]:
    """Stream a file of any length as tables, with the options of `read_table`.

    The columns of `like` are read by those specs, and the file's others are kept as text.
    """
    options = Options(Form(sheet, separator, encoding, header), decimal=decimal, dates=dates)
    for findings in stream_with_findings(source, options, like):
        for doubt in findings.doubts:
            warn(doubt)
        yield findings.table
