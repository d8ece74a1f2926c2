"""The models that `model=` can name."""

from collections.abc import Callable
from functools import partial

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.belief import Model
from cuedrop.learning.models.fitting import EstimatorFitter, Fitter, LogisticFitter
from cuedrop.learning.models.truth.base_rate import BaseRate
from cuedrop.learning.randomness import Purpose, keyed_rng

MODELS = ("annotator-aware", "logistic", "boosting")


def model_maker(
    choice: object, classes: Classes, base_rate: BaseRate | None, struck: tuple[str, ...], seed: int
) -> Callable[[], Model]:
    """Check a name or a classifier, and give a function that makes a fresh model of that kind."""
    if isinstance(choice, str) and choice not in MODELS:
        raise unknown_name("model", choice, MODELS)
    fitter: Fitter = LogisticFitter(len(classes))
    if choice == "boosting" or not isinstance(choice, str):
        if struck:
            raise CuedropError(
                "Only a model that adds up points can strike a cue: any other would pass its part "
                'on to its look-alikes. Use the default model, or model="logistic".'
            )
        random_state = int(keyed_rng(seed, Purpose.MODEL).integers(2**31))
        classifier = _boosting() if choice == "boosting" else choice
        fitter = EstimatorFitter(classifier, classes, random_state)
    name = choice if isinstance(choice, str) else "own"
    return partial(Model, name, fitter, classes, base_rate, struck)


def _boosting() -> object:
    """Small trees with small leaves, since labels come by the hundred and not by the million."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_leaf_nodes=8, min_samples_leaf=5, l2_regularization=1.0, early_stopping=False
    )
