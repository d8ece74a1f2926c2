"""Bringing in opinions that were given before the project began."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.projects.labels import read_labels
from cuedrop.projects.people import checked_name
from cuedrop.projects.settings import Settings
from cuedrop.projects.storage.store import Store
from cuedrop.tables import Table, warn


def read_opinions(
    data: Table, label: str, annotator: str | None, table: Table, settings: Settings
) -> list[dict[str, Any]]:
    """The details of an `imported` event for each row of `data` that has a label."""
    _refuse_a_leak(label, table, settings)
    labels = read_labels(data, data.resolve(label), settings.classes)
    if not labels:
        raise CuedropError(f"The column {label!r} holds no labels. Name the one that does.")
    rows = _project_rows(data, list(labels), table, settings)
    repeats: Counter[tuple[int, str]] = Counter()
    opinions = []
    for (line, answer), row in zip(labels.items(), rows, strict=True):
        name = checked_name((annotator and data[annotator].text(line)) or data.resolve(label))
        repeats[row, name] += 1
        opinions.append(
            {
                "row": row,
                "annotator": name,
                "label": answer,
                "hidden": () if "hidden" in table else _hidden(data, line, table),
                "source": f"{row}:{repeats[row, name]}:{name}",
            }
        )
    return opinions


def save_opinions(store: Store, opinions: Sequence[dict[str, Any]]) -> int:
    """Log those that are new or changed, all or none, and count them."""
    with store.writing() as history:
        start = history.position
        known = {record.source: record for record in history.records if record.origin == "import"}
        # An export of this very project holds nothing new.
        given = {(r.row, r.annotator, r.label) for r in history.records if r.origin != "import"}
        for opinion in opinions:
            if (opinion["row"], opinion["annotator"], opinion["label"]) in given:
                continue
            if (record := known.get(opinion["source"])) is None:
                store.append("imported", history.next_id, **opinion)
            elif record.label != opinion["label"]:
                store.append("revised", record.id, label=opinion["label"])
        return history.position - start


def _refuse_a_leak(label: str, table: Table, settings: Settings) -> None:
    if label not in table:
        return
    name = table.resolve(label)
    if name == settings.truth_column:
        raise CuedropError(f"{name!r} is the truth column. Name a column of opinions.")
    if name not in settings.exclude:
        raise CuedropError(
            f"The project uses a column {name!r}, so the model would read these answers off it. "
            "Start a project that excludes it or, if this is another column, rename it."
        )


def _project_rows(data: Table, lines: list[int], table: Table, settings: Settings) -> list[int]:
    """Find rows by the id column, else by a `row` column as exported, else by their order."""
    if settings.id_column is not None and settings.id_column in data:
        return _look_up(data, settings.id_column, lines, table[settings.id_column].written())
    if "row" in data and "row" not in table:
        rows = _look_up(data, "row", lines, map(str, range(len(table))))
    elif len(data) == len(table):
        rows = lines
    else:
        key = "" if settings.id_column is None else f"the id column {settings.id_column!r}, or "
        raise CuedropError(
            f"Cannot tell which of the project's {len(table):,} rows these {len(data):,} are "
            f"about. Add {key}a column 'row' that counts from 0."
        )
    unseen = (*settings.exclude, settings.truth_column)
    shared = [name for name in table.names if name in data and name not in unseen]
    if not shared and rows is lines:
        warn("The rows were matched by their order alone, since no column is also the project's.")
    _check_same_cells(data.take(lines), table.take(rows), shared)
    return rows


def _look_up(data: Table, column: str, lines: list[int], keys: Iterable[str]) -> list[int]:
    rows: dict[str, int | None] = {}
    for row, key in enumerate(keys):
        rows[key] = None if key in rows else row
    found = []
    for key in (data[column].text(line) for line in lines):
        if (match := rows.get(key)) is None:
            count = "several rows" if key in rows else "no row"
            raise CuedropError(f"The project has {count} with {column} {key!r}. Mend or remove it.")
        found.append(match)
    return found


def _check_same_cells(data: Table, table: Table, names: list[str]) -> None:
    """One column may have been edited, or only share a name; if most differ, so do the rows."""

    def differs(name: str) -> bool:
        theirs, ours = data[name], table[name]
        if theirs.kind == ours.kind and ours.kind in ("number", "date"):
            return not np.allclose(theirs.numbers, ours.numbers, rtol=1e-12, equal_nan=True)
        return not theirs.written().equals(ours.written())

    differing = list(filter(differs, names))
    if 2 * len(differing) > len(names):
        raise CuedropError(
            f"The column {differing[0]!r} differs from the project's, so the rows may be in "
            "another order. Give a column 'row' that counts the project's rows from 0."
        )


def _hidden(data: Table, line: int, table: Table) -> tuple[str, ...]:
    text = data["hidden"].text(line) if "hidden" in data else ""
    try:
        names = json.loads(text or "[]")
    except ValueError:
        names = None
    if not isinstance(names, list):
        raise CuedropError(f"The column 'hidden' must hold lists such as [\"age\"], not {text!r}.")
    hidden = {table.resolve(name) for name in names}
    return tuple(name for name in table.names if name in hidden)
