"""Equation 1 of the paper."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from cuedrop.learning.arrays import Floats


@overload
def error_probability(a: float, b: float) -> float: ...
@overload
def error_probability(a: ArrayLike, b: ArrayLike) -> Floats | float: ...
def error_probability(a: ArrayLike, b: ArrayLike) -> Floats | float:
    """The chance that a one-cue annotator mislabels a row on which two cues disagree.

    `a` and `b` are the two attributes' distances from their medians, as scalars or arrays:

        0.5 − atan(min(|a|, |b|) / max(|a|, |b|)) / 90°

    >>> error_probability(1.0, 1.0), error_probability(0.0, 2.0), error_probability(0.0, 0.0)
    (0.0, 0.5, 0.5)
    """
    first, second = np.abs(np.asarray(a, dtype=float)), np.abs(np.asarray(b, dtype=float))
    angle = np.degrees(np.arctan2(np.minimum(first, second), np.maximum(first, second)))
    risk = 0.5 - angle / 90
    return float(risk) if np.ndim(risk) == 0 else np.asarray(risk)
