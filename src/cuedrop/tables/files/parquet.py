"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source
from cuedrop.tables.frames import simplified_frame

_BATCH_CELLS = 10_000_000
_PANDAS_INDEX = "__index_level_"


class ParquetSource(Source):
    line_word = "row"

    def __init__(self, path: Path) -> None:
        super().__init__(path, "parquet")
        with self._explained():
            self._scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
            self._width = len(self._scan.collect_schema())
            self._height: int = self._scan.select(pl.len()).collect().item()
        limits.check_columns(self._width, path)

    def batches(self) -> Iterator[Batch]:
        step = _BATCH_CELLS // max(1, self._width)
        for start in range(0, self._height, step):
            with self._explained():
                cells = self._scan.slice(start, step).collect()
            cells = cells[[name for name in cells.columns if not name.startswith(_PANDAS_INDEX)]]
            yield Batch.numbered(simplified_frame(cells), start + 1)

    def has_more_rows_than(self, limit: int) -> bool:
        return self._height > limit

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise CuedropError(
                f"{self.path} is empty, damaged or not a Parquet file. Fetch or write it again."
            ) from error
