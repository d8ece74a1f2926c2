"""Finding the header among a file's first rows: below any titles, or nowhere."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import ReadOptions, Source
from cuedrop.tables.names import distinct_names, fold
from cuedrop.tables.parsing.dates import is_date
from cuedrop.tables.parsing.gaps import is_gap_among_numbers
from cuedrop.tables.parsing.numbers import is_number

HEAD_ROWS = 200
_NUMBERING = re.compile(r"\s*\(?([0-9]{1,4})[.)]?\s*")
_MADE_UP_NAME = re.compile("column_[0-9]+")
Flags = NDArray[np.bool_]


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")


class Layout(NamedTuple):
    header: Row | None
    body: list[Row]


def find_layout(head: list[Row], options: ReadOptions, source: Source) -> Layout:
    """Part the first rows into header and body, and tell `source` what was found."""
    rows = [row for row in head if row.filled]
    if not rows:
        raise CuedropError(f"{source.name} is empty. Save the table again, with a header and rows.")
    widest = max(rows, key=lambda row: row.filled)
    limits.check_columns(widest.filled, source.at(widest.line))
    header, names = options.header, [spec.name for spec in options.like]
    if header is None:
        named = (index for index, row in enumerate(rows) if has_names(row.cells, names))
        if (start := next(named, None)) is not None:
            has_header = True
        else:
            skipped = _preamble(rows)
            start, has_header = _detect(rows[skipped:], names)
            start += skipped
        _tell_what_was_detected(rows, start, has_header, source)
    elif isinstance(header, bool):
        start, has_header = 0, header
    else:
        start, has_header = _index_of_line(rows, header, source), True
    source.details["header_line"] = rows[start].line if has_header else None
    return Layout(rows[start], rows[start + 1 :]) if has_header else Layout(None, rows[start:])


def has_names(cells: Iterable[str], names: Sequence[str]) -> bool:
    """Whether these cells are the header of a table with an earlier one's columns.

    One name is too little to go by, since a title may have it too.
    """
    return len(names) > 1 and set(map(fold, names)) <= set(map(fold, cells))


def name_columns(cells: Iterable[str], width: int, source: Source) -> list[str]:
    headings = [cell.strip() for cell in [*cells, *[""] * width][:width]]
    names = distinct_names(headings)
    source.unnamed = {name for name, heading in zip(names, headings, strict=True) if not heading}
    source.notes += [
        f"A column named {heading!r} was renamed {name!r}."
        for name, heading in zip(names, headings, strict=True)
        if heading and fold(name) != fold(heading)
    ]
    return names


def _index_of_line(rows: list[Row], line: int, source: Source) -> int:
    for index, row in enumerate(rows):
        if row.line == line:
            return index
    raise CuedropError(
        f"{source.at(line)}: there is no header. Give --header-line a line that has text, "
        "counting from 1, or pass --no-header."
    )


def _tell_what_was_detected(rows: list[Row], start: int, has_header: bool, source: Source) -> None:
    if start:
        source.notes.append(
            f"What is above {source.line_word} {rows[start].line} was skipped as a title. "
            "If the header is there, pass --header-line N."
        )
    if not has_header:
        source.notes.append(
            "No header was found, so the columns are named column_1, column_2 and so on. "
            f"If the first row holds their names, pass --header-line {rows[start].line}."
        )


def _preamble(rows: list[Row]) -> int:
    """How many rows to pass over: comments not as wide as the table, and the columns' numbers."""
    start = next((index for index, row in enumerate(rows) if not row.is_comment), 0)
    while start and len(rows[start - 1].cells) == len(rows[start].cells):
        start -= 1
    for index, (row, below) in enumerate(pairwise(rows[start : start + 10]), start):
        found = map(_NUMBERING.fullmatch, row.cells)
        numbers = {at: int(match[1]) for at, match in enumerate(found) if match}
        names = pl.Series([cell for at, cell in enumerate(below.cells) if at in numbers])
        is_numbering = len(names) > 1 and list(numbers.values()) == list(range(1, len(names) + 1))
        if is_numbering and not (_is_measure(names) | is_gap_among_numbers(names)).any():
            return index + 1
        if numbers:
            break
    return start


