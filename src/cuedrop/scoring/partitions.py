"""A folder of Parquet files as one data set, with `column=value` folders as columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from cuedrop.errors import CuedropError

_BATCH_CELLS = 4_000_000
_HIVE_GAP = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Partition:
    root: Path
    relative: Path

    @property
    def path(self) -> Path:
        return self.root / self.relative

    @property
    def keys(self) -> dict[str, str | None]:
        """The columns that its folders' names give.

        >>> Partition(Path("loans"), Path("region=far%20north/2024/0.parquet")).keys
        {'region': 'far north'}
        """
        pairs = (folder.split("=", 1) for folder in self.relative.parent.parts if "=" in folder)
        return {unquote(key): None if text == _HIVE_GAP else unquote(text) for key, text in pairs}

    def under(self, root: Path) -> "Partition":
        """Its counterpart in another data set."""
        return replace(self, root=root)


def find_partitions(root: Path) -> list[Partition]:
    """In the order of their paths, without the `_temporary` and `.crc` that writers leave."""
    found = (path.relative_to(root) for path in root.rglob("*.parquet") if path.is_file())
    kept = sorted(path for path in found if not any(map(_is_litter, path.parts)))
    if not kept:
        raise CuedropError(f"{root} holds no .parquet files. Name a table, or a folder of those.")
    return [Partition(root, path) for path in kept]


def parquet_batches(partition: Partition) -> Iterator[pl.DataFrame]:
    """At least one batch, so that an empty file still gives its columns."""
    keys = [pl.lit(text, pl.String).alias(key) for key, text in partition.keys.items()]
    try:
        scan = pl.scan_parquet(partition.path, glob=False, hive_partitioning=False)
        rows = scan.select(pl.len()).collect().item()
        size = max(1, _BATCH_CELLS // len(scan.collect_schema()))
        for start in range(0, max(rows, 1), size):
            yield scan.slice(start, size).with_columns(keys).collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        raise CuedropError(
            f"Cannot read it as Parquet ({str(error).splitlines()[0]}). "
            "Mend or remove it; on a cluster, check that every worker can see it."
        ) from error


def _is_litter(name: str) -> bool:
    return name.startswith(("_", ".")) and "=" not in name
