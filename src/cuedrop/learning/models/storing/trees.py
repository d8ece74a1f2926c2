"""Boosted trees as plain arrays, which mean the same whatever becomes of scikit-learn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, StrictFloat, model_validator
from scipy.special import softmax

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.storing.attributes import Position, require


class Tree(BaseModel):
    """Each list has an entry for each node. The root is node 0, and a leaf's `left` is 0."""

    model_config = ConfigDict(allow_inf_nan=False)

    feature: list[Position]
    threshold: list[StrictFloat]
    left: list[Position]
    right: list[Position]
    value: list[StrictFloat]

    @model_validator(mode="after")
    def _check_branches(self) -> Self:
        count = len(self.left)
        lengths = {len(one) for one in (self.feature, self.threshold, self.right, self.value)}
        require(count > 0 and lengths == {count}, "each list needs an entry for each node")
        for node, branches in enumerate(zip(self.left, self.right, strict=True)):
            leads_on = node < min(branches) and max(branches) < count
            require(leads_on or not self.left[node], "a branch leads nowhere")
        return self

    def values(self, columns: Floats) -> Any:
        """The value of each row's leaf. `columns` has shape (features, rows)."""
        below: list[Any] = list(self.value)
        for node in reversed(np.flatnonzero(self.left)):
            goes_left = columns[self.feature[node]] <= self.threshold[node]
            below[node] = np.where(goes_left, below[self.left[node]], below[self.right[node]])
        return below[0]


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """An intercept and some trees for each class, or with two classes for the second."""

    intercepts: Sequence[float]
    trees: Sequence[Sequence[Tree]]

    def predict_proba(self, features: Floats) -> Floats:
        columns = np.ascontiguousarray(features.T)
        scores = np.tile(np.array(self.intercepts)[:, None], len(features))
        for score, trees in zip(scores, self.trees, strict=True):
            for tree in trees:
                score += tree.values(columns)
        if len(scores) == 1:
            scores = np.vstack([np.zeros_like(scores), scores])
        return softmax(scores.T, axis=1)


def as_trees(estimator: Any) -> BoostedTrees | None:
    """The trees of scikit-learn's histogram boosting. None for any other classifier."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    if isinstance(estimator, BoostedTrees):
        return estimator
    if type(estimator) is not HistGradientBoostingClassifier:
        return None
    if estimator.is_categorical_ is not None or estimator.loss != "log_loss":
        return None
    # scikit-learn has no public way to these. A test compares the probabilities with its own.
    rounds = ([tree.nodes for tree in trees] for trees in estimator._predictors)
    return from_nodes(estimator._baseline_prediction, rounds)


def from_nodes(baseline: Floats, rounds: Iterable[Iterable[NDArray[Any]]]) -> BoostedTrees:
    """From scikit-learn's records of nodes, for each round and each score."""
    trees = [list(map(_tree, of_one_score)) for of_one_score in zip(*rounds, strict=True)]
    return BoostedTrees(baseline.ravel().tolist(), trees)


def _tree(nodes: NDArray[Any]) -> Tree:
    """An encoded row has no gaps, so the branch that a gap would take is left out."""
    splits = nodes["is_leaf"] == 0
    return Tree(
        feature=(nodes["feature_idx"] * splits).tolist(),
        threshold=np.where(splits, nodes["num_threshold"], 0.0).tolist(),
        left=(nodes["left"] * splits).tolist(),
        right=(nodes["right"] * splits).tolist(),
        value=np.where(splits, 0.0, nodes["value"]).tolist(),
    )
