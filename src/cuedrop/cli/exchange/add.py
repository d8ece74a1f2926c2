"""`cuedrop add`: new rows for a project."""

from typing import Annotated, Literal

import typer

from cuedrop.cli.flags import DryRun, ProjectFile, option
from cuedrop.cli.reading import Reading


def command(
    project: ProjectFile,
    data: Annotated[str, typer.Argument(help="A table with the project's columns.")],
    alike: Annotated[
        Literal["same", "new"] | None,
        option(None, "What lines are that have a known row's values, but not its id."),
    ] = None,
    dry_run: DryRun = False,
    *,
    reading: Reading,
) -> None:
    """Add new rows to a project, even while it is served.

    Rows that the project already has are left out, so adding a file twice adds nothing. Excluded
    columns may be missing, as may the truth column; any values in that are taken as outcomes.
    """
    from cuedrop.projects import Project
    from cuedrop.projects.exchange.batches import name_of
    from cuedrop.projects.exchange.new_rows import required_columns

    with Project.open(project) as opened:
        like = required_columns(opened.table, opened.settings)
        table = reading.read(data, like, as_text=list)
        print(opened.add_rows(table, alike=alike, name=name_of(data), dry_run=dry_run))
    if dry_run:
        print("Nothing was changed.")
