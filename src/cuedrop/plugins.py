"""Find a hiding policy, a sampler or a simulated annotator by its name.

A name is built in, or an installed package's entry point, or `module:Name`. Looking the last kind
up runs that module, so such a name must come from the user, and never from a file alone.
"""

import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, TypeAlias

from cuedrop.errors import CuedropError, unknown_name

Kind: TypeAlias = Literal["hiding policy", "sampler", "annotator"]

_GROUPS: dict[Kind, str] = {
    "hiding policy": "cuedrop.hiding",
    "sampler": "cuedrop.samplers",
    "annotator": "cuedrop.annotators",
}


def names_a_module(name: str) -> bool:
    return ":" in name


def is_installed(kind: Kind, name: str) -> bool:
    return name in entry_points(group=_GROUPS[kind]).names


def look_up(kind: Kind, name: str, built_in: Mapping[str, object]) -> object:
    """The object of that name. A class is called without arguments."""
    if name in built_in:
        return built_in[name]
    installed = entry_points(group=_GROUPS[kind])
    if not names_a_module(name) and name not in installed.names:
        raise unknown_name(kind, name, [*built_in, *sorted(installed.names)])
    try:
        found = _imported(name) if names_a_module(name) else installed[name].load()
        return found() if isinstance(found, type) else found
    except Exception as error:
        raise CuedropError(
            f"The {kind} {name!r} could not be loaded ({type(error).__name__}: {error}). It must "
            "be an object, or a class that needs no arguments, in a module that is installed or "
            "lies in the current folder."
        ) from error


def _imported(name: str) -> object:
    # Last on the path, so that no file in the folder can stand in for a library.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    return resolve_name(name)
