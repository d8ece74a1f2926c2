"""Files, folders and databases as batches of untyped cells. Each format is one `Source`."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from cuedrop.datasets import SAMPLES
from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.files.database import URI, DatabaseSource, source_name
from cuedrop.tables.files.delimited import DelimitedSource
from cuedrop.tables.files.excel.sheets import ExcelSource
from cuedrop.tables.files.json_lines import JsonLinesSource
from cuedrop.tables.files.parquet.folders import find_parts, is_parquet
from cuedrop.tables.files.parquet.parts import Part
from cuedrop.tables.files.parquet.source import ParquetSource
from cuedrop.tables.files.source import ReadOptions, Source
from cuedrop.tables.files.text import TextFile

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SQLITE = b"SQLite format 3\0"


@contextmanager
def open_source(location: str | PathLike[str], options: ReadOptions) -> Iterator[Source]:
    if not isinstance(location, str | PathLike):
        raise CuedropError(
            f"Expected a file's path, but got a {type(location).__name__}. "
            "For a frame, use Table(frame)."
        )
    name = source_name(location)
    try:
        source = _open(str(location), name, options)
        if options.query is not None and not isinstance(source, DatabaseSource):
            raise CuedropError(f"{name} is not a database. Leave out --query.")
        yield source
    except OSError as error:
        raise CuedropError(
            f"Cannot read {name}: {error.strerror or error}. Check the path and its permissions."
        ) from None


def _open(location: str, name: str, options: ReadOptions) -> Source:
    if location.startswith("sample:"):
        if (sample := name.removeprefix("sample:")) not in SAMPLES:
            raise unknown_name("sample", sample, SAMPLES)
        source = _open_path(SAMPLES[sample].path, options)
        source.kinds = SAMPLES[sample].kinds
        return source
    if location.startswith("sqlite:"):
        return _open_path(Path(name).expanduser(), options)
    if not (uri := URI.fullmatch(location)):
        return _open_path(Path(location).expanduser(), options)
    if uri[1].lower().partition("+")[0] not in ("postgresql", "postgres"):
        raise CuedropError(
            f"Cannot read {name}: an address must begin with postgresql:// or sqlite:. "
            "Save anything else as a file first."
        )
    return DatabaseSource(location, options.query)


def _open_path(path: Path, options: ReadOptions) -> Source:
    """Choose the format by what the file holds, since its name may say anything."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise CuedropError(f"{path} is a pipe or a device. Name a file that holds the table.")
    if path.is_dir():
        return ParquetSource(path, *find_parts(path).values())
    with path.open("rb") as file:
        start = file.read(16)
    if start == _SQLITE:
        return DatabaseSource(path, options.query)
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return ExcelSource(path, options)
    if is_parquet(path):
        return ParquetSource(path, Part(path))
    text = TextFile(path, options.encoding, options.like)
    if JsonLinesSource.recognises(text):
        return JsonLinesSource(text)
    return DelimitedSource(text, options)
