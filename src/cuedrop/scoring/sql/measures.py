"""From a cell's text to a number, or to a date in days since 1970."""

from calendar import monthrange
from datetime import date

import polars as pl
from sqlglot import exp

from cuedrop.scoring.sql.dialects import Dialect
from cuedrop.scoring.sql.expressions import (
    DIGITS,
    Sql,
    Step,
    case,
    is_in,
    is_null,
    join,
    like,
    part_of,
    sql,
    total,
    trimmed,
)
from cuedrop.tables import ColumnSpec
from cuedrop.tables.column import SECONDS_A_DAY
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.gaps import GAP_WORDS

_TRUTH = [(("false", "no"), 0.0), (("true", "yes"), 1.0)]
_ISO_DATES = ("____-__-__", "____-__-__ __:__%", "____-__-__t__:__%")
_LEAP_DAYS = [f"{year:02}-02-29" for year in range(4, 100, 4)]
# For hours, minutes and seconds: the colon that shows them, their place, and how many make a day.
_CLOCK = [(14, 12, 24), (14, 15, 24 * 60), (17, 18, SECONDS_A_DAY)]
# Years are counted from March, so that a leap day is the last of its year.
_FIRST_MARCH = date(1, 3, 1)
_DAYS_TO_1970 = (date(1970, 1, 1) - _FIRST_MARCH).days + 365


def gap_codes(spec: ColumnSpec) -> list[str]:
    """The user's own, in lower case. A whole number may come with decimals."""
    endings = ("", ".0", ".00", ",0", ",00")
    return [fold(code) + end for code in spec.gaps for end in endings]


def number_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    written = pl.Series(spec.gaps, dtype=pl.String)
    codes = written.str.replace(",", ".").cast(pl.Float64, strict=False)

    def number(text: Sql) -> Sql:
        is_odd = is_in(text, ["inf", "-inf", "infinity", "-infinity"])
        if dialect.is_for_sqlite:  # The others refuse to cast what is no number.
            is_odd = exp.Not(this=_is_number(text))
        value = dialect.number(text)
        for code in codes.filter(codes.is_finite()):
            value = exp.Nullif(this=value, expression=sql(code))
        return case(
            (is_null(text), None),
            *((is_in(text, words), truth) for words, truth in _TRUTH if spec.unit == "fraction"),
            (is_odd, dialect.refusal(spec.name, text, "which is not a number like -1234.5")),
            otherwise=value,
        )

    return [*_without_gaps(spec), number]


def date_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """By arithmetic, since no two databases share their functions for dates."""

    def days(text: Sql) -> Sql:
        def field(start: int, length: int = 2) -> Sql:
            return dialect.number(part_of(text, start, length))

        month, months = part_of(text, 6, 2), [(f"{n:02}", n) for n in range(1, 13)]
        year = join(exp.Sub, field(1, 4), case((is_in(month, ["01", "02"]), 1), otherwise=0))
        leap_days = [
            join(exp.Mul, sign, exp.Floor(this=_divided(year, years)))
            for sign, years in [(1, 4), (-1, 100), (1, 400)]
        ]
        starts = [(name, (date(1 + (n < 3), n, 1) - _FIRST_MARCH).days) for name, n in months]
        clock = [
            case((is_in(part_of(text, colon, 1), ":"), _divided(field(start), per)), otherwise=0)
            for colon, start, per in _CLOCK
        ]
        whole = [join(exp.Mul, 365, year), *leap_days, case(*starts, of=month), field(9)]
        lengths = case(*((name, str(monthrange(2001, n)[1])) for name, n in months), of=month)
        is_leap_day = join(
            exp.Or, like(text, "2000-02-29%"), is_in(part_of(text, 3, 8), _LEAP_DAYS)
        )
        is_date = join(
            exp.And,
            like(text, *_ISO_DATES),
            exp.Not(this=like(text, "%m%")),
            is_in(trimmed(part_of(text, 1, 10), DIGITS + "-"), [""]),
            join(exp.LTE, "01", part_of(text, 9, 2)),
            join(exp.Or, join(exp.LTE, part_of(text, 9, 2), lengths), is_leap_day),
        )
        return case(
            (is_null(text), None),
            (is_date, total([*whole, -_DAYS_TO_1970 - 1, *clock])),
            otherwise=dialect.refusal(spec.name, text, "which is not a date like 2024-01-31"),
        )

    return [*_without_gaps(spec), days]


def _without_gaps(spec: ColumnSpec) -> list[Step]:
    gaps = [*sorted(GAP_WORDS), "-nan", *gap_codes(spec)]
    return [
        lambda text: exp.Lower(this=trimmed(text)),
        lambda text: case((is_in(text, gaps), None), otherwise=text),
    ]


def _is_number(text: Sql) -> Sql:
    rest = text
    for characters in ("+-", DIGITS, ".", DIGITS):
        rest = trimmed(rest, characters, "LEADING")
    return join(
        exp.And,
        is_in(part_of(trimmed(text, "+-.", "LEADING"), 1, 1), DIGITS),
        is_in(trimmed(rest, DIGITS, "TRAILING"), ["", "e", "e+", "e-"]),
    )


def _divided(number: Sql, by: int) -> Sql:
    return exp.Div(this=number, expression=sql(float(by)), typed=True)
