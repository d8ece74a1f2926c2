"""`cuedrop add`: new rows for a project."""

from typing import Annotated

import typer

from cuedrop.cli.flags import ProjectFile
from cuedrop.cli.reading import Reading


def command(
    project: ProjectFile,
    data: Annotated[str, typer.Argument(help="A table with the project's columns.")],
    reading: Reading,
) -> None:
    """Add new rows to a project, even while it is served.

    Rows that the project already has are left out, so adding a file twice adds nothing. The truth
    column may be missing; any values in it are taken as outcomes.
    """
    from cuedrop.projects import Project
    from cuedrop.projects.exchange.new_rows import required_columns

    with Project.open(project) as opened:
        like = required_columns(opened.table, opened.settings)
        print(opened.add_rows(reading.read(data, like, as_text=list)))
