"""What an arm tells its learner about how common each class is."""

import re
from collections.abc import Mapping
from typing import Any

from cuedrop.cues import Codes
from cuedrop.errors import CuedropError

BaseRate = str | Mapping[Any, float] | None
"""None; "true", the pool's own; "true+10" or "true-10", wrong by so many points; or the shares."""

_TRUE = re.compile(r"true([+-]\d+(?:\.\d+)?)?")
_RAREST = 0.01  # a wrong rate stops here, short of ruling a class out


def describe(base_rate: str | Mapping[Any, float]) -> str:
    """Name a base rate, and reject what is not one.

    >>> describe("true+10"), describe({"yes": 0.3})
    ('true+10', 'yes=0.3')
    """
    if isinstance(base_rate, Mapping):
        return ", ".join(f"{name}={share}" for name, share in base_rate.items())
    _points_wrong(base_rate)
    return base_rate


def shares(base_rate: BaseRate, classes: tuple[str, ...], labels: Codes) -> dict[str, float] | None:
    """Give the learner's `base_rate`, for a pool with these true labels."""
    if base_rate is None:
        return None
    if isinstance(base_rate, Mapping):
        return {str(name): share for name, share in base_rate.items()}
    true = {name: float((labels == code).mean()) for code, name in enumerate(classes)}
    points = _points_wrong(base_rate)
    if not points:
        return true
    if len(classes) > 2:
        raise CuedropError(
            f"The base rate {base_rate!r} moves the positive class's share, but there are "
            f"{len(classes)} classes. Merge them with --positive, or state each share."
        )
    negative, positive = classes
    wrong = min(max(true[positive] + points / 100, _RAREST), 1 - _RAREST)
    return {negative: 1 - wrong, positive: wrong}


def _points_wrong(base_rate: object) -> float:
    match = _TRUE.fullmatch(base_rate) if isinstance(base_rate, str) else None
    if match is None:
        raise CuedropError(
            f"Unknown base rate {base_rate!r}. Give 'true' for the pool's own, 'true+10' or "
            "'true-10' for one that is wrong by 10 points, or a share: --base-rate yes=0.3 "
            "({'yes': 0.3} in Python)."
        )
    return float(match[1] or 0)
