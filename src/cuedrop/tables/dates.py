"""Dates in the usual spellings. Day and month are never guessed silently."""

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import SECONDS_A_DAY, DateOrder
from cuedrop.tables.context import Context
from cuedrop.tables.numbers import Parsed, with_strays

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(_MONTHS, 1) for spelling in (name, name[:3])
} | {"sept": 9}
_MONTH = "|".join(_MONTH_NUMBERS)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:t|,? +)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,][0-9]+)?)?"
    r"\s?(?<half>[ap]m)?(?: ?(?:z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?))?)?"
)
_YEAR = "[0-9]{4}|[0-9]{2}"
_DAY = "(?<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_PLAIN_SPELLINGS = (
    "(?<year>[0-9]{4})[-/.年](?<month>[0-9]{1,2})[-/.月](?<day>[0-9]{1,2})日?",
    rf"{_DAY}\.?[-/ ]?(?<month>{_MONTH})[.,]?[-/ ]?(?<year>{_YEAR})",
    rf"(?<month>{_MONTH})\.?[-/ ]{_DAY},?[-/ ](?<year>{_YEAR})",
)
_COMPACT = "(?<year>[12][0-9]{3})(?<month>[01][0-9])(?<day>[0-3][0-9])"
_PART = r"(?:[-/]|\. ?)"
_BY_ORDER: dict[DateOrder, str] = {
    "dmy": f"(?<day>[0-9]{{1,2}}){_PART}(?<month>[0-9]{{1,2}}){_PART}(?<year>{_YEAR})",
    "mdy": f"(?<month>[0-9]{{1,2}}){_PART}(?<day>[0-9]{{1,2}}){_PART}(?<year>{_YEAR})",
    "ymd": f"(?<year>[0-9]{{2}}){_PART}(?<month>[0-9]{{1,2}}){_PART}(?<day>[0-9]{{1,2}})",
}
_CENTURY_PIVOT = 69  # As in POSIX: 68 is 2068, and 69 is 1969.
_SUSPECT_DAYS = 65 * 365.25  # From 2035 on, a two-digit year may well be a birth year.


def is_date(cells: pl.Series) -> pl.Series:
    """Which cells are a date under some order of day and month."""
    spellings = (*_PLAIN_SPELLINGS, _BY_ORDER["dmy"], _BY_ORDER["mdy"])
    return _days(_tidy(cells), *spellings).is_not_null()


def is_compact_date(cells: pl.Series) -> pl.Series:
    """Which cells are a date like 20240131, which could as well be a number."""
    return _days(_tidy(cells), _COMPACT).is_not_null()


def days_of(moments: pl.Series) -> pl.Series:
    """Days since 1970, by the clock on the wall: a time zone is dropped, not applied."""
    local = moments.dt.replace_time_zone(None) if moments.dtype == pl.Datetime else moments
    return local.dt.epoch("s") / SECONDS_A_DAY


def parse_dates(
    cells: pl.Series, context: Context, earlier: DateOrder | None = None
) -> tuple[Parsed, DateOrder | None]:
    """Read text as days since 1970, and say in which order it has day and month, if that matters.

    `earlier` is the order that this column had in the table it is modelled on.
    """
    distinct = cells.drop_nulls().unique(maintain_order=True)
    text = _tidy(distinct)
    days = _days(text, *_PLAIN_SPELLINGS, _COMPACT)
    order = None
    if days.has_nulls():
        order = context.dates or _own_order(text) or _settle(cells, distinct, context, earlier)
        ordered = _days(text, _BY_ORDER[order or "dmy"])
        if context.dates is None and earlier is None:
            _refuse_if_year_may_lead(cells, text, ordered, context)
        days = days.fill_null(ordered)
    numbers = cells.replace_strict(distinct, days, default=None, return_dtype=pl.Float64)
    _doubt_the_century(cells, distinct.filter(days >= _SUSPECT_DAYS), context)
    return with_strays(cells, numbers), order


