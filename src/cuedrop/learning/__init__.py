"""The learner and its strategies. Nothing here reads or writes a file."""

from cuedrop.learning.choosing.hiding import (
    HIDING_POLICIES,
    Case,
    HidingPolicy,
    Mask,
    get_hiding_policy,
)
from cuedrop.learning.choosing.hiding.adaptive import Adaptive
from cuedrop.learning.choosing.hiding.dropout import Dropout
from cuedrop.learning.choosing.hiding.risk import error_probability
from cuedrop.learning.choosing.hiding.rotate import Rotate
from cuedrop.learning.choosing.samplers import (
    SAMPLERS,
    Sampler,
    ScikitActiveML,
    Situation,
    get_sampler,
)
from cuedrop.learning.follower import Follower
from cuedrop.learning.learner import Learner
from cuedrop.learning.models.scorer import Scorer
from cuedrop.learning.models.storing.document import model_specs
from cuedrop.learning.record.query import Query
from cuedrop.learning.record.question import Reason
from cuedrop.learning.record.record import Record

__all__ = [
    "HIDING_POLICIES",
    "SAMPLERS",
    "Adaptive",
    "Case",
    "Dropout",
    "Follower",
    "HidingPolicy",
    "Learner",
    "Mask",
    "Query",
    "Reason",
    "Record",
    "Rotate",
    "Sampler",
    "ScikitActiveML",
    "Scorer",
    "Situation",
    "error_probability",
    "get_hiding_policy",
    "get_sampler",
    "model_specs",
]
