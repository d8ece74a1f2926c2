"""`cuedrop import`: earlier opinions, as answers."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli._reading import Reading, tell, with_reading


@with_reading
def command(
    project: Annotated[Path, typer.Argument(help="The project's file.")],
    data: Annotated[str, typer.Argument(help="A table with one opinion a row.")],
    label: Annotated[str, typer.Option(metavar="COLUMN", help="The column of opinions.")],
    annotator: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Whose each is. An export needs none.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Add earlier opinions to a project as answers.

    Rows are matched by the project's id column, else by a column `row` that counts from 0, else
    by their order. Importing a file again adds only what has changed.
    """
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        tell(result := reading.read_quietly(data, as_text=list))
        count = opened.import_answers(result.table, label=label, annotator=annotator)
    print(f"New or changed answers: {count:,}")
