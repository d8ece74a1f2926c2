"""Simulated annotators: each is fitted on the true labels, then answers from what is shown."""

from cuedrop.simulation.annotators.catalogue import ANNOTATORS, get_annotator
from cuedrop.simulation.annotators.expert import Expert
from cuedrop.simulation.annotators.heuristics import TakeTheBest, Tally, Tree, Tuned
from cuedrop.simulation.annotators.mistakes import Sloppy
from cuedrop.simulation.annotators.protocol import Annotator, Answerer
from cuedrop.simulation.annotators.team import Team
from cuedrop.simulation.annotators.truth import Truth

__all__ = [
    "ANNOTATORS",
    "Annotator",
    "Answerer",
    "Expert",
    "Sloppy",
    "TakeTheBest",
    "Tally",
    "Team",
    "Tree",
    "Truth",
    "Tuned",
    "get_annotator",
]
