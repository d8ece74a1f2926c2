"""Who may see which column: the model, the annotator, both or neither. Decided only here."""

from collections.abc import Collection, Iterable

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.tables import Table


class Visibility:
    """`columns` are all but the excluded. The model reads the `attributes` among them, and an
    annotator sees the `visible` attributes unless a mask hides them.
    """

    def __init__(
        self,
        table: Table,
        always_show: Iterable[str] = (),
        never_show: Iterable[str] = (),
        exclude: Iterable[str] = (),
    ) -> None:
        always, never, excluded = (_named(table, n) for n in (always_show, never_show, exclude))
        if clashes := (always & never) | (always & excluded) | (never & excluded):
            raise CuedropError(
                f"Column {min(clashes)!r} is in more than one of always_show, never_show and "
                "exclude. Name it once."
            )
        self._table, self._lists = table, (always, never, excluded)
        self.columns = tuple(column for column in table.columns if column.name not in excluded)
        self.names = tuple(column.name for column in self.columns)
        self.attributes = tuple(column for column in self.columns if column.is_attribute)
        self.never_shown = self._in_order(never)
        self.visible = tuple(column for column in self.attributes if column.name not in never)
        if not self.visible:
            raise CuedropError(
                "No attribute is left to show. Give the table a column whose values vary, and "
                "that is in neither never_show nor exclude; if one was taken for an id, set its "
                "kind."
            )
        self.visible_names = tuple(column.name for column in self.visible)
        self.hideable = np.array([name not in always for name in self.visible_names])
        self.hideable_names = frozenset(self.visible_names) - always
        # Text that is no attribute can repeat a hidden value, so it goes with every mask.
        texts = (c.name for c in self.columns if c.kind in ("list", "text") and not c.is_attribute)
        self._free_text = set(texts) - always

    def of(self, table: Table) -> "Visibility":
        """The same rules for a table that has grown."""
        return Visibility(table, *self._lists)

    def checked_struck(self, names: Iterable[str] | None) -> tuple[str, ...]:
        """Attributes that are to give no points, in the table's order."""
        struck, attributes = _named(self._table, names), {one.name for one in self.attributes}
        if others := struck - attributes:
            raise CuedropError(
                f"The model does not use the column {min(others)!r}, so there is nothing to strike."
            )
        if struck == attributes:
            raise CuedropError("Every attribute would be struck. Leave the model at least one.")
        return self._in_order(struck)

    def hidden_by(self, mask: tuple[str, ...]) -> tuple[str, ...]:
        """Check a policy's mask, and give all the columns that are hidden under it."""
        if not mask:
            return self.never_shown
        names = set(mask)
        if forbidden := names - self.hideable_names:
            raise CuedropError(
                f"The hiding policy hid {min(forbidden)!r}, which it may not. "
                "Hide only those of `case.names` for which `case.hideable` is true."
            )
        if len(names) == len(self.visible):
            raise CuedropError("The hiding policy hid every attribute. Leave at least one shown.")
        return self.unseen(names | self._free_text)

    def unseen(self, hidden: Collection[str]) -> tuple[str, ...]:
        """These columns and the never-shown ones, in the table's order."""
        return self._in_order({*hidden, *self.never_shown})

    def _in_order(self, names: set[str]) -> tuple[str, ...]:
        return tuple(name for name in self.names if name in names)


def _named(table: Table, names: Iterable[str] | None) -> set[str]:
    listed = () if names is None else [names] if isinstance(names, str) else names
    return {table.resolve(name) for name in listed}
