"""Copying a history quickly, so that it can be worked on while the log grows."""

from collections import defaultdict
from copy import copy
from typing import Self

import numpy as np


class Copyable:
    def copy(self) -> Self:
        """A twin that later events leave alone. Records never change, so they are shared."""
        twin = copy(self)
        twin.__dict__ = {name: _copied(value) for name, value in vars(self).items()}
        return twin


def _copied(value: object) -> object:
    if isinstance(value, defaultdict):
        return defaultdict(value.default_factory, {key: copy(one) for key, one in value.items()})
    return value.copy() if isinstance(value, Copyable | list | dict | set | np.ndarray) else value
