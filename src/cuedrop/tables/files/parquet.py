"""A Parquet file, a folder of them, or a Delta table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import polars as pl
from polars.exceptions import PanicException, PolarsError

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source, driver, first_line
from cuedrop.tables.frames import simplified_frame

_BATCH_CELLS = 10_000_000
_PANDAS_INDEX = "__index_level_"
_HIVE_GAP = "__HIVE_DEFAULT_PARTITION__"
_DELTA_LOG = "_delta_log"


def is_delta(folder: Path) -> bool:
    return (folder / _DELTA_LOG).is_dir()


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".parquet" or file.read(5) == b"PAR1\x15"


def data_files(folder: Path) -> list[Path]:
    """A folder's Parquet files, whatever their names, without writers' `_temporary` and `.crc`."""
    paths = sorted(folder.rglob("*"))
    logs = [path.parent for path in paths if path.name == _DELTA_LOG]
    if tables := [*logs, *filter(is_delta, folder.resolve().parents)]:
        raise CuedropError(
            f"{folder} has files of the Delta table {tables[0]}, whose log alone says which rows "
            "were deleted. Name that table's own folder."
        )
    if any(path.name == ".hoodie" or path.name.endswith(".metadata.json") for path in paths):
        raise CuedropError(
            f"{folder} holds an Iceberg or Hudi table, whose files include deleted rows. "
            "Export its current rows as Parquet."
        )
    kept = (path for path in paths if not any(map(_is_litter, path.relative_to(folder).parts)))
    if not (files := [path for path in kept if path.is_file() and is_parquet(path)]):
        raise CuedropError(f"{folder} holds no Parquet files. Name a table, or a folder of those.")
    return files


def _is_litter(name: str) -> bool:
    return name.startswith(("_", ".")) and "=" not in name


def partition_keys(relative: Path) -> dict[str, str | None]:
    """The columns that a file's folders give. They stay text, or `zip=01234` would lose its 0.

    >>> partition_keys(Path("region=far%20north/2024/0.parquet"))
    {'region': 'far north'}
    """
    pairs = (folder.split("=", 1) for folder in relative.parent.parts if "=" in folder)
    return {unquote(key): None if text == _HIVE_GAP else unquote(text) for key, text in pairs}


class ParquetSource(Source):
    line_word = "row"

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), "delta" if is_delta(path) else "parquet")
        self._scans: dict[Path, tuple[pl.LazyFrame, int]] = {}
        empties = []
        for part in data_files(path) if path.is_dir() and not is_delta(path) else [path]:
            with _explained(part):
                scan = _scan(part, path)
                self._scans[part] = scan, scan.select(pl.len()).collect().item()
                empties.append(pl.DataFrame(schema=scan.collect_schema()))
        # Files that were written months apart may differ in their columns and types.
        with _explained(path):
            self._no_rows = pl.concat(empties, how="diagonal_relaxed")
        limits.check_columns(self._no_rows.width, path)

    def batches(self) -> Iterator[Batch]:
        step, row = _BATCH_CELLS // max(1, self._no_rows.width), 1
        for part, (scan, height) in self._scans.items():
            for start in range(0, height, step):
                with _explained(part):
                    cells = scan.slice(start, step).collect()
                    cells = pl.concat([self._no_rows, cells], how="diagonal_relaxed")
                cells = cells[[n for n in cells.columns if not n.startswith(_PANDAS_INDEX)]]
                yield Batch.numbered(simplified_frame(cells), row + start)
            row += height

    def has_more_rows_than(self, limit: int) -> bool:
        return sum(height for _, height in self._scans.values()) > limit


def _scan(part: Path, root: Path) -> pl.LazyFrame:
    if is_delta(part):
        return pl.scan_delta(str(part.absolute()))
    keys = partition_keys(part.relative_to(root))
    scan = pl.scan_parquet(part.absolute(), glob=False, hive_partitioning=False)
    return scan.with_columns(pl.lit(text, pl.String).alias(key) for key, text in keys.items())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    failures: tuple[type[BaseException], ...] = (PolarsError, PanicException)
    if is_delta(path):
        failures += (driver("deltalake", "delta").exceptions.DeltaError,)
    try:
        yield
    except failures as error:
        kind = "a Delta table" if is_delta(path) else "Parquet"
        raise CuedropError(
            f"{path} is empty, damaged or not {kind} ({first_line(error)}). "
            "Fetch or write it again."
        ) from error
