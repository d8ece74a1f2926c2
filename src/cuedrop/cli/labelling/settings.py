"""The flags of `cuedrop label` that are a project's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuedrop.cli.flags import ClassMap, Favourable, option
from cuedrop.cli.parsing import parse_base_rate, parse_columns, parse_costs, parse_mapping, split
from cuedrop.cli.reading import Reading
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.tables import Table

_COLUMN_LISTS = ("always_show", "never_show", "exclude", "protected", "struck")


@dataclass(frozen=True)
class SettingFlags:
    """Each is named as `Project.create` names it, and is None unless it was given."""

    classes: Annotated[str | None, option("A,B", "The answers to choose from.")] = None
    ordered: Annotated[
        bool | None, typer.Option("--ordered", help="The classes are listed from low to high.")
    ] = None
    guide: Annotated[
        Path | None, option("FILE", "TOML with guidelines, descriptions and units.")
    ] = None
    budget: Annotated[int | None, option("N", "Answers a person. Default: no limit.")] = None
    sampler: Annotated[str | None, option("NAME", "How rows are chosen. Default: entropy.")] = None
    hiding: Annotated[
        str | None, option("NAME", "What is hidden; 'none' hides nothing. Default: adaptive.")
    ] = None
    second_opinion: Annotated[
        float | None, option("SHARE", "Share of rows that get a second, blind opinion.")
    ] = None
    overlap: Annotated[
        int | None, option("N", "Give each row to N people; with --second-opinion, that share.")
    ] = None
    fixed_rows: Annotated[
        Path | None, option("FILE", "Ids or rows that everyone gets, each in their own order.")
    ] = None
    trial: Annotated[
        str | None, option("ARMS", "Run a randomised trial, such as none,adaptive.")
    ] = None
    trial_answers: Annotated[
        int | None, option("N", "The trial's answers, of all arms together. Default: 400.")
    ] = None
    trial_score: Annotated[
        str | None, option("NAME", "The trial's main score. Default: roc_auc.")
    ] = None
    trial_design: Annotated[
        str | None, option("NAME", "What is randomised: blocks (the default) or people.")
    ] = None
    consent: Annotated[
        Path | None, option("FILE", "A plain text that everyone must accept first.")
    ] = None
    interview: Annotated[
        bool | None, typer.Option(help="First ask each person what they go by. Default: do.")
    ] = None
    practice: Annotated[
        int | None, option("N", "Rows that come first and do not count. Default: 0.")
    ] = None
    confidence: Annotated[
        bool | None, typer.Option(help="Ask how sure each answer is. Default: do not.")
    ] = None
    base_rate: Annotated[
        list[str] | None, option("CLASS=SHARE", "Roughly how common a class is: 0.1, or 0.05-0.15.")
    ] = None
    costs: Annotated[
        list[str] | None,
        option("CLASS=COST", "The cost of getting a row of that class wrong.", "--cost"),
    ] = None
    model: Annotated[
        str | None, option("NAME", "annotator-aware (the default), logistic or boosting.")
    ] = None
    spot_checks: Annotated[
        float | None, option("SHARE", "Share of queries that are rows with a known outcome.")
    ] = None
    protected: Annotated[
        list[str] | None,
        option("COLUMNS", "Like --exclude, but selection rates and scores are compared by them."),
    ] = None
    favourable: Favourable = None
    struck: Annotated[
        list[str] | None,
        option(
            "COLUMNS", "Show and audit these, but give them no points. '' for none.", "--strike"
        ),
    ] = None
    always_show: Annotated[list[str] | None, option("COLUMNS", "Never hide these.")] = None
    never_show: Annotated[
        list[str] | None, option("COLUMNS", "Use these in the model, but never show them.")
    ] = None
    exclude: Annotated[
        list[str] | None, option("COLUMNS", "Neither show these nor use them in the model.")
    ] = None
    id_column: Annotated[
        str | None, option("COLUMN", "Names each row in exports.", "--id-column", "--id")
    ] = None
    group_column: Annotated[
        str | None,
        option(
            "COLUMN", "Rows that share it, such as a patient's, are held out together.", "--group"
        ),
    ] = None
    truth_column: Annotated[
        str | None,
        option("COLUMN", "Known outcomes for some rows. Never shown, no feature.", "--truth"),
    ] = None
    mapping: ClassMap = None
    holdout: Annotated[
        float | None, option("SHARE", "Share of --truth kept to measure accuracy. Default: 0.5.")
    ] = None
    abandon_after: Annotated[
        float | None, option("SECONDS", "When an unanswered row comes back. Default: 1800.")
    ] = None
    seed: Annotated[int | None, option("N", "Seeds every random choice. Default: 0.")] = None

    def parsed(self, table: "Table") -> dict[str, Any]:
        """The settings that were given."""
        from cuedrop.projects import read_guide

        parsers: dict[str, Callable[[Any], object]] = {
            "classes": split,
            "trial": split,
            "fixed_rows": _read_fixed_rows,
            "guide": read_guide,
            "consent": _read_consent,
            "base_rate": parse_base_rate,
            "costs": parse_costs,
            "mapping": parse_mapping,
            **dict.fromkeys(_COLUMN_LISTS, lambda flags: parse_columns(flags, table)),
        }
        return {
            name: parsers[name](value) if name in parsers else value
            for name, value in vars(self).items()
            if value is not None
        }


def _read_fixed_rows(path: Path) -> "Table":
    from cuedrop.tables import load_table

    # No model sees this table, so `Reading.read`'s note on ids would mislead.
    return load_table(path, Reading().options())


def _read_consent(path: Path) -> str:
    from cuedrop.projects.settings import MAX_CONSENT

    not_text = CuedropError(f"The consent text {path} is not plain UTF-8 text. Save it as that.")
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CONSENT + 1)
    except OSError as error:
        raise CuedropError(f"Cannot read the consent text {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise not_text from error
    if "\0" in text:
        raise not_text
    if len(text) > MAX_CONSENT:
        raise CuedropError(
            f"The consent text {path} has over {MAX_CONSENT:,} characters. Shorten it."
        )
    return text.strip()
