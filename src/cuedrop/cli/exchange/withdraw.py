"""`cuedrop withdraw`: list the files that came in, or take one back."""

from typing import Annotated

import typer

from cuedrop.cli.flags import ProjectFile
from cuedrop.cli.tables import print_table


def command(
    project: ProjectFile,
    batch: Annotated[int | None, typer.Argument(help="Its number in the list.")] = None,
) -> None:
    """List the files of rows, outcomes and opinions that came in, or take one back.

    Answers to withdrawn rows stay in the log and the export, and train nothing. To undo a
    withdrawal, add the file again.
    """
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        if batch is not None:
            print(opened.withdraw(batch))
        elif (batches := opened.batches()).is_empty():
            print("No file has come in since the project began.")
        else:
            lines = (
                [str(number), kind, name or "-", f"{count:,}"]
                + [f"{at:%Y-%m-%d %H:%M}" if at else "" for at in times]
                for number, kind, name, count, *times in batches.rows()
            )
            print_table(["batch", "kind", "name", "lines", "added (UTC)", "withdrawn"], lines)
