"""A project's answers as a table."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import polars as pl

from cuedrop.learning import Record
from cuedrop.projects.state import Setup
from cuedrop.scoring import beside, cells_frame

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


def labels_frame(records: Sequence[Record], setup: Setup) -> pl.DataFrame:
    """One row a query: what became of it, then the row that it was about."""
    table, settings, columns = setup.table, setup.settings, setup.visibility.names
    facts = pl.DataFrame(
        [_facts(record, columns) for record in records], _LABEL_SCHEMA, orient="row"
    )
    if plan := settings.plan:
        arms = [None if record.arm is None else plan.arms[record.arm].name for record in records]
        facts = facts.with_columns(
            pl.Series("arm", arms, pl.String),
            pl.Series("chance", [record.chance for record in records], pl.Float64),
        )
    left_out = set(table.names).difference(columns, [settings.id_column])
    rows = table.drop(*left_out).take([record.row for record in records])
    return beside(facts, cells_frame(rows))


def _facts(record: Record, columns: Sequence[str]) -> tuple[object, ...]:
    hidden = record.hidden
    revisions = [{"label": label, "at": _time(at)} for label, at in record.revisions]
    return (
        record.id,
        record.row,
        record.annotator,
        record.label,
        record.status,
        _json(hidden),
        _json([name for name in columns if name not in hidden]),
        record.revealed,
        _time(record.asked_at),
        _time(record.changed_at) if record.status in ("answered", "skipped") else None,
        record.seconds,
        record.note or None,
        _json(revisions),
        record.origin,
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _time(moment: datetime | None) -> str | None:
    return None if moment is None else moment.isoformat(timespec="milliseconds")
