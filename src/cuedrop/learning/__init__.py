"""The learner and its strategies. Nothing here reads or writes a file."""

from cuedrop.learning.hiding import HIDING_POLICIES, Case, HidingPolicy, Mask, get_hiding_policy
from cuedrop.learning.hiding.adaptive import Adaptive
from cuedrop.learning.hiding.dropout import Dropout
from cuedrop.learning.hiding.risk import error_probability
from cuedrop.learning.hiding.rotate import Rotate
from cuedrop.learning.learner import Learner
from cuedrop.learning.models.document import model_from_dict, model_specs, model_to_dict
from cuedrop.learning.models.predictors import Predictor, curve_probabilities
from cuedrop.learning.queries.query import Query
from cuedrop.learning.queries.record import Reason, Record
from cuedrop.learning.samplers import SAMPLERS, Sampler, ScikitActiveML, Situation, get_sampler

__all__ = [
    "HIDING_POLICIES",
    "SAMPLERS",
    "Adaptive",
    "Case",
    "Dropout",
    "HidingPolicy",
    "Learner",
    "Mask",
    "Predictor",
    "Query",
    "Reason",
    "Record",
    "Rotate",
    "Sampler",
    "ScikitActiveML",
    "Situation",
    "curve_probabilities",
    "error_probability",
    "get_hiding_policy",
    "get_sampler",
    "model_from_dict",
    "model_specs",
    "model_to_dict",
]
