"""From the text of options to lists, columns, base rates and a project's settings."""

import csv
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.tables import Table

_COLUMN_LISTS = ("always_show", "never_show", "exclude")


def parse_settings(
    options: dict[str, Any], table: "Table", classes: Sequence[str] = ()
) -> dict[str, Any]:
    """Parse the options that were given. `classes` are those of a project being resumed."""
    from cuedrop.projects import read_guide

    settings = {name: value for name, value in options.items() if value is not None}
    if "classes" in settings:
        classes = settings["classes"] = split(settings["classes"])
    if "guide" in settings:
        settings["guide"] = read_guide(settings["guide"])
    if "base_rate" in settings:
        settings["base_rate"] = parse_base_rate(settings["base_rate"], classes)
    for name in settings.keys() & _COLUMN_LISTS:
        settings[name] = parse_columns(settings[name], table)
    return settings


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


def parse_base_rate(flags: list[str], classes: Sequence[str] = ()) -> dict[str, float]:
    """Read CLASS=SHARE pairs. If just one class is left out, it has the rest.

    >>> parse_base_rate(["no=25%"], ["yes", "no"])
    {'no': 0.25, 'yes': 0.75}
    """
    shares = dict(_share(pair) for flag in flags for pair in split(flag))
    named = {name.casefold() for name in shares}
    left_out = [name for name in classes if name.casefold() not in named]
    if len(left_out) == 1 and len(shares) == len(classes) - 1:
        shares[left_out[0]] = round(1 - sum(shares.values()), 12)
    return shares


def _share(pair: str) -> tuple[str, float]:
    name, _, share = pair.rpartition("=")
    try:
        value = float(share.removesuffix("%")) / (100 if share.endswith("%") else 1)
    except ValueError:
        value = -1
    if not name or not 0 < value < 1:
        raise CuedropError(
            f"Write --base-rate as CLASS=SHARE with a share between 0 and 1, such as "
            f"decline=0.3, not {pair!r}."
        )
    return name.strip(), value
