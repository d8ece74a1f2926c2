"""Numbers as people write them: `1.234,50 €`, `$52,000`, `12 %`, `(300)`."""

from typing import NamedTuple

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import POINT_OR_GROUP, DecimalMark
from cuedrop.tables.parsing.context import Context, spread
from cuedrop.tables.parsing.gaps import is_gap_among_numbers

_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
_UNIT = rf"(?:(?:US|[RCA])?\p{{Sc}}|%|{_CODES}|kr\.?|zł|Kč|Ft|Rs\.?|Fr\.)"
_EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_EITHER_WAY = "^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


class Parsed(NamedTuple):
    """A column's numbers, the rows that are no number and no gap, and each cell's `$` or `%`."""

    numbers: pl.Series
    strays: pl.Series
    signs: pl.Series | None = None


def _pattern(mark: DecimalMark) -> str:
    group = r"[,'’\s]" if mark == "." else r"[.'’\s]"
    # Groups of two are India's lakhs and crores.
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}})"
    return f"^[-+]?(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}$"


def half_width(text: pl.Expr) -> pl.Expr:
    """Full-width digits and signs, as East Asian keyboards type them, in their ASCII forms."""
    return text.str.replace_many({chr(ord(c) + 0xFEE0): c for c in "0123456789+-.,/:%$()"})


def _without_units(cells: pl.Series) -> pl.Series:
    """Remove currency and percent signs, and write every negative with a leading minus."""
    return pl.select(
        half_width(pl.lit(cells))
        .str.strip_chars()
        .str.replace("^[−–]", "-")
        .str.replace(r"^\p{Sc}\s*-$|^-\s*\p{Sc}$", "0")  # an accountant's zero
        .str.replace(rf"^([-+(]?)\s*{_UNIT}\s*", "$1")
        .str.replace(rf"\s*{_UNIT}(\)?)$", "$1")
        .str.replace(r"^\(([^-+]+)\)$|^([^-+]+)-$", "-$1$2")
    ).to_series()


def is_number(cells: pl.Series) -> pl.Series:
    """Which cells are a number under either decimal mark."""
    written = _without_units(cells).str.contains(f"{_pattern('.')}|{_pattern(',')}")
    return (written | cells.str.contains(r"(?i)^\s*[-+]?(inf|infinity|∞)\s*$")).fill_null(False)


def parse_numbers(
    cells: pl.Series, context: Context, earlier: DecimalMark | None = None
) -> tuple[Parsed, DecimalMark | None]:
    """Read text as numbers, and say which decimal mark it uses.

    `earlier` is the mark that this column had in the table it is modelled on.
    """
    likely = context.decimal or _likely_mark(context, earlier)
    if likely is not None:
        plain = _parse_plain(cells, likely)
        # To read `1,234` as a decimal on another column's word deserves a warning, given below.
        is_sure = likely == "." or context.decimal or _votes(spread(cells, 500))[1]
        if plain.strays.is_empty() and (is_sure or not _has(cells, ",")):
            return plain, likely
    bare = _without_units(cells)
    mark = context.decimal or _own_mark(bare) or _choose_mark(cells, bare, likely, context)
    signs = pl.select(half_width(pl.lit(cells)).str.extract(f"({_UNIT})")).to_series()
    parsed = _parse_bare(bare, mark or ".")
    if mark == "," and len(parsed.strays):
        parsed = _with_decimal_points(cells, bare, parsed, context)
    return parsed._replace(signs=signs), mark


def rough_numbers(cells: pl.Series) -> pl.Series:
    """Text as numbers by its own decimal mark, where a guess does no harm."""
    bare = _without_units(cells)
    return _parse_bare(bare, _own_mark(bare) or ".").numbers


def _with_decimal_points(
    cells: pl.Series, bare: pl.Series, parsed: Parsed, context: Context
) -> Parsed:
    """Among decimal commas, 2.5 can mean just one thing. It is how a typed cell is spelled."""
    is_pointed = bare.str.contains(rf"^-?[0-9]+\.[0-9]+{_EXPONENT}$") & parsed.numbers.is_null()
    if is_pointed.any() and len(rows := bare.str.contains(POINT_OR_GROUP).arg_true()):
        context.warnings.append(
            f"{context.about(cells, rows[0])} was read as {parsed.numbers[rows[0]]:g}, though "
            f"{bare.filter(is_pointed)[0]!r} there has a decimal point. Use one mark throughout."
        )
    points = bare.cast(pl.Float64, strict=False)
    return with_strays(bare, points.zip_with(is_pointed.fill_null(False), parsed.numbers))


