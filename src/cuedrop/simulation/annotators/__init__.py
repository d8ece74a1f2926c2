"""Simulated annotators: each is fitted on the true labels, then answers from what is shown."""

from cuedrop.errors import CuedropError
from cuedrop.plugins import look_up
from cuedrop.simulation.annotators.expert import Expert
from cuedrop.simulation.annotators.heuristics import TakeTheBest, Tally, Tree, Tuned
from cuedrop.simulation.annotators.protocol import Annotator, Answerer
from cuedrop.simulation.annotators.sloppy import Sloppy
from cuedrop.simulation.annotators.truth import Truth

__all__ = [
    "ANNOTATORS",
    "Annotator",
    "Answerer",
    "Expert",
    "Sloppy",
    "TakeTheBest",
    "Tally",
    "Tree",
    "Truth",
    "Tuned",
    "get_annotator",
]

ANNOTATORS: dict[str, Annotator] = {
    "take-the-best": TakeTheBest(),
    "tuned": Tuned(),
    "sloppy": Sloppy(),
    "tree": Tree(),
    "tally": Tally(),
    "expert": Expert(),
    "truth": Truth(),
}


def get_annotator(annotator: object) -> Annotator:
    """Look a name up; an annotator passes through."""
    if isinstance(annotator, str):
        annotator = look_up("annotator", annotator, ANNOTATORS)
    if isinstance(annotator, type) or not isinstance(annotator, Annotator):
        raise CuedropError(
            f"An annotator is a name or an object with fit(pool, labels, rng), not {annotator!r}. "
            f"The names are: {', '.join(ANNOTATORS)}."
        )
    return annotator
