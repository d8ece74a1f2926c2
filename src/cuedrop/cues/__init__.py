"""Fitting one cue, a tree or a tally to labels, on plain arrays."""

from cuedrop.cues.cases import Cases, Codes, Flags, Floats, slots_of
from cuedrop.cues.cue import Cue, best_cue, fit_cue, median_cue, rank_cues, redirected
from cuedrop.cues.heuristics import Step, Tree, fit_tally, fit_tree, votes_of

__all__ = [
    "Cases",
    "Codes",
    "Cue",
    "Flags",
    "Floats",
    "Step",
    "Tree",
    "best_cue",
    "fit_cue",
    "fit_tally",
    "fit_tree",
    "median_cue",
    "rank_cues",
    "redirected",
    "slots_of",
    "votes_of",
]
