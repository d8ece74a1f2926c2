import numpy as np
import pytest

from cuedrop import Learner
from cuedrop.learning.lookups import worth_looking_up


def answered(rows, seed=0):
    """A learner whose annotator has said, 60 times, whether the first attribute is above 0."""
    learner = Learner(rows, [0, 1], hiding="none", model="annotator-aware", seed=seed)
    for _ in range(6):
        for query in learner.ask_batch(10):
            learner.tell(query, int(rows[query.row, 0] > 0))
    return learner


def test_copies_of_one_row_are_not_all_chosen():
    rows = np.random.default_rng(0).normal(size=(400, 4))
    rows[:100] = [0, 2, 2, 2]
    among = np.arange(400) % 2 == 0
    chosen = worth_looking_up(answered(rows), 12, among)
    assert len(set(chosen)) == 12
    assert among[chosen].all()
    assert np.count_nonzero(chosen < 100) == 1
    assert np.abs(rows[chosen, 0]).mean() < np.abs(rows[100:, 0]).mean()


@pytest.mark.parametrize("seed", range(4))
def test_outcomes_at_the_boundary_do_not_discredit_the_annotator(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(1500, 4))
    learner = answered(rows, seed)
    # So near the boundary the truth is as good as a coin, however right the annotator is.
    nearest = np.abs(rows[:, 0]).argsort()[:30]
    learner.teach(nearest.tolist(), rng.integers(2, size=30).tolist())
    assert learner.belief.trust(None) > 0.9
