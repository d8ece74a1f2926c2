"""Plain active learning."""

from dataclasses import dataclass

from cuedrop.learning.choosing.hiding.protocol import Case, Mask
from cuedrop.learning.record.question import Reason

_NO_MASK = Mask(reason=Reason("Nothing is hidden."))


@dataclass(frozen=True)
class HideNothing:
    trains_on_shown = False

    def hide(self, case: Case) -> Mask:
        return _NO_MASK
