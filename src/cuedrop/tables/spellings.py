"""A column read against classes that are already known, however it spells them."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import polars as pl

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables.column import Column
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.gaps import GAP_WORDS

# For each other spelling, its class, or None if it means that the class is not known.
Spellings: TypeAlias = Mapping[Any, object]

_NUMERAL = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def find_class(text: str, classes: Sequence[str]) -> str | None:
    """The one class that `text` spells. A spreadsheet or a frame may have rewritten a number.

    >>> find_class(" YES", ["no", "yes"]), find_class("7.0", ["007", "8"]), find_class("7", ["x"])
    ('yes', '007', None)
    """
    for form in (str.casefold, fold, _as_number):
        wanted = form(text.strip())
        if found := [name for name in classes if form(name) == wanted]:
            return found[0] if len(found) == 1 else None
    return None


def read_classes(
    column: Column, classes: Sequence[str], mapping: Spellings | None = None
) -> pl.Series:
    """Each cell's class. A gap is null, and a word that is no class stays as it was written."""
    meanings = meanings_of({} if mapping is None else mapping, classes)

    def read(text: str) -> str | None:
        if (spelling := find_class(text, list(meanings))) is not None:
            return meanings[spelling]
        return find_class(text, classes) or (None if text.casefold() in GAP_WORDS else text)

    cells = column.written()
    return cells.replace({text: read(text) for text in cells.drop_nulls().unique()})


def meanings_of(mapping: Spellings, classes: Sequence[str]) -> dict[str, str | None]:
    if not isinstance(mapping, Mapping):
        raise CuedropError(f'The mapping must be a dict such as {{"yes": "approve"}}: {mapping!r}.')
    meanings: dict[str, str | None] = {}
    for spelling, meant in mapping.items():
        name = None if meant is None else find_class(str(meant), classes)
        if name is None and meant is not None:
            raise CuedropError(f"In the mapping: {unknown_name('class', meant, classes)}")
        if meanings.setdefault(str(spelling).strip().casefold(), name) != name:
            raise CuedropError(f"The mapping gives {spelling!r} two classes. Give it one.")
    return meanings


def _as_number(text: str) -> object:
    return Decimal(text) if _NUMERAL.fullmatch(text) else text
