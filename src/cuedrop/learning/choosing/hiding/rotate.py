"""Show a random few attributes, so that the annotator must fall back on their other cues."""

from dataclasses import dataclass
from itertools import compress
from numbers import Real

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.record.question import Reason


@dataclass(frozen=True)
class Rotate:
    """Show each of d attributes with probability max(`share`, 1.5 / d)."""

    share: float = 0.35
    trains_on_shown = True

    def __post_init__(self) -> None:
        check_share("share", self.share)

    def hide(self, case: Case) -> Mask:
        hidden = _random_mask(case, self.share)
        text = f"{len(hidden)} of the {len(case.names)} attributes are hidden at random."
        return Mask(hidden, Reason(text))


def _random_mask(case: Case, share: float) -> tuple[str, ...]:
    """The names to hide. A value that is no gap stays."""
    draws = case.rng.random(len(case.names))
    hidden = (draws >= max(share, 1.5 / len(draws))) & case.hideable
    if (hidden | ~case.known).all():
        hidden[np.where(case.known, draws, 2).argmin()] = False
    return tuple(compress(case.names, hidden.tolist()))


def check_share(name: str, share: object) -> None:
    if not isinstance(share, Real) or not 0 < float(share) <= 1:
        raise CuedropError(f"{name} must be above 0 and at most 1; got {share!r}.")
