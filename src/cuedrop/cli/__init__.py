"""The `cuedrop` command. Each subcommand imports the library late, so that --help is quick."""

import gc
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from cuedrop import __version__
from cuedrop.cli.exchange import add, export, import_, inspect, outcomes, predict, withdraw
from cuedrop.cli.flags import with_groups
from cuedrop.cli.labelling import backup, cues, invite, label, label_studio, review, status
from cuedrop.cli.research import audit, paper, plan_trial, simulate, trial
from cuedrop.cli.terminal import guarded_output
from cuedrop.errors import CuedropError

_COMMANDS = (
    *(label, label_studio, invite, cues, status, review, backup),
    *(inspect, add, outcomes, import_, withdraw, export, predict),
    *(audit, simulate, paper, plan_trial, trial),
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cuedrop {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Show the version and exit.")


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

    @app.callback()
    def cuedrop(version: Annotated[bool, _VERSION] = False) -> None:
        """Active learning that chooses which row to ask about and which attributes to hide."""

    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].strip("_").replace("_", "-")
        app.command(name)(with_groups(module.command))
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # As a process of its own. Collecting garbage often takes a fifth of the time to start.
        gc.set_threshold(50_000)
    if isinstance(sys.stdout, TextIOWrapper):  # a locale may lack a table's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    with guarded_output(sys.argv[1:] if arguments is None else arguments):
        try:
            build_app()(arguments, prog_name="cuedrop")
        except CuedropError as error:
            print(f"Error: {error}", file=sys.stderr)
            raise SystemExit(2) from None
