"""Reading a table of opinions, which may be an export."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Self

from cuedrop.audit import exports
from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.projects.exchange.layout import Layout
from cuedrop.projects.exchange.matching import Match
from cuedrop.projects.labels import read_labels
from cuedrop.projects.record.people import checked_name
from cuedrop.projects.setup import Setup
from cuedrop.tables import Table, fold


class Stamp(NamedTuple):
    """Recognises an exported answer, in its own project or any other: it travels with the answer.

    The times are those of the export, as text that sorts. The name is folded.
    """

    query: str
    annotator: str
    asked_at: str
    changed_at: str

    @classmethod
    def of(cls, record: Record) -> Self:
        changed_at = time_text(record.trail.changed_at) or ""
        if not cls.is_stored_in(record):
            asked_at = time_text(record.trail.asked_at) or ""
            return cls(str(record.id), fold(str(record.annotator)), asked_at, changed_at)
        stamp = cls(*json.loads(str(record.remarks.source)))
        return stamp._replace(changed_at=changed_at) if record.trail.revisions else stamp

    @staticmethod
    def is_stored_in(record: Record) -> bool:
        return record.origin != "queue" and (record.remarks.source or "").startswith("[")


@dataclass(frozen=True)
class Opinion:
    row: int
    annotator: str
    label: str
    hidden: tuple[str, ...]
    is_exported: bool
    """Whether it is a line of an export, even of one that has lost most of its columns."""
    query: str | None
    stamp: Stamp | None
    was_answered: bool
    is_ruling: bool


def time_text(moment: datetime | None) -> str | None:
    return None if moment is None else moment.isoformat(timespec="milliseconds")


def read_opinions(
    data: Table, label: str, annotator: str | None, match: Match | None, setup: Setup
) -> list[Opinion]:
    """One for each line of `data` that has a label."""
    layout, label = Layout(data, setup), data.resolve(label)
    if layout.names.get(label, "") == setup.settings.truth_column:
        raise CuedropError(f"{label!r} is the truth column. Name a column of opinions.")
    layout.refuse_a_leak(label)
    # Any other column of an export was added to it, by someone whom it does not name.
    if annotator is None and fold(label) == "label" and layout.column("annotator") is not None:
        annotator = "annotator"
    is_exported = layout.is_export or (fold(label), fold(annotator or "")) == ("label", "annotator")
    people = data[annotator].written().to_list() if annotator else [None] * len(data)
    query, status, origin, asked, answered = (
        exports.cells_of(data, name) if layout.is_export else [None] * len(data)
        for name in ("query_id", "status", "origin", "asked_at", "answered_at")
    )
    if layout.is_export:
        exports.refuse_two_owners(data, people)
    asked, answered = _times(asked), _times(answered)
    labels = read_labels(data, label, setup.settings.classes)
    labels = {
        line: one
        for line, one in labels.items()
        if origin[line] != "practice" and status[line] != exports.WITHDRAWN
    }
    if not labels:
        raise CuedropError(f"The column {label!r} holds no labels. Name the one that does.")
    masks = _masks(data, layout, setup.table)
    opinions = []
    for (line, answer), row in zip(
        labels.items(), layout.find_rows(list(labels), match), strict=True
    ):
        name = checked_name(people[line] or label)
        was_answered = status[line] in (None, "answered")
        began, changed = asked[line], answered[line] or (None if was_answered else asked[line])
        stamp = Stamp(query[line] or "", fold(name), began, changed) if began and changed else None
        is_ruling = origin[line] == "ruling" and fold(name) == "owner"
        facts = is_exported, query[line], stamp, was_answered, is_ruling
        opinions.append(Opinion(row, name, answer, masks[line], *facts))
    return opinions


def _times(cells: Sequence[str | None]) -> list[str | None]:
    """The times as they were exported, or None where an editor has lost that."""
    moments: list[datetime | None] = [None] * len(cells)
    for line, text in enumerate(cells):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text or "")
            moments[line] = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    if not any("." in text for text in cells if text):
        return [None] * len(cells)
    return list(map(time_text, moments))


def _masks(data: Table, layout: Layout, table: Table) -> list[tuple[str, ...]]:
    if (column := layout.column("hidden")) is None:
        return [()] * len(data)
    in_file = exports.listed_columns(data) if layout.is_export else {}

    def mask_of(names: list[str]) -> tuple[str, ...]:
        columns = (in_file.get(name, name) for name in names)
        hidden = {layout.renamed.get(name) or table.resolve(name) for name in columns}
        return tuple(name for name in table.names if name in hidden)

    masks = {text: mask_of(names) for text, names in exports.name_lists(column).items()}
    return [masks[text] for text in column.written()]
