"""Show a random few attributes, so that the annotator must fall back on their other cues."""

from dataclasses import dataclass
from itertools import compress
from numbers import Real

from cuedrop.errors import CuedropError
from cuedrop.learning.hiding.protocol import Case, Mask
from cuedrop.learning.query import Reason


@dataclass(frozen=True)
class Rotate:
    """Show each of d attributes with probability max(`share`, 1.5 / d)."""

    share: float = 0.35
    trains_on_shown = True

    def __post_init__(self) -> None:
        if not isinstance(self.share, Real) or not 0 < self.share <= 1:
            raise CuedropError(f"share must be above 0 and at most 1; got {self.share!r}.")

    def hide(self, case: Case) -> Mask:
        chance = min(max(self.share, 1.5 / len(case.names)), 1.0)
        draws = case.rng.random(len(case.names))
        hidden = (draws >= chance) & case.hideable
        if hidden.all():
            hidden[draws.argmin()] = False
        reason = Reason(f"Each attribute is shown with probability {chance:.2f}.")
        return Mask(tuple(compress(case.names, hidden.tolist())), reason)
