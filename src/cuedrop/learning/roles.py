"""Which columns the model uses, which the annotator sees, and which a policy may hide."""

from collections.abc import Iterable

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.tables import Table


class Roles:
    def __init__(
        self,
        table: Table,
        always_show: Iterable[str],
        never_show: Iterable[str],
        exclude: Iterable[str],
    ) -> None:
        always, never, excluded = (
            {table.resolve(name) for name in ([names] if isinstance(names, str) else names)}
            for names in (() if n is None else n for n in (always_show, never_show, exclude))
        )
        if clashes := (always & never) | (always & excluded) | (never & excluded):
            raise CuedropError(
                f"Column {min(clashes)!r} is in more than one of always_show, never_show and "
                "exclude. Name it once."
            )
        self.columns = tuple(column for column in table.columns if column.name not in excluded)
        self.attributes = tuple(column for column in self.columns if column.is_attribute)
        self.never_shown = tuple(column.name for column in self.columns if column.name in never)
        self.visible = tuple(column for column in self.attributes if column.name not in never)
        if not self.visible:
            raise CuedropError(
                "No attribute is left to show. Give the table a number, category or date column "
                "that is in neither never_show nor exclude; if one was taken for an id or free "
                "text, set its kind."
            )
        self.visible_names = tuple(column.name for column in self.visible)
        self.hideable = np.array([name not in always for name in self.visible_names])
        self._hideable_names = set(self.visible_names) - always

    def all_hidden(self, chosen: tuple[str, ...]) -> tuple[str, ...]:
        """Check a policy's choice, and add the columns that are never shown."""
        if not chosen:
            return self.never_shown
        names = set(chosen)
        if forbidden := names - self._hideable_names:
            raise CuedropError(
                f"The hiding policy hid {min(forbidden)!r}, which it may not. "
                "Hide only those of `case.names` for which `case.hideable` is true."
            )
        if len(names) == len(self.visible):
            raise CuedropError("The hiding policy hid every attribute. Leave at least one shown.")
        return self.in_order(names.union(self.never_shown))

    def in_order(self, names: set[str]) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.name in names)
