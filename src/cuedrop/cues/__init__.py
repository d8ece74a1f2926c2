"""Fitting one cue, a tree or a tally to labels, on plain arrays."""

from cuedrop.cues.cases import Cases, Codes, Flags, Floats
from cuedrop.cues.cue import Cue, fit_cue
from cuedrop.cues.heuristics import votes_of

__all__ = ["Cases", "Codes", "Cue", "Flags", "Floats", "fit_cue", "votes_of"]
