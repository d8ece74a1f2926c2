"""Dates in the usual spellings. Polars parses them; day and month are never guessed silently."""

import re

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import SECONDS_A_DAY, ColumnSpec, DateOrder
from cuedrop.tables.parsing.centuries import in_their_century
from cuedrop.tables.parsing.context import Context
from cuedrop.tables.parsing.numbers import Parsed, half_width, with_strays

_TIME = (
    r"(?:t|,? +)([0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)(?:[.,][0-9]+)?\s?([ap]m)?"
    r"(?: ?(?:z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?))?$"
)
_TIME_FORMATS = ("%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p")
_COMPACT, _COMPACT_SHAPE = "%Y%m%d", "^[12][0-9]{7}$"
_PLAIN = ("%Y-%m-%d", "%d-%B-%Y", "%d-%B-%y", "%B-%d-%Y", "%B-%d-%y")
_BY_ORDER = {"dmy": ("%d-%m-%Y", "%d-%m-%y"), "mdy": ("%m-%d-%Y", "%m-%d-%y"), "ymd": ("%y-%m-%d",)}
# Polars alone would take the version 1.2.3 for a date in the year 3.
_SHAPES = {
    "%Y": "[0-9]{4}",
    "%y": "[0-9]{2}",
    "%m": "[0-9]{1,2}",
    "%d": "[0-9]{1,2}",
    "%B": "[a-z]+",
}
_SERIAL_OF_1970 = 25_569


def is_date(cells: pl.Series) -> pl.Series:
    """Which cells are a date under some order of day and month."""
    return _days(_split(cells), *_PLAIN, *_BY_ORDER["dmy"], *_BY_ORDER["mdy"]).is_not_null()


def is_compact_date(cells: pl.Series) -> pl.Series:
    """Which cells are a date like 20240131, which could as well be a number."""
    return _days(_split(cells), _COMPACT).is_not_null()


def days_of(moments: pl.Series) -> pl.Series:
    """Days since 1970, by the clock on the wall: a time zone is dropped, not applied."""
    local = moments.dt.replace_time_zone(None) if moments.dtype == pl.Datetime else moments
    return local.dt.epoch("s") / SECONDS_A_DAY


def parse_dates(
    cells: pl.Series, context: Context, spec: ColumnSpec
) -> tuple[Parsed, DateOrder | None]:
    """Read text as days since 1970, and say in which order it has day and month, if that matters.

    `spec` has the order and the years that this column had in the table it is modelled on.
    """
    earlier = spec.dates
    parts = _split(cells.drop_nulls().unique(maintain_order=True))
    days, order = _days(parts, *_PLAIN, _COMPACT), None
    if (serial := _serial_days(parts["cell"])).count() > (0 if spec.years else len(serial) / 2):
        days = days.fill_null(serial)
        context.warnings.append(
            f"Column {cells.name!r} has numbers in place of dates. They were read as Excel counts "
            "days, so that 45292 is 1 January 2024. If they are not, write them as dates."
        )
    if days.has_nulls():
        order = (
            context.dates
            or _own_order(parts, earlier)
            or _choose_order(cells, parts, context, earlier)
        )
        ordered = _days(parts, *_BY_ORDER[order or "dmy"])
        if context.dates is None and earlier is None:
            _refuse_if_year_may_lead(cells, ordered, _days(parts, *_BY_ORDER["ymd"]), context)
        days = days.fill_null(ordered)
    is_short = ~parts["day"].str.contains(r"\d{4}") & days.is_not_null()
    if len(short := is_short.arg_true()):
        moved = in_their_century(days[short], parts["cell"][short], cells, spec, context)
        days = days.scatter(short, moved)
    numbers = cells.replace_strict(parts["cell"], days, default=None, return_dtype=pl.Float64)
    return with_strays(cells, numbers), order


