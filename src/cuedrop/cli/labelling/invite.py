"""`cuedrop invite`: make, list and revoke personal links."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import ProjectFile, option
from cuedrop.cli.reading import Reading
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.projects import Project
    from cuedrop.tables import Table


def command(
    project: ProjectFile,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The annotator.")] = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="End all of NAME's links. Their answers stay.")
    ] = False,
    list_people: Annotated[
        bool, typer.Option("--list", help="List the annotators and their progress.")
    ] = False,
    people: Annotated[
        Path | None, option("FILE", "Invite everyone in this table.", "--from")
    ] = None,
    column: Annotated[str, option("COLUMN", "The names in that table.", "--column")] = "name",
    out: Annotated[
        Path | None, option("FILE", "For that table with links. Default: FILE-links.csv.")
    ] = None,
    url: Annotated[
        str | None, option("ADDRESS", "The server's address. Default: where it last ran.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Make one annotator's own link or many, or list or revoke links."""
    from cuedrop.projects import Project
    from cuedrop.web.addresses import personal_link

    jobs = (name is not None) + list_people + (people is not None)
    if jobs != 1 or (revoke and name is None) or (out and people is None):
        raise CuedropError(
            "Give NAME to invite someone, NAME --revoke, --list alone, or --from FILE to invite "
            "many, with --out for their links."
        )
    with Project.open(project) as opened:
        if people is not None:
            out = out or people.with_name(f"{people.stem}-links.csv")
            _invite_all(opened, reading.read(people, as_text=list), column, out, url)
        elif name is None:
            _list(opened)
        elif revoke:
            opened.revoke(name)
            print(f"Revoked every link of {name}. Their answers stay in the project.")
        else:
            print(personal_link(_address(opened, url), opened.invite(name)))


def _address(project: "Project", url: str | None) -> str:
    from cuedrop.web.addresses import DEFAULT_ADDRESS, checked_address

    address = project.invitations.address if url is None else checked_address(url)
    if address is None:
        print(
            "This project has not been served yet, so the link has the default address. "
            "It works once `cuedrop label` runs there.",
            file=sys.stderr,
        )
    return address or DEFAULT_ADDRESS


def _invite_all(
    project: "Project", table: "Table", column: str, out: Path, url: str | None
) -> None:
    import polars as pl

    from cuedrop.scoring import beside, cells_frame
    from cuedrop.tables import names, replacing, write_table
    from cuedrop.web.addresses import personal_link

    if (found := names.find(column, table.names)) is None:
        raise CuedropError(
            f"The table of people has no column {column!r}, only {', '.join(table.names[:10])}. "
            "Put that heading above the names, or say which column holds them with --column."
        )
    if out.exists():
        raise CuedropError(f"{out} exists, and may hold earlier links. Choose another with --out.")
    address = _address(project, url)
    with replacing(out) as temporary:
        temporary.chmod(0o600)  # Each link is as good as a password.
        cells = map(table[found].text, range(len(table)))
        tokens = project.invitations.invite_all(" ".join(cell.split()) for cell in cells)
        links = pl.DataFrame({"link": [personal_link(address, one) for one in tokens.values()]})
        write_table(beside(links, cells_frame(table)), temporary)
    print(f"Wrote {len(links):,} links to {out}. They cannot be shown again, so keep the file.")


def _list(project: "Project") -> None:
    people = project.summary().people
    if not people:
        print("No one has been invited yet.")
    width = max((len(person.name) for person in people), default=0)
    for person in people:
        budget = "" if person.budget is None else f" of {person.budget}"
        link = "has a link" if person.has_link else "no link"
        print(f"{person.name:<{width}}  {link:<10}  {person.answered}{budget} answered")