def _parse_plain(cells: pl.Series, mark: DecimalMark) -> Parsed:
    """The quick way, for numbers without groups or signs."""
    text = cells
    if mark == ",":
        text = text.str.replace(".", "_", literal=True) if _has(text, ".") else text
        text = text.str.replace(",", ".", literal=True)
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count() > text.null_count() and _is_padded(text):
        numbers = text.str.strip_chars().cast(pl.Float64, strict=False)
    return with_strays(cells, numbers)


def _has(cells: pl.Series, character: str) -> bool:
    return bool(cells.str.contains(character, literal=True).any())


def _is_padded(cells: pl.Series) -> bool:
    return bool(spread(cells, 500).str.contains(r"^\s+\S|\S\s+$").any())


def _parse_bare(bare: pl.Series, mark: DecimalMark) -> Parsed:
    digits = bare.str.replace_all(f"[^-+0-9eE{mark}]", "").str.replace(",", ".", literal=True)
    infinite = bare.str.contains("(?i)^[-+]?(inf|infinity|∞)$")
    numbers = pl.select(
        pl.when(bare.str.contains(_pattern(mark)))
        .then(digits.cast(pl.Float64, strict=False))
        .when(infinite)
        .then(float("inf"))
    ).to_series()
    return with_strays(bare, numbers)


def with_strays(cells: pl.Series, numbers: pl.Series) -> Parsed:
    if numbers.null_count() == cells.null_count():
        return Parsed(numbers, pl.Series(dtype=pl.UInt32))
    unread = (numbers.is_null() & cells.is_not_null()).arg_true()
    return Parsed(numbers, unread.filter(~is_gap_among_numbers(cells.gather(unread))))


def _votes(bare: pl.Series) -> tuple[int, int]:
    """How many cells are a number only with a decimal point, and only with a decimal comma."""
    point, comma = bare.str.contains(_pattern(".")), bare.str.contains(_pattern(","))
    return int((point & ~comma).sum()), int((comma & ~point).sum())


def _own_mark(bare: pl.Series) -> DecimalMark | None:
    points, commas = _votes(bare)
    if points == commas == 0:
        return None
    return "." if points >= commas else ","


def _likely_mark(context: Context, earlier: DecimalMark | None) -> DecimalMark | None:
    """The mark to go by for a column that shows none of its own."""
    if earlier not in context.shown_marks:
        alike = context.sampled_text(
            lambda spec: spec.kind == "number" and spec.decimal in (None, earlier or spec.decimal)
        )
        context.shown_marks[earlier] = _own_mark(_without_units(alike))
    usual: DecimalMark | None = "." if context.separator in (None, ",") else None
    return context.shown_marks[earlier] or earlier or usual


def _choose_mark(
    cells: pl.Series, bare: pl.Series, likely: DecimalMark | None, context: Context
) -> DecimalMark | None:
    """Choose the mark for a column whose cells can all be read with either, or refuse to."""
    rows = bare.str.contains(_EITHER_WAY).arg_true()
    if rows.is_empty():
        return likely
    example = bare[rows[0]]
    # Only where semicolons part the columns is a lone point likely to group thousands.
    has_commas = _has(bare.gather(rows), ",")
    if not has_commas and (likely == "." or (likely is None and context.separator != ";")):
        return "."
    cell = context.about(cells, rows[0])
    if likely is None:
        raise CuedropError(
            f"{cell} is ambiguous: it may be {example.replace(',', '.')} or "
            f"{example.replace(',', '').replace('.', '')}. Pass {context.option('decimal', '.')} "
            f"or {context.option('decimal', ',')} to name the decimal mark."
        )
    meaning = _parse_bare(pl.Series([example]), likely).numbers[0]
    other = context.option("decimal", "," if likely == "." else ".")
    context.warnings.append(f"{cell} was read as {meaning:g}. Pass {other} if that is wrong.")
    return likely
