"""Files that the owner takes away: exports, a backup, and lists of rows to look up."""

from pathlib import Path
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from cuedrop.projects import Project
from cuedrop.projects.exchange.files import numbers_in
from cuedrop.projects.exchange.lookups import listed_again
from cuedrop.tables import write_table
from cuedrop.web.routes.context import Scratch, ServedProject

router = APIRouter()

Export = Literal[
    "labels.csv", "labels.xlsx", "labels.parquet",
    "predictions.csv", "predictions.xlsx", "predictions.parquet",
    "consensus.csv", "consensus.xlsx", "consensus.parquet",
    "training.csv", "training.xlsx", "training.parquet",
    "curve.csv", "curve.xlsx", "curve.parquet",
    "scorecard.csv", "scorecard.xlsx", "scorecard.parquet",
    "model.json", "model.skops", "model.sql",
    "card.html",
    "backup.cuedrop",
]  # fmt: skip


class Lookups(BaseModel):
    """Suggested rows are always taught, and random ones are always held out."""

    kind: Literal["suggested", "random"]
    count: Annotated[int, Field(ge=1, le=1000)] = 30

    def frame(self, project: Project) -> pl.DataFrame:
        method = Project.suggest_lookups if self.kind == "suggested" else Project.draw_lookups
        return project.in_background(method, self.count)


class LookupsFile(Lookups):
    rows: list[int] = Field([], max_length=1000, description="Those of a list that was made.")

    def frame(self, project: Project) -> pl.DataFrame:
        return listed_again(project.workspace, self.rows) if self.rows else super().frame(project)


class TableView(BaseModel):
    columns: list[str]
    rows: list[tuple[str | None, ...]]


@router.get("/export/{file}", response_class=FileResponse)
def export(
    file: Export, project: ServedProject, folder: Scratch, dialect: str | None = None
) -> FileResponse:
    """Download what `cuedrop export` or `cuedrop backup` writes. `dialect` is for model.sql.

    The labels also hold each query that has a note but no answer, such as a skipped one.
    """
    _export(project, folder / file, dialect)
    return named_download(project, folder / file)


@router.post("/lookups")
def lookups(body: Lookups, project: ServedProject) -> TableView:
    """List rows whose outcomes to look up. The project remembers which kind each one is."""
    frame = body.frame(project).drop("outcome").cast(pl.String)
    return TableView(columns=frame.columns, rows=frame.rows())


@router.post("/lookups/{suffix}", response_class=FileResponse)
def lookups_file(
    suffix: Literal["csv", "xlsx", "parquet"],
    body: LookupsFile,
    project: ServedProject,
    folder: Scratch,
) -> FileResponse:
    """The given `rows`, or else a new list, as a file with a column `outcome` to fill in."""
    path = folder / f"{body.kind}-rows.{suffix}"
    rows = body.frame(project)
    write_table(rows, path, numbers=numbers_in(rows, project.workspace.setup))
    return named_download(project, path)


def _export(project: Project, path: Path, dialect: str | None) -> None:
    match path.stem:
        case "backup":
            project.backup(path)
        case "labels":
            is_answer = (pl.col("status") == "answered") & (pl.col("origin") != "practice")
            queries = project.in_background(Project.labels, every_query=True)
            labels = queries.filter(is_answer | pl.col("note").is_not_null())
            write_table(labels, path, numbers=numbers_in(labels, project.workspace.setup))
        case part:
            named: dict[str, Any] = {part: path}
            project.in_background(Project.export, dialect=dialect, **named)


def named_download(project: Project, path: Path) -> FileResponse:
    return FileResponse(path, filename=f"{project.path.stem}-{path.name}")
