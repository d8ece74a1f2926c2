"""How a project is run, and how that is stored."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields, replace
from numbers import Integral
from typing import Any

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning import HIDING_POLICIES, SAMPLERS, HidingPolicy
from cuedrop.projects.guide import Guide
from cuedrop.projects.labels import match_class
from cuedrop.tables import Table

_CHANGEABLE = (
    "sampler",
    "hiding",
    "budget",
    "second_opinion",
    "base_rate",
    "abandon_after",
    "guide",
)
_COLUMN_LISTS = ("always_show", "never_show", "exclude")


@dataclass(frozen=True)
class Settings:
    """The options of `Project.create`. docs/projects.md explains each."""

    classes: Sequence[str]
    _: KW_ONLY
    sampler: str = "entropy"
    hiding: str | HidingPolicy = "adaptive"
    budget: int | None = None
    second_opinion: float = 0.0
    base_rate: Mapping[str, float] | None = None
    always_show: Sequence[str] = ()
    never_show: Sequence[str] = ()
    exclude: Sequence[str] = ()
    id_column: str | None = None
    truth_column: str | None = None
    holdout: float = 0.5
    abandon_after: float = 1800.0
    seed: int = 0
    guide: Guide = field(default_factory=Guide)


def check_option_names(options: Iterable[str]) -> None:
    known = [option.name for option in fields(Settings)]
    for name in options:
        if name not in known:
            raise unknown_name("setting", name, known)


def check_changes(current: Settings, wanted: Settings) -> None:
    for name in (option.name for option in fields(Settings)):
        if name not in _CHANGEABLE and getattr(current, name) != getattr(wanted, name):
            raise CuedropError(
                f"The setting {name} is {getattr(current, name)!r}, and cannot change once a "
                "project has begun. Leave it out, or start a new project."
            )


def resolved(settings: Settings, table: Table) -> Settings:
    """Check the settings, and spell their columns and classes as the project does."""
    _check_numbers(settings)
    classes = _classes(settings.classes)
    if not isinstance(settings.sampler, str) or settings.sampler not in SAMPLERS:
        raise unknown_name("sampler", settings.sampler, SAMPLERS)
    columns: dict[str, Any] = {
        name: _columns(getattr(settings, name), table) for name in _COLUMN_LISTS
    }
    for name in ("id_column", "truth_column"):
        if (column := getattr(settings, name)) is not None:
            columns[name] = table.resolve(column)
    _check_truth_has_one_role(columns)
    rates = {match_class(c, classes): float(r) for c, r in (settings.base_rate or {}).items()}
    return replace(
        settings,
        classes=classes,
        budget=None if settings.budget is None else int(settings.budget),
        seed=int(settings.seed),
        base_rate=rates or None,
        guide=_guide(settings.guide, table, classes),
        **columns,
    )


def to_json(settings: Settings) -> dict[str, Any]:
    return asdict(replace(settings, hiding="")) | {"hiding": _policy_to_json(settings.hiding)}


def from_json(stored: Mapping[str, Any]) -> Settings:
    values: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in stored.items()}
    name, options = stored["hiding"]["name"], stored["hiding"]["options"]
    built_in: Any = HIDING_POLICIES[name]
    values["hiding"] = replace(built_in, **options) if options else name
    values["guide"] = Guide(**stored["guide"])
    return Settings(**values)


def _policy_to_json(policy: Any) -> dict[str, Any]:
    if isinstance(policy, str):
        if policy not in HIDING_POLICIES:
            raise unknown_name("hiding policy", policy, HIDING_POLICIES)
        return {"name": policy, "options": {}}
    for name, built_in in HIDING_POLICIES.items():
        if type(policy) is type(built_in):
            return {"name": name, "options": dict(vars(policy))}
    raise CuedropError(
        f"A project file holds no code, so it cannot keep {type(policy).__name__}. "
        f"Use one of {', '.join(HIDING_POLICIES)}, or drive a Learner yourself."
    )


def _classes(given: Sequence[object]) -> tuple[str, ...]:
    classes = () if isinstance(given, str) else tuple(str(name).strip() for name in given)
    distinct = {name.casefold() for name in classes if name and name.isprintable()}
    if len(distinct) < max(len(classes), 2):
        raise CuedropError(
            f"The classes must be a list of two or more different names, not {given!r}."
        )
    return classes


def _columns(given: Sequence[str], table: Table) -> tuple[str, ...]:
    chosen = {table.resolve(name) for name in ([given] if isinstance(given, str) else given)}
    return tuple(name for name in table.names if name in chosen)


def _check_truth_has_one_role(columns: Mapping[str, Any]) -> None:
    truth = columns.get("truth_column")
    if truth is not None and truth in (*columns["always_show"], columns.get("id_column")):
        raise CuedropError(
            f"The truth column {truth!r} is never shown, so it can be neither always shown "
            "nor the id column. Give it one role."
        )


def _check_numbers(settings: Settings) -> None:
    for name, kind, low, high, wanted in (
        ("budget", Integral, 1, math.inf, "a whole number from 1"),
        ("seed", Integral, 0, math.inf, "a whole number from 0"),
        ("second_opinion", int | float, 0, 1, "a share from 0 to 1"),
        ("holdout", int | float, 0, 1, "a share from 0 to 1"),
        ("abandon_after", int | float, 1, 1e9, "a number of seconds from 1"),
    ):
        value = getattr(settings, name)
        if name == "budget" and value is None:
            continue
        if not isinstance(value, kind) or not low <= float(value) <= high:
            raise CuedropError(f"The setting {name} must be {wanted}, not {value!r}.")


def _guide(guide: Guide, table: Table, classes: Sequence[str]) -> Guide:
    if not isinstance(guide, Guide):
        raise CuedropError("The guide must be a Guide. Read a TOML file with read_guide(path).")
    return replace(
        guide,
        descriptions={table.resolve(name): text for name, text in guide.descriptions.items()},
        units={table.resolve(name): text for name, text in guide.units.items()},
        classes={match_class(name, classes): text for name, text in guide.classes.items()},
    )
