"""What a person says that they go by: which values of which attributes point to which class."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

Cues: TypeAlias = Mapping[Any, Mapping[str, Any]]
"""A statement as users write it, and as the log holds it: {class: {attribute: direction}}."""


@dataclass(frozen=True)
class Limits:
    """A limit is a number, an ISO date or an ordered level.

    With both, the values between them are meant if there are any, and otherwise those outside.
    """

    above: float | str | None = None
    below: float | str | None = None


Direction: TypeAlias = str | Limits | tuple[str, ...]
""""high", "low", "extreme" or "missing"; limits; or some levels or words."""


class StatedCue(NamedTuple):
    label: Hashable
    attribute: str
    direction: Direction


Statement: TypeAlias = tuple[StatedCue, ...]
"""An empty one says that the person was asked, and named nothing."""


def cues_of(statement: Statement) -> dict[Any, dict[str, Any]]:
    """
    >>> cues_of((StatedCue("no", "debt", Limits(above=30)), StatedCue("no", "home", ("rent",))))
    {'no': {'debt': {'above': 30}, 'home': ['rent']}}
    """
    cues: dict[Any, dict[str, Any]] = {}
    for label, attribute, direction in statement:
        written: object = list(direction) if isinstance(direction, tuple) else direction
        if isinstance(direction, Limits):
            written = {side: limit for side, limit in vars(direction).items() if limit is not None}
        cues.setdefault(label, {})[attribute] = written
    return cues


def statement_of(cues: Cues) -> Statement:
    """The inverse of `cues_of`. It checks nothing."""
    return tuple(
        StatedCue(label, attribute, _direction_of(written))
        for label, own in cues.items()
        for attribute, written in own.items()
    )


def _direction_of(written: Any) -> Direction:
    if isinstance(written, str):
        return written
    return Limits(**written) if isinstance(written, Mapping) else tuple(written)
