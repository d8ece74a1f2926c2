"""The `cuedrop` command. Each module here with a `command` function is one subcommand."""

import gc
import pkgutil
import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from cuedrop import __version__
from cuedrop.errors import CuedropError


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

    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = import_module(f"cuedrop.cli.{module.name}").command
            app.command(module.name.strip("_").replace("_", "-"))(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # As a process of its own. Collecting garbage often takes a fifth of the time to start.
        gc.set_threshold(50_000)
    if isinstance(sys.stdout, TextIOWrapper):  # a locale may lack a table's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: print(f"Warning: {text}", file=sys.stderr)
            build_app()(arguments, prog_name="cuedrop")
    except CuedropError as error:
        message = _without_passwords(str(error), sys.argv[1:] if arguments is None else arguments)
        print(f"Error: {message}", file=sys.stderr)
        raise SystemExit(2) from None


def _without_passwords(message: str, arguments: list[str]) -> str:
    """A database's address may have been typed where a file belongs, and be quoted as a path."""
    for address in (argument for argument in arguments if argument.startswith("postgres")):
        from cuedrop.tables import source_name

        for spelling in (address, str(Path(address))):
            message = message.replace(spelling, source_name(address))
    return message
