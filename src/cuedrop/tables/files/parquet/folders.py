"""Which parts a folder has, and which columns their folders' names stand for."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files.parquet.parts import Part, explained
from cuedrop.tables.files.source import driver

_HIVE_GAP = "__HIVE_DEFAULT_PARTITION__"
_DELTA_LOG = "_delta_log"


def is_delta(folder: Path) -> bool:
    return (folder / _DELTA_LOG).is_dir()


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".parquet" or file.read(5) == b"PAR1\x15"


def find_parts(folder: Path, *, split_delta: bool = False) -> dict[Path, Part]:
    """Each part by its place in the folder, in order. A Delta table is one part unless split."""
    if not is_delta(folder):
        places = (path.relative_to(folder) for path in _data_files(folder))
        return {place: Part(folder / place, _keys_of(place)) for place in places}
    with explained(folder, is_delta=True):
        table = driver("deltalake", "delta").DeltaTable(folder)
        found = []
        if split_delta and (names := table.metadata().partition_columns):
            found = pl.scan_delta(table).select(names).unique().sort(names).collect().to_dicts()
    return {_place_of(keys): Part(folder, keys, table.version()) for keys in found or [{}]}


def _data_files(folder: Path) -> list[Path]:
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


def _keys_of(place: Path) -> dict[str, str | None]:
    """The columns that a file's folders give. They stay text, or `zip=01234` would lose its 0.

    >>> _keys_of(Path("region=far%20north/2024/0.parquet"))
    {'region': 'far north'}
    """
    pairs = (folder.split("=", 1) for folder in place.parent.parts if "=" in folder)
    return {unquote(key): None if text == _HIVE_GAP else unquote(text) for key, text in pairs}


def _place_of(keys: dict[str, Any]) -> Path:
    folders = (
        f"{quote(key, safe='')}={_HIVE_GAP if value is None else quote(str(value), safe='')}"
        for key, value in keys.items()
    )
    return Path(*folders, "0.parquet")
