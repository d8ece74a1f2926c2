"""The flags that say how to read a table, shared by every command that reads one."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.tables import ColumnSpec, Table


@dataclass(frozen=True)
class Reading:
    kind: Annotated[list[str] | None, typer.Option(metavar="COLUMN=KIND")] = None

    def read(
        self, source: str | PathLike[str], like: "Sequence[ColumnSpec] | None" = None
    ) -> "Table":
        from cuedrop.tables import read_table

        return read_table(source, like=like, kinds=dict(map(_parse_kind, self.kind or ())))

    def batches(
        self, source: str | PathLike[str], like: "Sequence[ColumnSpec]"
    ) -> "Iterator[Table]":
        from cuedrop.tables import read_batches

        return read_batches(source, like=like)


def _parse_kind(flag: str) -> tuple[str, str | list[str]]:
    declaration, ordered, levels = flag.partition("=ordered:")
    if ordered:
        return declaration, levels.split(",")
    name, equals, kind = flag.rpartition("=")
    if not equals:
        raise CuedropError(f"Write --kind as COLUMN=KIND, such as zip=category, not {flag!r}.")
    return name, kind


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading flags, and pass them to it as one `reading` argument."""
    flags = inspect.signature(Reading).parameters
    own = inspect.signature(command, eval_str=True).parameters
    parameters = [p for p in (*own.values(), *flags.values()) if p.name != "reading"]

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        reading = Reading(**{name: arguments.pop(name) for name in flags})
        command(**arguments, reading=reading)

    keywords = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in parameters]
    vars(with_flags)["__signature__"] = inspect.Signature(keywords)
    with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_flags
