"""From cells to a typed column: by inference, by the user's word, or by an earlier spec."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import (
    UNSEEN,
    Cells,
    Column,
    ColumnSpec,
    Kind,
    Numbers,
    as_series,
    as_text,
    moment_of,
)
from cuedrop.tables.names import fold
from cuedrop.tables.parsing import gaps, identifiers
from cuedrop.tables.parsing.context import Context, spread
from cuedrop.tables.parsing.dates import days_of, is_compact_date, is_date, parse_dates
from cuedrop.tables.parsing.levels import count_spellings, find_levels, level_positions
from cuedrop.tables.parsing.numbers import Parsed, is_number, parse_numbers
from cuedrop.tables.parsing.units import in_one_unit
from cuedrop.tables.words import MOST_WORDS, telling_words

# For each column a kind, or the levels of an ordered column from lowest to highest.
Kinds = Mapping[str, str | Sequence[object]]


def infer_column(name: str, cells: Cells, context: Context, *, is_first: bool = False) -> Column:
    if isinstance(cells, np.ndarray):
        return _unless_constant(read_column(ColumnSpec(name, "number"), cells, context))
    cells = cells.alias(name)
    if isinstance(cells.dtype, pl.Enum):
        return declare_column(name, cells, cells.dtype.categories.to_list(), context)
    column = _infer_measure(cells, context)
    if column is None:
        return _infer_words(cells)
    column = _unless_constant(column)
    if column.kind != "number":
        return column
    kind = identifiers.kind_of_numbers(
        cells, column.numbers, may_count_rows=is_first and context.from_file
    )
    if kind == "id":
        return Column(ColumnSpec(name, kind), cells, column.numbers)
    return column if kind == "number" else declare_column(name, cells, kind, context)


def declare_column(
    name: str, cells: Cells, kind: str | Sequence[object], context: Context
) -> Column:
    """Read a column as the kind that the user says it is."""
    if not isinstance(kind, str):
        return _ordered(name, cells, [str(level).strip() for level in kind], context)
    known: Kind | None = next((k for k in get_args(Kind) if k == fold(kind)), None)
    if known is None:
        raise unknown_name("kind", kind, get_args(Kind))
    if known not in ("category", "ordered"):
        return with_words(read_column(ColumnSpec(name, known), cells, context))
    column = _category(name, cells, count_spellings(as_text(cells)))
    if known == "category":
        return column
    if not is_number(pl.Series(column.levels, dtype=pl.String)).all():
        example = context.kind_option(name, "ordered:low,medium,high")
        raise CuedropError(
            f"Column {name!r} holds words, so their order is not known. List its levels from "
            f"lowest to highest{f', as in {example}' if context.from_file else ''}."
        )
    return Column(replace(column.spec, kind="ordered"), cells, column.numbers)


def read_column(spec: ColumnSpec, cells: Cells, context: Context) -> Column:
    """Read a column by a spec, whatever the cells themselves suggest."""
    if spec.kind == "number" and isinstance(cells, np.ndarray):
        numbers = cells if cells.dtype.kind == "f" else cells.astype(np.float64)
        if spec.unit == "%":
            in_one_unit(spec, as_series(cells).alias(spec.name), numbers, None, context)
        return Column(spec, cells, numbers)
    series = as_series(cells).alias(spec.name)
    if spec.kind in ("number", "date"):
        spec, parsed = _parse(spec, series, context)
        return _measure(spec, series, parsed, context)
    text = as_text(series)
    if spec.kind in ("category", "ordered"):
        return Column(spec, cells, level_positions(text, count_spellings(text), spec.levels))
    is_gap = gaps.is_gap_among_words(text).to_numpy()
    return Column(spec, cells, np.where(is_gap, np.float32("nan"), np.float32(0)))


def with_words(column: Column) -> Column:
    """A list or a text, with the words that its rows have. It keeps those that it had."""
    if column.kind not in ("list", "text"):
        return column
    words = dict.fromkeys([*column.spec.words, *telling_words(column.filled(), column.kind)])
    spec = replace(column.spec, words=tuple(words)[:MOST_WORDS])
    return Column(spec, column.cells, column.numbers)


def _parse(spec: ColumnSpec, cells: pl.Series, context: Context) -> tuple[ColumnSpec, Parsed]:
    no_strays = pl.Series(dtype=pl.UInt32)
    if spec.kind == "date":
        if cells.dtype.is_temporal():
            return spec, Parsed(days_of(cells), no_strays)
        parsed, order = parse_dates(as_text(cells), context, spec)
        return replace(spec, dates=order or spec.dates), parsed
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        floats = cells if cells.dtype.is_float() else cells.cast(pl.Float64)
        return spec, Parsed(floats, no_strays)
    parsed, mark = parse_numbers(as_text(cells), context, spec.decimal)
    return replace(spec, decimal=mark), parsed


def _measure(spec: ColumnSpec, cells: pl.Series, parsed: Parsed, context: Context) -> Column:
    """A number or date column. Its stray words become gaps, and are reported."""
    numbers: Numbers = parsed.numbers.to_numpy()
    if (infinite := np.isinf(numbers)).any():
        raise CuedropError(
            f"{context.about(cells, int(infinite.argmax()))} is infinite. "
            "Replace it with a number, or leave the cell empty."
        )
    if len(parsed.strays):
        problem = f"{context.about(cells, parsed.strays[0])} is not a {spec.kind}"
        if len(parsed.strays) > 1 and not parsed.numbers.count():
            raise CuedropError(f"{problem}, nor is any other cell there. Is it the right column?")
        others = len(parsed.strays) - 1
        instead = f", or pass {context.kind_option(spec.name, 'category')}" * context.may_set_kinds
        context.warnings.append(
            f"{problem} and was read as a gap{f', as were {others:,} more' if others else ''}. "
            f"Mend it{instead}."
        )
    if spec.kind == "number":
        spec, numbers = in_one_unit(spec, cells, numbers, parsed.signs, context)
    elif parsed.numbers.count():
        ends = np.nanmin(numbers), np.nanmax(numbers)
        spec = spec.with_years(moment_of(float(end)).year for end in ends)
    return Column(spec, cells, numbers)


def _infer_measure(cells: pl.Series, context: Context) -> Column | None:
    """The cells as numbers or dates, if that is what nearly all of them are."""
    kind = _apparent_measure(cells)
    if kind is None:
        return None
    spec, parsed = _parse(ColumnSpec(cells.name, kind), cells, context)
    if _are_accidents(cells, parsed):
        return _measure(spec, cells, parsed, context)
    if parsed.numbers.count() >= 4 * len(parsed.strays):
        context.warnings.append(
            f"{context.about(cells, parsed.strays[0])} is one of {len(parsed.strays):,} cells that "
            f"are not {kind}s, so the column was read as words. To read them as gaps instead, "
            f"pass {context.kind_option(cells.name, kind)}."
        )
    return None


def _apparent_measure(cells: pl.Series) -> Kind | None:
    if cells.dtype.is_temporal():
        return "date"
    if cells.dtype != pl.String and not cells.dtype.is_numeric():
        return None
    sample = _filled_sample(cells)
    if sample.is_empty():
        return None
    if identifiers.is_named_as_date(cells.name) and is_compact_date(sample).all():
        return "date"
    half = len(sample) / 2
    if cells.dtype.is_numeric() or sample.cast(pl.Float64, strict=False).count() > half:
        return "number"
    if sample.str.contains(r"\d").sum() <= half:
        return None
    if is_number(sample).sum() > half:
        return "number"
    return "date" if is_date(sample).sum() > half else None


def _filled_sample(cells: pl.Series) -> pl.Series:
    """Some cells that are not gaps, as text, however sparse the column is."""
    sample = as_text(spread(cells, 200))
    filled = sample.filter(~gaps.is_gap_among_numbers(sample))
    if len(filled) >= 20 or len(sample) == len(cells):
        return filled
    text = as_text(cells.drop_nulls())
    return spread(text.filter(~gaps.is_gap_among_numbers(text)), 200)


def _are_accidents(cells: pl.Series, parsed: Parsed) -> bool:
    """Whether the strays are slips among numbers, not levels like `5more` beside 2, 3 and 4."""
    strays = len(parsed.strays)
    filled = strays + parsed.numbers.count()
    if strays <= max(1, filled / 50):
        return True
    is_varied = parsed.numbers.n_unique() > 10
    return is_varied and (strays <= filled / 10 or cells.gather(parsed.strays).n_unique() <= 3)


def _infer_words(cells: pl.Series) -> Column:
    text = as_text(cells)
    spellings = text.drop_nulls().alias("cell").value_counts()
    counts = spellings.filter(~gaps.is_gap_among_words(spellings["cell"]))
    kind: Kind = "category"
    if len(counts) > 1 and cells.dtype == pl.String:
        kind = identifiers.kind_of_words(cells.name, counts["cell"], int(counts["count"].sum()))
    if kind != "category":
        return with_words(read_column(ColumnSpec(cells.name, kind), cells, Context()))
    return _unless_constant(_category(cells.name, cells, dict(spellings.iter_rows())))


def _category(name: str, cells: Cells, spellings: dict[str, int]) -> Column:
    is_boolean = isinstance(cells, pl.Series) and cells.dtype == pl.Boolean
    levels = ("False", "True") if is_boolean else find_levels(spellings)
    spec = ColumnSpec(name, "category", levels, boolean=is_boolean)
    return Column(spec, cells, level_positions(as_text(cells), spellings, levels))


def _ordered(name: str, cells: Cells, levels: list[str], context: Context) -> Column:
    if len({fold(level) for level in levels}) < len(levels):
        raise CuedropError(f"The order of column {name!r} names a level twice: {levels}.")
    column = read_column(ColumnSpec(name, "ordered", tuple(levels)), cells, context)
    if (unlisted := column.numbers == UNSEEN).any():
        cell = context.about(as_series(cells).alias(name), int(unlisted.argmax()))
        raise CuedropError(f"{cell} is not in its order ({', '.join(levels)}). Add it there.")
    return column


def _unless_constant(column: Column) -> Column:
    """One value beside gaps is not constant: a tick or a blank is an answer."""
    numbers = column.numbers
    for part in (numbers[:64], numbers):
        if not ((part == numbers[0]).all() or np.isnan(part).all()):
            return column
    return Column(ColumnSpec(column.name, "constant"), column.cells, numbers)
