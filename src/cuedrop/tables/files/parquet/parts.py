"""The one scan of Parquet, in parts that can be read apart from each other."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl
from polars.exceptions import PanicException, PolarsError

from cuedrop.errors import CuedropError
from cuedrop.tables.files.source import driver, first_line

_BATCH_CELLS = 4_000_000


@dataclass(frozen=True)
class Part:
    """One file, with `keys` as further columns. Or, of a Delta table, the rows with those keys."""

    path: Path
    keys: dict[str, Any] = field(default_factory=dict)
    delta_version: int | None = None
    delta_bytes: int = 0

    def stored_bytes(self) -> int:
        with explained(self.path):
            return self.path.stat().st_size if self.delta_version is None else self.delta_bytes

    def empty(self) -> pl.DataFrame:
        with self._scan() as scan:
            return pl.DataFrame(schema=scan.collect_schema())

    def height(self) -> int:
        with self._scan() as scan:
            return int(scan.select(pl.len()).collect().item())

    def holds_throughout(self, condition: pl.Expr) -> bool:
        with self._scan() as scan:
            return bool(scan.select(condition.all()).collect().item())

    def frames(self) -> Iterator[pl.DataFrame]:
        """At least one, so that an empty file still gives its columns."""
        with self._scan() as scan:
            size = _BATCH_CELLS // max(1, len(scan.collect_schema()))
            yield from scan.collect_batches(chunk_size=size) if self.height() else [self.empty()]

    @contextmanager
    def _scan(self) -> Iterator[pl.LazyFrame]:
        keys, place = self.keys.items(), self.path.absolute()
        with explained(self.path, is_delta=self.delta_version is not None):
            if self.delta_version is None:
                scan = pl.scan_parquet(place, glob=False, hive_partitioning=False)
                yield scan.with_columns(pl.lit(text, pl.String).alias(key) for key, text in keys)
            else:
                scan = pl.scan_delta(place, version=self.delta_version)
                for key, value in keys:
                    column = pl.col(key)
                    scan = scan.filter(column.is_null() if value is None else column == value)
                yield scan


@contextmanager
def explained(path: Path, *, is_delta: bool = False) -> Iterator[None]:
    failures: tuple[type[BaseException], ...] = (PolarsError, PanicException)
    unsupported: tuple[type[BaseException], ...] = ()
    if is_delta:
        errors = driver("deltalake", "delta").exceptions
        failures, unsupported = (*failures, errors.DeltaError), (errors.DeltaProtocolError,)
    try:
        yield
    except unsupported as error:
        raise CuedropError(
            f"{path} uses a feature of Delta that cannot be read here ({first_line(error)}). "
            "Export its current rows as Parquet."
        ) from error
    except failures as error:
        raise CuedropError(
            f"{path} is empty, damaged or not {'a Delta table' if is_delta else 'Parquet'} "
            f"({first_line(error)}). Fetch or write it again."
        ) from error
    except OSError as error:
        raise CuedropError(
            f"Cannot read {path} ({first_line(error)}). Check the path and its permissions, "
            "on a cluster for every worker."
        ) from error
