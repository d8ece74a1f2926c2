"""Digests of everything that a run depends on, so that a saved run is never stale."""

import pickle
import sys
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib

_PACKAGES = ("cues", "evaluation", "learning", "simulation", "tables")


@cache
def source_fingerprint() -> str:
    """Digest the parts of cuedrop that a run goes through."""
    root = Path(__file__).parents[2]
    files = (file for package in _PACKAGES for file in (root / package).rglob("*.py"))
    return str(joblib.hash(sorted(file.read_text(encoding="utf-8") for file in files)))


def object_fingerprint(thing: object) -> str | None:
    """Digest an object's state and the files that define its classes and functions.

    None if that cannot be done, as for a lambda or a class from a notebook.
    """
    state = BytesIO()
    pickler = _ModuleRecorder(state)
    try:
        pickler.dump(thing)
        files = [Path(vars(sys.modules[name])["__file__"]) for name in sorted(pickler.modules)]
        sources = b"".join(file.read_bytes() for file in files)
    except (pickle.PicklingError, AttributeError, TypeError, KeyError, OSError):
        return None
    return sha256(state.getvalue() + sources).hexdigest()


class _ModuleRecorder(pickle.Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, type | FunctionType):
            self.modules |= {thing.__module__}.difference(sys.builtin_module_names)
        return NotImplemented
