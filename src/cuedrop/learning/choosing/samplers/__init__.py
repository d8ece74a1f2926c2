"""Samplers choose which row to ask about."""

from cuedrop.errors import CuedropError
from cuedrop.learning.choosing.samplers.committee import Committee
from cuedrop.learning.choosing.samplers.density import InformationDensity, InverseDensity
from cuedrop.learning.choosing.samplers.modal import ModalStyle
from cuedrop.learning.choosing.samplers.protocol import Sampler, Situation
from cuedrop.learning.choosing.samplers.random import RandomSampler
from cuedrop.learning.choosing.samplers.scikit_activeml import ScikitActiveML
from cuedrop.learning.choosing.samplers.uncertainty import (
    Uncertainty,
    entropy,
    least_confidence,
    margin,
)
from cuedrop.plugins import look_up

__all__ = ["SAMPLERS", "Sampler", "ScikitActiveML", "Situation", "get_sampler"]

SAMPLERS: dict[str, Sampler] = {
    "entropy": Uncertainty(entropy),
    "random": RandomSampler(),
    "margin": Uncertainty(margin),
    "least-confident": Uncertainty(least_confidence),
    "committee": Committee(),
    "information-density": InformationDensity(),
    "inverse-density": InverseDensity(),
}


def get_sampler(choice: object) -> Sampler:
    if isinstance(choice, str):
        choice = look_up("sampler", choice, SAMPLERS)
    if isinstance(choice, type):
        raise CuedropError(f"The sampler is a class. Give an object: {choice.__name__}().")
    if isinstance(choice, Sampler):
        return choice
    if any(kind.__module__.startswith("skactiveml.") for kind in type(choice).__mro__):
        return ScikitActiveML(choice)
    if callable(choice):
        return ModalStyle(choice)
    raise CuedropError(
        f"{choice!r} is no sampler. Give one of {', '.join(SAMPLERS)}; an object with "
        "`rank(situation, count)`; a scikit-activeml strategy; or a function as modAL takes."
    )
