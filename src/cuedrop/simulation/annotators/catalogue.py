"""The simulated annotators that have a name."""

from cuedrop.errors import CuedropError
from cuedrop.plugins import look_up
from cuedrop.simulation.annotators.expert import Expert
from cuedrop.simulation.annotators.heuristics import (
    Biased,
    Guesser,
    Limited,
    Narrow,
    Novice,
    TakeTheBest,
    Tally,
    Tree,
    Tuned,
)
from cuedrop.simulation.annotators.mistakes import Sloppy, Swapper, Wary
from cuedrop.simulation.annotators.protocol import Annotator
from cuedrop.simulation.annotators.truth import Truth
from cuedrop.simulation.annotators.weighing import Lens

ANNOTATORS: dict[str, Annotator] = {
    "take-the-best": TakeTheBest(),
    "tuned": Tuned(),
    "sloppy": Sloppy(),
    "tree": Tree(),
    "tally": Tally(),
    "novice": Sloppy(flips=0.1, base=Novice()),
    "narrow": Sloppy(flips=0.1, base=Narrow()),
    "biased": Sloppy(flips=0.1, base=Biased()),
    "limited": Sloppy(flips=0.1, base=Limited()),
    "insistent": Sloppy(flips=0.1, base=Limited(insists=True)),
    "wary": Wary(),
    "lens": Lens(),
    "anchored": Lens(noise=0.4, anchor=1.5),
    "veto": Lens(noise=0.4, veto=0.35),
    "guesser": Guesser(),
    "swapper": Swapper(),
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
