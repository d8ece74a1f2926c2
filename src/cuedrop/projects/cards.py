"""What an annotator may see of a query."""

from collections.abc import Mapping
from dataclasses import dataclass

from cuedrop.projects.history import Entry, Status
from cuedrop.projects.settings import Settings
from cuedrop.tables import Table


@dataclass(frozen=True)
class Card:
    """One query as its annotator sees it: no hidden value, and no reason for the mask."""

    id: int
    row: int
    annotator: str
    status: Status
    label: str | None
    note: str
    revealed: bool
    columns: tuple[str, ...]
    shown: Mapping[str, object]
    display: Mapping[str, str]
    hidden: tuple[str, ...]
    can_reveal: bool


def card_columns(table: Table, settings: Settings) -> tuple[str, ...]:
    left_out = {*settings.exclude, settings.truth_column}
    return tuple(name for name in table.names if name not in left_out)


def hidden_names(entry: Entry, settings: Settings) -> tuple[str, ...]:
    """What the annotator had not seen by the end."""
    if entry.revealed:
        return tuple(name for name in entry.mask if name in settings.never_show)
    return entry.mask


def make_card(entry: Entry, table: Table, settings: Settings) -> Card:
    columns = card_columns(table, settings)
    hidden = {*hidden_names(entry, settings), *settings.never_show}
    shown = [table[name] for name in columns if name not in hidden]
    return Card(
        id=entry.id,
        row=entry.row,
        annotator=entry.annotator,
        status=entry.status,
        label=entry.label,
        note=entry.note,
        revealed=entry.revealed,
        columns=columns,
        shown={column.name: column.value(entry.row) for column in shown},
        display={column.name: column.text(entry.row) for column in shown},
        hidden=tuple(name for name in columns if name in hidden),
        can_reveal=not hidden.issubset(settings.never_show),
    )


def row_key(row: int, table: Table, settings: Settings) -> str | None:
    """The row's id, as written, if the project has an id column."""
    return None if settings.id_column is None else table[settings.id_column].text(row)
