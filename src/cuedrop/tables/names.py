"""Column names and category levels: when two spellings are the same."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from cuedrop.errors import unknown_name

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)[.,]0+")
_SELECTOR = re.compile(r"\*|\^.*\$")


def fold(text: str) -> str:
    """The form in which spellings are compared.

    >>> fold(" New  YORK"), fold("3.0")
    ('new york', '3')
    """
    folded = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    whole = _WHOLE_NUMBER.fullmatch(folded)
    return whole[1] if whole else folded


def find(name: object, names: Sequence[str]) -> str | None:
    """The one of `names` that `name` spells, an exact match first."""
    if str(name) in names:
        return str(name)
    wanted = fold(_as_name(name))
    return next((known for known in names if fold(_as_name(known)) == wanted), None)


def resolve(name: object, names: Sequence[str]) -> str:
    found = find(name, names)
    if found is None:
        raise unknown_name("column", name, names)
    return found


def distinct_names(headings: Iterable[object]) -> list[str]:
    """Trim the headings, and make up a name for each that is blank or repeated.

    >>> distinct_names([" age ", None, "age", 7])
    ['age', 'column_2', 'age_2', '7']
    """
    trimmed = ["" if heading is None else _as_name(heading) for heading in headings]
    taken = set(trimmed)
    names: dict[str, None] = {}
    for position, name in enumerate(trimmed, start=1):
        if not name or name in names:
            stem, number = (name, 2) if name else ("column", position)
            while (name := f"{stem}_{number}") in taken:
                number += 1
            taken.add(name)
        names[name] = None
    return list(names)


def _as_name(heading: object) -> str:
    """Polars takes `*` for all columns and `^...$` for a pattern, so these get an underscore."""
    name = " ".join(str(heading).split())
    return f"{name}_" if _SELECTOR.fullmatch(name) else name
