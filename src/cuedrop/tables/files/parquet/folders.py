"""Which parts a folder has, and which columns their folders' names stand for."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files.parquet.parts import Part, explained
from cuedrop.tables.files.source import driver

_HIVE_GAP = "__HIVE_DEFAULT_PARTITION__"
_NO_ROWS = re.compile(
    r"(readme|licen[cs]e|manifest|metadata|schema)(\.\w+)?|.*\.md|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


def is_delta(folder: Path) -> bool:
    return (folder / "_delta_log").is_dir()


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
        size = int(pl.DataFrame(table.get_add_actions())["size_bytes"].sum())
        found = []
        if split_delta and (names := table.metadata().partition_columns):
            found = pl.scan_delta(table).select(names).unique().sort(names).collect().to_dicts()
    return {_place_of(keys): Part(folder, keys, table.version(), size) for keys in found or [{}]}


def _data_files(folder: Path) -> list[Path]:
    """A folder's Parquet files, whatever their names. Nothing that may hold rows is passed over."""
    paths = list(_files_below(folder, {}))
    homes = {home for path in paths for home in path.resolve().parents}
    if tables := sorted(filter(is_delta, homes)):
        raise CuedropError(
            f"{folder} has files of the Delta table {tables[0]}, whose log alone says which rows "
            "were deleted. Name that table's own folder."
        )
    if any(path.name.endswith(".metadata.json") for path in paths) or any(
        (home / ".hoodie").is_dir() for home in homes
    ):
        raise CuedropError(
            f"{folder} holds an Iceberg or Hudi table, whose files include deleted rows. "
            "Export its current rows as Parquet."
        )
    if not (files := [path for path in paths if path.is_file() and is_parquet(path)]):
        raise CuedropError(f"{folder} holds no Parquet files. Name a table, or a folder of those.")
    for path in sorted({*paths} - {*files}):
        if not _NO_ROWS.fullmatch(path.name):
            raise CuedropError(
                f"{path} is damaged or not Parquet, so any rows in it would be lost. Write it "
                "again as Parquet. If it holds no rows, move it away or begin its name with _."
            )
    return files


def _files_below(folder: Path, seen: dict[Path, Path]) -> Iterator[Path]:
    """In order, through links, and without writers' `_temporary` and `.crc`."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(("_", ".")) and "=" not in path.name:
            continue
        if not path.exists():
            raise CuedropError(f"{path} is a link that leads nowhere. Mend it, or remove it.")
        if (first := seen.setdefault(path.resolve(), path)) != path:
            raise CuedropError(
                f"{first} and {path} are the same, so their rows would count twice. "
                "Remove the link, or begin its name with _."
            )
        yield from _files_below(path, seen) if path.is_dir() else [path]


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
