"""The table on a sheet, as Excel shows it."""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path

import fastexcel
import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables import names
from cuedrop.tables.column import as_text, narrowed
from cuedrop.tables.files import limits
from cuedrop.tables.files.excel.number_formats import column_formats, formatted
from cuedrop.tables.files.header import HEAD_ROWS, Row, find_layout, name_columns
from cuedrop.tables.files.source import Batch, ReadOptions, Source, is_blank, without_blank_rows
from cuedrop.tables.frames import simplified

_DIMENSION = re.compile(rb'<dimension ref="([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)"')
_FORMULA = re.compile(rb'<c r="(\w+)"[^>]*><f[ >]')
_CALCULATED = re.compile(rb"</f><v>(?!0?<)")
_BOOK, _SHEETS = "xl/workbook.xml", "xl/worksheets/"
_DAY_OF_BARE_TIMES = date(1899, 12, 31)

# fastexcel logs a line for each empty column, which Python would print for want of a handler.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


class ExcelSource(Source):
    line_word = "row"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(str(path), "excel")
        self._path = path
        try:
            _refuse_oversized(path)
            self._workbook = fastexcel.read_excel(path.read_bytes())
            self._sheet, head = self._choose_sheet(options)
            self.details["sheet"] = self._sheet
            self._batch = self._read(head, options)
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

    def _choose_sheet(self, options: ReadOptions) -> tuple[str, list[Row]]:
        count = HEAD_ROWS + (options.header or 0)
        if options.sheet is not None:
            sheet = self._named_sheet(options.sheet)
            return sheet, self._head(sheet, count)
        heads = {sheet: self._head(sheet, count) for sheet in self._workbook.sheet_names}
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
        return chosen, heads[chosen]

    def _named_sheet(self, wanted: str | int) -> str:
        sheets = self._workbook.sheet_names
        by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        by_name = names.find(wanted, sheets) if isinstance(wanted, str) else None
        sheet = by_name or by_number.get(str(wanted))
        if sheet is None:
            raise unknown_name("sheet", wanted, sheets)
        return sheet

    def _head(self, sheet: str, count: int) -> list[Row]:
        cells = self._load(sheet, skip=0, count=count, dtype="string").fill_null("")
        return [Row(line, row) for line, row in enumerate(cells.iter_rows(), 1)]

    def _load(
        self,
        sheet: str,
        *,
        skip: int,
        count: int | None = None,
        dtype: fastexcel.DType | fastexcel.DTypeMap | None = None,
    ) -> pl.DataFrame:
        loaded = self._workbook.load_sheet(
            sheet,
            header_row=None,
            skip_rows=skip,
            n_rows=count,
            schema_sample_rows=None,
            dtypes=dtype,
        )
        return loaded.to_polars()

    def _load_body(self, skip: int, texts: dict[str | int, fastexcel.DType]) -> pl.DataFrame:
        """A column that fastexcel cannot type, such as durations among numbers, is text."""
        try:
            return self._load(self._sheet, skip=skip, dtype=texts or None)
        except fastexcel.UnsupportedColumnTypeCombinationError as error:
            column = str(error).split()[-1]
            if column in texts:
                raise
            return self._load_body(skip, {**texts, column: "string"})

    def _read(self, head: list[Row], options: ReadOptions) -> Batch:
        header, body = find_layout(head, options.header, self)
        if not body:
            return Batch.numbered(pl.DataFrame(), 1)
        skip = body[0].line - 1
        cells = self._load_body(skip, {})
        if any(map(_mixes_numbers_and_text, cells)):
            exact = self._load(self._sheet, skip=skip, dtype="float")
            cells = pl.DataFrame([_with_all_digits(column, exact[column.name]) for column in cells])
        cells = pl.DataFrame([_as_displayed(column) for column in cells])
        if any(column.has_nulls() and column.dtype != pl.String for column in cells):
            words = self._load(self._sheet, skip=skip, dtype="string")
            cells = pl.DataFrame([_with_gap_words(column, words[column.name]) for column in cells])
        if formats := column_formats(self._path, self._sheet, body[0].line):
            loaded = self._workbook.load_sheet(self._sheet, header_row=None, n_rows=1)
            left = loaded.selected_columns[0].absolute_index
            cells = pl.DataFrame(
                [formatted(c, formats.get(at, "")) for at, c in enumerate(cells, left)]
            )
        cells.columns = name_columns(header.cells if header else (), cells.width, self)
        return without_blank_rows(Batch.numbered(cells, skip + 1))


def _mixes_numbers_and_text(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and cells.cast(pl.Float64, strict=False).count() > 0


def _with_all_digits(cells: pl.Series, exact: pl.Series) -> pl.Series:
    """Restore the numbers that fastexcel rounds to nine decimals when there is text among them."""
    if cells.dtype != pl.String:
        return cells
    was_rounded = (cells.cast(pl.Float64, strict=False) != exact) & exact.is_not_nan()
    return as_text(exact).zip_with(was_rounded.fill_null(False), cells)


def _with_gap_words(cells: pl.Series, words: pl.Series) -> pl.Series:
    """Restore the words like `N/A` that fastexcel drops from among numbers: one may be a class."""
    was_dropped = cells.is_null() & ~is_blank(words)
    return words.zip_with(was_dropped, as_text(cells)) if was_dropped.any() else cells


def _as_displayed(cells: pl.Series) -> pl.Series:
    """Excel keeps every number as a float, and every date or time as both."""
    if cells.dtype.is_float():
        return narrowed(cells)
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
    if not (corners := _DIMENSION.search(start)):
        return
    left, top, right, bottom = (corner.decode() for corner in corners.groups())
    width = _column_number(right) - _column_number(left) + 1
    if width * (int(bottom) - int(top) + 1) > limits.SHEET_CELLS:
        raise CuedropError(
            f"{path} has a sheet that reaches to cell {right}{bottom}, past the limit of "
            f"{limits.SHEET_CELLS:,} cells. Delete what lies outside the table, or save it as CSV."
        )


def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters)))
