"""Other libraries' frames and arrays as named columns of cells."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.tables.column import Cells, as_text, beyond_doubt
from cuedrop.tables.names import distinct_names

_ACCEPTED = "a pandas, Polars or Arrow frame, a dict of lists, a list of dicts or a 2-D array"
_BLOCK_CELLS = 1_000_000
_FLOAT_DIGITS = 15


def named_columns(data: Any) -> dict[str, Cells] | None:
    """The columns of a frame, or None for data whose columns have only positions."""
    pairs = _named_series(data)
    if pairs is None:
        return None
    names = distinct_names(name for name, _ in pairs)
    lengths = {len(cells): name for name, (_, cells) in zip(names, pairs, strict=True)}
    if len(lengths) > 1:
        listed = ", ".join(f"{name!r} has {length:,}" for length, name in lengths.items())
        raise CuedropError(f"Every column needs the same number of rows, but {listed}.")
    return {name: simplified(cells) for name, (_, cells) in zip(names, pairs, strict=True)}


def positional_columns(data: Any) -> list[Cells]:
    """The columns of a 2-D array. Those of a numeric array are views of it."""
    array = data if isinstance(data, np.ndarray) else _as_array(data)
    if array.ndim != 2:
        got = f"an array of shape {array.shape}" if array.ndim else f"a {type(data).__name__}"
        raise CuedropError(f"Expected {_ACCEPTED}, but got {got}.")
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    if array.dtype.kind not in "fiub":
        return [simplified(_series_of(column)) for column in array.T]
    view = np.asarray(array).view(np.uint8 if array.dtype.kind == "b" else array.dtype)
    view.flags.writeable = False
    _refuse_infinities(view)
    return list(view.T)


def _as_array(data: Any) -> NDArray[Any]:
    if isinstance(data, str | PathLike):
        raise CuedropError(f"Expected {_ACCEPTED}. To read a file, use read_table({str(data)!r}).")
    if hasattr(data, "toarray"):
        raise CuedropError("A sparse matrix is not a table. Pass matrix.toarray().")
    try:
        array = np.asarray(data)
    except ValueError:
        raise CuedropError("Every row needs the same number of cells.") from None
    return np.asarray(data, dtype=object) if array.dtype.kind == "U" else array


def _refuse_infinities(array: NDArray[Any]) -> None:
    step = max(1, _BLOCK_CELLS // max(1, array.shape[1]))
    for start in range(0, len(array), step):
        if (infinite := np.isinf(array[start : start + step])).any():
            row, column = np.argwhere(infinite)[0]
            raise CuedropError(
                f"Row {start + row}: the value in column 'x{column}' is infinite. "
                "Replace it with a number, or with NaN for a gap."
            )


def _named_series(data: Any) -> list[tuple[object, pl.Series]] | None:
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.DataFrame):
        return [(series.name, series) for series in data]
    if isinstance(data, Mapping) or _is_pandas(data, "DataFrame"):
        return [(name, _series_of(values)) for name, values in data.items()]
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, _series_of(data[name])) for name in data.dtype.names]
    if isinstance(data, Sequence) and data and all(isinstance(row, Mapping) for row in data):
        names = dict.fromkeys(name for row in data for name in row)
        return [(name, series_of_objects([row.get(name) for row in data])) for name in names]
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        return _named_series(pl.DataFrame(data))
    return None


def _is_pandas(data: object, *classes: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, tuple(getattr(pandas, c) for c in classes))


def _series_of(values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    if _is_pandas(values, "Series", "Categorical", "Index"):
        return _series_of_pandas(sys.modules["pandas"].Series(values))
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "fiubMm":
        if values.dtype.kind in "Mm":
            return pl.Series(values.astype(f"{values.dtype.kind}8[us]"))
        return pl.Series(values.copy())
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise CuedropError(f"Each column must be a list of values, but one is {values!r}.")
    return series_of_objects(values)


def _series_of_pandas(series: Any) -> pl.Series:
    """Convert through NumPy, since Polars' own way needs pyarrow."""
    if getattr(series.dtype, "tz", None) is not None:
        series = series.dt.tz_localize(None)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind != "O":
        return _series_of(series.to_numpy())
    cells = series_of_objects(series.astype(object).to_numpy(na_value=None))
    if series.dtype.name != "category":
        return cells
    if series.cat.ordered:
        return _as_words(cells).cast(pl.Enum(_as_words(series_of_objects(series.cat.categories))))
    return cells if cells.dtype == pl.Boolean else _as_words(cells).cast(pl.Categorical)


