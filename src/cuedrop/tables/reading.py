"""Reading a table, whole or in batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Column, ColumnSpec, DateOrder, DecimalMark
from cuedrop.tables.files import open_source
from cuedrop.tables.files.gathering import all_rows, filled_batches, sampled_rows
from cuedrop.tables.files.margins import columns_in_use
from cuedrop.tables.files.source import Batch, ReadOptions, Source
from cuedrop.tables.parsing.conforming import unusable_values
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.gaps import Gaps, codes_by_column, suspected_gap_code
from cuedrop.tables.parsing.kinds import Kinds
from cuedrop.tables.table import Table, as_table, cells_of, match_specs, type_columns

_BY_DETECTION = ReadOptions()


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
    gaps: Gaps | None = None,
    query: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    last_year: int | None = None,
    all_rows: bool = False,
) -> Table:
    """Read a table from a file, a folder, a database, or a bundled "sample:NAME".

    A file is CSV, TSV, Excel, Parquet or JSON Lines. A folder holds Parquet files or a Delta table.
    A database is a SQLite file or a postgresql:// address, and needs a `query`.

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
        gaps: Codes for a missing value, such as [-200], or such a list for a column's name.
        query: The SQL that gives the table, where `source` is a database.
        sample: Stream the file, and keep this many rows, drawn at random by `seed`.
        last_year: The latest year that two digits can mean. With 2030, 31 is 1931.
        all_rows: Keep the lines at the head and foot that look like units, totals or remarks.

    >>> table = read_table("sample:german-credit")
    >>> len(table), table["age"].kind, table["purpose"].kind
    (1000, 'number', 'category')
    """
    options = ReadOptions(
        sheet, separator, encoding, header, decimal, dates, kinds, sample, seed, gaps, query
    )
    options = replace(options, last_year=last_year, all_rows=all_rows)
    return _read_whole(source, options, like or ())


def load_table(
    data: Any, options: ReadOptions = _BY_DETECTION, like: Sequence[ColumnSpec] = ()
) -> Table:
    """A file, a frame or a Table, as every command and method takes one.

    A file's columns of `like` are read at once, while a message can still name the line.
    """
    if isinstance(data, str | PathLike):
        return _read_whole(data, options, like)
    if isinstance(data, Table) or options.as_text is None:
        return as_table(data)
    cells = cells_of(data)
    return Table(cells, kinds=options.text_kinds(cells))


def read_batches(
    location: str | PathLike[str], like: Sequence[ColumnSpec], options: ReadOptions = _BY_DETECTION
) -> Iterator[Table]:
    """Stream a file of any length. The columns of `like` are read by it, and the others as text."""
    with open_source(location, replace(options, like=like)) as source:
        specs: Sequence[ColumnSpec] = ()
        for batch in filled_batches(source):
            is_first = not specs
            specs = specs or _specs_of_stream(batch, source, like)
            # A key of JSON Lines may be absent from a whole batch.
            absent = pl.Series(dtype=pl.String).extend_constant(None, len(batch.lines))
            cells = {spec.name: batch.cells.get_column(spec.name, default=absent) for spec in specs}
            table = read_batch(Batch(pl.DataFrame(cells), batch.lines), source, options, specs)
            if not is_first:
                _refuse_changed_dates(specs, table, source.at(batch.lines[0]))
            specs = table.specs
            yield table


def _read_whole(
    location: str | PathLike[str], options: ReadOptions, like: Sequence[ColumnSpec]
) -> Table:
    with open_source(location, replace(options, like=like)) as source:
        size = options.sample
        batch = all_rows(source) if size is None else sampled_rows(source, size, options.seed)
    names = columns_in_use(batch, source, [spec.name for spec in like])
    return read_batch(Batch(batch.cells[names], batch.lines), source, options, like)


def read_batch(
    batch: Batch, source: Source, options: ReadOptions, like: Sequence[ColumnSpec]
) -> Table:
    """Type a source's cells, and tell what was noticed. Every row of every file passes here."""
    cells = batch.cells.to_dict()
    context = Context(
        decimal=options.decimal,
        dates=options.dates,
        last_year=options.last_year,
        cells=cells.values(),
        locate=lambda row: source.at(batch.lines[row]),
        separator=source.details.get("separator"),
        from_file=True,
    )
    kinds = {**source.kinds, **options.text_kinds(cells), **(options.kinds or {})}
    gaps = codes_by_column(options.gaps, list(cells))
    columns = type_columns(cells, context, kinds=kinds, gaps=gaps, like=like)
    known = {spec.name for spec in like}
    unusable = chain(*(unusable_values(column) for column in columns if column.name in known))
    options.tell(source.report([*context.warnings, *_suspected_gap_codes(columns), *unusable]))
    return Table.from_columns(columns)


def _suspected_gap_codes(columns: Iterable[Column]) -> list[str]:
    names = defaultdict(list)
    for column in columns:
        if (code := suspected_gap_code(column)) is not None:
            names[code].append(repr(column.name))
    return [
        f"The number {code} lies far from the others in {', '.join(listed[:5])}, and was read as "
        f"a measurement. If it marks a missing value, pass --gap={code}."
        for code, listed in names.items()
    ]


def _specs_of_stream(batch: Batch, source: Source, like: Sequence[ColumnSpec]) -> list[ColumnSpec]:
    """Each column keeps its name as this file spells it."""
    names = columns_in_use(batch, source, [spec.name for spec in like])
    matched = match_specs(like, names)
    return [replace(matched.get(name, ColumnSpec("", "text")), name=name) for name in names]


def _refuse_changed_dates(earlier: Iterable[ColumnSpec], table: Table, place: str) -> None:
    for before, now in zip(earlier, table.specs, strict=True):
        if before.dates not in (None, now.dates):
            raise CuedropError(
                f"{place}: from here on the dates in column {now.name!r} are {now.dates}, but "
                f"those above were read as {before.dates}. Say which is right with --dates."
            )
