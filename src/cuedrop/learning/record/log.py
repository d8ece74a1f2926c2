"""Events, and the log that keeps them in order."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypeAlias

Details: TypeAlias = Mapping[str, Any]


class Event(NamedTuple):
    """One thing that happened. docs/internals/file-format.md lists the kinds and details."""

    position: int
    """Its place in the log, from 1."""
    kind: str
    query: int | None
    details: Details
    at: datetime | None = None


class Log(Protocol):
    def read(self, after: int) -> Iterable[Event]:
        """The events that come after this position, in order."""

    def append(self, event: Event) -> None: ...


class MemoryLog:
    def __init__(self) -> None:
        self._events: list[Event] = []

    def read(self, after: int) -> list[Event]:
        return self._events[after:]

    def append(self, event: Event) -> None:
        self._events.append(event)
