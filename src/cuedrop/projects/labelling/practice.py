"""Practice rows. They have negative ids and stay out of `history.records`, so they never count."""

import numpy as np

from cuedrop.learning import Record
from cuedrop.projects.state import ProjectState, Setup
from cuedrop.projects.storage.history import ProjectHistory


def practice_is_due(history: ProjectHistory, person: str, rows: int) -> bool:
    wanted = min(history.settings.practice, rows)
    return len(history.practice_of(person)) < wanted and not history.queries_of(person)


def put_practice(state: ProjectState, person: str) -> Record:
    """Log this person's next practice row. Call this inside `store.writing()`."""
    with state.store.reading() as history:
        done = history.practice_of(person)
        question = _question(history, state.setup, [record.row for record in done])
        query = -len(history.practice) - 1
        state.store.append("asked", query, annotator=person, origin="practice", **question)
        return history.practice[query]


def _question(history: ProjectHistory, setup: Setup, done: list[int]) -> dict[str, object]:
    """Everyone gets the same rows and masks, whatever the hiding policy or a trial's arm."""
    for earlier in history.practice.values():  # New rows or outcomes would change the draw.
        if history.number(earlier) == len(done) + 1:
            return {"row": earlier.row, "hidden": earlier.mask}
    rng = np.random.default_rng([setup.settings.seed, len(done)])
    # Rows with an outcome come first, since the sampler has no use for them.
    known = sorted({*history.taught, *history.held_out}.difference(done))
    row = rng.choice(known or np.delete(np.arange(len(setup.table)), done))
    hideable = sorted(setup.visibility.hideable_names)
    shows_hiding = len(done) % 2 == 1 and setup.settings.hiding != "none"
    mask = rng.permutation(hideable)[: len(hideable) // 2].tolist() if shows_hiding else []
    return {"row": int(row), "hidden": setup.visibility.hidden_by(tuple(mask))}
