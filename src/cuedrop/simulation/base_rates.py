"""What an arm tells its learner about how common each class is."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit, logit, softmax

from cuedrop.cues import Floats
from cuedrop.errors import CuedropError

Rate = str | Mapping[Any, Any] | None
"""None; a share or a range for each class; or a word that is worked out from the pool's own
shares: "true", "rough", "range", or "true+10" or "true-10", which are wrong by so many points."""

_WORD = re.compile(r"rough|range|true(?P<points>[+-]\d+(?:\.\d+)?)?")
_RAREST = 0.01  # a wrong rate stops here, short of ruling a class out
# In log odds: how wrong a rough rate is, and how far a range reaches on each side of it.
_ROUGHNESS, _REACH = 0.35, 0.5


def describe(rate: str | Mapping[Any, Any]) -> str:
    """Name a base rate, and reject what is not one.

    >>> describe("true+10"), describe({"yes": 0.3}), describe({"yes": (0.1, 0.2)})
    ('true+10', 'yes=0.3', 'yes=0.1-0.2')
    """
    if isinstance(rate, Mapping):
        ends = {name: "-".join(map(str, np.ravel(share))) for name, share in rate.items()}
        return ", ".join(f"{name}={share}" for name, share in ends.items())
    _points_wrong(rate)
    return rate


def told(rate: Rate, classes: tuple[str, ...], true: Floats, repeat: int) -> dict[str, Any] | None:
    """Give the learner's `base_rate`, for a pool whose classes have the shares `true`.

    A rough rate is too high and too low by turns, from one repeat to the next.
    """
    if rate is None:
        return None
    if isinstance(rate, Mapping):
        return {str(name): share for name, share in rate.items()}
    shares = true
    if rate in ("rough", "range"):
        signs = (-1) ** (np.arange(len(classes)) + repeat + 1)
        shares = softmax(np.log(true) + signs * _ROUGHNESS / 2)
        if rate == "range":
            shares = expit(logit(shares)[:, None] + [-_REACH, _REACH])
    elif points := _points_wrong(rate):
        if len(classes) > 2:
            raise CuedropError(
                f"The base rate {rate!r} moves the positive class's share, but there are "
                f"{len(classes)} classes. Use 'rough', or merge the classes with --positive."
            )
        wrong = np.clip(true[1] + points / 100, _RAREST, 1 - _RAREST)
        shares = np.array([1 - wrong, wrong])
    return dict(zip(classes, shares.tolist(), strict=True))


def _points_wrong(rate: object) -> float:
    match = _WORD.fullmatch(rate) if isinstance(rate, str) else None
    if match is None:
        raise CuedropError(
            f"Unknown base rate {rate!r}. Give 'true' for the pool's own, 'rough' or 'range' for "
            "a fair guess at it, 'true+10' or 'true-10' for one that is wrong by 10 points, or a "
            "share: --base-rate yes=0.3 ({'yes': 0.3} in Python)."
        )
    return float(match["points"] or 0)
