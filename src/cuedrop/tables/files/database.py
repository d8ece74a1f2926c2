"""The result of a query to SQLite or PostgreSQL. Connections only read, and no password shows."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source, driver, first_line
from cuedrop.tables.frames import simplified_frame

URI = re.compile(r"([a-z][\w+:]+):/+(.*)", re.IGNORECASE | re.DOTALL)
_PASSWORD_ON = re.compile(r"[?&;\s](ssl)?(password|pwd)\s*=.*", re.IGNORECASE | re.DOTALL)
_BATCH_ROWS = 50_000
_SECONDS_TO_CONNECT = 10
# As text these keep every digit, and need not have one shape in all rows.
_READ_AS_TEXT = ("numeric", "json", "jsonb", "uuid", "inet", "cidr")


def source_name(location: str | PathLike[str]) -> str:
    """What to call a table's source in a message or a stored file: never with its password.

    >>> source_name("postgresql://ann:secret@db.example:5432/loans?sslmode=require")
    'postgresql://db.example:5432/loans'
    >>> source_name("sqlite:///loans.db"), source_name("data/loans.csv")
    ('loans.db', 'data/loans.csv')
    """
    text = _PASSWORD_ON.sub("", f" {location}")[1:]
    if sqlite := re.fullmatch(r"sqlite:(/{0,3})(.*)", text):
        # Some tools take the third slash for the root, and others want a fourth.
        is_rooted = sqlite[1] and not Path(sqlite[2]).exists() and Path("/", sqlite[2]).exists()
        return f"/{sqlite[2]}" if is_rooted else sqlite[2]
    if uri := URI.fullmatch(text.strip()):
        return f"{uri[1]}://{uri[2].rpartition('@')[2].partition('?')[0]}"
    return text


class DatabaseSource(Source):
    line_word = "row"

    def __init__(self, location: Path | str, query: str | None) -> None:
        """`location` is the path of a SQLite file, or a PostgreSQL URI."""
        is_file = isinstance(location, Path)
        super().__init__(source_name(location), "sqlite" if is_file else "postgresql")
        if not query or not query.strip():
            raise CuedropError(
                f"{self.name} is a database. Say which rows to read, as in "
                '--query "SELECT * FROM loans".'
            )
        self._location, self._query = location, query

    def batches(self) -> Iterator[Batch]:
        location, row = self._location, 1
        opened = _sqlite(location) if isinstance(location, Path) else _postgresql(location)
        with opened as (cursor, refusal):
            try:
                for cells in pl.read_database(
                    self._query,
                    cursor,
                    iter_batches=True,
                    batch_size=_BATCH_ROWS,
                    infer_schema_length=None,
                ):
                    limits.check_columns(cells.width, self.name)
                    yield Batch.numbered(simplified_frame(cells), row)
                    row += cells.height
            except (refusal, pl.exceptions.PolarsError, TypeError) as error:
                raise CuedropError(
                    f"The query to {self.name} failed: {first_line(error)}. Give --query one "
                    "SELECT statement, whose columns each have a name of their own."
                ) from None
        if row == 1:
            raise CuedropError(f"The query to {self.name} gave no rows. Check its conditions.")


@contextmanager
def _sqlite(path: Path) -> Iterator[tuple[Any, type[Exception]]]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        yield connection.cursor(), sqlite3.Error


@contextmanager
def _postgresql(uri: str) -> Iterator[tuple[Any, type[Exception]]]:
    psycopg = driver("psycopg", "postgresql")
    with closing(_connect(psycopg, uri)) as connection:
        connection.read_only = True
        for name in _READ_AS_TEXT:
            connection.adapters.register_loader(name, psycopg.types.string.TextLoader)
        # A cursor with a name leaves the rows on the server until they are fetched.
        with connection.cursor("cuedrop") as cursor:
            yield cursor, psycopg.Error


def _connect(psycopg: Any, uri: str) -> Any:
    """The driver quotes a malformed address in its errors, so those are not passed on."""
    address = uri.partition("://")[2]
    before = _PASSWORD_ON.sub("", address)
    is_misleading = re.search(":.*[/@].*@", before) or (
        "@" in address[len(before) :] and "/" not in before
    )
    problem = (
        "its address is malformed. Write postgresql://USER@HOST:PORT/DATABASE, with the password "
        "in PGPASSWORD. In a password inside the address, write @ as %40, / as %2F and % as %25"
    )
    try:
        if not is_misleading:
            settings = psycopg.conninfo.conninfo_to_dict(f"postgresql://{address}")
            return psycopg.connect(**{"connect_timeout": _SECONDS_TO_CONNECT, **settings})
    except psycopg.OperationalError as error:
        problem = f"{first_line(error)}. Check the address, the user and the password"
    except (psycopg.Error, UnicodeError):
        pass
    raise CuedropError(f"Cannot connect to {source_name(uri)}: {problem}.")
