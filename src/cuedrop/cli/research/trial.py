"""`cuedrop trial`: a trial's progress or result, abandoning it, and going on with an arm."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import AsJson, ProjectFile, option
from cuedrop.cli.terminal import plain_console, printable
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.trials import TrialResult


def command(
    project: ProjectFile,
    as_json: AsJson = False,
    out: Annotated[Path | None, option("FILE", "Write the report, as one HTML page.")] = None,
    go_on_with: Annotated[
        str | None, option("ARM", "After the trial, ask as this arm did.")
    ] = None,
    abandon: Annotated[
        bool, option(None, "End the trial for good, with no verdict.", "--abandon")
    ] = False,
) -> None:
    """Say what the trial still needs or, once all of its answers are in, whether hiding helped."""
    from cuedrop.projects import Project

    if out is not None and out.suffix.lower() not in (".html", ".htm"):
        raise CuedropError(f"The report is an HTML page. Name it with .html, not {out.name!r}.")
    with Project.open(project) as opened:
        if abandon and go_on_with is not None:
            raise CuedropError("Give --abandon or --go-on-with. Abandon first, and then choose.")
        if abandon:
            opened.abandon_trial()
        result = opened.trial()
        if go_on_with is not None:
            opened.go_on_with(go_on_with)
            typer.echo(f"From now on the project asks as the arm {go_on_with} did.", err=True)
            uses = "use" if opened.settings.uses_statements else "ignore"
            if result.plan.uses_statements:
                typer.echo(f"Its masks and its model {uses} the statements.", err=True)
            elif result.interview is not None:
                typer.echo("No arm tried the statements, so their use is unchanged.", err=True)
    if out is not None:
        result.save(out)
        typer.echo(f"Report: {out}", err=True)
    if as_json:
        print(json.dumps(result.to_dict(), indent=2))
        return
    print(*(printable(sentence, 1000) for sentence in result.sentences), sep="\n")
    if result.needs:
        print(f"\nTo give it up: cuedrop trial {shlex.quote(str(project))} --abandon")
    if result.arms:
        _print_arms(result)
        if go_on_with is None:
            print(f"\nTo choose an arm: cuedrop trial {shlex.quote(str(project))} --go-on-with ARM")


def _print_arms(result: "TrialResult") -> None:
    from rich.table import Column, Table

    from cuedrop.trials.wording import Scale

    scale = Scale(result.plan.score)
    headings = (scale.title, "answers", "seconds each", "reveals", "skips")
    grid = Table("arm", *(Column(name, justify="right") for name in headings), box=None)
    for arm in result.arms:
        seconds = "" if arm.seconds_per_answer is None else f"{arm.seconds_per_answer:.1f}"
        counts = map(str, (arm.answers, seconds, arm.reveals, arm.skips))
        grid.add_row(printable(arm.name), scale.plain(arm.score), *counts)
    for rival in result.rivals:
        grid.add_row(printable(rival.title, 80), scale.plain(result.rival_scores[rival.name]))
    plain_console().print("", grid)
