"""Against the real scikit-activeml and modAL."""

import inspect

import numpy as np
import pytest
from modAL import uncertainty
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
    assert {query.row for query in theirs.ask_batch(3)} == {q.row for q in ours.ask_batch(3)}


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
