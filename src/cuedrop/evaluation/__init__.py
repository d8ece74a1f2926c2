"""Scores and their intervals, on plain arrays: shared by simulations, projects and trials."""

from cuedrop.evaluation.curves import along_threshold, calibration
from cuedrop.evaluation.intervals import Estimate, estimate_mean, estimate_share
from cuedrop.evaluation.metrics import METRICS, decide, score, score_commonest
from cuedrop.evaluation.scorecard import ClassScores, compare, evaluate

__all__ = [
    "METRICS",
    "ClassScores",
    "Estimate",
    "along_threshold",
    "calibration",
    "compare",
    "decide",
    "estimate_mean",
    "estimate_share",
    "evaluate",
    "score",
    "score_commonest",
]
