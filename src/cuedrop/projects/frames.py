"""A project's answers as a table."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import polars as pl

from cuedrop.projects.cards import card_columns, hidden_names
from cuedrop.projects.history import Entry
from cuedrop.projects.settings import Settings
from cuedrop.scoring import beside, cells_frame
from cuedrop.tables import Table

_LABEL_SCHEMA: dict[str, Any] = {
    "query_id": pl.Int64,
    "row": pl.Int64,
    "annotator": pl.String,
    "label": pl.String,
    "status": pl.String,
    "hidden": pl.String,
    "shown": pl.String,
    "revealed": pl.Boolean,
    "asked_at": pl.String,
    "answered_at": pl.String,
    "seconds": pl.Float64,
    "note": pl.String,
    "revisions": pl.String,
    "origin": pl.String,
}


def labels_frame(entries: Sequence[Entry], table: Table, settings: Settings) -> pl.DataFrame:
    """One row a query: what became of it, then the row that it was about."""
    columns = card_columns(table, settings)
    facts = pl.DataFrame(
        [_facts(entry, columns, settings) for entry in entries], _LABEL_SCHEMA, orient="row"
    )
    left_out = set(table.names).difference(columns, [settings.id_column])
    rows = table.drop(*left_out).take([entry.row for entry in entries])
    return beside(facts, cells_frame(rows))


def _facts(entry: Entry, columns: Sequence[str], settings: Settings) -> tuple[object, ...]:
    hidden = hidden_names(entry, settings)
    revisions = [{"label": label, "at": _time(at)} for label, at in entry.revisions]
    return (
        entry.id,
        entry.row,
        entry.annotator,
        entry.label,
        entry.status,
        _json(hidden),
        _json([name for name in columns if name not in hidden]),
        entry.revealed,
        _time(entry.asked_at),
        _time(entry.changed_at) if entry.status in ("answered", "skipped") else None,
        entry.seconds,
        entry.note or None,
        _json(revisions),
        entry.origin,
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
