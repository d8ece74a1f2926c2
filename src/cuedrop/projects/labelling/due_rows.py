"""The rows that a person is due before the learner gets a choice: a fixed list, or an overlap."""

from collections import defaultdict
from collections.abc import Set
from zlib import crc32

import numpy as np

from cuedrop.projects.errors import DoneError
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.people import ASKED_OF_PEOPLE


class DueRows:
    """Follows a history, and looks again only at the rows that have changed."""

    def __init__(self, history: ProjectHistory) -> None:
        self._history = history
        self._changes_seen = 0
        self._answered: set[int] = set()
        self._by_opinions: defaultdict[int, set[int]] = defaultdict(set)
        self._had: defaultdict[str | None, set[int]] = defaultdict(set)

    def next_for(self, person: str, barred: Set[int]) -> int | None:
        """This person's next row, or None if the learner is to choose."""
        settings = self._history.settings
        if not (settings.fixed_rows or settings.second_opinion or settings.overlap > 1):
            return None
        self._catch_up()
        had = self._had[person] | barred
        return self._of_the_list(person, had) if settings.fixed_rows else self._to_share(had)

    def full(self) -> set[int]:
        """The rows that have gone to as many people as an overlap asks for."""
        if (overlap := self._history.settings.overlap) == 1:
            return set()
        self._catch_up()
        return set().union(*(rows for n, rows in self._by_opinions.items() if n >= overlap))

    def _of_the_list(self, person: str, had: Set[int]) -> int:
        history, settings = self._history, self._history.settings
        rng = np.random.default_rng([settings.seed, crc32(person.encode())])
        order: list[int] = rng.permutation(settings.fixed_rows).tolist()
        if history.trial.is_running:  # An outcome that came since may have held a row out.
            order = list(filter(history.may_learn_from, order))
        if (row := next((row for row in order if row not in had), None)) is None:
            raise DoneError(f"You have seen all {len(order):,} rows of the list.", "pool")
        return row

    def _to_share(self, had: Set[int]) -> int | None:
        """A share of the rows goes to several people. Those nearest to that number go first."""
        history, settings = self._history, self._history.settings
        share = settings.second_opinion or 1
        for opinions in range(max(settings.overlap, 2) - 1, 0, -1):
            rows = self._by_opinions[opinions]
            if opinions == 1 and share < 1:
                rows = rows & self._answered
                shared = len(self._answered) - len(rows)
                if shared + 1 > share * len(self._answered) + 1e-9:
                    return None
            if candidates := sorted(rows - had):
                rng = np.random.default_rng([settings.seed, history.query_count])
                return candidates[rng.integers(len(candidates))]
        return None

    def _catch_up(self) -> None:
        history = self._history
        for row in set(history.changed_rows[self._changes_seen :]):
            for rows in (self._answered, *self._by_opinions.values(), *self._had.values()):
                rows.discard(row)
            records = [record for record in history.about(row) if record.status != "released"]
            for record in records:
                self._had[record.annotator].add(row)
            if history.outcomes.of(row) is None and row not in history.barred:
                self._by_opinions[history.opinions_due(row)].add(row)
                if any(r.status == "answered" and r.origin in ASKED_OF_PEOPLE for r in records):
                    self._answered.add(row)
        self._changes_seen = len(history.changed_rows)
