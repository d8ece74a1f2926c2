"""The typed table that everything else in cuedrop works on."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import escape
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from cuedrop.errors import CuedropError
from cuedrop.tables import names
from cuedrop.tables.column import Cells, Column, ColumnSpec, DateOrder, DecimalMark
from cuedrop.tables.extending import continuation, joined
from cuedrop.tables.frames import named_columns, positional_columns
from cuedrop.tables.parsing.conforming import read_like, unusable_values
from cuedrop.tables.parsing.context import Context, warn
from cuedrop.tables.parsing.gaps import with_gap_codes
from cuedrop.tables.parsing.kinds import Kinds, declare_column, infer_column
from cuedrop.tables.storage import dump_columns, load_columns

_ROWS_WORTH_THREADS = 20_000
_PREVIEW_ROWS = 10
_PREVIEW_COLUMNS = 40
_PREVIEW_CHARACTERS = 60


class Table:
    """Rows by position, and columns that each have a kind. A table never changes.

    `data` is a pandas, Polars or Arrow frame, a dict of lists, a list of dicts, or a 2-D array,
    whose columns are named x0, x1, ... A float array is not copied, so leave it unchanged.

    `kinds` overrides inference: for a column's name, a kind, or its levels from lowest to highest.
    `decimal` ("." or ",") and `dates` ("dmy", "mdy" or "ymd") settle ambiguous text, and so does
    `last_year`, the latest that a two-digit year can mean.

    >>> table = Table({"pay": ["$52,000.00", "?"], "size": ["L", "S"]}, kinds={"size": ["S", "L"]})
    >>> table["pay"].text(0), table["pay"].value(0), table["pay"].value(1)
    ('$52,000.00', 52000, None)
    >>> table["size"].numbers.tolist()
    [1.0, 0.0]
    """

    def __init__(
        self,
        data: Any,
        *,
        kinds: Kinds | None = None,
        decimal: DecimalMark | None = None,
        dates: DateOrder | None = None,
        last_year: int | None = None,
    ) -> None:
        cells = cells_of(data)
        if not cells or not len(next(iter(cells.values()))):
            raise CuedropError(f"The table has no {'rows' if cells else 'columns'}.")
        context = Context(decimal=decimal, dates=dates, last_year=last_year, cells=cells.values())
        typed = data.columns if isinstance(data, Table) else ()
        columns = type_columns(cells, context, kinds=kinds, typed=typed)
        self._columns = {column.name: column for column in columns}
        warn(*context.warnings)

    @classmethod
    def from_columns(cls, columns: Iterable[Column]) -> Self:
        """A table of columns that are already typed, such as some of another table's."""
        table = cls.__new__(cls)
        table._columns = {column.name: column for column in columns}
        if not table._columns:
            raise CuedropError("The table has no columns left.")
        return table

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        return cls.from_columns(load_columns(stored))

    def to_bytes(self) -> bytes:
        """The values as written and how they were read, in a form that later versions open."""
        return dump_columns(self.columns)

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self._columns.values())

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._columns)

    @property
    def specs(self) -> tuple[ColumnSpec, ...]:
        return tuple(column.spec for column in self._columns.values())

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def __contains__(self, name: object) -> bool:
        return names.find(name, self.names) is not None

    def __getitem__(self, name: str) -> Column:
        column = self._columns.get(name) if isinstance(name, str) else None
        return self._columns[self.resolve(name)] if column is None else column

    def resolve(self, name: object) -> str:
        """The column that `name` means, regardless of case and surrounding spaces."""
        return names.resolve(name, self.names)

    def take(self, rows: ArrayLike) -> Self:
        """The rows at these positions, or where this mask is true. The specs stay as they are."""
        wanted = np.asarray(rows)
        if wanted.dtype == bool and wanted.shape == (len(self),):
            wanted = np.flatnonzero(wanted)
        if wanted.ndim != 1 or (wanted.size and wanted.dtype.kind not in "iu"):
            raise CuedropError("Give rows as a list of positions, or as one boolean for each row.")
        if (outside := (wanted < -len(self)) | (wanted >= len(self))).any():
            raise CuedropError(f"There is no row {wanted[outside][0]} in {len(self):,} rows.")
        positions = wanted.astype(np.intp, copy=False)
        return self.from_columns(column.take(positions) for column in self.columns)

    def extended(self, data: Any) -> Self:
        """This table with the rows of a table or frame after its own, read by the same specs.

        Columns are found by name, and others are ignored. A category's new levels come after its
        old ones, so the earlier rows keep their numbers.

        >>> Table({"town": ["York", "Leeds"]}).extended({"town": ["Hull"]})["town"].levels
        ('Leeds', 'York', 'Hull')
        """
        context = Context()
        later = continuations(self, data, context)
        warn(*context.warnings)
        return self.from_columns(map(joined, self.columns, later))

    def drop(self, *names: str) -> Self:
        dropped = {self.resolve(name) for name in names}
        return self.from_columns(column for column in self.columns if column.name not in dropped)

    def to_polars(self) -> pl.DataFrame:
        """The typed values, with null for a gap."""
        return pl.DataFrame([column.typed() for column in self.columns])

    def written(self) -> pl.DataFrame:
        """Every cell as the text that was written, with null for an empty one."""
        return pl.DataFrame([column.written() for column in self.columns])

    def __repr__(self) -> str:
        listed = ", ".join(f"{c.name} ({c.kind})" for c in self.columns[:_PREVIEW_COLUMNS])
        return f"<Table of {self._shape}: {listed}{', ...' * (len(self.names) > _PREVIEW_COLUMNS)}>"

    def _repr_html_(self) -> str:
        columns = self.columns[:_PREVIEW_COLUMNS]
        head = "".join(f"<th>{escape(c.name)}<br><small>{c.kind}</small></th>" for c in columns)
        body = "".join(
            f"<tr><th>{row}</th>{''.join(_html_cell(c.text(row)) for c in columns)}</tr>"
            for row in range(min(len(self), _PREVIEW_ROWS))
        )
        # These classes keep a notebook from typesetting what lies between two dollar signs.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead><tr><th></th>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{self._shape}</p>"
        )

    @property
    def _shape(self) -> str:
        return f"{len(self):,} rows × {len(self.names):,} columns"


