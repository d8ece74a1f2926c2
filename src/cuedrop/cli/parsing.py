"""From the text of options to lists, columns, base rates, costs and mappings."""

import csv
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.tables import Table

_RANGE_MARK = re.compile(r"(?<![eE])-|–|\.\.|:")


def split(text: str) -> list[str]:
    """Split at commas, except within double quotes.

    >>> split('yes, "no, never"')
    ['yes', 'no, never']
    """
    return [
        part.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for part in row
    ]


def parse_columns(flags: Sequence[str], table: "Table") -> list[str]:
    return [name for flag in flags for name in ([flag] if flag in table else split(flag))]


def parse_base_rate(flags: list[str]) -> dict[str, float | tuple[float, float]]:
    """Read CLASS=SHARE or CLASS=LOW-HIGH pairs.

    >>> parse_base_rate(["no=25%"]), parse_base_rate(["no=5-15%"])
    ({'no': 0.25}, {'no': (0.05, 0.15)})
    """
    return dict(_share(pair) for flag in flags for pair in split(flag))


def parse_costs(flags: list[str]) -> dict[str, float]:
    """Read CLASS=COST pairs.

    >>> parse_costs(["yes=5, no=1"])
    {'yes': 5.0, 'no': 1.0}
    """
    costs = {}
    for pair in (pair for flag in flags for pair in split(flag)):
        name, _, cost = pair.rpartition("=")
        if not name or not 0 < _number(cost) < math.inf:
            raise CuedropError(
                f"Write --cost as CLASS=COST with a cost above 0, such as decline=5, not {pair!r}."
            )
        costs[name.strip()] = _number(cost)
    return costs


def parse_mapping(flags: list[str] | None) -> dict[str, str | None]:
    """Read WORD=CLASS pairs. A word may end in a comparison, such as `<=50K`.

    >>> parse_mapping(["yes=approve, <=50K=low", "open="])
    {'yes': 'approve', '<=50K': 'low', 'open': None}
    """
    mapping: dict[str, str | None] = {}
    for pair in (pair for flag in flags or () for pair in split(flag)):
        word, *rest = (part.strip() for part in re.split(r"(?<=[^<>])=", pair, maxsplit=1))
        if not rest or mapping.setdefault(word, rest[0] or None) != (rest[0] or None):
            raise CuedropError(
                f"Write --map as WORD=CLASS, once for each word, such as yes=approve,no=decline; "
                f"not {pair!r}."
            )
    return mapping


def _share(pair: str) -> tuple[str, float | tuple[float, float]]:
    name, _, text = pair.rpartition("=")
    scale = 100 if text.endswith("%") else 1
    ends = [_number(end.strip(" %")) / scale for end in _RANGE_MARK.split(text, maxsplit=1)]
    if not name or not 0 < ends[0] <= ends[-1] < 1:
        raise CuedropError(
            "Write --base-rate as CLASS=SHARE with a share between 0 and 1, such as decline=0.3, "
            f"or with a range, such as decline=0.2-0.4; not {pair!r}."
        )
    return name.strip(), ends[0] if len(ends) == 1 else (ends[0], ends[1])


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
