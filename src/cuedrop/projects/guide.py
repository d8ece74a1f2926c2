"""What annotators are told about the task, its columns and its classes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict, ValidationError

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.toml_files import read_toml


@dataclass(frozen=True, kw_only=True)
class Guide:
    """`descriptions` and `units` are keyed by column; `classes` says what each class means."""

    title: str = ""
    guidelines: str = ""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class _ColumnSection(_Section):
    description: str = ""
    unit: str = ""


class _GuideFile(_Section):
    title: str = ""
    guidelines: str = ""
    columns: dict[str, _ColumnSection] = {}
    classes: dict[str, str] = {}


def read_guide(path: str | os.PathLike[str]) -> Guide:
    """Read a guide from a TOML file, whose keys docs/projects.md lists."""
    try:
        file = _GuideFile.model_validate(read_toml(path, "guide"))
    except ValidationError as error:
        raise CuedropError(f"In the guide {path}: {_explained(error)}") from error
    columns = file.columns.items()
    return Guide(
        title=file.title,
        guidelines=file.guidelines,
        descriptions={name: about.description for name, about in columns if about.description},
        units={name: about.unit for name, about in columns if about.unit},
        classes=file.classes,
    )


def _explained(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        section = _ColumnSection if len(fault["loc"]) > 1 else _GuideFile
        return str(unknown_name("key", fault["loc"][-1], section.model_fields))
    if fault["type"] == "string_type":
        return f"{place} must be text. Put it in quotes."
    return f"{place} must be a section. Write [{place}] on a line of its own."
