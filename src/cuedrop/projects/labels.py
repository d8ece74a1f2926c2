"""Reading labels, as people write them, into a project's classes."""

from collections.abc import Sequence

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.tables import GAP_WORDS, Table


def match_class(label: object, classes: Sequence[str]) -> str:
    """The class that a label names, whatever its case and spaces.

    >>> match_class(" YES", ["no", "yes"]), match_class(1.0, ["0", "1"])
    ('yes', '1')
    """
    if (found := _find(str(label), classes)) is None:
        raise unknown_name("class", label, classes)
    return found


def read_labels(table: Table, column: str, classes: Sequence[str]) -> dict[int, str]:
    """The class of each row that has one."""
    cells = table[column].written()
    known = {text: _find(text, classes) for text in cells.drop_nulls().unique(maintain_order=True)}
    for text, label in known.items():
        if label is None and text.strip().casefold() not in GAP_WORDS:
            raise CuedropError(f"In the column {column!r}: {unknown_name('class', text, classes)}")
    return {row: label for row, text in enumerate(cells) if (label := known.get(text))}


def _find(text: str, classes: Sequence[str]) -> str | None:
    spelled = (name for name in classes if name.casefold() == text.strip().casefold())
    # A frame's 0/1 column turns into 0.0/1.0 as soon as it has a gap.
    counted = (name for name in classes if f"{name}.0" == text)
    return next(spelled, None) or next(counted, None)
