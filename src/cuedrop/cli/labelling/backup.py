"""`cuedrop backup`: a safe copy of a project, even of one that is being served."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli.flags import ProjectFile


def command(
    project: ProjectFile,
    copy: Annotated[
        Path | None, typer.Argument(help="The new file. Default: PROJECT, with the date and time.")
    ] = None,
) -> None:
    """Copy a project with every answer so far, and check the copy. Labelling may go on."""
    from cuedrop.projects import Project

    copy = copy or project.with_stem(f"{project.stem}-{datetime.now():%Y%m%d-%H%M%S}")
    with Project.open(project) as opened:
        opened.backup(copy)
    print(f"Wrote {copy}")
