"""Values worked out in stages, and the one SELECT that puts the last beside a table's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlglot import exp

from cuedrop.scoring.sql.dialects import Dialect
from cuedrop.scoring.sql.expressions import Sql, Value, sql

TABLE = "cases"


def cell(name: str) -> Sql:
    """With the table's name, or SQLite would take a column that is not there for a string."""
    return exp.Column(this=_quoted(name), table=exp.to_identifier(TABLE))


class Stages:
    """The first stage reads cells, and each later one reads only the stage before it."""

    def __init__(self) -> None:
        self._stages: list[dict[str, Sql]] = []

    def add(self, values: Sequence[Value]) -> list[Sql]:
        """Gives the columns by which the next stage knows these values."""
        stage = {f"cuedrop_{len(self._stages)}_{n}": sql(one) for n, one in enumerate(values)}
        self._stages.append(stage)
        return [exp.column(name) for name in stage]

    def query(self, answers: Mapping[str, Sql], dialect: Dialect) -> Sql:
        """The table's own columns, then the answers, which read the last stage."""
        if dialect.has_except:
            return self._chained(answers)
        own = exp.Column(this=exp.Star(), table=exp.to_identifier(TABLE))
        if not dialect.is_for_sqlite:
            row = self._for_a_row(_aliased(answers, quoted=True), dialect)
            lateral = exp.Lateral(this=row, alias=_table_alias("scored"))
            scored = exp.Column(this=exp.Star(), table=exp.to_identifier("scored"))
            return _select([own, scored], TABLE, joins=[exp.Join(this=lateral, kind="CROSS")])
        # SQLite has neither EXCEPT for columns nor LATERAL, so each answer does all the work.
        each = {
            name: value if isinstance(value, exp.Literal) else self._for_a_row([value], dialect)
            for name, value in answers.items()
        }
        query = _select([own, *_aliased(each, quoted=True)], TABLE)
        if dialect.name != "sqlite":  # DuckDB makes joins of the subqueries, which mix the rows.
            place = exp.Ordered(this=exp.Window(this=exp.RowNumber()), nulls_first=True)
            query.set("order", exp.Order(expressions=[place]))
        return query

    def _chained(self, answers: Mapping[str, Sql]) -> Sql:
        ctes, source, kept = [], TABLE, exp.Star()
        for number, stage in enumerate(self._stages):
            select, source = _select([kept, *_aliased(stage)], source), f"stage_{number}"
            ctes.append(exp.CTE(this=select, alias=_table_alias(source)))
            kept = exp.Star(except_=[exp.column(name) for name in stage])
        columns = [kept, *_aliased(answers, quoted=True)]
        return _select(columns, source, with_=exp.With(expressions=ctes))

    def _for_a_row(self, columns: list[Sql], dialect: Dialect) -> Sql:
        # Or else a stage is pasted into every place that uses it, and the work multiplies.
        materialized = dialect.is_for_sqlite or dialect.name == "postgres" or None
        ctes, source = [], None
        for number, stage in enumerate(self._stages):
            select, source = _select(_aliased(stage), source), f"stage_{number}"
            ctes.append(exp.CTE(this=select, alias=_table_alias(source), materialized=materialized))
        return exp.Subquery(this=_select(columns, source, with_=exp.With(expressions=ctes)))


def _select(columns: list[Sql], source: str | None, **clauses: Any) -> exp.Select:
    table = source and exp.From(this=exp.to_table(source))
    return exp.Select(expressions=columns, from_=table, **clauses)


def _aliased(values: Mapping[str, Sql], quoted: bool = False) -> list[Sql]:
    return [
        exp.Alias(this=value, alias=exp.Identifier(this=name, quoted=quoted))
        for name, value in values.items()
    ]


def _table_alias(name: str) -> exp.TableAlias:
    return exp.TableAlias(this=exp.to_identifier(name))


def _quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)
