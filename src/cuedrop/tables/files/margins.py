"""What lies beside a table and is no part of it: empty columns and side notes."""

from collections.abc import Collection

from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source, is_blank


def columns_in_use(batch: Batch, source: Source, wanted: Collection[str]) -> list[str]:
    """All but the unnamed columns that are empty, or hold a few remarks beyond an empty one."""
    names: list[str] = []
    is_margin = False
    for column in batch.cells:
        if column.name not in source.unnamed or column.name in wanted:
            names.append(column.name)
            is_margin = False
        elif not len(filled := (~is_blank(column)).arg_true()):
            is_margin = bool(names and source.details.get("header_line"))
        elif is_margin and len(filled) < len(column) / 10:
            source.notes.append(
                f"The remarks beside the table, from {source.line_word} {batch.lines[filled[0]]}, "
                "were left out. To keep them, give their column a name."
            )
        else:
            names.append(column.name)
    limits.check_columns(len(names), source.name)
    return names
