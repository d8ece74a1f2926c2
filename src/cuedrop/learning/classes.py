"""The user's own classes, and their positions."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats

MOST_CLASSES = 100
LONGEST_NAME = 200

Label = TypeVar("Label", bound=Hashable)
_FAVOURABLE = re.compile(
    r"\b(approv(e[sd]?|ing|al)|accept(s|ed|ing|ance)?|hir(e[sd]?|ing)|admi(ts?|tted|tting|ssion)"
    r"|(interview|short ?list|grant|offer|select)(s|ed|ing)?|pass(es|ed|ing)?|good)\b"
)
_NEGATION = re.compile(
    r"\b(no|not|non|un|dis|never|without|cannot|\w+n t|(do|did|wo|ca)nt"
    r"|(fail|reject)(s|ed)?|(declin|refus)e[sd]?|den(y|ied))\b"
)


def favoured_class(classes: Sequence[Label], ordered: bool) -> Label:
    """The one class whose name says that it is chosen, or else the last that is no refusal.

    Of ordered classes, it is the first or the last.

    >>> favoured_class(["hired", "not hired"], False), favoured_class(["well", "ill"], False)
    ('hired', 'ill')
    """
    choices = [classes[0], classes[-1]] if ordered else classes
    words = {label: re.sub(r"[\W_]+", " ", str(label).casefold()) for label in choices}
    choices = [label for label in choices if not _NEGATION.search(words[label])] or choices
    named = [label for label in choices if _FAVOURABLE.search(words[label])]
    return named[0] if len(named) == 1 else choices[-1]


def check_limits(labels: Iterable[object], subject: str = "The list of classes") -> None:
    """For new work only. A project or a model that is already stored may be past the limits."""
    names = [str(label) for label in islice(labels, MOST_CLASSES + 1)]
    if len(names) > MOST_CLASSES:
        raise CuedropError(
            f"{subject} has over {MOST_CLASSES} different values, which is the limit for classes. "
            "Merge the rare ones, or check that these are the classes."
        )
    if len(longest := max(names, key=len, default="")) > LONGEST_NAME:
        raise CuedropError(
            f"{subject} has a name of {len(longest):,} characters, which begins {longest[:30]!r}. "
            f"The limit for a class is {LONGEST_NAME}: shorten it."
        )


class Classes:
    def __init__(self, labels: Iterable[Hashable], ordered: bool = False) -> None:
        if not isinstance(ordered, bool):
            raise CuedropError(
                f"ordered is True or False, not {ordered!r}. List the classes in order."
            )
        self.ordered = ordered
        if isinstance(labels, str) or not isinstance(labels, Iterable):
            raise CuedropError(f"classes must be a list, such as ['no', 'yes']; got {labels!r}.")
        self.labels = tuple(
            label.item() if isinstance(label, np.generic) else label for label in labels
        )
        self._codes = {label: code for code, label in enumerate(self.labels)}
        if len(self._codes) < max(2, len(self.labels)):
            raise CuedropError(
                f"classes must name two or more classes, each once; got {list(self.labels)}."
            )
        if any(label is None or label != label for label in self.labels):
            raise CuedropError(f"A gap cannot be a class. Remove it from {list(self.labels)}.")

    def __len__(self) -> int:
        return len(self.labels)

    def code(self, label: Hashable) -> int:
        try:
            return self._codes[label]
        except (KeyError, TypeError):
            raise CuedropError(
                f"{label!r} is not one of the classes. Use one of {list(self.labels)}."
            ) from None

    def costs(self, costs: Mapping[Any, float]) -> Floats:
        """The cost of getting a row of each class wrong. A class that is left out costs 1."""
        if not isinstance(costs, Mapping):
            raise CuedropError(
                f"costs must map classes to numbers, such as {{{self.labels[-1]!r}: 5}}; "
                f"got {costs!r}."
            )
        by_class = np.ones(len(self))
        for label, cost in costs.items():
            if not isinstance(cost, Real) or not 0 < float(cost) < np.inf:
                raise CuedropError(f"The cost of {label!r} is {cost!r}. Give a number above 0.")
            by_class[self.code(label)] = cost
        return by_class

    def losses(self, costs: Floats) -> Floats:
        """(true class, decided class). Between ordered classes, a miss costs for each step."""
        steps = abs(np.subtract.outer(*[np.arange(len(self))] * 2))
        return np.asarray(costs[:, None] * (steps if self.ordered else steps > 0))

    def as_array(self) -> NDArray[Any]:
        """The labels, in an array that gives each back with its own type."""
        kinds = {type(label) for label in self.labels}
        if kinds in ({int}, {float}, {bool}):
            return np.array(self.labels)
        return np.fromiter(self.labels, dtype=object)
