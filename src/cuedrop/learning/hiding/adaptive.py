"""Take their favourite cue from those who lean on one, and leave the others alone."""

from dataclasses import dataclass

from cuedrop.learning.hiding.protocol import Case, Mask
from cuedrop.learning.hiding.rotate import check_share, random_mask
from cuedrop.learning.queries.record import Reason

# In log odds. Hiding from an expert for a few rows costs little, so little proof is asked.
_ENOUGH_EVIDENCE = 1.0
_LEFT_ALONE = Mask(
    reason=Reason("Nothing is hidden: the answers give no sign that one cue decides.")
)


@dataclass(frozen=True)
class Adaptive:
    """While an annotator's answers follow one attribute, hide it and show a `share` of the rest.

    A share of the rows, `checks`, is still shown whole, to notice when that changes.
    """

    share: float = 0.3
    checks: float = 0.125
    trains_on_shown = True

    def __post_init__(self) -> None:
        check_share("share", self.share)
        check_share("checks", self.checks)

    def hide(self, case: Case) -> Mask:
        leaning = case.belief.of(case.annotator)
        if leaning.log_odds < _ENOUGH_EVIDENCE:
            return _LEFT_ALONE
        cue = case.names[leaning.attribute]
        if not case.hideable[leaning.attribute] or len(case.names) == 1:
            return Mask(reason=Reason(f"Nothing is hidden: {cue} decides, and must be shown."))
        if case.rng.random() < self.checks:
            return Mask(reason=Reason(f"Nothing is hidden, to check that {cue} still decides."))
        hidden = random_mask(case, self.share, without=leaning.attribute)
        others = f"{len(hidden) - 1} of the other {len(case.names) - 1} attributes"
        return Mask(hidden, Reason(f"The answers follow {cue}, so it is hidden, with {others}."))
