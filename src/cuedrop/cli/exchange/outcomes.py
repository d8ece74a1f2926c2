"""`cuedrop outcomes`: true outcomes as they become known, and the rows to look them up for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import ClassMap, DryRun, Matching, ProjectFile, option
from cuedrop.cli.parsing import parse_mapping
from cuedrop.cli.reading import Reading
from cuedrop.cli.terminal import printable
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.projects import Project


def command(
    project: ProjectFile,
    data: Annotated[str | None, typer.Argument(help="A table with one outcome a row.")] = None,
    label: Annotated[str | None, option("COLUMN", "The outcomes.")] = None,
    mapping: ClassMap = None,
    match: Matching = None,
    dry_run: DryRun = False,
    suggest: Annotated[int | None, option("N", "List the rows most worth looking up.")] = None,
    draw: Annotated[int | None, option("N", "List random rows to look up, for scoring.")] = None,
    out: Annotated[Path | None, option("FILE", "Write the list as a table to fill in.")] = None,
    *,
    reading: Reading,
) -> None:
    """Add true outcomes to a project, or list the rows to look them up for.

    Outcomes may come for any row, also one that was answered. A later file corrects an earlier one.
    """
    if sum(job is not None for job in (data, suggest, draw)) != 1:
        raise CuedropError("Give one of these: a table of outcomes, --suggest N or --draw N.")
    if data is None and (label or mapping or match or dry_run or reading != Reading()):
        raise CuedropError("With --suggest or --draw no table is read, so only --out applies.")
    if data is not None and (label is None or out is not None):
        raise CuedropError("Name the column of outcomes with --label. Only a list takes --out.")
    from cuedrop.projects import Project
    from cuedrop.projects.exchange.batches import name_of

    with Project.open(project) as opened:
        if data is None or label is None:
            _list_rows(opened, suggest, draw, out)
        else:
            table = reading.read(data, as_text=list)
            words, name = parse_mapping(mapping), name_of(data)
            print(
                opened.add_outcomes(
                    table, label=label, mapping=words, match=match, name=name, dry_run=dry_run
                )
            )
    if dry_run:
        print("Nothing was changed.")


def _list_rows(project: "Project", suggest: int | None, draw: int | None, out: Path | None) -> None:
    from cuedrop.projects.exchange.files import numbers_in
    from cuedrop.scoring import check_destinations
    from cuedrop.tables.writing.formats import check_suffixes, write_table

    check_destinations(out)
    check_suffixes(out)  # before the project remembers the list
    rows = project.draw_lookups(draw or 0) if suggest is None else project.suggest_lookups(suggest)
    if out is not None:
        write_table(rows, out, numbers=numbers_in(rows, project.workspace.setup))
        print(f"Wrote {out}. Fill in its column 'outcome', and add it with --label outcome.")
    else:
        key = project.settings.id_column
        print(key or "row")
        for row in rows["row"]:
            print(row if key is None else printable(project.table[key].text(row), 200))
    use = "held out, to score the model on" if suggest is None else "taught to the model"
    typer.echo(f"The outcomes of these {len(rows):,} rows will be {use}.", err=True)
