"""A folder of Parquet files, or a Delta table, as parts that can be scored one by one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl
from polars.exceptions import PanicException, PolarsError

from cuedrop.errors import CuedropError
from cuedrop.tables import data_files, is_delta, partition_keys
from cuedrop.tables.files.source import driver, first_line

_BATCH_CELLS = 4_000_000
_HIVE_GAP = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Partition:
    """One Parquet file. `keys` are the columns that its `column=value` folders give."""

    root: Path
    relative: Path
    keys: dict[str, Any]

    def __str__(self) -> str:
        return str(self.root / self.relative)

    def batches(self) -> Iterator[pl.DataFrame]:
        """At least one batch, so that an empty file still gives its columns."""
        try:
            scan = self._scan()
            rows = scan.select(pl.len()).collect().item()
            size = max(1, _BATCH_CELLS // len(scan.collect_schema()))
            yield from scan.collect_batches(chunk_size=size) if rows else [scan.collect()]
        except (PolarsError, PanicException, OSError) as error:
            raise CuedropError(
                f"Cannot read it as Parquet ({first_line(error)}). "
                "Mend or remove it; on a cluster, check that every worker can read it."
            ) from error

    def _scan(self) -> pl.LazyFrame:
        scan = pl.scan_parquet(self.root / self.relative, glob=False, hive_partitioning=False)
        return scan.with_columns(pl.lit(text, pl.String).alias(k) for k, text in self.keys.items())


@dataclass(frozen=True)
class DeltaPartition(Partition):
    """The rows with these keys. Only the table's log knows which rows of its files still stand."""

    version: int

    def __str__(self) -> str:
        return str(self.root / self.relative.parent)

    def _scan(self) -> pl.LazyFrame:
        driver("deltalake", "delta")  # A worker may lack it.
        scan = pl.scan_delta(self.root, version=self.version)
        for key, value in self.keys.items():
            scan = scan.filter(pl.col(key).is_null() if value is None else pl.col(key) == value)
        return scan


def find_partitions(root: Path) -> list[Partition]:
    """In the order of their paths, or of their keys."""
    if is_delta(root):
        return _delta_partitions(root)
    files = [path.relative_to(root) for path in data_files(root)]
    return [Partition(root, path, partition_keys(path)) for path in files]


def _delta_partitions(root: Path) -> list[Partition]:
    deltalake = driver("deltalake", "delta")
    try:
        table = deltalake.DeltaTable(root)
        names = table.metadata().partition_columns
        scan = pl.scan_delta(table)
        keys = scan.select(names).unique().sort(names).collect().to_dicts() if names else []
    except (deltalake.exceptions.DeltaError, PolarsError) as error:
        raise CuedropError(f"Cannot read {root} as a Delta table ({first_line(error)}).") from error
    return [DeltaPartition(root, _path_of(one), one, table.version()) for one in keys or [{}]]


def _path_of(keys: dict[str, Any]) -> Path:
    folders = (
        f"{quote(key, safe='')}={_HIVE_GAP if value is None else quote(str(value), safe='')}"
        for key, value in keys.items()
    )
    return Path(*folders, "0.parquet")
