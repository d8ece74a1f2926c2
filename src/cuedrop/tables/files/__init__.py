"""Files as batches of untyped cells. Each format is one `Source`."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from cuedrop.datasets import SAMPLES
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.files.delimited import DelimitedSource
from cuedrop.tables.files.excel.sheets import ExcelSource
from cuedrop.tables.files.json_lines import JsonLinesSource
from cuedrop.tables.files.parquet import ParquetSource
from cuedrop.tables.files.source import ReadOptions, Source
from cuedrop.tables.files.text import TextFile

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1\x15"


@contextmanager
def open_source(location: str | PathLike[str], options: ReadOptions) -> Iterator[Source]:
    if not isinstance(location, str | PathLike):
        raise CuedropError(
            f"Expected a file's path, but got a {type(location).__name__}. "
            "For a frame, use Table(frame)."
        )
    is_sample, name = str(location).startswith("sample:"), str(location).removeprefix("sample:")
    if is_sample and name not in SAMPLES:
        raise unknown_name("sample", name, SAMPLES)
    path = SAMPLES[name].path if is_sample else Path(location).expanduser()
    try:
        source = _open_file(path, options)
        source.kinds = SAMPLES[name].kinds if is_sample else {}
        yield source
    except OSError as error:
        raise CuedropError(
            f"Cannot read {path}: {error.strerror or error}. Check the path and its permissions."
        ) from error


def _open_file(path: Path, options: ReadOptions) -> Source:
    """Choose the format by what the file holds, since its name may say anything."""
    if path.exists() and not path.is_file():
        raise CuedropError(f"{path} is a folder or a pipe. Name a file that holds the table.")
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return ExcelSource(path, options)
    if start.startswith(_PARQUET) or path.suffix.lower() == ".parquet":
        return ParquetSource(path)
    text = TextFile(path, options.encoding)
    if JsonLinesSource.recognises(text):
        return JsonLinesSource(text)
    return DelimitedSource(text, options)