def _html_cell(text: str) -> str:
    ellipsis = "…" if len(text) > _PREVIEW_CHARACTERS else ""
    return f"<td>{escape(text[:_PREVIEW_CHARACTERS])}{ellipsis}</td>"


def as_table(data: Any, *, like: Sequence[ColumnSpec] | None = None) -> Table:
    """Any frame or array as a `Table`. A table passes through.

    With `like`, the result has exactly those columns, in that order, read by those specs. They are
    found by name, or in an array by position.
    """
    if like is None:
        return data if isinstance(data, Table) else Table(data)
    table, warnings = conform(data, like)
    warn(*warnings)
    return table


def conform(data: Any, like: Sequence[ColumnSpec]) -> tuple[Table, list[str]]:
    """`as_table(data, like=like)`, with its warnings returned instead of given."""
    context, columns = Context(), []
    for spec, later in zip(like, _counterparts(data, like, context), strict=True):
        columns.append(column := read_like(spec, later, context))
        if column is not later:
            context.warnings += unusable_values(column)
    return Table.from_columns(columns), context.warnings


def continuations(table: Table, data: Any, context: Context) -> list[Column]:
    later = _counterparts(data, table.specs, context)
    return [continuation(*pair, context) for pair in zip(table.columns, later, strict=True)]


def _counterparts(data: Any, like: Sequence[ColumnSpec], context: Context) -> list[Cells | Column]:
    cells = cells_of(data, like)
    specs = match_specs(like, list(cells))
    context.known = [(spec, cells[name]) for name, spec in specs.items()]
    source = data if isinstance(data, Table) else cells
    return [source[name] for name in specs]


def cells_of(data: Any, like: Sequence[ColumnSpec] | None = None) -> dict[str, Cells]:
    if isinstance(data, Table):
        return {column.name: column.cells for column in data.columns}
    if (named := named_columns(data)) is not None:
        return named
    columns = positional_columns(data)
    if like is None:
        return {f"x{position}": cells for position, cells in enumerate(columns)}
    if len(columns) != len(like):
        raise CuedropError(
            f"Expected an array of {len(like)} columns, but got {len(columns)}. "
            "Pass a frame to match columns by name."
        )
    return {spec.name: cells for spec, cells in zip(like, columns, strict=True)}


def match_specs(like: Sequence[ColumnSpec], available: Sequence[str]) -> dict[str, ColumnSpec]:
    """Each spec, under the name that its column has among those available."""
    matched: dict[str, ColumnSpec] = {}
    for spec in like:
        name = names.find(spec.name, available)
        if name is None or name in matched:
            listed = ", ".join(available[:30]) + ", ..." * (len(available) > 30)
            raise CuedropError(
                f"Column {spec.name!r} is missing. Add it, or rename one of: {listed}."
            )
        matched[name] = spec
    return matched


def type_columns(
    cells: Mapping[str, Cells],
    context: Context,
    *,
    kinds: Kinds | None = None,
    gaps: Mapping[str, Sequence[str]] | None = None,
    like: Sequence[ColumnSpec] = (),
    typed: Iterable[Column] = (),
) -> list[Column]:
    """Type every column: by its spec, else by `kinds`, else as it was typed, else by inference."""
    specs = match_specs(like, list(cells))
    context.known = [(spec, cells[name]) for name, spec in specs.items()]
    declared = {names.resolve(name, list(cells)): kind for name, kind in (kinds or {}).items()}
    kept = {column.name: column for column in typed}

    def type_column(position: int, name: str, context: Context) -> Column:
        def read(cells: Cells) -> Column:
            if name in declared:
                return declare_column(name, cells, declared[name], context)
            return infer_column(name, cells, context, is_first=position == 0)

        codes = kept[name].spec.gaps if name in kept else (gaps or {}).get(name, ())
        if name in specs:
            return read_like(specs[name].with_gaps(codes), cells[name], context)
        if name in kept and declared.get(name, kept[name].kind) == kept[name].kind:
            return kept[name]
        return with_gap_codes(codes, cells[name], read)

    # Polars works on one column with one thread, so a long table's columns go side by side.
    is_long = any(len(column) >= _ROWS_WORTH_THREADS for column in cells.values())
    contexts = [replace(context, warnings=[]) for _ in cells]
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        each = threads.map if is_long else map
        columns = list(each(type_column, range(len(cells)), cells, contexts))
    context.warnings += [message for one in contexts for message in one.warnings]
    return columns
