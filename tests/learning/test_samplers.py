import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from scipy.special import entr
from sklearn.linear_model import LogisticRegression

from cuedrop import CuedropError, Learner
from cuedrop.learning import SAMPLERS
from cuedrop.learning.choosing.samplers.committee import disagreement
from cuedrop.learning.choosing.samplers.density import correlated

CLASSES = ["no", "yes"]


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("class_count", [2, 3])
def test_every_sampler_is_seeded_and_gives_each_open_row_once(sampler, class_count):
    values = np.random.default_rng(0).normal(size=(24, 3))

    def run():
        learner = Learner(values, range(class_count), sampler=sampler)
        learner.teach(range(6), np.arange(6) % class_count)
        return [query.row for size in (1, 5, 50) for query in learner.ask_batch(size)]

    assert run() == run()
    assert sorted(run()) == list(range(6, 24))


def three_classes(sampler):
    """A learner with 40 of 200 rows taught, its features and scikit-learn's probabilities."""
    rng = np.random.default_rng(1)
    values = rng.normal(size=(200, 4))
    labels = (values[:, :3] * [3, 1, 1] + rng.normal(size=(200, 3))).argmax(axis=1)
    learner = Learner(values, [0, 1, 2], sampler=sampler)
    learner.teach(range(40), labels[:40])
    scaled = stats.zscore(values)
    model = LogisticRegression(tol=1e-10).fit(scaled[:40], labels[:40])
    return learner, scaled, labels, model.predict_proba(scaled)


def crowding(features):
    return (1 / (1 + cdist(features, features))).mean(axis=1)


@pytest.mark.parametrize(
    ("sampler", "score"),
    [
        ("entropy", lambda p, x: stats.entropy(p, axis=1)),
        ("margin", lambda p, x: np.sort(p)[:, -2] - p.max(axis=1)),
        ("least-confident", lambda p, x: -p.max(axis=1)),
        ("information-density", lambda p, x: stats.entropy(p, axis=1) * crowding(x)),
    ],
)
def test_the_pick_has_the_best_score_by_the_textbook(sampler, score):
    learner, scaled, _, chances = three_classes(sampler)
    assert learner.ask().row == 40 + score(chances, scaled)[40:].argmax()


def test_inverse_density_counts_only_the_attributes_that_go_with_the_labels():
    learner, scaled, labels, chances = three_classes("inverse-density")
    groups = [scaled[:40][labels[:40] == label] for label in range(3)]
    chosen = stats.f_oneway(*groups).pvalue <= 0.001
    assert 0 < chosen.sum() < 4
    scores = 1 - chances.max(axis=1) - 4 * crowding(scaled[:, chosen])
    assert learner.ask().row == 40 + scores[40:].argmax()


def test_the_test_of_correlation_is_pearsons():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 50)
    features = rng.normal(size=(50, 40)) + np.outer(labels, np.linspace(0, 2, 40))
    expected = [stats.pearsonr(column, labels).pvalue <= 0.001 for column in features.T]
    assert correlated(features, labels, 0.001).tolist() == expected


def test_a_committee_disagrees_where_its_members_differ_not_where_all_doubt():
    chances = np.array([[[0.5, 0.5], [1.0, 0.0]], [[0.5, 0.5], [0.0, 1.0]]])
    assert disagreement(chances) == pytest.approx([0, np.log(2)])


def test_a_batch_passes_over_near_copies():
    rng = np.random.default_rng(0)
    values = np.repeat(rng.normal(size=(30, 3)), 20, axis=0) + rng.normal(0, 1e-3, (600, 3))
    learner = Learner(values, CLASSES)
    learner.teach([0, 20], CLASSES)
    assert pdist(values[[query.row for query in learner.ask_batch(10)]]).min() > 0.1


@pytest.mark.parametrize("class_count", [2, 4])
def test_picks_from_a_large_pool_are_those_of_exact_entropy_sampling(class_count):
    """Large and settled enough for every short cut in the search."""
    rng = np.random.default_rng(0)
    values = rng.standard_t(5, size=(50_000, 8))
    noise = rng.gumbel(size=(50_000, class_count))
    labels = (values @ rng.normal(size=(8, class_count)) + noise).argmax(axis=1)
    learner = Learner(values, range(class_count), hiding="none")
    asked = list(range(400))
    for row in asked:
        learner.tell(learner.ask(row=row), labels[row])
    features = learner.encode(values).astype(float)
    exact = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    for _ in range(25):
        chances = exact.fit(features[asked], labels[asked]).predict_proba(features)
        doubt = entr(chances).sum(axis=1)
        doubt[asked] = 0
        query = learner.ask()
        assert doubt[query.row] >= doubt.max() - (1e-12 if class_count == 2 else 1e-6)
        learner.tell(query, labels[query.row])
        asked.append(query.row)


def test_a_sampler_of_ones_own_is_followed_and_checked(frame):
    class Fixed:
        def rank(self, situation, count):
            return np.array([7])

    learner = Learner(frame, CLASSES, sampler=Fixed())
    learner.teach([0, 1], CLASSES)
    assert learner.ask().row == 7
    with pytest.raises(CuedropError, match="1 distinct open rows"):
        learner.ask()
