"""`cuedrop label-studio`: labelling in a Label Studio server."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import Plugins, ProjectFile, option
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from collections.abc import Iterable

    from cuedrop.bridges import Standing

_TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


def command(
    project: ProjectFile,
    url: Annotated[str, option("ADDRESS", "Such as http://localhost:8080.")],
    queue: Annotated[int, typer.Option(min=1, help="Rows to keep queued: 2 or 3 a person.")] = 8,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between rounds.")] = 2.0,
    once: Annotated[bool, typer.Option("--once", help="Run one round, and stop.")] = False,
    plugin: Plugins = None,
) -> None:
    """Label in Label Studio: keep rows queued there, and take in the answers.

    The personal access token comes from LABEL_STUDIO_API_KEY, or is asked for.
    """
    from cuedrop.bridges import LabelStudioBridge
    from cuedrop.projects import Project

    with (
        Project.open(project, plugins=plugin or ()) as opened,
        LabelStudioBridge(opened, url, _token(), queue=queue) as bridge,
        suppress(KeyboardInterrupt),
    ):
        _report([bridge.sync()] if once else bridge.watch(interval=interval))


def _token() -> str:
    if token := os.environ.get(_TOKEN_VARIABLE):
        return token
    if not sys.stdin.isatty():
        raise CuedropError(f"Set {_TOKEN_VARIABLE} to a Label Studio personal access token.")
    return str(typer.prompt("Label Studio personal access token", hide_input=True))


def _report(rounds: "Iterable[Standing]") -> None:
    shown = None
    for standing in rounds:
        if shown is None or standing.url != shown.url:
            print(f"Label at {standing.url}")
        if standing != shown:
            print(f"Answers: {standing.answers:,}, queued: {standing.queued}", flush=True)
        if not standing.queued:
            print("Done: the budget is used, or no row is left.")
        shown = standing
