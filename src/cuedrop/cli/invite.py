"""`cuedrop invite`: make, list and revoke personal links."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.projects import Project


def command(
    project: Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's file.")],
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The annotator.")] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="End all of NAME's links. Their answers stay.")
    ] = False,
    list_people: Annotated[
        bool, typer.Option("--list", help="List the annotators and their progress.")
    ] = False,
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="The server's address. Default: where it last ran."),
    ] = None,
) -> None:
    """Print an annotator's own link, or list or revoke links."""
    from cuedrop.projects import Project

    if list_people == (name is not None) or (list_people and revoke):
        raise CuedropError("Give NAME to invite someone, NAME --revoke, or --list alone.")
    with Project.open(project) as opened:
        if name is None:
            _list(opened)
        elif revoke:
            opened.revoke(name)
            print(f"Revoked every link of {name}. Their answers stay in the project.")
        else:
            _invite(opened, name, url)


def _invite(project: "Project", name: str, url: str | None) -> None:
    from cuedrop.web.addresses import DEFAULT_ADDRESS, checked_address, personal_link

    address = project.address if url is None else checked_address(url)
    print(personal_link(address or DEFAULT_ADDRESS, project.invite(name)))
    if address is None:
        print(
            "This project has not been served yet, so the link has the default address. "
            "It works once `cuedrop label` runs there.",
            file=sys.stderr,
        )


def _list(project: "Project") -> None:
    people = project.summary().people
    if not people:
        print("No one has been invited yet.")
    width = max((len(person.name) for person in people), default=0)
    for person in people:
        budget = "" if person.budget is None else f" of {person.budget}"
        link = "has a link" if person.has_link else "no link"
        print(f"{person.name:<{width}}  {link:<10}  {person.answered}{budget} answered")
