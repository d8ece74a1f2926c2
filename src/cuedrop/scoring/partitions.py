"""A folder of Parquet files, or a Delta table, as parts that can be scored one by one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from cuedrop.errors import CuedropError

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
        with _explained():
            scan = self._scan()
            rows = scan.select(pl.len()).collect().item()
            size = max(1, _BATCH_CELLS // len(scan.collect_schema()))
            yield from scan.collect_batches(chunk_size=size) if rows else [scan.collect()]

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
        scan = pl.scan_delta(self.root, version=self.version)
        for key, value in self.keys.items():
            scan = scan.filter(pl.col(key).is_null() if value is None else pl.col(key) == value)
        return scan


def find_partitions(root: Path) -> list[Partition]:
    """In the order of their paths, or of their keys."""
    if (root / "_delta_log").is_dir():
        return _delta_partitions(root)
    found = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    kept = sorted(path for path in found if not any(map(_is_litter, path.parts)))
    if not kept:
        raise CuedropError(f"{root} holds no .parquet files. Name a table, or a folder of those.")
    return [Partition(root, path, _keys_of(path)) for path in kept]


def _keys_of(path: Path) -> dict[str, str | None]:
    """
    >>> _keys_of(Path("region=far%20north/2024/0.parquet"))
    {'region': 'far north'}
    """
    pairs = (folder.split("=", 1) for folder in path.parent.parts if "=" in folder)
    return {unquote(key): None if text == _HIVE_GAP else unquote(text) for key, text in pairs}


def _delta_partitions(root: Path) -> list[Partition]:
    from deltalake import DeltaTable

    with _explained():
        table = DeltaTable(root)
        names = table.metadata().partition_columns
        scan = pl.scan_delta(table)
        keys = scan.select(names).unique().sort(names).collect().to_dicts() if names else []
    return [DeltaPartition(root, _path_of(one), one, table.version()) for one in keys or [{}]]


def _path_of(keys: dict[str, Any]) -> Path:
    folders = (
        f"{quote(key, safe='')}={_HIVE_GAP if value is None else quote(str(value), safe='')}"
        for key, value in keys.items()
    )
    return Path(*folders, "0.parquet")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        raise CuedropError(
            f"Cannot read it as Parquet ({str(error).splitlines()[0]}). "
            "Mend or remove it; on a cluster, check that every worker can see it."
        ) from error


def _is_litter(name: str) -> bool:
    return name.startswith(("_", ".")) and "=" not in name
