"""Printing a small table."""

from collections.abc import Iterable, Sequence

from cuedrop.cli.terminal import plain_console, printable


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(printable(heading, 100), overflow="fold")
    for row in rows:
        table.add_row(*(printable(cell, 100) for cell in row))
    print()
    plain_console().print(table)
