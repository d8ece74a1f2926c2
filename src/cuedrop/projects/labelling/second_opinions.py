"""Choosing rows for a second, blind opinion."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cuedrop.learning import Record
from cuedrop.projects.settings import Settings


def row_due(records: Sequence[Record], annotator: str, settings: Settings) -> int | None:
    """A row that another has answered, if fewer rows than the set share have a second opinion."""
    if not settings.second_opinion:
        return None
    live = [
        r
        for r in records
        if r.status in ("answered", "pending") and r.origin in ("direct", "queue")
    ]
    opinions = Counter(record.row for record in live)
    answered = {record.row for record in live if record.status == "answered"}
    single = {row for row in answered if opinions[row] == 1}
    if len(answered) - len(single) + 1 > settings.second_opinion * len(answered) + 1e-9:
        return None
    seen = {record.row for record in records if annotator in (record.asked_of, record.annotator)}
    if not (candidates := sorted(single - seen)):
        return None
    rng = np.random.default_rng([settings.seed, len(records)])
    return candidates[rng.integers(len(candidates))]
