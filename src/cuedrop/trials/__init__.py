"""Randomised trials of ways of asking: who gets which arm, which arm did better, and how sure."""

from cuedrop.trials.assignment import Assigner
from cuedrop.trials.evidence import Evidence
from cuedrop.trials.plan import Arm, Plan
from cuedrop.trials.result import TrialResult, conclude

__all__ = ["Arm", "Assigner", "Evidence", "Plan", "TrialResult", "conclude"]
