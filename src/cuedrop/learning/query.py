"""A question for an annotator, and the record of what became of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Literal, TypeAlias

from cuedrop.tables import Column

Status: TypeAlias = Literal["pending", "answered", "skipped", "released"]


@dataclass(frozen=True)
class Reason:
    """Why a query hides what it hides. It can give a hidden value away: keep it from annotators.

    The drop-out rules also give the riskiest `pair` of attributes and its `risk` by eq. 1.
    """

    text: str = ""
    pair: tuple[str, str] | None = None
    risk: float | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Record:
    """All that a learner remembers of one query."""

    id: int
    row: int
    annotator: str | None
    hidden: tuple[str, ...]
    status: Status = "pending"
    label: Hashable = None
    revealed: bool = False
    reason: Reason = Reason()


@dataclass(frozen=True)
class Query:
    """One row to label, with some attributes hidden. `row` is a position in the table."""

    id: int
    row: int
    annotator: str | None
    hidden: tuple[str, ...]
    revealed: bool
    reason: Reason
    _columns: tuple[Column, ...] = field(repr=False, compare=False)

    @cached_property
    def shown(self) -> dict[str, object]:
        """The typed values that the annotator may see, in the table's order. A gap is None."""
        return {column.name: column.value(self.row) for column in self._shown_columns()}

    @cached_property
    def display(self) -> dict[str, str]:
        """The same values, as they were written."""
        return {column.name: column.text(self.row) for column in self._shown_columns()}

    def _shown_columns(self) -> list[Column]:
        hidden = set(self.hidden)
        return [column for column in self._columns if column.name not in hidden]

    def _repr_html_(self) -> str:
        def cell(name: str) -> str:
            if name not in self.shown:
                return "<em>hidden</em>"
            return "<em>missing</em>" if self.shown[name] is None else escape(self.display[name])

        lines = "".join(
            f"<tr><th>{escape(column.name)}</th><td>{cell(column.name)}</td></tr>"
            for column in self._columns
        )
        return f"<table><caption>Query {self.id}, row {self.row}</caption>{lines}</table>"
