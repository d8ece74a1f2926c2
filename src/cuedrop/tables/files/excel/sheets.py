"""The table on a sheet, as Excel shows it.

No one load by fastexcel keeps every cell. As text, numbers are rounded to nine decimals, and with
types, words like `N/A` are dropped. So a sheet is loaded in both ways.
"""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time
from pathlib import Path
from typing import NamedTuple

import fastexcel
import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables import names
from cuedrop.tables.column import as_text, beyond_doubt, narrowed
from cuedrop.tables.files import limits
from cuedrop.tables.files.edges import without_edges
from cuedrop.tables.files.excel.number_formats import column_formats, formatted
from cuedrop.tables.files.header import HEAD_ROWS, Row, find_layout, name_columns
from cuedrop.tables.files.source import Batch, ReadOptions, Source, is_blank, without_blank_rows
from cuedrop.tables.frames import simplified

_DIMENSION = re.compile(rb'<dimension ref="([A-Z]{1,3}[0-9]+):([A-Z]{1,3}[0-9]+)"')
_FORMULA = re.compile(rb'<c r="(\w+)"[^>]*><f[ >]')
_CALCULATED = re.compile(rb"</f><v>(?!0?<)")
_BOOK, _SHEETS = "xl/workbook.xml", "xl/worksheets/"
_DAY_OF_BARE_TIMES = date(1899, 12, 31)
# Text such as 1.250 loads as a float too, but only a true number loads as a boolean.
_OF_NUMBERS: tuple[fastexcel.DType, ...] = ("float", "boolean")
_LAST_MOMENT = datetime.max.replace(microsecond=0)

# fastexcel logs a line for each empty column, which Python would print for want of a handler.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


class _Sheet(NamedTuple):
    name: str
    text: pl.DataFrame
    empty_columns_at_left: int

    def head(self, count: int = HEAD_ROWS) -> list[Row]:
        return [Row(*row) for row in enumerate(self.text[:count].fill_null("").iter_rows(), 1)]


class ExcelSource(Source):
    line_word = "row"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(str(path), "excel")
        self._path = path
        try:
            _refuse_oversized(path)
            self._workbook = fastexcel.read_excel(path.read_bytes())
            self._batch = self._read(self._choose_sheet(options.sheet), options)
            if cell := _uncalculated_formula(path):
                self.warnings.append(
                    f"{path} has formulas that were never calculated, such as in cell {cell}, and "
                    "they were read as 0 or as gaps. Open the workbook in Excel and save it again."
                )
        except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            if cell_error := re.search("cell error value '(.*)'", str(error)):
                raise CuedropError(
                    f"{path} has a cell that shows the error {cell_error[1]}. Find it in Excel, "
                    "and mend its formula or clear it."
                ) from error
            raise CuedropError(
                f"{path} cannot be opened as an Excel workbook. If it is a zip archive, unpack it. "
                "If it is damaged or has a password, save it again as a plain xlsx file."
            ) from error

    def batches(self) -> Iterator[Batch]:
        yield self._batch

    def _choose_sheet(self, wanted: str | int | None) -> _Sheet:
        if wanted is not None:
            return self._load_text(self._named_sheet(wanted))
        sheets = {name: self._load_text(name) for name in self._workbook.sheet_names}
        heads = {name: sheet.head() for name, sheet in sheets.items()}
        filled = [sheet for sheet, head in heads.items() if any(row.filled for row in head)]
        tables = [sheet for sheet in filled if sum(row.filled > 1 for row in heads[sheet]) > 1]
        chosen, *others = tables or filled or list(heads)
        if others and filled:
            raise CuedropError(
                f"{self.name} has a table on several sheets: "
                f"{', '.join(map(repr, [chosen, *others]))}. Choose one with --sheet."
            )
        if len(filled) > 1:
            self.notes.append(f"Sheet {chosen!r} was read. For another, pass --sheet.")
        return sheets[chosen]

    def _named_sheet(self, wanted: str | int) -> str:
        sheets = self._workbook.sheet_names
        by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        by_name = names.find(wanted, sheets) if isinstance(wanted, str) else None
        sheet = by_name or by_number.get(str(wanted))
        if sheet is None:
            raise unknown_name("sheet", wanted, sheets)
        return sheet

    def _load_text(self, name: str) -> _Sheet:
        loaded = self._workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        left = min((column.absolute_index for column in loaded.selected_columns), default=0)
        return _Sheet(name, loaded.to_polars(), left)

    def _load_typed(self, name: str, rows: range, dtypes: fastexcel.DTypeMap) -> pl.DataFrame:
        """A column that fastexcel cannot type, such as durations among numbers, is text."""
        try:
            return self._workbook.load_sheet(
                name,
                header_row=None,
                skip_rows=rows.start,
                n_rows=len(rows),
                schema_sample_rows=None,
                dtypes=dtypes,
            ).to_polars()
        except fastexcel.UnsupportedColumnTypeCombinationError as error:
            if (column := str(error).split()[-1]) in dtypes:
                raise
            return self._load_typed(name, rows, {**dtypes, column: "string"})

    def _read(self, sheet: _Sheet, options: ReadOptions) -> Batch:
        self.details["sheet"] = sheet.name
        header, body = find_layout(sheet.head(HEAD_ROWS + (options.header or 0)), options, self)
        if not body:
            return Batch.numbered(pl.DataFrame(), 1)
        names = name_columns(header.cells if header else (), sheet.text.width, self)
        text = sheet.text[body[0].line - 1 :]
        text.columns = names
        below = without_blank_rows(Batch.numbered(text, body[0].line))
        [(_, lines)] = without_edges([below], self, options)
        rows = range(lines[0] - 1, lines[-1])
        cells = self._load_typed(sheet.name, rows, {})
        words = sheet.text[rows.start : rows.stop]
        if any(map(_mixes_numbers_and_text, cells)):
            exact, truths = (
                self._load_typed(sheet.name, rows, dict.fromkeys(cells.columns, dtype))
                for dtype in _OF_NUMBERS
            )
            cells = pl.DataFrame(list(map(_with_exact_numbers, cells, exact, truths)))
        formats = column_formats(self._path, sheet.name, rows.start + 1)
        shown = map(_with_gap_words, map(_as_displayed, cells), words)
        placed = enumerate(shown, sheet.empty_columns_at_left)
        cells = pl.DataFrame([formatted(column, formats.get(at, "")) for at, column in placed])
        cells.columns = names
        return without_blank_rows(Batch.numbered(cells, rows.start + 1))


