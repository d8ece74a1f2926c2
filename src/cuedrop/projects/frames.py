"""The tables that a project gives out: its answers, and rows with their predictions."""

import json
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import polars as pl

from cuedrop.projects.cards import card_columns, hidden_names
from cuedrop.projects.history import Entry
from cuedrop.projects.settings import Settings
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
    return _beside(facts, cells_frame(rows))


def predictions_frame(rows: pl.DataFrame, features: Any, model: Any) -> pl.DataFrame:
    """The rows as they came, then each one's prediction and its probabilities."""
    classes = model.classes_.tolist()
    chances = model.predict_proba(features) if len(rows) else np.empty((0, len(classes)))
    scores = {f"probability_{name}": chances[:, code] for code, name in enumerate(classes)}
    predicted = pl.Series(classes).gather(chances.argmax(axis=1))
    return _beside(rows, pl.DataFrame({"prediction": predicted, **scores}))


def cells_frame(table: Table) -> pl.DataFrame:
    """The values as they came: text as written, and a typed source's own types."""
    return pl.DataFrame({column.name: column.cells for column in table.columns}, nan_to_null=True)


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


def _beside(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Join side by side. A name on the right that is taken gets a number."""
    taken = {name.casefold() for name in left.columns}
    renamed = []
    for column in right:
        name = _free_name(column.name, taken)
        taken.add(name.casefold())
        renamed.append(column.alias(name))
    return left.hstack(renamed)


def _free_name(name: str, taken: Collection[str]) -> str:
    candidates = (name if n == 1 else f"{name}_{n}" for n in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
