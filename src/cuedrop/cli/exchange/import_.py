"""`cuedrop import`: earlier opinions, as answers."""

from typing import Annotated

import typer

from cuedrop.cli.flags import Matching, ProjectFile, option
from cuedrop.cli.reading import Reading


def command(
    project: ProjectFile,
    data: Annotated[str, typer.Argument(help="A table with one opinion a row.")],
    label: Annotated[str, option("COLUMN", "The column of opinions.")],
    annotator: Annotated[
        str | None, option("COLUMN", "Whose each is. An export needs none.")
    ] = None,
    match: Matching = None,
    *,
    reading: Reading,
) -> None:
    """Add earlier opinions to a project as answers.

    Rows are found by the project's id column, by a column `row` that counts from 0, or by their
    values. Importing a file again adds only what has changed.
    """
    from cuedrop.projects import Project
    from cuedrop.projects.exchange.batches import name_of

    with Project.open(project) as opened:
        table = reading.read(data, as_text=list)
        count = opened.import_answers(
            table, label=label, annotator=annotator, match=match, name=name_of(data)
        )
    print(f"New or changed answers: {count:,}")
