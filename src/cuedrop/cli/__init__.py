"""The `cuedrop` command. Each module here with a `command` function is one subcommand."""

import pkgutil
import sys
from importlib import import_module

import typer

from cuedrop.errors import CuedropError


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

    @app.callback()
    def cuedrop() -> None:
        """Active learning that chooses which row to ask about and which attributes to hide."""

    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = import_module(f"cuedrop.cli.{module.name}").command
            app.command(module.name.strip("_").replace("_", "-"))(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    try:
        build_app()(arguments, prog_name="cuedrop")
    except CuedropError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
