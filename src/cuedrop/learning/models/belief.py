"""The seam between the loop and a model: observations go in, and a belief comes out."""

from typing import Protocol

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.annotators.habit import Habit
from cuedrop.learning.models.annotators.habits import RecentHabit
from cuedrop.learning.models.fitting import Fitter
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Predictor


class Belief(Protocol):
    """What a model makes of the annotators and of the truth. It holds until the next answer.

    Each part is worked out when it is first read. The predictors need labels of two classes.
    """

    @property
    def predictor(self) -> Predictor:
        """The chance of each class, from all that is known."""

    @property
    def fitted(self) -> Predictor:
        """What samplers go by. It is needed at every turn, so it may be a quicker, rougher fit."""

    @property
    def weights(self) -> Floats:
        """How much each observation counts, with a mean of 1."""

    @property
    def calibrated(self) -> bool:
        """Whether known outcomes stand behind the probabilities, and not opinions alone."""

    def of(self, annotator: str | None) -> Habit:
        """How this annotator decides, by all their answers."""

    def recent(self, annotator: str | None) -> RecentHabit:
        """How they have decided of late. It is renewed only now and then, so masks can read it."""

    def trust(self, annotator: str | None) -> float:
        """The chance that someone who has answered neither guesses nor swaps the classes."""


class Model(Protocol):
    """Each learner has a model of its own, which may keep caches and warm starts."""

    @property
    def fitter(self) -> Fitter:
        """For samplers that fit more classifiers of the same kind."""

    def fit(self, observations: Observations) -> Belief: ...
