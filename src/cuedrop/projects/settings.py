"""How a project is run, and how that is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.learning import HIDING_POLICIES, SAMPLERS
from cuedrop.projects.guide import Guide
from cuedrop.projects.labels import match_class
from cuedrop.projects.row_lists import listed_rows
from cuedrop.tables import Table
from cuedrop.tables.spellings import meanings_of
from cuedrop.trials.plan import Plan, model_for

# Stands before the name of a classifier's type, where the user brings their own.
OWN_MODEL = "own:"
MAX_CONSENT = 20_000

_CHANGEABLE = (
    "sampler",
    "hiding",
    "model",
    "uses_statements",
    "struck",
    "favourable",
    "costs",
    "budget",
    "second_opinion",
    "overlap",
    "spot_checks",
    "base_rate",
    "abandon_after",
    "guide",
    "consent",
    "practice",
    "confidence",
    "interview",
)
_FIXED_BY_A_TRIAL = ("sampler", "hiding", "costs", "base_rate", "second_opinion", "overlap")
_TRIAL_ANSWERS = 400
_COLUMN_LISTS = ("always_show", "never_show", "exclude", "protected", "struck")

Share: TypeAlias = Annotated[float, Field(ge=0, le=1, description="a share from 0 to 1")]
Count: TypeAlias = Annotated[int | None, Field(ge=1, description="a whole number from 1")]
Positive: TypeAlias = Annotated[int, Field(ge=1, description="a whole number from 1")]
Natural: TypeAlias = Annotated[int, Field(ge=0, description="a whole number from 0")]
Seconds: TypeAlias = Annotated[float, Field(ge=1, le=1e9, description="a number of seconds from 1")]
Text: TypeAlias = Annotated[
    str | None,
    Field(
        pattern=r"\S",
        max_length=MAX_CONSENT,
        description=f"a text of 1 to {MAX_CONSENT:,} characters",
    ),
]
Names: TypeAlias = Annotated[Sequence[str], BeforeValidator(tuple)]


@dataclass(frozen=True)
class Settings:
    """The options of `Project.create`. docs/projects.md explains each."""

    __pydantic_config__ = ConfigDict(extra="forbid", revalidate_instances="always")

    classes: Names
    _: KW_ONLY
    ordered: bool = False
    sampler: str = "entropy"
    hiding: Any = "adaptive"
    model: str = ""
    uses_statements: bool = True
    budget: Count = None
    second_opinion: Share = 0.0
    overlap: Positive = 1
    fixed_rows: Annotated[Sequence[int], BeforeValidator(tuple)] = ()
    spot_checks: Share = 0.0
    base_rate: Mapping[str, float | tuple[float, float]] | None = None
    costs: Mapping[str, float] | None = None
    always_show: Names = ()
    never_show: Names = ()
    exclude: Names = ()
    protected: Names = ()
    favourable: str | None = None
    struck: Names = ()
    id_column: str | None = None
    group_column: str | None = None
    truth_column: str | None = None
    mapping: Mapping[str, str | None] | None = None
    holdout: Share = 0.5
    abandon_after: Seconds = 1800.0
    seed: Natural = 0
    guide: Guide = field(default_factory=Guide)
    consent: Text = None
    practice: Natural = 0
    confidence: bool = False
    interview: bool = True
    trial: Names = ()
    trial_answers: Count = None
    trial_score: str = "roc_auc"
    trial_design: str = "blocks"

    @property
    def plan(self) -> Plan | None:
        """The trial's plan, if there is a trial."""
        if not self.trial:
            return None
        return Plan.of(
            self.trial,
            self.trial_answers or _TRIAL_ANSWERS,
            score=self.trial_score,
            design=self.trial_design,
            sampler=self.sampler,
            seed=self.seed,
        )

    def column_roles(self) -> dict[str, Any]:
        """The columns that are always shown, never shown and left out, as a learner takes them."""
        secret = {*self.protected, self.truth_column} - {None}
        return {
            "always_show": self.always_show,
            "never_show": set(self.never_show) - secret,
            "exclude": secret.union(self.exclude),
        }


_SETTINGS = TypeAdapter(Settings)


def resolved(given: Mapping[str, Any], table: Table) -> Settings:
    """Check the settings, and spell their columns and classes as the project does."""
    values = dict(given)
    classes = values["classes"] = _classes(given["classes"])
    for name in _COLUMN_LISTS:
        values[name] = _columns(given.get(name) or (), table)
    for name in ("id_column", "group_column", "truth_column"):
        if given.get(name) is not None:
            values[name] = table.resolve(given[name])
    for name in ("base_rate", "costs"):
        if isinstance(by_class := given.get(name), Mapping):
            values[name] = {match_class(c, classes): one for c, one in by_class.items()} or None
    if given.get("favourable") is not None:
        values["favourable"] = match_class(given["favourable"], classes)
    if (mapping := given.get("mapping")) is not None:
        values["mapping"] = meanings_of(mapping, classes) or None
    if not isinstance(sampler := given.get("sampler", "entropy"), str):
        raise _holds_no_code(sampler, SAMPLERS)
    if isinstance(arms := given.get("trial") or (), str):
        arms = arms.split(",")
    values["trial"] = arms
    if (rows := values.pop("fixed_rows", None)) is not None:
        values["fixed_rows"] = listed_rows(rows, table, values.get("id_column"))
    values["guide"] = _guide(given.get("guide", Guide()), table, classes)
    settings = _validated(values)
    _check_secrets_stay_unseen(settings)
    _check_the_truth_column(settings)
    _check_the_study(settings)
    return settings


