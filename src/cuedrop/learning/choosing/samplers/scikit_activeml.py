"""Any of scikit-activeml's single-annotator pool strategies, as a sampler."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Indices
from cuedrop.learning.choosing.samplers.batches import fill_batch
from cuedrop.learning.choosing.samplers.protocol import Situation


class ScikitActiveML:
    """`Learner(sampler=strategy)` wraps a strategy in this. Do so yourself to pass `arguments`,
    such as your own `clf` or `ensemble`, to its `query`; their classes are 0, 1, 2, ...
    """

    def __init__(self, strategy: Any, **arguments: Any) -> None:
        from skactiveml.base import SingleAnnotatorPoolQueryStrategy

        if not isinstance(strategy, SingleAnnotatorPoolQueryStrategy):
            raise CuedropError(
                f"{strategy!r} is not one of scikit-activeml's single-annotator pool strategies. "
                "Give one from skactiveml.pool, such as UncertaintySampling()."
            )
        self.strategy, self.arguments = strategy, arguments

    def __repr__(self) -> str:
        return repr(self.strategy)

    def rank(self, situation: Situation, count: int) -> Indices:
        from skactiveml.pool import ParallelUtilityEstimationWrapper
        from sklearn.base import clone

        examples = situation.examples
        classes = list(range(situation.predictor.logits(examples.features[:1]).shape[1]))
        seed = int(situation.rng.integers(2**31))
        strategy = clone(self.strategy)
        strategy.set_params(**dict(_settings(strategy, classes, seed)))
        arguments = _models_for(strategy, situation, classes, seed) | self.arguments
        most = 1 if isinstance(strategy, ParallelUtilityEstimationWrapper) else count

        def pick(rows: Indices, wanted: int) -> Indices:
            X = np.vstack([examples.features, situation.pool.features[rows]])
            y = np.append(examples.labels, np.full(len(rows), np.nan))
            picked = strategy.query(X, y, batch_size=min(wanted, most), **arguments)
            places = np.ravel(picked) - len(examples)
            if not len(places) or places.min() < 0:
                raise CuedropError(f"The sampler {self!r} must give unlabelled rows; got {picked}.")
            return places

        return fill_batch(pick, situation.open_rows, count)


def _settings(strategy: Any, classes: list[int], seed: int) -> Iterator[tuple[str, Any]]:
    """Speak of labels as the learner codes them, and seed what the user left unseeded."""
    settings = strategy.get_params()
    for name, value in settings.items():
        setting = name.rpartition("__")[2]
        if setting == "missing_label":
            yield name, np.nan
        elif setting == "classes":
            yield name, classes
        elif setting == "random_state" and value is None:
            yield name, seed
        elif setting == "cluster_algo_dict":
            clusterer = settings[name.removesuffix("_dict")]
            if "random_state" in inspect.signature(clusterer).parameters:
                yield name, {"random_state": seed} | (value or {})


def _models_for(
    strategy: Any, situation: Situation, classes: list[int], seed: int
) -> dict[str, Any]:
    """The models that `query` needs: the learner's kind, where the strategy accepts any."""
    from skactiveml import classifier, pool, regressor
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.tree import DecisionTreeRegressor

    while hasattr(strategy, "query_strategy"):  # a wrapper passes its arguments on
        strategy = strategy.query_strategy
    shared = {"classes": classes, "random_state": seed}
    own = classifier.SklearnClassifier(situation.fitter.estimator(), **shared)
    models = {
        "clf": own,
        "estimator": own,
        "ensemble": classifier.SklearnClassifier(
            RandomForestClassifier(10, random_state=seed), **shared
        ),
        "discriminator": classifier.SklearnClassifier(LogisticRegression(), random_state=seed),
        "reg": regressor.NICKernelRegressor(random_state=seed),
    }
    if isinstance(strategy, pool.ProbabilisticAL):
        models["clf"] = classifier.ParzenWindowClassifier(**shared)
    elif isinstance(strategy, pool.FourDs):
        models["clf"] = classifier.MixtureModelClassifier(**shared)
    elif isinstance(strategy, pool.RegressionTreeBasedAL):
        tree = DecisionTreeRegressor(min_samples_leaf=2, random_state=seed)
        models["reg"] = regressor.SklearnRegressor(tree, random_state=seed)
    wanted = inspect.signature(strategy.query).parameters
    return {name: model for name, model in models.items() if name in wanted}
