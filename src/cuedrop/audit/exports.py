"""Reading the labels that a project exported, perhaps after someone edited the file."""

import json
import re
from collections.abc import Collection, Sequence

from cuedrop.errors import CuedropError
from cuedrop.tables import Column, Table, fold

# An export has these, then the table's columns, then any that later versions added.
LEADING_COLUMNS = (
    "query_id",
    "row",
    "annotator",
    "label",
    "status",
    "hidden",
    "shown",
    "revealed",
    "asked_at",
    "answered_at",
    "seconds",
    "note",
    "revisions",
    "origin",
)
WITHDRAWN = "withdrawn"  # The status of an answer to a row that was withdrawn.
_NUMBERED = re.compile(r"_[0-9]+$")


def is_export(names: Collection[str]) -> bool:
    return set(LEADING_COLUMNS[:4]) <= set(map(fold, names))


def cells_of(table: Table, name: str) -> list[str | None]:
    """One of an export's own columns as text, which is blank if the column was deleted."""
    return table[name].written().to_list() if name in table else [None] * len(table)


def refuse_two_owners(table: Table, people: Sequence[str | None]) -> None:
    """Whoever labels alone is called `owner`, so exports that were pasted together mix them up."""
    times: dict[str | None, str | None] = {}
    lines = zip(people, cells_of(table, "query_id"), cells_of(table, "asked_at"), strict=True)
    for person, query, at in lines:
        if person == "owner" and query and at and times.setdefault(query, at) != at:
            raise CuedropError(
                "This file holds the answers of several projects, whose owners are all called "
                "'owner'. Give each a name of their own in the column 'annotator'."
            )


def name_lists(column: Column) -> dict[str | None, list[str]]:
    """What each distinct cell of `hidden` or `shown` lists."""
    lists: dict[str | None, list[str]] = {}
    for text in column.written().unique(maintain_order=True):
        try:
            names = json.loads(text or "[]")
        except (ValueError, RecursionError):
            names = None
        if not isinstance(names, list):
            raise CuedropError(
                f'The column {column.name!r} must hold lists such as ["age"], not {text!r}.'
            )
        lists[text] = list(map(str, names))
    return lists


def listed_columns(table: Table) -> dict[str, str]:
    """For each name in an export's `hidden` and `shown`, the file's column, if it is still there.

    A column of the table that is called like an earlier one is exported with a number, such as
    `status_2`. Version 0.1 did not number it in the lists too.
    """
    lists = (name_lists(table[own]) for own in ("hidden", "shown") if own in table)
    left = {name for each in lists for names in each.values() for name in names}
    columns = [name for name in table.names if name not in LEADING_COLUMNS]
    if left <= set(columns):
        return {name: name for name in left}
    columns = [name for name in columns if left & {name, _NUMBERED.sub("", name)}]
    found = {}
    # From the last, since `status` may have become `status_2`, and `status_2` then `status_2_2`.
    for column in reversed(columns):
        if (name := column if column in left else _NUMBERED.sub("", column)) in left:
            left.remove(name)
            found[name] = column
    return found


def not_attributes(table: Table, listed: Collection[str]) -> list[str]:
    """The columns of an export that no annotator could see, and its ids and free text."""
    if "shown" in table and "hidden" in table:
        unseen = [name for name in table.names if name not in listed]
    else:
        unseen = [name for name in table.names if name in LEADING_COLUMNS]
    return unseen + _disguised_by_repeats(table, unseen)


def _disguised_by_repeats(table: Table, unseen: Collection[str]) -> list[str]:
    """Ids and free text look like categories where several people have answered the same rows."""
    once = table.take(table["row"].written().is_first_distinct().to_numpy())
    suspects = {
        column.name: column.cells
        for column in once.columns
        if column.kind == "category" and column.name not in unseen
        if column.written().drop_nulls().is_unique().all()
    }
    if len(once) == len(table) or not suspects:
        return []
    return [column.name for column in Table(suspects).columns if column.kind in ("id", "text")]