def _mixes_numbers_and_text(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and cells.cast(pl.Float64, strict=False).count() > 0


def _with_exact_numbers(cells: pl.Series, exact: pl.Series, truths: pl.Series) -> pl.Series:
    """Among text, fastexcel rounds numbers to nine decimals, and spells them as text may be."""
    if cells.dtype != pl.String:
        return cells
    is_number = truths.is_not_null() & cells.cast(pl.Float64, strict=False).is_not_null()
    return _as_text(exact).zip_with(is_number, cells)


def _with_gap_words(cells: pl.Series, words: pl.Series) -> pl.Series:
    """Restore the words like `N/A` that fastexcel drops from among numbers: one may be a class."""
    was_dropped = cells.is_null() & ~is_blank(words)
    return words.zip_with(was_dropped, _as_text(cells)) if was_dropped.any() else cells


def _as_text(cells: pl.Series) -> pl.Series:
    return beyond_doubt(as_text(cells)) if cells.dtype.is_float() else as_text(cells)


def _as_displayed(cells: pl.Series) -> pl.Series:
    """Excel keeps every number as a float, and every date or time as both."""
    if cells.dtype.is_float():
        return narrowed(cells)
    if cells.dtype == pl.Datetime:  # The very end of 9999 is rounded up, past the calendar's.
        cells = cells.clip(upper_bound=_LAST_MOMENT)
    if cells.dtype == pl.Datetime and (cells.dt.date() == _DAY_OF_BARE_TIMES).all():
        cells = cells.dt.time()
    elif cells.dtype == pl.Datetime and (cells.dt.time() == time()).all():
        cells = cells.dt.date()
    return simplified(cells)


def _uncalculated_formula(path: Path) -> str | None:
    """Libraries store 0 or nothing for a formula, and ask Excel to calculate on opening."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()
        if _BOOK not in members or b"fullCalcOnLoad" not in archive.read(_BOOK):
            return None
        for sheet in (archive.read(name) for name in members if name.startswith(_SHEETS)):
            if b"</f>" in sheet and not _CALCULATED.search(sheet):
                return next((found[1].decode() for found in _FORMULA.finditer(sheet)), None)
    return None


def _refuse_oversized(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise CuedropError(
                f"{path} unpacks to more than the limit of {limits.UNPACKED_BYTES:,} bytes. "
                "Save the sheet as CSV."
            )
        for member in archive.namelist():
            if member.startswith(_SHEETS):
                with archive.open(member) as sheet:
                    _refuse_vast_range(sheet.read(4096), path)


def _refuse_vast_range(start: bytes, path: Path) -> None:
    """A sheet is held as a rectangle, so one cell in a far corner can ask for all of memory."""
    from xlsxwriter.utility import xl_cell_to_rowcol

    if not (corners := _DIMENSION.search(start)):
        return
    first, last = (corner.decode() for corner in corners.groups())
    (top, left), (bottom, right) = map(xl_cell_to_rowcol, (first, last))
    if (right - left + 1) * (bottom - top + 1) > limits.SHEET_CELLS:
        raise CuedropError(
            f"{path} has a sheet that reaches to cell {last}, past the limit of "
            f"{limits.SHEET_CELLS:,} cells. Delete what lies outside the table, or save it as CSV."
        )
