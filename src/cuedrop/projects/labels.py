"""Reading labels, as people write them, into a project's classes."""

from collections.abc import Mapping, Sequence

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning.classes import Classes
from cuedrop.learning.record.statement import Cues, Statement
from cuedrop.learning.stating import checked_statement
from cuedrop.tables import Column, Spellings, Table, find_class, read_classes


def match_class(label: object, classes: Sequence[str]) -> str:
    """The class that a label names, whatever its case and spaces.

    >>> match_class(" YES", ["no", "yes"]), match_class(1.0, ["0", "1"])
    ('yes', '1')
    """
    if (found := find_class(str(label), classes)) is None:
        raise unknown_name("class", label, classes)
    return found


def match_statement(cues: Cues, classes: Sequence[str], visible: Sequence[Column]) -> Statement:
    """Check a statement whose classes are written as `match_class` takes them."""
    if isinstance(cues, Mapping):
        names = [match_class(label, classes) for label in cues]
        if twice := [name for name in names if names.count(name) > 1]:
            raise CuedropError(f"The class {twice[0]!r} is named twice. Put its cues together.")
        cues = dict(zip(names, cues.values(), strict=True))
    return checked_statement(cues, Classes(classes), visible)


def read_labels(
    table: Table, column: str, classes: Sequence[str], mapping: Spellings | None = None
) -> dict[int, str]:
    """The class of each row that has one."""
    labels = read_classes(table[column], classes, mapping)
    filled = labels.drop_nulls()
    if unknown := filled.filter(~filled.is_in(classes)).unique(maintain_order=True).to_list():
        message = f"In the column {column!r}: {unknown_name('class', unknown[0], classes)}"
        if mapping is not None:
            pairs = ",".join(f"{text}=CLASS" for text in unknown[:3])
            message += f" If it is another word for a class, say which: --map {pairs} (mapping=)."
        raise CuedropError(message)
    return dict(zip(labels.is_not_null().arg_true(), filled, strict=True))
