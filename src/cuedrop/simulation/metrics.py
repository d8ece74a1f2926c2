"""Score every model along a learning curve at once."""

import numpy as np
from numpy.typing import NDArray

from cuedrop.cues import Codes
from cuedrop.simulation.intervals import Floats

METRICS = ("accuracy", "balanced_accuracy", "roc_auc")


def score_models(probabilities: NDArray[np.floating], labels: Codes) -> Floats:
    """Turn (models, rows, classes) into (METRICS, models), in percent.

    Every class must occur in `labels`. With more than two, ROC AUC is the mean of each class's
    against the rest.
    """
    members = [labels == code for code in range(probabilities.shape[2])]
    right = probabilities.argmax(axis=2) == labels
    recalls = [right[:, member].mean(axis=1) for member in members]
    ranked = [1] if len(members) == 2 else range(len(members))
    aucs = [_roc_auc(probabilities[:, :, code], members[code]) for code in ranked]
    shares = [right.mean(axis=1), np.mean(recalls, axis=0), np.mean(aucs, axis=0)]
    return np.asarray(np.multiply(shares, 100))


def _roc_auc(scores: NDArray[np.floating], positive: NDArray[np.bool_]) -> Floats:
    """The chance that a positive row outscores a negative one, a tie counting half."""
    positives = np.sort(scores[:, positive], axis=1)
    negatives = np.sort(scores[:, ~positive], axis=1)
    twice_the_wins = [
        others.searchsorted(own, "left").sum() + others.searchsorted(own, "right").sum()
        for own, others in zip(positives, negatives, strict=True)
    ]
    pairs = positives.shape[1] * negatives.shape[1]
    return np.asarray(np.divide(twice_the_wins, 2 * pairs))
