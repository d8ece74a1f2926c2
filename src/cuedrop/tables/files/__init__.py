"""Files as batches of untyped cells. Each format is one `Source`."""

from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.tables.files.delimited import DelimitedSource
from cuedrop.tables.files.excel import ExcelSource
from cuedrop.tables.files.json_lines import JsonLinesSource
from cuedrop.tables.files.parquet import ParquetSource
from cuedrop.tables.files.source import Form, Source
from cuedrop.tables.files.text import TextFile

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1\x15"


def open_source(path: Path, form: Form) -> Source:
    """Choose the format by what the file holds, since its name may say anything."""
    if path.exists() and not path.is_file():
        raise CuedropError(f"{path} is a folder or a pipe. Name a file that holds the table.")
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return ExcelSource(path, form)
    if start.startswith(_PARQUET) or path.suffix.lower() == ".parquet":
        return ParquetSource(path)
    text = TextFile(path, form.encoding)
    if JsonLinesSource.recognises(text):
        return JsonLinesSource(text)
    return DelimitedSource(text, form)
