"""Small SQLGlot expressions. No node is ever changed, so one may stand in many places."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import TypeAlias, TypeVar

from sqlglot import exp

Sql: TypeAlias = exp.Expr
Value: TypeAlias = Sql | str | float | None
# A step's result gets a name, so that the next step may use it many times at no cost.
Step: TypeAlias = Callable[[Sql], Sql]

_T = TypeVar("_T")

DIGITS = "0123456789"
_LONGEST_CHAIN = 50


def sql(value: Value) -> Sql:
    if isinstance(value, exp.Expr):
        return value
    if isinstance(value, float):  # Without an exponent it is a decimal, whose digits can run out.
        digits = repr(float(value) + 0.0)
        return exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
    return exp.convert(value)


def case(*branches: tuple[Value, Value], otherwise: Value = None, of: Sql | None = None) -> Sql:
    if not branches:
        return sql(otherwise)
    ifs = [exp.If(this=sql(when), true=sql(then)) for when, then in branches]
    return exp.Case(this=of, ifs=ifs, default=None if otherwise is None else sql(otherwise))


def join(operator: type[exp.Binary], *parts: Value) -> Sql:
    """In brackets, and in groups, since SQLite allows an expression 1,000 levels."""
    if len(parts) > _LONGEST_CHAIN:
        return join(operator, *(join(operator, *some) for some in groups(parts, _LONGEST_CHAIN)))
    chain = reduce(lambda left, right: operator(this=left, expression=right), map(sql, parts))
    return exp.Paren(this=chain) if len(parts) > 1 else chain


def total(parts: Iterable[Value]) -> Sql:
    return join(exp.Add, *(list(parts) or [0.0]))


def weighted(weights: Iterable[float], parts: Iterable[Sql]) -> list[Sql]:
    pairs = zip(weights, parts, strict=True)
    return [part if by == 1 else join(exp.Mul, by, part) for by, part in pairs if by]


def is_in(value: Sql, listed: Iterable[Value]) -> Sql:
    return exp.In(this=value, expressions=list(map(sql, listed)))


def is_null(value: Sql) -> Sql:
    return exp.Is(this=value, expression=exp.Null())


def like(text: Sql, *patterns: str) -> Sql:
    return join(exp.Or, *(exp.Like(this=text, expression=sql(one)) for one in patterns))


def part_of(text: Sql, start: int, length: int | None = None) -> Sql:
    return exp.Substring(this=text, start=sql(start), length=length and sql(length))


def trimmed(text: Sql, characters: str | None = None, side: str | None = None) -> Sql:
    return exp.Trim(this=text, expression=characters and sql(characters), position=side)


def replaced(text: Sql, old: Value, new: str) -> Sql:
    return exp.Replace(this=text, expression=sql(old), replacement=sql(new))


def groups(items: Sequence[_T], size: int) -> list[Sequence[_T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
