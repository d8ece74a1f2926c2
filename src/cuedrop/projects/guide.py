"""What annotators are told about the task, its columns and its classes."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError, unknown_name


@dataclass(frozen=True, kw_only=True)
class Guide:
    """`descriptions` and `units` are keyed by column; `classes` says what each class means."""

    title: str = ""
    guidelines: str = ""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)


def read_guide(path: str | os.PathLike[str]) -> Guide:
    """Read a guide from a TOML file, whose keys docs/projects.md lists."""
    try:
        return _parse(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise CuedropError(f"Cannot read the guide {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CuedropError(f"The guide {path} is not UTF-8. Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, CuedropError) as error:
        raise CuedropError(f"In the guide {path}: {error}") from error


def _parse(document: dict[str, Any]) -> Guide:
    _section(document, "", keys=("title", "guidelines", "columns", "classes"))
    columns = {
        name: _section(about, f"columns.{name}", keys=("description", "unit"))
        for name, about in _section(document.get("columns", {}), "columns").items()
    }
    classes = _section(document.get("classes", {}), "classes")

    def by_column(key: str) -> dict[str, str]:
        return {name: _text(about, key) for name, about in columns.items() if key in about}

    return Guide(
        title=_text(document, "title"),
        guidelines=_text(document, "guidelines"),
        descriptions=by_column("description"),
        units=by_column("unit"),
        classes={name: _text(classes, name) for name in classes},
    )


def _section(value: object, name: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CuedropError(f"{name} must be a section. Write [{name}] on a line of its own.")
    for key in value:
        if keys and key not in keys:
            raise unknown_name("key", key, keys)
    return value


def _text(section: Mapping[str, object], key: str) -> str:
    value = section.get(key, "")
    if not isinstance(value, str):
        raise CuedropError(f"{key} must be text. Put it in quotes.")
    return value.strip()
