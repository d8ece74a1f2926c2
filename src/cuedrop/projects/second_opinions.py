"""Choosing rows for a second, blind opinion."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cuedrop.projects.history import Entry
from cuedrop.projects.settings import Settings


def row_due(entries: Sequence[Entry], annotator: str, settings: Settings) -> int | None:
    """A row that another has answered, if fewer rows than the set share have a second opinion."""
    if not settings.second_opinion:
        return None
    live = [e for e in entries if e.status in ("answered", "pending") and e.origin != "import"]
    opinions = Counter(entry.row for entry in live)
    answered = {entry.row for entry in live if entry.status == "answered"}
    single = {row for row in answered if opinions[row] == 1}
    if len(answered) - len(single) + 1 > settings.second_opinion * len(answered) + 1e-9:
        return None
    seen = {entry.row for entry in entries if annotator in (entry.asked_of, entry.annotator)}
    if not (candidates := sorted(single - seen)):
        return None
    rng = np.random.default_rng([settings.seed, len(entries)])
    return candidates[rng.integers(len(candidates))]