def check_changes(current: Settings, wanted: Settings, *, in_trial: bool) -> None:
    for name, value in vars(current).items():
        needs_it = name == "interview" and current.plan and current.plan.uses_statements
        if in_trial and (name in _FIXED_BY_A_TRIAL or needs_it) and value != getattr(wanted, name):
            raise CuedropError(
                f"The {name.replace('_', ' ')} cannot change while the trial runs. "
                "Change it once the trial has finished, or abandon the trial."
            )
        if name not in _CHANGEABLE and value != getattr(wanted, name):
            raise CuedropError(
                f"The setting {name} is {value!r}, and cannot change once a project has begun. "
                "Leave it out, or start a new project."
            )


def same_budget(one: Settings, other: Settings) -> bool:
    """Spot checks are paid for out of the budget."""
    return (one.budget, one.spot_checks) == (other.budget, other.spot_checks)


def own_classifier(model: object) -> object:
    return None if isinstance(model, str) else model


def check_same_model(settings: Settings, model: object) -> None:
    if model is not None and _model_name(model) != settings.model:
        raise CuedropError(
            f"This project's model is {settings.model.removeprefix(OWN_MODEL)}, not {model!r}. "
            "To change it, open the project and call configure(model=...)."
        )


def to_json(settings: Settings) -> dict[str, Any]:
    return asdict(replace(settings, hiding="")) | {"hiding": _policy_to_json(settings.hiding)}


def from_json(stored: Mapping[str, Any]) -> Settings:
    name, options = stored["hiding"]["name"], stored["hiding"]["options"]
    built_in: Any = HIDING_POLICIES[name] if options else None
    hiding = replace(built_in, **options) if options else name
    # Nobody is stopped for an interview in a project that began before there was one.
    return _validated({"interview": False, **stored, "hiding": hiding})


def _validated(values: dict[str, Any]) -> Settings:
    # The model is named once, so that a later change of hiding leaves it as it is.
    if (model := values.get("model")) is None or model == "":
        model = model_for(values.get("hiding", "adaptive"))
    try:
        return _SETTINGS.validate_python(values | {"model": _model_name(model)})
    except ValidationError as error:
        fault = error.errors()[0]
        name, known = str(fault["loc"][0]), Settings.__annotations__
        if name not in known:
            raise unknown_name("setting", name, (one for one in known if one != "_")) from None
        hint = getattr(getattr(known[name], "__metadata__", [None])[0], "description", None)
        wanted = f"must be {hint}, not" if hint else f"is wrong ({fault['msg']}):"
        raise CuedropError(f"The setting {name} {wanted} {values[name]!r}.") from None


def _model_name(model: object) -> str:
    return model if isinstance(model, str) else f"{OWN_MODEL}{type(model).__name__}"


def _policy_to_json(policy: Any) -> dict[str, Any]:
    if isinstance(policy, str):
        return {"name": policy, "options": {}}
    for name, built_in in HIDING_POLICIES.items():
        if type(policy) is type(built_in):
            return {"name": name, "options": dict(vars(policy))}
    raise _holds_no_code(policy, HIDING_POLICIES)


def _holds_no_code(strategy: object, built_in: Iterable[str]) -> CuedropError:
    return CuedropError(
        f"A project file holds no code, so it cannot keep {type(strategy).__name__}. Give its "
        f"name as 'module:Name' or as an entry point, or use one of {', '.join(built_in)}."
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


def _check_secrets_stay_unseen(settings: Settings) -> None:
    for name in (*settings.always_show, settings.id_column):
        if name is not None and name in (*settings.protected, settings.truth_column):
            role = "truth" if name == settings.truth_column else "protected"
            raise CuedropError(
                f"The {role} column {name!r} is never shown, so it can be neither always shown "
                "nor the id column. Give it one role."
            )


def _check_the_truth_column(settings: Settings) -> None:
    if settings.mapping and settings.truth_column is None:
        raise CuedropError("--map (mapping=) translates the truth column. Name one with --truth.")
    if settings.truth_column is not None and settings.truth_column == settings.group_column:
        raise CuedropError("The truth column cannot be the group column too. Give it one role.")


def _check_the_study(settings: Settings) -> None:
    if settings.plan is None:
        for name in ("trial_answers", "trial_score", "trial_design"):
            if getattr(settings, name) != getattr(Settings, name):
                raise CuedropError(
                    f"The setting {name} needs a trial, and cannot change whether there is one. "
                    "Name the arms when the project starts, such as with --trial none,adaptive."
                )
    if settings.fixed_rows and (settings.overlap > 1 or settings.second_opinion):
        raise CuedropError(
            "Fixed rows already go to everyone. Leave out overlap and second_opinion."
        )


def _guide(guide: Guide, table: Table, classes: Sequence[str]) -> Guide:
    if not isinstance(guide, Guide):
        raise CuedropError("The guide must be a Guide. Read a TOML file with read_guide(path).")
    return replace(
        guide,
        descriptions={table.resolve(name): text for name, text in guide.descriptions.items()},
        units={table.resolve(name): text for name, text in guide.units.items()},
        classes={match_class(name, classes): text for name, text in guide.classes.items()},
    )
