"""Which of a project's hiding policies and samplers may be loaded.

A project's file can come from anyone. So a `module:Name` in it is imported only if the user names
it again, and only asking needs it: every answer records how it trains.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning import HIDING_POLICIES, SAMPLERS, get_hiding_policy, get_sampler
from cuedrop.plugins import Kind, is_installed, names_a_module
from cuedrop.projects.settings import Settings

_BUILT_IN: dict[Kind, Collection[str]] = {"hiding policy": HIDING_POLICIES, "sampler": SAMPLERS}


def load_given(settings: Settings, given: Iterable[str]) -> set[str]:
    """Check the strategies in the settings that the user has just `given`, and give their names."""
    named = _named_by(settings, set(given))
    for kind, name in named:
        (get_sampler if kind == "sampler" else get_hiding_policy)(name)
    return {name for _, name in named}


def require_all(settings: Settings, plugins: Collection[str], *, in_trial: bool) -> None:
    """Refuse to ask, unless every strategy that asking now needs may be loaded."""
    for kind, name in _named_by(
        settings, {"trial", "sampler"} if in_trial else {"hiding", "sampler"}
    ):
        if not _may_load(kind, name, plugins):
            mend = "Install the package that provides it."
            if names_a_module(name):
                mend = (
                    "Opening a project imports no code by itself. If you trust that module, name "
                    f"it again: `--plugin {name}`, or Project.open(path, plugins=[{name!r}])."
                )
            raise CuedropError(
                f"This project asks with the {kind} {name!r}, which is not loaded. {mend} "
                "The answers can be exported without it."
            )


def loadable(strategy: Mapping[str, Any], plugins: Collection[str]) -> dict[str, Any]:
    """A learner's settings without what may not be loaded: enough to train, though not to ask."""
    kinds: dict[str, Kind] = {"hiding": "hiding policy", "sampler": "sampler"}
    return {
        key: value
        for key, value in strategy.items()
        if key not in kinds or not isinstance(value, str) or _may_load(kinds[key], value, plugins)
    }


def _may_load(kind: Kind, name: str, plugins: Collection[str]) -> bool:
    if names_a_module(name):
        return name in plugins
    return name in _BUILT_IN[kind] or is_installed(kind, name)


def _named_by(settings: Settings, keys: set[str]) -> list[tuple[Kind, str]]:
    named: list[tuple[Kind, str]] = []
    if "hiding" in keys and isinstance(settings.hiding, str):
        named.append(("hiding policy", settings.hiding))
    if "sampler" in keys:
        named.append(("sampler", settings.sampler))
    if "trial" in keys and (plan := settings.plan):
        named += [("hiding policy", arm.hiding) for arm in plan.arms]
        named += [("sampler", arm.sampler) for arm in plan.arms if arm.names_its_sampler]
    return named
