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
from cuedrop.tables.files.sqlite_uri import sqlite_uri
from cuedrop.tables.frames import simplified_frame

URI = re.compile(r"([a-z][\w+:]+):/+(.*)", re.IGNORECASE | re.DOTALL)
_HOST = r"(?:\[[\w:.%]*\]|[\w.%-]*)(?::\d+)?"
_ADDRESS = re.compile(
    rf"(?P<scheme>[\w+]+)://(?P<login>[^/@]*@)??(?P<place>{_HOST}(?:,{_HOST})*(?:/[^?@=]*)?)"
    r"(?P<options>\?(?:\w+=.*)?)?"
)
_PASSWORD_ON = re.compile(r"[?&;\s](ssl)?(password|pwd)\s*=.*", re.IGNORECASE | re.DOTALL)
_BATCH_ROWS = 50_000
_SECONDS_TO_CONNECT = 10
_DECIMAL_DIGITS = 38
# The styles that the driver reads. The order in which the query's own dates are meant stays.
_OUTPUT_STYLES = (
    "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; "
    "SET LOCAL extra_float_digits = 3"
)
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
    if parts := _ADDRESS.fullmatch(str(location)):
        return f"{parts['scheme']}://{parts['place']}"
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
        place, query, row = self._location, self._query, 1
        frames = (
            _from_sqlite(place, query)
            if isinstance(place, Path)
            else _from_postgresql(place, query)
        )
        for cells in frames:
            limits.check_columns(cells.width, self.name)
            yield Batch.numbered(simplified_frame(cells), row)
            row += cells.height
        if row == 1:
            raise CuedropError(f"The query to {self.name} gave no rows. Check its conditions.")


def _from_sqlite(path: Path, query: str) -> Iterator[pl.DataFrame]:
    address = sqlite_uri(path.resolve(), "mode=ro")
    with _explained(path, sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
        # `mode=ro` guards only this file. ATTACH, and with it VACUUM INTO, would make others.
        connection.set_authorizer(
            lambda action, *_: (
                sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK
            )
        )
        yield from _frames(connection.cursor(), query)


def _from_postgresql(uri: str, query: str) -> Iterator[pl.DataFrame]:
    psycopg = driver("psycopg", "postgresql")
    with _explained(uri, psycopg.Error), closing(_connect(psycopg, uri)) as connection:
        connection.read_only = True
        connection.execute(_OUTPUT_STYLES)
        for name in _READ_AS_TEXT:
            connection.adapters.register_loader(name, psycopg.types.string.TextLoader)
        numeric = connection.adapters.types["numeric"].oid
        # A cursor with a name leaves the rows on the server until they are fetched.
        with connection.cursor("cuedrop") as cursor:
            try:
                for cells in _frames(cursor, query):
                    names = [one.name for one in cursor.description if one.type_code == numeric]
                    yield cells.with_columns(_as_numbers(cells[name]) for name in names)
            except psycopg.DataError as error:
                if error.sqlstate:  # The server refused the query, and not the driver a value.
                    raise
                raise CuedropError(
                    f"The query to {source_name(uri)} gave a date or time that cannot be read "
                    f"({first_line(error)}). Make it a gap in the query, as in "
                    "NULLIF(closed, 'infinity') AS closed."
                ) from None


def _frames(cursor: Any, query: str) -> Iterator[pl.DataFrame]:
    return pl.read_database(
        query, cursor, iter_batches=True, batch_size=_BATCH_ROWS, infer_schema_length=None
    )


def _as_numbers(numerics: pl.Series) -> pl.Series:
    """PostgreSQL's NUMERIC as decimals, which are exact, or as floats where they do not fit."""
    text = numerics.cast(pl.String).replace("NaN", None)
    scale = text.str.extract(r"\.(\d+)").str.len_bytes().fill_null(0).sort()[-1]
    if scale <= _DECIMAL_DIGITS:
        exact = text.cast(pl.Decimal(_DECIMAL_DIGITS, scale), strict=False)
        if exact.null_count() == text.null_count():
            return exact
    is_whole = text.str.contains(r"^-?\d+$").all()  # Such long ones are ids, and need every digit.
    return text if is_whole else text.cast(pl.Float64)


@contextmanager
def _explained(location: Path | str, refusal: type[Exception]) -> Iterator[None]:
    try:
        yield
    except (refusal, pl.exceptions.PolarsError, TypeError) as error:
        raise CuedropError(
            f"The query to {source_name(location)} failed: {first_line(error)}. It can only read: "
            "give --query one SELECT statement, whose columns each have a name of their own."
        ) from None


def _connect(psycopg: Any, uri: str) -> Any:
    """The driver quotes a malformed address in its errors, so those are not passed on."""
    problem = (
        "its address is malformed. Write postgresql://USER@HOST:PORT/DATABASE, with the password "
        "in PGPASSWORD. In a name or a password inside the address, write @ as %40, / as %2F "
        "and % as %25"
    )
    try:
        if parts := _ADDRESS.fullmatch(uri):
            # Left as it is, an @ among the options could make the driver take the rest for a host.
            login, place, options = (parts[name] or "" for name in ("login", "place", "options"))
            address = f"postgresql://{login}{place}{options.replace('@', '%40')}"
            settings = psycopg.conninfo.conninfo_to_dict(address)
            return psycopg.connect(**{"connect_timeout": _SECONDS_TO_CONNECT, **settings})
    except psycopg.OperationalError as error:
        problem = f"{first_line(error)}. Check the address, the user and the password"
    except (psycopg.Error, UnicodeError):
        pass
    raise CuedropError(f"Cannot connect to {source_name(uri)}: {problem}.")
