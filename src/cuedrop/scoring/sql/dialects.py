"""What differs between databases, beyond what SQLGlot translates."""

import json
from dataclasses import dataclass

from sqlglot import ErrorLevel, exp

from cuedrop.errors import unknown_name
from cuedrop.scoring.sql.expressions import Sql, join, sql

PORTABLE = "portable"
_WITH_EXCEPT = ("bigquery", "clickhouse", "databricks", "duckdb", "redshift", "snowflake")
_WITH_LATERAL = ("athena", "mysql", "postgres", "spark", "trino")
DIALECTS = (PORTABLE, *sorted([*_WITH_EXCEPT, *_WITH_LATERAL, "sqlite"]))


@dataclass(frozen=True)
class Dialect:
    """The portable one is that part of SQLite's which DuckDB and PostgreSQL also read."""

    name: str

    @classmethod
    def named(cls, name: str | None) -> "Dialect":
        plain = PORTABLE if name is None else str(name).lower().replace("postgresql", "postgres")
        if plain not in DIALECTS:
            raise unknown_name("SQL dialect", name, DIALECTS)
        return cls(plain)

    @property
    def is_for_sqlite(self) -> bool:
        return self.name in (PORTABLE, "sqlite")

    @property
    def has_except(self) -> bool:
        return self.name in _WITH_EXCEPT

    def write(self, query: Sql) -> str:
        return query.sql(
            "sqlite" if self.is_for_sqlite else self.name,
            pretty=True,
            max_text_width=2000,
            unsupported_level=ErrorLevel.RAISE,
        )

    def number(self, value: Sql) -> Sql:
        # SQLGlot would write REAL for SQLite, which has only seven digits elsewhere.
        spelled = exp.DataType(this=exp.DType.USERDEFINED, kind="DOUBLE PRECISION")
        return exp.Cast(
            this=value, to=spelled if self.is_for_sqlite else exp.DataType.build("double")
        )

    def text(self, text: str) -> Sql:
        """A line break goes by its code, since editors and clients rewrite those in a file."""
        if text not in ("\r", "\n"):
            return sql(text)
        if self.is_for_sqlite:  # Its CHAR is CHR elsewhere.
            return _from_json(json.dumps([text]), sql(0))
        return exp.Chr(expressions=[sql(ord(text))])

    def refusal(self, name: str, cell: Sql, problem: str) -> Sql:
        """A number that stops the query. The database's own error quotes our message."""
        message = join(exp.DPipe, f"cuedrop: column {name} holds ", cell, f", {problem}")
        if self.is_for_sqlite:  # It casts any text, but does refuse a bad JSON path.
            path = join(exp.DPipe, "$ ", message)
            message = exp.Coalesce(this=_from_json("0", path), expressions=[message])
        return self.number(message)


def as_text(value: Sql) -> Sql:
    return exp.Cast(this=value, to=exp.DataType.build("text"))


def _from_json(document: str, path: Sql) -> Sql:
    parsed = exp.Anonymous(this="JSON", expressions=[sql(document)])
    return exp.Paren(this=exp.JSONExtractScalar(this=parsed, expression=path))
