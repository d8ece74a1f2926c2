"""Pieces of English that several reports share."""

from collections.abc import Iterable


def listed(parts: Iterable[str], joint: str = "and") -> str:
    """
    >>> listed(["age"]), listed(["age", "debt", "rent"])
    ('age', 'age, debt and rent')
    """
    *others, last = parts
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(number: int, one: str, many: str | None = None) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row"), counted(0, "person", "people")
    ('1 row', '1,200 rows', '0 people')
    """
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"
