"""Writing xlsx, in which text is always text and never a formula or a link."""

import math
from collections.abc import Collection, Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import POINT_OR_GROUP, as_text
from cuedrop.tables.frames import simplified
from cuedrop.tables.parsing.gaps import is_gap_among_numbers

# Text that loses nothing but trailing zeros by becoming a number.
PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"
_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_LARGEST_EXACT = 10**15 - 1
_FIRST_YEAR = 1901


def write_workbook(frames: Iterator[pl.DataFrame], draft: Path, numbers: Collection[str]) -> None:
    """Only in the columns named as `numbers` does text become a number: `1.10` may be an id."""
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": draft.parent, "use_zip64": True}
    try:
        with xlsxwriter.Workbook(draft, options) as workbook:
            sheet = _Sheet(workbook, numbers)
            for frame in frames:
                sheet.append(frame)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


class _Sheet:
    def __init__(self, workbook: Any, numbers: Collection[str]) -> None:
        self._numbers = numbers
        self._sheet = workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._bold = workbook.add_format({"bold": True})
        self._date = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._row = 0

    def append(self, frame: pl.DataFrame) -> None:
        if max(self._row, 1) + frame.height > _MOST_ROWS or frame.width > _MOST_COLUMNS:
            raise _too_much(f"{_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns")
        if self._row == 0:
            self._write_header(frame)
        columns = (_values(cells, cells.name in self._numbers) for cells in frame)
        for cells in zip(*columns, strict=True):
            for column, cell in enumerate(cells):
                if cell is not None:
                    self._write(column, cell)
            self._row += 1

    def _write_header(self, frame: pl.DataFrame) -> None:
        for column, cells in enumerate(frame):
            longest = max(map(len, [cells.name, *map(str, cells[:100])]))
            self._sheet.set_column(column, column, min(longest, 50) + 2)
            self._write_text(column, cells.name, self._bold)
        self._row = 1

    def _write(self, column: int, cell: Any) -> None:
        if isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, int | float) and _is_exact_in_excel(cell):
            self._sheet.write_number(self._row, column, cell)
        elif isinstance(cell, date) and cell.year >= _FIRST_YEAR:
            style = self._moment if isinstance(cell, datetime) else self._date
            self._sheet.write_datetime(self._row, column, cell, style)
        else:
            self._write_text(column, str(cell))

    def _write_text(self, column: int, text: str, style: Any = None) -> None:
        if len(text) > _MOST_CHARACTERS:
            raise _too_much(f"{_MOST_CHARACTERS:,} characters in a cell")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would paste such text into the sheet as markup, unless it comes in runs.
            self._sheet.write_rich_string(self._row, column, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(self._row, column, text, style)


def _values(cells: pl.Series, holds_numbers: bool) -> list[Any]:
    cells = simplified(cells)
    if cells.dtype == pl.Datetime:
        return cells.dt.replace_time_zone(None).to_list()
    if cells.dtype == pl.Float32:
        return as_text(cells).cast(pl.Float64).to_list()
    if cells.dtype != pl.String or not holds_numbers:
        return cells.to_list()
    is_number = cells.str.contains(PLAIN_NUMBER)
    # Among decimal commas, 1.250 is more than a thousand.
    if (
        not (is_number | is_gap_among_numbers(cells)).all()
        or cells.str.contains(POINT_OR_GROUP).any()
    ):
        return cells.to_list()
    return [float(cell) if wanted else cell for cell, wanted in zip(cells, is_number, strict=True)]


def _is_exact_in_excel(number: float) -> bool:
    return abs(number) <= _LARGEST_EXACT if isinstance(number, int) else math.isfinite(number)


def _too_much(limit: str) -> CuedropError:
    return CuedropError(f"An xlsx file holds at most {limit}. Write .csv or .parquet instead.")