def _is_measure(cells: pl.Series) -> pl.Series:
    return is_number(cells) | is_date(cells)


def _detect(rows: list[Row], earlier: Sequence[str]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header."""
    width = max(len(row.cells) for row in rows)
    cells = pl.Series([cell for row in rows for cell in [*row.cells, *[""] * width][:width]])
    is_measure = _is_measure(cells).to_numpy().reshape(-1, width)
    is_word = ~is_measure & ~is_gap_among_numbers(cells).to_numpy().reshape(-1, width)
    lower = slice(len(rows) // 2, None)
    measures, words = is_measure[lower].sum(axis=0), is_word[lower].sum(axis=0)
    is_measured = (measures > 0) & (measures >= words)
    candidates = _rows_of_the_table(rows)
    names = is_word[:, is_measured].sum(axis=1)
    # A header has words above the numbers. Titles may too, but the header is the fullest of them.
    values = is_measure[:, is_measured].sum(axis=1)
    first_data = next((i for i in candidates if values[i] and not names[i]), len(rows))
    above = [index for index in range(first_data) if names[index] and rows[index].filled > 1]
    above = above or [index for index in candidates if index < first_data and names[index]]
    if above:
        return _likeliest_header(rows, above), True
    start = candidates[0]
    had_none = bool(earlier) and all(map(_MADE_UP_NAME.fullmatch, earlier))
    if had_none and not any(map(_MADE_UP_NAME.fullmatch, rows[start].cells)):
        return start, False
    return start, _is_header(rows[start], rows[start + 1 :], is_measured)


def _rows_of_the_table(rows: list[Row]) -> list[int]:
    """The rows that are not too sparse or too narrow to be more than a title."""
    lower = rows[len(rows) // 2 :]
    filled = np.median([row.filled for row in lower])
    width = np.median([len(row.cells) for row in lower])
    return [
        index
        for index, row in enumerate(rows)
        if row.filled >= filled or (row.filled > max(1, filled / 2) and len(row.cells) >= width)
    ]


def _likeliest_header(rows: list[Row], indexes: list[int]) -> int:
    """The fullest row. Of equals, no `Label:` or comment, and the first after an empty line."""
    breaks = (
        below.line > row.line + 1 + "".join(row.cells).count("\n") for row, below in pairwise(rows)
    )
    breaks_above = [0, *accumulate(breaks)]

    def merit(index: int) -> tuple[int, bool, int]:
        is_label = any(cell.strip().endswith(":") for cell in rows[index].cells)
        is_label |= rows[index].is_comment and index + 1 in indexes
        return rows[index].filled, not is_label, breaks_above[index]

    return max(indexes, key=merit)


def _is_header(first: Row, body: list[Row], is_measured: Flags) -> bool:
    """Judge a first row that has no words above numbers."""
    if is_measured.any():
        pairs = (zip(row.cells, is_measured, strict=False) for row in [first, *body[:1]])
        counting = [_counts_up([cell.strip() for cell, wanted in row if wanted]) for row in pairs]
        return counting == [True, False]
    # Among words alone, a value comes again below it and a name does not.
    recurs = []
    for column, cell in enumerate(first.cells):
        below = [fold(row.cells[column]) for row in body if column < len(row.cells)]
        if cell.strip() and len(set(below)) <= len(below) / 2:
            recurs.append(fold(cell) in below)
    return not recurs or sum(recurs) <= len(recurs) / 2


def _counts_up(cells: list[str]) -> bool:
    """Whether these could be names: years in order, or 0, 1, 2 as pandas writes them."""
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in filled):
        return False
    numbers = [int(cell) for cell in filled]
    is_plausible = 1900 < numbers[0] < 2100 or (numbers[0] == 0 and len(numbers) > 2)
    return is_plausible and all(b == a + 1 for a, b in pairwise(numbers))
