"""Reading a table from a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Column, ColumnSpec, DateOrder, DecimalMark
from cuedrop.tables.files import open_source
from cuedrop.tables.files.gathering import all_rows, filled_batches, sampled_rows
from cuedrop.tables.files.margins import columns_in_use, without_totals
from cuedrop.tables.files.source import Batch, ReadOptions, Source
from cuedrop.tables.parsing.conforming import read_like, unusable_values
from cuedrop.tables.parsing.context import Context, warn
from cuedrop.tables.parsing.gaps import Gaps, codes_by_column, suspected_gap_code
from cuedrop.tables.parsing.kinds import Kinds
from cuedrop.tables.table import Table, match_specs, type_columns


class ReadResult(NamedTuple):
    """A table, with what was detected and decided on the way to it."""

    table: Table
    details: dict[str, Any]
    notes: list[str]
    warnings: list[str]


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

    >>> table = read_table("sample:german-credit")
    >>> len(table), table["age"].kind, table["purpose"].kind
    (1000, 'number', 'category')
    """
    options = ReadOptions(
        sheet, separator, encoding, header, decimal, dates, kinds, sample, seed, gaps, query
    )
    result = read_whole(source, options, like or ())
    warn(*result.warnings)
    return result.table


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
    gaps: Gaps | None = None,
    query: str | None = None,
) -> Iterator[Table]:
    """Stream a file of any length as tables, with the options of `read_table`.

    The columns of `like` are read by those specs, and the file's others are kept as text.
    """
    options = ReadOptions(
        sheet, separator, encoding, header, decimal, dates, gaps=gaps, query=query
    )
    for result in read_in_batches(source, options, like):
        warn(*result.warnings)
        yield result.table


def read_whole(
    location: str | PathLike[str], options: ReadOptions, like: Sequence[ColumnSpec] = ()
) -> ReadResult:
    with open_source(location, options) as source:
        batch = _gathered(source, options)
    cells = batch.cells[columns_in_use(batch, source, [spec.name for spec in like])].to_dict()
    context = _context(source, batch, options)
    texts = dict.fromkeys(options.as_text(list(cells)) if options.as_text else (), "text")
    kinds = {**source.kinds, **texts, **(options.kinds or {})}
    gaps = codes_by_column(options.gaps, list(cells))
    columns = type_columns(cells, context, kinds=kinds, gaps=gaps, like=like)
    warnings = source.warnings + context.warnings + _suspected_gap_codes(columns)
    known = {spec.name for spec in like}
    warnings += chain(*(unusable_values(c) for c in columns if c.name in known))
    return ReadResult(Table.from_columns(columns), source.details, source.notes, warnings)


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


def read_in_batches(
    location: str | PathLike[str], options: ReadOptions, like: Sequence[ColumnSpec]
) -> Iterator[ReadResult]:
    with open_source(location, options) as source:
        batches = filled_batches(source) if options.sample is None else [_gathered(source, options)]
        specs: dict[str, ColumnSpec] = {}
        earlier: list[ColumnSpec] = []
        told: set[str] = set()
        for batch in batches:
            if not specs:
                names = columns_in_use(batch, source, [spec.name for spec in like])
                specs = _specs_of_stream(names, like, options)
            context = _context(source, batch, options)
            # A key of JSON Lines may be absent from a whole batch.
            absent = pl.Series(dtype=pl.String).extend_constant(None, len(batch.lines))
            table = Table.from_columns(
                read_like(spec, batch.cells.get_column(name, default=absent), context)
                for name, spec in specs.items()
            )
            _refuse_changed_dates(earlier, table, source.at(batch.lines[0]))
            earlier = list(table.specs)
            specs = dict(zip(specs, earlier, strict=True))
            found = [
                *source.warnings,
                *context.warnings,
                *chain(*map(unusable_values, table.columns)),
            ]
            yield ReadResult(
                table, source.details, source.notes, [w for w in found if w not in told]
            )
            told.update(found)
            source.notes = []


def _specs_of_stream(
    names: list[str], like: Sequence[ColumnSpec], options: ReadOptions
) -> dict[str, ColumnSpec]:
    """Each column keeps its name as this file spells it."""
    matched, codes = match_specs(like, names), codes_by_column(options.gaps, names)
    return {
        name: replace(matched.get(name, ColumnSpec("", "text")), name=name).with_gaps(codes[name])
        for name in names
    }


def _refuse_changed_dates(earlier: Iterable[ColumnSpec], table: Table, place: str) -> None:
    for before, now in zip(earlier, table.specs, strict=False):
        if before.dates not in (None, now.dates):
            raise CuedropError(
                f"{place}: from here on the dates in column {now.name!r} are {now.dates}, but "
                f"those above were read as {before.dates}. Say which is right with --dates."
            )


def _gathered(source: Source, options: ReadOptions) -> Batch:
    if options.sample is None:
        return without_totals(all_rows(source), source)
    return without_totals(sampled_rows(source, options.sample, options.seed), source)


def _context(source: Source, batch: Batch, options: ReadOptions) -> Context:
    return Context(
        decimal=options.decimal,
        dates=options.dates,
        cells=batch.cells.get_columns(),
        locate=lambda row: source.at(batch.lines[row]),
        separator=source.details.get("separator"),
        from_file=True,
    )
