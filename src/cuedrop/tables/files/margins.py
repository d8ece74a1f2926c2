"""What lies around a table and is no part of it: empty columns, side notes, a row of totals."""

from collections.abc import Collection

from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source, is_blank
from cuedrop.tables.names import fold

_TOTALS = frozenset({"total", "totals", "grand total", "sum", "summe", "gesamt", "totale"})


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


def without_totals(batch: Batch, source: Source) -> Batch:
    """Drop a last row that sums up the others."""
    last = {name: cell for name, cell in batch.cells.row(-1, named=True).items() if cell}
    name, label = next(iter(last.items()), ("", None))
    if not isinstance(label, str) or fold(label).rstrip(":") not in _TOTALS:
        return batch
    if len(batch.lines) < 3 or (batch.cells[name] == label).sum() > 1:
        return batch
    source.warnings.append(
        f"{source.at(batch.lines[-1])}: the last row was left out, since {label.strip()!r} marks "
        "a row of totals. If it is a row like the others, move it up."
    )
    return Batch(batch.cells[:-1], batch.lines[:-1])
