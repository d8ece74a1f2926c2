"""Scores and their intervals, on plain arrays: shared by simulations, projects and trials."""

from cuedrop.evaluation.curves import along_threshold, calibration
from cuedrop.evaluation.intervals import Estimate, estimate_mean, estimate_share
from cuedrop.evaluation.metrics import METRICS, decide, score
from cuedrop.evaluation.scorecard import ClassScores, compare, evaluate
from cuedrop.evaluation.top import AtTop, along_top, log_odds, precision_at

__all__ = [
    "METRICS",
    "AtTop",
    "ClassScores",
    "Estimate",
    "along_threshold",
    "along_top",
    "calibration",
    "compare",
    "decide",
    "estimate_mean",
    "estimate_share",
    "evaluate",
    "log_odds",
    "precision_at",
    "score",
]
