"""Scores and their intervals, on plain arrays: shared by simulations, projects and trials."""

from cuedrop.evaluation.curves import AtThreshold, CalibrationBin, along_threshold, calibration
from cuedrop.evaluation.intervals import (
    Estimate,
    estimate_mean,
    estimate_ratio,
    estimate_share,
    half_width,
)
from cuedrop.evaluation.metrics import METRICS, Metric, decide, score, score_commonest
from cuedrop.evaluation.scorecard import ClassScores, Scorecard, compare, evaluate

__all__ = [
    "METRICS",
    "AtThreshold",
    "CalibrationBin",
    "ClassScores",
    "Estimate",
    "Metric",
    "Scorecard",
    "along_threshold",
    "calibration",
    "compare",
    "decide",
    "estimate_mean",
    "estimate_ratio",
    "estimate_share",
    "evaluate",
    "half_width",
    "score",
    "score_commonest",
]