def _split(cells: pl.Series) -> pl.DataFrame:
    """Each cell beside its day, with hyphens between the parts, and the seconds into that day."""
    text = pl.col("text")
    day = (
        text.str.replace_all(f"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |{_TIME}|日", "")
        .str.replace_all(r"(\d)(?:st|nd|rd|th)\b|(sep)t\b", "$1$2")
        .str.replace(r"^(\d+)\.?[-/ ]?([a-z]+)[.,]?[-/ ]?(\d+)$", "$1-$2-$3")
        .str.replace(r"^([a-z]+)\.?[-/ ](\d+),?[-/ ](\d+)$", "$1-$2-$3")
        .str.replace_all(r"\. ?|[/年月]", "-")
    )
    clock = text.str.extract(_TIME, 1) + text.str.extract(_TIME, 2).fill_null("")
    time = pl.coalesce(clock.str.to_time(spelling, strict=False) for spelling in _TIME_FORMATS)
    seconds = (time.cast(pl.Int64) // 10**9).fill_null(0)
    tidy = half_width(pl.col("cell")).str.strip_chars().str.to_lowercase()
    return cells.to_frame("cell").with_columns(text=tidy).with_columns(day=day, seconds=seconds)


def _days(parts: pl.DataFrame, *formats: str) -> pl.Series:
    """Each cell as days since 1970, by the first of the formats that fits it."""
    days = pl.repeat(None, len(parts), dtype=pl.Int64, eager=True)
    for spelling in formats:
        shape = re.sub("%.", lambda code: _SHAPES[code[0]], spelling)
        fitting = parts["day"].str.extract(
            _COMPACT_SHAPE if spelling == _COMPACT else f"^{shape}$", 0
        )
        if fitting.count():
            day = fitting.str.to_date(spelling, strict=False)
            days = days.fill_null(day.set(day.dt.year() < 1, None).dt.epoch("s"))
    return (days + parts["seconds"]) / SECONDS_A_DAY


def _serial_days(cells: pl.Series) -> pl.Series:
    serial = cells.str.extract(r"^\s*([1-7]\d{4}([.,]\d+)?)\s*$").str.replace(",", ".")
    return serial.cast(pl.Float64) - _SERIAL_OF_1970


def _refuse_if_year_may_lead(
    cells: pl.Series, days: pl.Series, year_first: pl.Series, context: Context
) -> None:
    """Dates such as 24-10-15, read day first, scatter over 31 years."""
    if 1 < days.count() <= year_first.count():
        spans = [np.ptp(one.drop_nulls().to_numpy()) for one in (days, year_first)]
        if spans[1] < spans[0] / 2:
            raise CuedropError(
                f"{context.about(cells, cells.is_not_null().arg_true()[0])} is ambiguous: the year "
                f"may come first. Say which with {context.option('dates', 'ymd')}, dmy or mdy."
            )


def _own_order(parts: pl.DataFrame, earlier: DateOrder | None) -> DateOrder | None:
    """The order under which more of the cells are dates."""
    day_first, month_first = (_days(parts, *_BY_ORDER[order]).count() for order in ("dmy", "mdy"))
    if earlier == "ymd" and _days(parts, *_BY_ORDER["ymd"]).count() >= max(day_first, month_first):
        return earlier
    if day_first == month_first:
        return None
    return "dmy" if day_first > month_first else "mdy"


def _choose_order(
    cells: pl.Series, parts: pl.DataFrame, context: Context, earlier: DateOrder | None
) -> DateOrder | None:
    """Choose the order for a column that shows none of its own, or refuse to."""
    differs = _days(parts, *_BY_ORDER["dmy"]).ne_missing(_days(parts, *_BY_ORDER["mdy"]))
    if not differs.any():
        return None if earlier == "ymd" else earlier
    cell = context.about(cells, (cells == parts["cell"].filter(differs)[0]).arg_true()[0])
    alike = context.sampled_text(
        lambda spec: spec.kind == "date" and spec.dates in (None, earlier or spec.dates)
    )
    elsewhere = _own_order(_split(alike), None)
    order = elsewhere or earlier
    if order is None:
        raise CuedropError(
            f"{cell} is ambiguous: the day or the month may come first. Say which with "
            f"{context.option('dates', 'dmy')} or {context.option('dates', 'mdy')}."
        )
    model = "the table's other dates" if elsewhere else "the earlier rows of this column"
    other = context.option("dates", "mdy" if order == "dmy" else "dmy")
    context.warnings.append(
        f"{cell} was read as {order}, like {model}. If it is not, pass {other}."
    )
    return order
