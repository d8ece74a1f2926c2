"""A column of numbers has one unit, in its first rows and in all later ones."""

import unicodedata
from dataclasses import replace

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import ColumnSpec, Numbers
from cuedrop.tables.parsing.context import Context

_WITHOUT_SIGN = (None, "plain", "fraction")
_SAME_CURRENCY = {
    **{"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "Rs": "₹"},
    **{"PLN": "zł", "CZK": "Kč", "HUF": "Ft", "Fr": "CHF", "BRL": "R$", "C$": "CAD", "A$": "AUD"},
}
# Numbers this many times smaller or larger than a column's own may be on the other scale.
_SMALLER, _LARGER = 20, 3
_LARGEST_FRACTION = 2
_GLANCE_ROWS = 10_000


def in_one_unit(
    spec: ColumnSpec, cells: pl.Series, numbers: Numbers, signs: pl.Series | None, context: Context
) -> tuple[ColumnSpec, Numbers]:
    """The numbers in the spec's unit. A spec without one takes that of the cells.

    `signs` has each cell's currency or percent sign, unless there is none at all.
    """
    sign = None if spec.unit in _WITHOUT_SIGN else _usual_form(str(spec.unit))
    if signs is not None:
        signs = signs.set(pl.Series(~(np.abs(numbers) > 0)), None)  # Nothing is 0 in any unit.
        for written in signs.drop_nulls().unique(maintain_order=True):
            sign = sign or _usual_form(written)
            if _usual_form(written) != sign:
                raise _other_unit(cells, (signs == written).arg_true()[0], sign, context)
    if spec.unit is None:
        is_fraction = not any((np.abs(part) > 1).any() for part in (numbers[:64], numbers))
        unit = sign or ("fraction" if is_fraction else "plain")
        spec = replace(spec, unit=unit, size=_size_of(numbers))
    if sign != "%":
        return spec, numbers
    has_sign = np.zeros(len(numbers), bool) if signs is None else signs.is_not_null().to_numpy()
    signed, bare = _size_of(numbers[has_sign]), _size_of(numbers[~has_sign])
    if spec.unit == "%":
        usual = max(spec.size or 100, signed or 0)
        if bare and bare < max(min(_LARGEST_FRACTION, usual / 2), usual / 50):
            row = int((~has_sign & (np.abs(numbers) > 0)).argmax())
            raise CuedropError(
                f"{context.about(cells, row)} has no percent sign, as the column's other rows "
                f"have, so it may be {numbers[row]:g}% or {numbers[row] * 100:g}%. Write the "
                "column with percent signs, or in a workbook format it as a percentage."
            )
        return spec, numbers
    divisor = 100 if spec.unit == "fraction" else 1
    if signed and spec.size and _may_be_on_the_other_scale(signed, spec.size, divisor):
        row = int(has_sign.argmax())
        raise CuedropError(
            f"{context.about(cells, row)} has a percent sign, and the earlier rows, which reach "
            f"about {spec.size:g}, had none. So it may be {numbers[row]:g} or "
            f"{numbers[row] / 100:g}. Write the column as those rows were, without signs."
        )
    context.warnings.append(
        f"Column {spec.name!r} has %, where the earlier rows had no sign. "
        f"So 35% was read as {35 / divisor:g}."
    )
    return spec, np.where(has_sign, numbers / divisor, numbers)


def _may_be_on_the_other_scale(percent: float, earlier: float, divisor: int) -> bool:
    if divisor == 1:
        return percent > _LARGER * earlier
    return percent <= 1 and percent / divisor < earlier / _SMALLER


def _size_of(numbers: Numbers) -> float | None:
    """How large the numbers get, to two digits, but for the largest twentieth."""
    sizes = np.abs(numbers[:: max(1, len(numbers) // _GLANCE_ROWS)])
    sizes = np.sort(sizes[sizes > 0])
    return min(float(f"{sizes[len(sizes) * 19 // 20]:.2g}"), 1e300) if len(sizes) else None


def _usual_form(sign: str) -> str:
    plain = unicodedata.normalize("NFKC", sign).removesuffix(".")
    return _SAME_CURRENCY.get(plain, plain)


def _other_unit(cells: pl.Series, row: int, sign: str, context: Context) -> CuedropError:
    instead = f", or pass {context.kind_option(cells.name, 'text')}" * context.may_set_kinds
    return CuedropError(
        f"{context.about(cells, row)} is not in {sign}, as the column's earlier rows are. "
        f"Convert every amount to {sign}{instead}."
    )