def _refuse_if_year_may_lead(
    cells: pl.Series, text: pl.Series, days: pl.Series, context: Context
) -> None:
    """Dates such as 24-10-15, read day first, scatter over 31 years."""
    year_first = _days(text, _BY_ORDER["ymd"])
    if 1 < days.count() <= year_first.count():
        spans = [np.ptp(one.drop_nulls().to_numpy()) for one in (days, year_first)]
        if spans[1] < spans[0] / 2:
            raise CuedropError(
                f"{context.about(cells, cells.is_not_null().arg_true()[0])} is ambiguous: the year "
                f"may come first. Say which with {context.option('dates', 'ymd')}, dmy or mdy."
            )


def _doubt_the_century(cells: pl.Series, far_ahead: pl.Series, context: Context) -> None:
    if len(short := far_ahead.filter(~far_ahead.str.contains("[0-9]{4}"))):
        context.doubts.append(
            f"{context.about(cells, (cells == short[0]).arg_true()[0])} has a two-digit year, and "
            f"those below {_CENTURY_PIVOT} were read as 20xx. If they are not, save four digits."
        )


def _tidy(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.to_lowercase()


def _days(text: pl.Series, *spellings: str) -> pl.Series:
    """Each cell as days since 1970, by the first of the spellings that fits it."""
    days = pl.Series(dtype=pl.Float64).extend_constant(None, len(text))
    for spelling in spellings:
        pattern = f"^{_WEEKDAY}{spelling}{_TIME}$"
        if days.has_nulls() and text.str.contains(pattern).any():
            parts = text.str.extract_groups(pattern).struct.unnest()
            days = days.fill_null(parts.select(_days_from_parts()).to_series())
    return days


def _days_from_parts() -> pl.Expr:
    year, hour, minute, second = (
        pl.col(part).cast(pl.Int64) for part in ("year", "hour", "minute", "second")
    )
    century = pl.when(year >= 100).then(0).when(year >= _CENTURY_PIVOT).then(1900).otherwise(2000)
    month = pl.col("month").replace({name: str(n) for name, n in _MONTH_NUMBERS.items()})
    day = pl.format("{}-{}-{}", year + century, month, "day").str.to_date("%Y-%m-%d", strict=False)
    half = pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    seconds = (hour * 3600 + minute * 60 + second.fill_null(0)).fill_null(0)
    return (day.dt.epoch("s") + seconds) / SECONDS_A_DAY


def _own_order(text: pl.Series) -> DateOrder | None:
    """The order under which more of the cells are dates."""
    day_first, month_first = (_days(text, _BY_ORDER[order]).count() for order in ("dmy", "mdy"))
    if day_first == month_first:
        return None
    return "dmy" if day_first > month_first else "mdy"


def _settle(
    cells: pl.Series, distinct: pl.Series, context: Context, earlier: DateOrder | None
) -> DateOrder | None:
    """Choose the order for a column that shows none of its own, or refuse to."""
    text = _tidy(distinct)
    differs = _days(text, _BY_ORDER["dmy"]).ne_missing(_days(text, _BY_ORDER["mdy"]))
    if not differs.any():
        return earlier
    cell = context.about(cells, (cells == distinct.filter(differs)[0]).arg_true()[0])
    elsewhere = _own_order(_tidy(context.glance))
    order = elsewhere or earlier
    if order is None:
        raise CuedropError(
            f"{cell} is ambiguous: the day or the month may come first. Say which with "
            f"{context.option('dates', 'dmy')} or {context.option('dates', 'mdy')}."
        )
    model = "the table's other dates" if elsewhere else "the earlier rows of this column"
    other = context.option("dates", "mdy" if order == "dmy" else "dmy")
    context.doubts.append(f"{cell} was read as {order}, like {model}. If it is not, pass {other}.")
    return order
