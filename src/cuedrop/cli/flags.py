"""Declaring flags: one at a time, or as a dataclass that a command takes as one argument."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def option(metavar: str | None, description: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=description)


ProjectFile = Annotated[Path, typer.Argument(help="The project's file.")]
AsJson = Annotated[bool, option(None, "Print JSON.", "--json")]
Plugins = Annotated[list[str] | None, option("MODULE:NAME", "Let the project import this again.")]
ClassMap = Annotated[
    list[str] | None,
    option(
        "WORD=CLASS,...",
        "The class that each word for an outcome means. WORD= means that it is not known yet.",
        "--map",
    ),
]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: each dataclass among its arguments as a flag a field."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flags = [flag for p in own for flag in fields.get(p.name, {p.name: p}).values()]

    @functools.wraps(command)
    def with_flags(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    keywords = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in flags]
    vars(with_flags)["__signature__"] = inspect.Signature(keywords)
    with_flags.__annotations__ = {p.name: p.annotation for p in flags}
    return with_flags


Matching = Annotated[
    Literal["id", "order"] | None,
    option(None, "Trust the ids though other values differ, or take the lines in the rows' order."),
]
DryRun = Annotated[bool, option(None, "Say what would happen, and change nothing.", "--dry-run")]
Favourable = Annotated[
    str | None, option("CLASS", "The class that counts as selected, for --protected.")
]
