"""The steps that bring a file of an older format up to date."""

import json
import sqlite3
from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any

from cuedrop.learning.record.outcomes import labels_by_row, rows_by_class
from cuedrop.projects.storage.schema import create_tables, put_row, read_rows
from cuedrop.tables import Table


def _add_checksums_and_batches(connection: sqlite3.Connection) -> None:
    tables = ("properties", "tokens", "table_parts", "log")
    old = {t: connection.execute(f"SELECT * FROM {t} ORDER BY rowid").fetchall() for t in tables}
    for table in tables:
        connection.execute(f"DROP TABLE {table}")
    create_tables(connection)
    for table in ("properties", "tokens"):
        for row in old[table]:
            put_row(connection, table, *row)
    for part, (_, content) in enumerate(old["table_parts"]):
        put_row(connection, "table_parts", 0, part, len(old["table_parts"]), content)
    trains_on_shown = True
    for position, at, kind, query, text in old["log"]:
        details = json.loads(text)
        # Format 1 left this to the project's hiding policy. Now each query keeps it.
        if kind == "configured":
            trains_on_shown = details["hiding"]["name"] in ("adaptive", "rotate")
        elif kind == "asked":
            details["trains_on_shown"] = trains_on_shown
        put_row(connection, "log", position, at, kind, query, json.dumps(details))


def _list_the_batches(connection: sqlite3.Connection) -> None:
    """Add a `batch` event for each file that came in, so that it too can be withdrawn."""
    log = read_rows(connection, "log", "ORDER BY position")
    first = read_rows(connection, "table_parts", "WHERE batch = 0 ORDER BY part")
    is_grown = any(kind == "rows-added" for _, _, kind, *_ in log)
    rows = len(Table.from_bytes(b"".join(part[-1] for part in first))) if is_grown else 0
    batches: list[tuple[str, dict[str, Any]]] = []
    known: dict[int, Hashable] = {}
    imported: dict[int, str] = {}
    last_import = None
    for position, at, kind, query, text in log:
        details, said = json.loads(text), None
        if kind == "rows-added":
            span = [rows, rows := rows + details["rows"]]
            said = {"kind": "rows", "lines": details["rows"], "rows": [span]}
        elif kind == "outcomes":
            told = {
                row: one for side in details.values() for row, one in labels_by_row(side).items()
            }
            news = dict(told.items() - known.items())  # The others only changed sides.
            known |= told
            if news and position > 2:
                said = {"kind": "outcomes", "lines": len(news), "outcomes": rows_by_class(news)}
        elif (kind == "imported" and details.get("origin", "import") == "import") or (
            kind == "revised" and query in imported
        ):
            # One file's answers were written one after another, within moments.
            moment, before = datetime.fromisoformat(at), last_import
            last_import = position, moment
            if not before or before[0] != position - 1 or (moment - before[1]).total_seconds() > 1:
                batches.append((at, {"kind": "opinions", "lines": 0, "answers": []}))
            batches[-1][1]["lines"] += 1
            batches[-1][1]["answers"].append([query, imported.get(query), details["label"]])
            imported[query] = details["label"]
        if said:
            batches.append((at, said | {"position": position}))
    for position, (at, said) in enumerate(batches, start=len(log) + 1):
        put_row(connection, "log", position, at, "batch", None, json.dumps(said))


# MIGRATIONS[n] turns format n into n + 1.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {
    1: _add_checksums_and_batches,
    2: _list_the_batches,
}
