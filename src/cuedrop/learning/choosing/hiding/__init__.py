"""Hiding policies choose which of a row's attributes the annotator does not see."""

from cuedrop.errors import CuedropError
from cuedrop.learning.choosing.hiding.adaptive import Adaptive
from cuedrop.learning.choosing.hiding.dropout import Dropout, SignedDropout
from cuedrop.learning.choosing.hiding.nothing import HideNothing
from cuedrop.learning.choosing.hiding.protocol import Case, HidingPolicy, Mask
from cuedrop.learning.choosing.hiding.rotate import Rotate
from cuedrop.plugins import look_up

__all__ = ["HIDING_POLICIES", "Case", "HidingPolicy", "Mask", "default_model", "get_hiding_policy"]

HIDING_POLICIES: dict[str, HidingPolicy] = {
    "none": HideNothing(),
    "dropout": Dropout(),
    "dropout-signed": SignedDropout(),
    "rotate": Rotate(),
    "adaptive": Adaptive(),
}


def get_hiding_policy(choice: object) -> HidingPolicy:
    if isinstance(choice, str):
        choice = look_up("hiding policy", choice, HIDING_POLICIES)
    if isinstance(choice, HidingPolicy) and not isinstance(choice, type):
        return choice
    raise CuedropError(
        f"{choice!r} is no hiding policy. Give one of {', '.join(HIDING_POLICIES)}, or an object "
        "with `hide(case)` and `trains_on_shown`, such as Dropout(angle=22.5)."
    )


def default_model(policy: HidingPolicy) -> str:
    """The name of the model that goes with a policy, where the user names none."""
    return "annotator-aware" if isinstance(policy, Adaptive) else "logistic"
