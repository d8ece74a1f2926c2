"""The steps that bring a file of an older format up to date."""

import json
import sqlite3
from collections.abc import Callable

from cuedrop.projects.storage.schema import create_tables, put_row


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


# MIGRATIONS[n] turns format n into n + 1.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {
    1: _add_checksums_and_batches,
    2: lambda connection: None,  # Format 3 only adds settings and kinds of column.
}
