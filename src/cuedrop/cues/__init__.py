"""Fitting one cue, a tree or a tally to labels, on plain arrays."""

from cuedrop.cues.cases import Cases, Codes, Floats, Mask
from cuedrop.cues.cue import Cue, fit_cue, median_cue, rank_cues
from cuedrop.cues.features import Features
from cuedrop.cues.heuristics import Step, Tally, Tree, fit_tally, fit_tree

__all__ = [
    "Cases",
    "Codes",
    "Cue",
    "Features",
    "Floats",
    "Mask",
    "Step",
    "Tally",
    "Tree",
    "fit_cue",
    "fit_tally",
    "fit_tree",
    "median_cue",
    "rank_cues",
]
