"""A model with a scikit-learn classifier as a skops file, which loads without running its code."""

import io
import json
import sys
import zipfile
from typing import Any

import numpy as np
import sklearn
import skops.io
from sklearn.ensemble._hist_gradient_boosting.predictor import TreePredictor
from sklearn.pipeline import Pipeline
from sklearn.tree._tree import Tree

from cuedrop.errors import CuedropError
from cuedrop.learning.models.storing.document import join_model, split_model, trees_to_dict
from cuedrop.learning.models.storing.trees import from_nodes

# Besides what skops itself trusts: scikit-learn's estimators, NumPy's arrays and plain data.
# It leaves out the trees because their nodes are followed unchecked, so they are checked below.
_TRUSTED = [
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.tree._tree.Tree",
]


def to_skops(model: Any) -> bytes:
    """Refuses a classifier that `from_skops` would refuse, so that no export is of no use."""
    document, estimator = split_model(model)
    stored = {"model": json.dumps(document, allow_nan=False), "estimator": estimator}
    try:
        content: bytes = skops.io.dumps(stored, compression=zipfile.ZIP_DEFLATED)
        _load(content)
    except Exception as error:
        raise CuedropError(
            f"This {type(estimator).__name__} cannot be exported in a form that is safe to load: "
            f"{error} Use model='boosting', or store `project.model` yourself, such as with joblib."
        ) from error
    return content


def from_skops(content: bytes) -> Any:
    try:
        return _load(content)
    except CuedropError:
        raise
    except Exception as error:  # skops and the classifier may fail on bad data in any way
        raise CuedropError(
            f"This is not a cuedrop model, or it is damaged ({error!r:.200}). Export it again, "
            "with the version of scikit-learn that will load it."
        ) from error


def _load(content: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        schema = json.loads(archive.read("schema.json"))["content"]
        match schema["estimator"]:
            case {
                "__class__": "HistGradientBoostingClassifier",
                "content": {"content": {"is_categorical_": {"content": "null"}} as state},
            }:
                document = json.loads(json.loads(schema["model"]["content"]))
                return join_model(document | _stored_trees(state, archive), None)
    if strangers := sorted(set(skops.io.get_untrusted_types(data=content)) - set(_TRUSTED)):
        raise CuedropError(
            f"It holds types that cuedrop does not trust: {', '.join(strangers)}."
            + _other_release(schema["estimator"])
        )
    stored = skops.io.loads(content, trusted=_TRUSTED)
    model = join_model(json.loads(stored["model"]), stored["estimator"])
    width = len(model["encode"].encoder.feature_names)
    _check_trees(stored["estimator"], width, set())
    model["classify"].predict_proba(np.zeros((1, width)))
    return model


def _stored_trees(state: Any, archive: zipfile.ZipFile) -> dict[str, Any]:
    """Format 2 kept boosting as scikit-learn's object. Only its arrays are read, by any release."""

    def array(node: Any) -> Any:
        return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)

    rounds = (
        [array(tree["content"]["content"]["nodes"]) for tree in trees["content"]]
        for trees in state["_predictors"]["content"]
    )
    return trees_to_dict(from_nodes(array(state["_baseline_prediction"]), rounds))


def _other_release(estimator: Any) -> str:
    """scikit-learn renames its inner types, so that those of another release look foreign."""
    match estimator:
        case {"content": {"content": {"_sklearn_version": {"content": str(quoted)}}}}:
            if (version := json.loads(quoted)) != sklearn.__version__:
                return (
                    f" It was written with scikit-learn {version!s:.20}, and this is "
                    f"{sklearn.__version__}. Install that version, or export the model again."
                )
    return ""


def _check_trees(holder: object, width: int, visited: set[int]) -> None:
    """Every branch must lead onward to a node that exists, by a feature that exists."""
    if id(holder) in visited:
        return
    visited.add(id(holder))
    if isinstance(holder, TreePredictor):
        nodes = holder.nodes
        if nodes["is_categorical"].any():
            raise CuedropError("Its trees split on categories, which cuedrop cannot check.")
        _check_nodes(
            nodes["is_leaf"] == 0, nodes["left"], nodes["right"], nodes["feature_idx"], width
        )
    elif isinstance(holder, Tree):
        nodes = holder.__getstate__()["nodes"]
        left, right = nodes["left_child"], nodes["right_child"]
        _check_nodes(left != -1, left, right, nodes["feature"], width)
    else:
        # Each step of a pipeline has its own width. Elsewhere none is wider than what holds it.
        own = getattr(holder, "n_features_in_", width)
        width = sys.maxsize if isinstance(holder, Pipeline) else min(own, width)
        for held in _contents(holder):
            _check_trees(held, width, visited)


def _check_nodes(splits: Any, left: Any, right: Any, features: Any, width: int) -> None:
    onward = (np.minimum(left, right) > np.arange(len(splits))) & (
        np.maximum(left, right) < len(splits)
    )
    if not len(splits) or not (onward & (features >= 0) & (features < width))[splits].all():
        raise CuedropError("This model is damaged: a branch leads nowhere. Export it again.")


def _contents(holder: object) -> list[object]:
    if isinstance(holder, np.ndarray):
        return list(holder.flat) if holder.dtype == object else []
    if isinstance(holder, list | tuple | set):
        return list(holder)
    return list((holder if isinstance(holder, dict) else getattr(holder, "__dict__", {})).values())
