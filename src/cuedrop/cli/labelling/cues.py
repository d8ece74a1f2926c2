"""`cuedrop cues`: a statement from a file, for someone who does not use the page."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import ProjectFile, option
from cuedrop.cli.terminal import printable
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.learning.record.statement import Cues, Statement
    from cuedrop.tables import Table


def command(
    project: ProjectFile,
    file: Annotated[
        Path, typer.Argument(help='TOML, with a [CLASS] above lines such as income = "low".')
    ],
    annotator: Annotated[str, option("NAME", "Whose statement it is.")],
) -> None:
    """Record what a person says points to each class. It replaces their earlier statement."""
    from cuedrop.projects import OWNER, Project
    from cuedrop.projects.record.people import checked_name

    name, cues = checked_name(annotator), _read_cues(file)
    with Project.open(project) as opened:
        known = {OWNER, *(person.name for person in opened.summary().people)}
        try:
            opened.state_cues(cues, name)
        except CuedropError as error:
            if type(error) is not CuedropError:  # A full disk, say, is no fault of the file.
                raise
            raise CuedropError(f"In the statement {file}: {error}") from error
        history = opened.workspace.snapshot().history
        name = history.people.spelling(name)
        _print_statement(name, history.statements[name], opened.table)
    if name not in known:
        print(f"Note: {name} is new to this project.", file=sys.stderr)


def _read_cues(file: Path) -> "Cues":
    from cuedrop.projects.toml_files import read_toml

    cues = read_toml(file, "statement")
    if not cues:  # It would erase the earlier statement, and is seldom meant to.
        raise CuedropError(
            f"The statement {file} is empty. To withdraw one, give a [CLASS] with nothing under it."
        )
    for key, value in cues.items():
        if not isinstance(value, dict):
            raise CuedropError(
                f"In the statement {file}: {key!r} is under no class. Above it, write the class "
                "that it points to, as [CLASS] on a line of its own."
            )
    return cues


def _print_statement(name: str, statement: "Statement", table: "Table") -> None:
    from cuedrop.learning.models.pointing import in_words

    print(f"{name} says:" if statement else f"{name} names no cues.")
    for label, attribute, direction in statement:
        line = f"  {label}, if {attribute} {in_words(direction, table[attribute])}"
        print(printable(line, len(line)))
