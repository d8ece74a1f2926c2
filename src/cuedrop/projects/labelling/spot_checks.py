"""Slipping rows with a known outcome in among the queries, to learn each person's accuracy."""

import zlib

import numpy as np

from cuedrop.projects.labelling.progress import progress_of
from cuedrop.projects.record.history import ProjectHistory


def spot_check_due(history: ProjectHistory, person: str) -> int | None:
    """A random known row that this person has not seen, for the set share of their queries.

    The turns are spread evenly, each at a random place in its stretch, so nobody can count on them.
    """
    share = history.settings.spot_checks
    if not share:
        return None
    progress = progress_of(history, person)
    done = progress.answered + progress.skipped
    stretch = int(done * share + 1e-9)
    rng = np.random.default_rng([history.settings.seed, zlib.crc32(person.encode()), stretch])
    first, end = (int(np.ceil(number / share - 1e-9)) for number in (stretch, stretch + 1))
    if done != rng.integers(first, max(end, first + 1)):
        return None
    known = rng.permutation(sorted([*history.outcomes.taught, *history.outcomes.held_out])).tolist()
    is_new = (row for row in known if all(r.annotator != person for r in history.about(row)))
    return next(is_new, None)
