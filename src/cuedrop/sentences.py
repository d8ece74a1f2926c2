"""Pieces of English that several reports share."""

from collections.abc import Iterable


def listed(parts: Iterable[str], joint: str = "and") -> str:
    """
    >>> listed(["age"]), listed(["age", "debt", "rent"])
    ('age', 'age, debt and rent')
    """
    *others, last = parts
    return f"{', '.join(others)} {joint} {last}" if others else last
