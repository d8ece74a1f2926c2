"""`cuedrop inspect`: how a file was read."""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuedrop.cli.flags import AsJson
from cuedrop.cli.reading import Reading, tell, tell_left_out
from cuedrop.cli.terminal import plain_console, printable

if TYPE_CHECKING:
    from cuedrop.tables import Column, Table

_SHOWN_LEVELS = 4


def command(
    data: Annotated[
        str, typer.Argument(help="A table's file, folder or database, or sample:NAME.")
    ],
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Show how a file is read: its form, and each column's kind, gaps and summary."""
    from cuedrop.tables import Report, load_table
    from cuedrop.tables.summary import summarise

    reports: list[Report] = []  # They are told below the summary, where they will be seen.
    table = load_table(data, replace(reading.options(), tell=reports.append))
    [report] = reports
    columns = [summarise(column) for column in table.columns]
    if as_json:
        source = report.details | {"notes": report.notes, "warnings": report.warnings}
        typer.echo(json.dumps({"rows": len(table), "columns": columns, "source": source}, indent=2))
    else:
        _print(table, dict(report.details), columns)
    tell(report)
    tell_left_out(table.columns)


def _print(table: "Table", details: dict[str, Any], summaries: list[dict[str, Any]]) -> None:
    from rich.table import Column as Heading
    from rich.table import Table as Grid

    console = plain_console()
    shape = f"{len(table):,} rows, {len(summaries):,} columns"
    console.print(f"{details.pop('file')}: {shape}", soft_wrap=True)
    console.print(", ".join(_detail(*pair) for pair in details.items()) + "\n", soft_wrap=True)
    grid = Grid(
        Heading("column", overflow="fold"),
        Heading("kind", no_wrap=True),
        Heading("gaps", justify="right", no_wrap=True),
        Heading("summary", overflow="fold"),
        box=None,
        pad_edge=False,
    )
    for column, summary in zip(table.columns, summaries, strict=True):
        gaps = f"{summary['missing']:,}"
        grid.add_row(printable(column.name), column.kind, gaps, _in_words(column, summary))
    console.print(grid)


def _detail(key: str, value: object) -> str:
    shown = repr(value) if key in ("separator", "sheet") else value or "none"
    return f"{key.replace('_', ' ')} {shown}"


def _in_words(column: "Column", summary: dict[str, Any]) -> str:
    if "median" in summary:
        figures = (summary[key] for key in ("min", "median", "max"))
        low, median, high = (f if column.kind == "date" else f"{f:.8g}" for f in figures)
        return f"{low} to {high}, median {median}"
    if column.kind == "ordered":
        return " < ".join(map(printable, column.levels))
    if "levels" in summary:
        commonest = list(summary["levels"].items())[:_SHOWN_LEVELS]
        listed = ", ".join(
            f"{printable(column.levels[int(column.number_of(level))])} ({count:,})"
            for level, count in commonest
        )
        others = summary["distinct"] - _SHOWN_LEVELS
        return f"{listed} and {others:,} more" if others > 0 else listed
    if summary["missing"] == len(column):
        return "empty"
    first = next(row for row in range(len(column)) if column.value(row) is not None)
    return f"{'always' if column.kind == 'constant' else 'such as'} {printable(column.text(first))}"
