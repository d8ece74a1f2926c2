"""Names for the things that a simulation compares."""

from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from typing import TypeVar

T = TypeVar("T")


def name_of(part: object, registry: Mapping[str, object]) -> str:
    """Name a sampler, a hiding policy or an annotator: by its registered name if it has one."""
    if isinstance(part, str):
        return part
    for name, registered in registry.items():
        if type(part) is type(registered) and part == registered:
            return name
    if is_dataclass(part) and " at 0x" not in repr(part):
        return repr(part)
    return getattr(part, "__name__", type(part).__name__)


def by_unique_name(named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Key things by their names, numbering those that share one.

    >>> by_unique_name([("a", 1), ("a", 2)])
    {'a': 1, 'a (2)': 2}
    """
    unique: dict[str, T] = {}
    for name, thing in named:
        free, number = name, 1
        while free in unique:
            number += 1
            free = f"{name} ({number})"
        unique[free] = thing
    return unique
