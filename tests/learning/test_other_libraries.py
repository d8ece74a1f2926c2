"""Against the real scikit-activeml and modAL."""

import inspect
from functools import partial

import numpy as np
import pytest
from modAL import batch, disagreement, multilabel, uncertainty
from modAL.models import ActiveLearner
from skactiveml import pool
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.classifier import ParzenWindowClassifier, SklearnClassifier
from sklearn.linear_model import LogisticRegression

from cuedrop import CuedropError, Learner
from cuedrop.learning import ScikitActiveML

CLASSES = ["no", "yes"]
VALUES = np.random.default_rng(0).normal(size=(30, 3))
LABELS = [CLASSES[int(total > 0)] for total in VALUES.sum(axis=1)]
STRATEGIES = [
    kind
    for name, kind in inspect.getmembers(pool, inspect.isclass)
    if issubclass(kind, SingleAnnotatorPoolQueryStrategy) and name != "ExpectedErrorReduction"
]  # That one is an abstract base.


def started(sampler, hiding="rotate"):
    learner = Learner(VALUES, CLASSES, sampler=sampler, hiding=hiding)
    for row in range(10):
        learner.tell(learner.ask(row=row), LABELS[row])
    return learner


def of_three_classes(sampler):
    values = np.random.default_rng(2).normal(size=(400, 6))
    learner = Learner(values, [0, 1, 2], sampler=sampler, hiding="none")
    learner.teach(range(30), values[:30, :3].argmax(axis=1))
    return learner


def rows_of(learner, count):
    return [query.row for query in learner.ask_batch(count)]


def built(kind):
    parameters = inspect.signature(kind).parameters
    needed = {"classes": CLASSES, "query_strategy": pool.UncertaintySampling(), "n_jobs": 1}
    if kind is pool.SubSamplingWrapper:
        needed["max_candidates"] = 10
    return kind(**{name: value for name, value in needed.items() if name in parameters})


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", STRATEGIES)
def test_every_pool_strategy_is_a_seeded_sampler(kind):
    runs = [[query.row for query in started(built(kind)).ask_batch(2)] for _ in range(2)]
    assert runs[0] == runs[1]
    assert len(set(runs[0]) - set(range(10))) == 2


@pytest.mark.parametrize(
    "sampler",
    [
        pool.UncertaintySampling(method="entropy"),
        uncertainty.entropy_sampling,
        uncertainty.margin_sampling,
        lambda classifier, X: classifier.predict_proba(X).min(axis=1).argmax(),
    ],
)
def test_their_uncertainty_sampling_picks_what_ours_does(sampler, answer):
    ours, theirs = started("entropy"), started(sampler)
    assert answer(theirs, LABELS, 5) == answer(ours, LABELS, 5)
    assert rows_of(theirs, 3) == rows_of(ours, 3)


@pytest.mark.parametrize("random_tie_break", [False, True])
@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (uncertainty.entropy_sampling, "entropy"),
        (uncertainty.margin_sampling, "margin"),
        (uncertainty.uncertainty_sampling, "least-confident"),
    ],
)
def test_modals_picks_come_best_first(theirs, ours, random_tie_break):
    strategy = partial(theirs, random_tie_break=random_tie_break)
    assert rows_of(of_three_classes(strategy), 10) == rows_of(of_three_classes(ours), 10)


def test_picks_without_scores_are_the_best_ones_too():
    def positions_alone(classifier, X, n_instances):
        return uncertainty.margin_sampling(classifier, X, n_instances, random_tie_break=True)[0]

    theirs, ours = (rows_of(of_three_classes(one), 10) for one in (positions_alone, "margin"))
    assert (theirs[:2], set(theirs)) == (ours[:2], set(ours))


def test_modals_ranked_batch_keeps_its_own_order():
    learner = of_three_classes(batch.uncertainty_batch_sampling)
    X, y = learner.encode(learner.table), list(learner.taught.values())
    real = ActiveLearner(LogisticRegression())
    real.estimator, real.X_training, real.y_training = learner.model["classify"], X[:30], y
    expected, _ = batch.uncertainty_batch_sampling(real, X[30:], n_instances=8)
    assert rows_of(learner, 8) == (expected + 30).tolist()


@pytest.mark.parametrize("random_tie_break", [False, True])
@pytest.mark.parametrize(
    ("strategy", "measure"),
    [
        (disagreement.vote_entropy_sampling, disagreement.vote_entropy),
        (disagreement.max_disagreement_sampling, disagreement.KL_max_disagreement),
        (disagreement.consensus_entropy_sampling, disagreement.consensus_entropy),
    ],
)
def test_modals_committee_strategies_give_their_top_rows(strategy, measure, random_tie_break):
    measured = []

    def watched(committee, X, n_instances):
        measured.append(measure(committee, X))
        return strategy(committee, X, n_instances, random_tie_break)

    rows = np.array(rows_of(of_three_classes(watched), 10))
    assert measured[0][rows - 30].tolist() == sorted(measured[0], reverse=True)[:10]


def test_ties_are_broken_by_the_learners_seed_and_numpys_generator_is_left_alone():
    strategy = partial(disagreement.vote_entropy_sampling, random_tie_break=True)
    runs = []
    for global_seed in (1, 2):
        np.random.seed(global_seed)
        runs.append(rows_of(of_three_classes(strategy), 10))
        assert np.random.random() == np.random.RandomState(global_seed).random()
    assert runs[0] == runs[1]


@pytest.mark.parametrize("strategy", [disagreement.max_std_sampling, multilabel.max_loss])
def test_a_strategy_for_another_kind_of_model_is_refused(strategy):
    with pytest.raises(CuedropError, match="for regression"):
        started(strategy).ask()


def test_a_strategy_can_be_given_its_own_classifier():
    strategy, classifier = pool.UncertaintySampling(), ParzenWindowClassifier(classes=[0, 1])
    learner = started(ScikitActiveML(strategy, clf=classifier), hiding="none")
    codes = np.array([CLASSES.index(label) for label in LABELS[:10]] + [np.nan] * 20)
    assert learner.ask().row == strategy.query(learner.encode(VALUES), codes, classifier)[0]


def test_hiding_works_alone_after_another_librarys_query():
    hider = Learner(VALUES, [0, 1], hiding="rotate")
    X, y = hider.encode(VALUES).copy(), np.full(30, np.nan)
    classifier = SklearnClassifier(LogisticRegression(), classes=[0, 1])
    y[:10] = [CLASSES.index(label) for label in LABELS[:10]]
    row = pool.UncertaintySampling(random_state=0).query(X, y, classifier)[0]
    query = hider.ask(row=row)
    hidden = np.isin(["x0", "x1", "x2"], query.hidden)
    assert hidden.any()
    assert (hider.encode_query(query) == X[row]).tolist() == (~hidden).tolist()


def test_a_function_that_gives_no_positions_is_refused():
    with pytest.raises(CuedropError, match="must give positions in X"):
        started(lambda classifier, X: 0.5).ask()
