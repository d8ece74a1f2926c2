"""The Excel number formats that change what a cell says: 0.12 as `12%`, and 123 as `00123`."""

import re
import warnings
import zipfile
from contextlib import closing
from pathlib import Path

import polars as pl

from cuedrop.tables.column import as_text, beyond_doubt

_STYLES = "xl/styles.xml"
_TELLING_STYLE = re.compile(rb'<xf [^>]*numFmtId="(9|10)"|formatCode="(00|[^"]*%)')
_QUOTED = re.compile(r'"[^"]*"|\\.|_.')
_ROWS = 50


def column_formats(path: Path, sheet: str, first_row: int) -> dict[int, str]:
    """The format of each column's first number, by position from 0. fastexcel reads no formats."""
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        if _STYLES not in archive.namelist() or not _TELLING_STYLE.search(archive.read(_STYLES)):
            return {}
    import openpyxl

    formats: dict[int, str] = {}
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about features that it would not save
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            book[sheet].reset_dimensions()  # some programs write them wrongly
            for row in book[sheet].iter_rows(min_row=first_row, max_row=first_row + _ROWS):
                for position, cell in enumerate(row):
                    if type(cell.value) in (int, float):
                        formats.setdefault(position, _QUOTED.sub("", cell.number_format))
    return formats


def formatted(cells: pl.Series, number_format: str) -> pl.Series:
    """Spell numbers as a CSV file of the sheet would, but with every digit."""
    is_padded = re.fullmatch("00+", number_format)
    if not (is_padded or "%" in number_format) or cells.dtype.is_temporal():
        return cells
    numbers = cells.cast(pl.Float64, strict=False)
    if is_padded:
        spelled = as_text(numbers).str.zfill(len(number_format))
    else:
        spelled = beyond_doubt(as_text((numbers * 100).round_sig_figs(15))) + "%"
    return spelled.fill_null(as_text(cells)).alias(cells.name)
