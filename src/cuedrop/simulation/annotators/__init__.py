"""Simulated annotators: each is fitted on the true labels, then answers from what is shown."""

from cuedrop.simulation.annotators.catalogue import ANNOTATORS, get_annotator
from cuedrop.simulation.annotators.mistakes import Sloppy
from cuedrop.simulation.annotators.protocol import Annotator, Answerer
from cuedrop.simulation.annotators.team import Team

__all__ = ["ANNOTATORS", "Annotator", "Answerer", "Sloppy", "Team", "get_annotator"]
