"""From a file to a typed table, and an account of what was decided on the way."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cuedrop.datasets import SAMPLES
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import UNSEEN, ColumnSpec, DateOrder, DecimalMark
from cuedrop.tables.context import Context
from cuedrop.tables.files import open_source
from cuedrop.tables.files.gathering import all_rows, filled_batches, sampled_rows
from cuedrop.tables.files.margins import columns_in_use, without_totals
from cuedrop.tables.files.source import Batch, Form, Source
from cuedrop.tables.kinds import Kinds, read_column
from cuedrop.tables.table import Table, match_specs, type_columns

_FEWEST_TO_DOUBT = 3


@dataclass(frozen=True)
class Options:
    """The options of `read_table`."""

    form: Form = field(default_factory=Form)
    kinds: Kinds | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    sample: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Findings:
    """A table, with what was detected and decided on the way to it."""

    table: Table
    details: dict[str, Any]
    notes: list[str]
    doubts: list[str]


def read_with_findings(
    location: str | PathLike[str], options: Options, like: Sequence[ColumnSpec] = ()
) -> Findings:
    path, bundled_kinds = _locate(location)
    with _explained(path):
        source = open_source(path, options.form)
        batch = _gathered(source, options)
    cells = batch.cells[columns_in_use(batch, source, [spec.name for spec in like])].to_dict()
    context = _context(source, batch, options)
    columns = type_columns(
        cells, context, kinds={**bundled_kinds, **(options.kinds or {})}, like=like
    )
    doubts = source.doubts + context.doubts
    return Findings(Table.from_columns(columns), source.details, source.notes, doubts)


def stream_with_findings(
    location: str | PathLike[str], options: Options, like: Sequence[ColumnSpec]
) -> Iterator[Findings]:
    path, _ = _locate(location)
    with _explained(path):
        source = open_source(path, options.form)
        batches = filled_batches(source) if options.sample is None else [_gathered(source, options)]
        specs: dict[str, ColumnSpec] = {}
        for index, batch in enumerate(batches):
            specs = specs or _specs_of_stream(
                columns_in_use(batch, source, [spec.name for spec in like]), like
            )
            context = _context(source, batch, options)
            # A key of JSON Lines may be absent from a whole batch.
            absent = pl.Series(dtype=pl.String).extend_constant(None, len(batch.lines))
            table = Table.from_columns(
                read_column(spec, batch.cells.get_column(name, default=absent), context)
                for name, spec in specs.items()
            )
            if index:
                _refuse_changed_dates(specs.values(), table, source.at(batch.lines[0]))
            else:
                context.doubts += _unknown_columns(table)
            specs = dict(zip(specs, table.specs, strict=True))
            yield Findings(table, source.details, source.notes, source.doubts + context.doubts)
            source.notes, source.doubts = [], []


def _specs_of_stream(names: list[str], like: Sequence[ColumnSpec]) -> dict[str, ColumnSpec]:
    """Each column keeps its name as this file spells it."""
    matched = match_specs(like, names)
    return {name: replace(matched.get(name, ColumnSpec("", "text")), name=name) for name in names}


def _unknown_columns(table: Table) -> Iterator[str]:
    """An unseen value is no error, but a column of them is most likely spelled another way."""
    for column in table.columns:
        if not column.is_attribute or len(table) < _FEWEST_TO_DOUBT:
            continue
        if np.isnan(column.numbers).all():
            yield f"Column {column.name!r} is empty, so the model cannot use it."
        elif column.levels and np.mean(column.numbers == UNSEEN) > 0.5:
            yield (
                f"Most values in column {column.name!r} are new to the model, which ignores them. "
                f"It knows values such as {', '.join(column.levels[:3])}."
            )


def _refuse_changed_dates(earlier: Iterable[ColumnSpec], table: Table, place: str) -> None:
    for before, now in zip(earlier, table.specs, strict=True):
        if before.dates not in (None, now.dates):
            raise CuedropError(
                f"{place}: from here on the dates in column {now.name!r} are {now.dates}, but "
                f"those above were read as {before.dates}. Say which is right with --dates."
            )


def _locate(location: str | PathLike[str]) -> tuple[Path, Kinds]:
    if not isinstance(location, str | PathLike):
        raise CuedropError(
            f"Expected a file's path, but got a {type(location).__name__}. "
            "For a frame, use Table(frame)."
        )
    if not str(location).startswith("sample:"):
        return Path(location).expanduser(), {}
    name = str(location).removeprefix("sample:")
    if name not in SAMPLES:
        raise unknown_name("sample", name, SAMPLES)
    return SAMPLES[name].path, SAMPLES[name].kinds


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CuedropError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and its permissions."
        ) from error


def _gathered(source: Source, options: Options) -> Batch:
    if options.sample is None:
        return without_totals(all_rows(source), source)
    return without_totals(sampled_rows(source, options.sample, options.seed), source)


def _context(source: Source, batch: Batch, options: Options) -> Context:
    return Context(
        decimal=options.decimal,
        dates=options.dates,
        cells=batch.cells.get_columns(),
        locate=lambda row: source.at(batch.lines[row]),
        separator=source.details.get("separator"),
        from_file=True,
    )
