"""The flags that say how to read a table, shared by every command that reads one."""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuedrop.cli.flags import option
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.tables import Column, ColumnSpec, ReadOptions, Report, Table

_LEFT_OUT = {"id": "an id", "text": "free text", "list": "no item recurs", "constant": "constant"}
_KIND_HELP = (
    "Set a column's kind: number, category, date, list, text, id, constant or "
    "ordered:LOW,MID,HIGH. May be repeated."
)
_YEAR_HELP = "The latest year that two digits can mean."
_ALL_ROWS_HELP = "Keep first and last lines that look like units, totals or remarks."
_GAP_HELP = "A code for a missing value, such as -200, or COLUMN=CODE. May be repeated."


@dataclass(frozen=True)
class Reading:
    kind: Annotated[list[str] | None, option("COLUMN=KIND", _KIND_HELP)] = None
    sheet: Annotated[str | None, option("SHEET", "An Excel sheet, by name or number.")] = None
    separator: Annotated[str | None, option("CHAR", "What parts cells, such as ';' or tab.")] = None
    encoding: Annotated[str | None, option("NAME", "The file's encoding, such as cp1250.")] = None
    header_line: Annotated[int | None, option("N", "The header's line, counted from 1.")] = None
    no_header: Annotated[bool, option(None, "The file has no header.", "--no-header")] = False
    decimal: Annotated[Literal[".", ","] | None, option(None, "The decimal mark.")] = None
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, option(None, "How to read 01/02/03.")] = (
        None
    )
    last_year: Annotated[int | None, option("YEAR", _YEAR_HELP)] = None
    all_rows: Annotated[bool, option(None, _ALL_ROWS_HELP, "--all-rows")] = False
    gap: Annotated[list[str] | None, option("CODE", _GAP_HELP)] = None
    query: Annotated[str | None, option("SQL", "The SQL that gives a database's table.")] = None
    sample: Annotated[int | None, option("N", "Read a random sample of this many rows.")] = None
    sample_seed: Annotated[int, option("N", "Draw another sample.")] = 0

    def read(
        self,
        source: str | PathLike[str],
        like: "Sequence[ColumnSpec]" = (),
        as_text: Callable[[list[str]], Iterable[str]] | None = None,
    ) -> "Table":
        """Read a table, and tell the user on standard error what was decided about it."""
        from cuedrop.tables import load_table

        options = replace(self.options(), as_text=as_text)
        table = load_table(source, options, like)
        unjudged = options.text_kinds(table.names)
        tell_left_out(column for column in table.columns if column.name not in unjudged)
        return table

    def options(self) -> "ReadOptions":
        from cuedrop.tables import ReadOptions

        if self.no_header and self.header_line is not None:
            raise CuedropError("Pass either --no-header or --header-line, not both.")
        header = False if self.no_header else self.header_line
        gaps: dict[str | None, list[str]] = {}
        for column, _, code in (flag.rpartition("=") for flag in self.gap or ()):
            gaps.setdefault(column or None, []).append(code)
        kinds = dict(map(_parse_kind, self.kind or ()))
        return ReadOptions(
            sheet=self.sheet,
            separator=self.separator,
            encoding=self.encoding,
            header=header,
            decimal=self.decimal,
            dates=self.dates,
            last_year=self.last_year,
            all_rows=self.all_rows,
            kinds=kinds,
            gaps=gaps,
            query=self.query,
            sample=self.sample,
            seed=self.sample_seed,
            tell=tell,
        )


def tell(report: "Report") -> None:
    for note in report.notes:
        typer.echo(f"Note: {note}", err=True)
    for warning in report.warnings:
        typer.echo(f"Warning: {warning}", err=True)


def tell_left_out(columns: "Iterable[Column]") -> None:
    """Name the columns that no model will see."""
    if listed := [
        f"{one.name!r} ({_LEFT_OUT[one.kind]})" for one in columns if not one.is_attribute
    ]:
        typer.echo(
            f"Note: Left out of the model: {', '.join(listed)}. "
            "To change that, pass --kind COLUMN=KIND.",
            err=True,
        )


def _parse_kind(flag: str) -> tuple[str, str | list[str]]:
    declaration, ordered, levels = flag.partition("=ordered:")
    if ordered:
        return declaration, next(csv.reader([levels], skipinitialspace=True), [])
    name, equals, kind = flag.rpartition("=")
    if not equals:
        raise CuedropError(f"Write --kind as COLUMN=KIND, such as zip=category, not {flag!r}.")
    return name, kind
