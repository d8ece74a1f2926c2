"""The rows that a newcomer tries first. Their answers count for nothing."""

import numpy as np

from cuedrop.learning.record.question import Question
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.setup import Setup


def practice_due(history: ProjectHistory, setup: Setup, person: str) -> Question | None:
    """Everyone gets the same rows and masks, whatever the hiding policy or a trial's arm."""
    people, settings = history.people, setup.settings
    if people.has_begun(person):
        return None
    done = [record.row for record in people.practice(person)]
    if len(done) >= min(settings.practice, len(setup.standing)):
        return None
    for earlier in history.every_record():  # New rows or outcomes would change the draw.
        is_next = earlier.origin == "practice" and people.number(earlier) == len(done) + 1
        if is_next and earlier.row not in setup.withdrawn:
            return earlier.question._replace(asked_of=person)
    rng = np.random.default_rng([settings.seed, len(done)])
    # Rows with an outcome come first, since the sampler has no use for them.
    known = sorted({*history.outcomes.taught, *history.outcomes.held_out}.difference(done))
    row = rng.choice(known or np.setdiff1d(setup.standing, done))
    hideable = sorted(setup.visibility.hideable_names)
    shows_hiding = len(done) % 2 == 1 and settings.hiding != "none"
    mask = rng.permutation(hideable)[: len(hideable) // 2].tolist() if shows_hiding else []
    return Question(int(row), person, setup.visibility.hidden_by(tuple(mask)), origin="practice")
