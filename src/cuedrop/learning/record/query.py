"""A question for an annotator: one row, with some attributes hidden."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Self

from cuedrop.learning.record.question import Reason
from cuedrop.learning.record.record import Record
from cuedrop.tables import Column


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

    @classmethod
    def of(cls, record: Record, columns: tuple[Column, ...]) -> Self:
        facts = record.id, record.row, record.annotator, record.hidden, record.revealed
        return cls(*facts, record.question.reason, columns)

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