def _as_words(cells: pl.Series) -> pl.Series:
    return as_text(simplified(cells))


def series_of_objects(values: Iterable[Any]) -> pl.Series:
    """Python values as a series of their one type, or as text if they have several."""
    cells = list(values)
    try:
        return _series_of_list(cells)
    except UnicodeEncodeError:
        return _series_of_list([_without_half_characters(_plain(cell)) for cell in cells])


def _without_half_characters(cell: Any) -> str | None:
    """Text that was cut inside an emoji ends in half of it, which becomes U+FFFD."""
    return None if cell is None else re.sub("[\ud800-\udfff]", "\ufffd", _spelled(cell))


def _series_of_list(cells: list[Any]) -> pl.Series:
    if not set(map(type, cells)) <= {str, type(None)}:
        cells = [_plain(cell) for cell in cells]
    types = set(map(type, cells)) - {type(None)}
    fits_64_bits = int not in types or all(abs(c) < 2**63 for c in cells if type(c) is int)
    if fits_64_bits and types in ({str}, {int}, {float}, {bool}, {date}, {datetime}):
        return pl.Series(cells)
    if fits_64_bits and types == {int, float}:
        return pl.Series(cells, dtype=pl.Float64)
    text = pl.Series([None if cell is None else _spelled(cell) for cell in cells], dtype=pl.String)
    if float not in types:
        return text
    return beyond_doubt(text).zip_with(pl.Series([type(cell) is float for cell in cells]), text)


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.datetime64):
        cell = cell.astype("M8[us]")
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, Decimal):
        cell = _plain_number(cell)
    if type(cell).__name__ in ("NAType", "NaTType") or (isinstance(cell, float) and cell != cell):
        return None
    return datetime.combine(cell.date(), cell.time()) if isinstance(cell, datetime) else cell


def _plain_number(number: Decimal) -> int | float | Decimal | None:
    """An int or a float, unless that would lose digits."""
    if number.is_nan():
        return None
    if number.as_tuple().exponent == 0:
        return int(number)
    return float(number) if Decimal(repr(float(number))) == number else number


def _spelled(cell: object) -> str:
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if isinstance(cell, set | frozenset):
        cell = sorted(cell, key=str)
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def simplified_frame(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        dict(zip(distinct_names(frame.columns), map(simplified, frame), strict=True))
    )


def simplified(cells: pl.Series) -> pl.Series:
    """Leave only the types that columns are read from: text, levels, numbers, booleans, dates."""
    dtype = cells.dtype
    if dtype.is_float():
        return cells.fill_nan(None)
    if dtype == pl.Duration:
        return cells.dt.total_seconds(fractional=True)
    if isinstance(dtype, pl.Decimal):
        return _decimals_as_numbers(cells.cast(pl.String), dtype.scale)
    if dtype in (pl.Time, pl.Null):
        return cells.cast(pl.String)
    if dtype.is_temporal():
        return _within_the_calendar(cells)
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary):
        return series_of_objects(cells.to_list())
    return cells


def _decimals_as_numbers(numerals: pl.Series, scale: int) -> pl.Series:
    """Those with more digits than a number holds, such as long ids, stay text."""
    if not scale:
        whole = numerals.cast(pl.Int64, strict=False)
        return whole if whole.count() == numerals.count() else numerals
    digits = numerals.str.replace(".", "", literal=True).str.strip_chars("-0").str.len_bytes()
    return beyond_doubt(numerals) if (digits > _FLOAT_DIGITS).any() else numerals.cast(pl.Float64)


def _within_the_calendar(moments: pl.Series) -> pl.Series:
    """Python's runs from the year 1 to 9999. Any other date becomes a word, and so a stray."""
    is_outside = ~moments.dt.year().fill_null(0).is_between(date.min.year, date.max.year)
    if not (is_outside := is_outside & moments.is_not_null()).any():
        return moments
    return as_text(moments.set(is_outside, None)).set(is_outside, "beyond the years 1 to 9999")
