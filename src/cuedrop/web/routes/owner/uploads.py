"""New rows and true outcomes. The body of each request is the file itself."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field, Json

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange.new_rows import required_columns
from cuedrop.tables import Column, ColumnSpec, ReadOptions, Report, Table, find_class, load_table
from cuedrop.web.routes.context import Scratch, ServedProject

MAX_UPLOAD_BYTES = 200_000_000
_MOST_SPELLINGS = 50

router = APIRouter(max_body_size=MAX_UPLOAD_BYTES)


class Added(BaseModel):
    message: str
    warnings: list[str] = Field(description="Such as a shift from the earlier rows.")


class Spelling(BaseModel):
    text: str
    rows: int
    label: str | None = Field(description="The class that it names, if any.")


class ColumnValues(BaseModel):
    name: str
    spellings: list[Spelling] = Field(description="Empty where they are too many to be outcomes.")


async def _saved(
    request: Request,
    folder: Scratch,
    name: Annotated[str, Query(description="The file's name, with its suffix.")],
) -> Path:
    # Only the suffix decides anything. The rest of the name is kept for messages.
    harmless = "".join(one if one.isalnum() or one in " .-" else "_" for one in name[-60:])
    path = folder / (harmless.strip(". ") or "upload")
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    return path


Upload = Annotated[Path, Depends(_saved)]


@router.post("/rows")
def add_rows(file: Upload, project: ServedProject) -> Added:
    """Add the rows of a file, as `cuedrop add` does."""
    table, told = _read(file, required_columns(project.table, project.settings))
    added = project.add_rows(table)
    return Added(message=str(added), warnings=[*told, *added.warnings])


@router.post("/columns")
def columns(file: Upload, project: ServedProject) -> list[ColumnValues]:
    """List a file's columns and their values, so that outcomes can be mapped. Changes nothing."""
    classes = project.settings.classes
    return [
        ColumnValues(name=column.name, spellings=_spellings(column, classes))
        for column in _read(file)[0].columns
    ]


@router.post("/outcomes")
def add_outcomes(
    file: Upload,
    project: ServedProject,
    label: Annotated[str, Query(description="The column of outcomes.")],
    mapping: Annotated[Json[Any], Query(description='Such as {"yes": "approve"}.')] = None,
) -> Added:
    """Add or correct true outcomes, as `cuedrop outcomes` does."""
    table, told = _read(file)
    added = project.add_outcomes(table, label=label, mapping=mapping)
    return Added(message=str(added), warnings=told)


def _read(file: Path, like: Sequence[ColumnSpec] = ()) -> tuple[Table, list[str]]:
    """Messages name the file as its sender knows it, without the folder that it waits in."""
    folder, told = f"{file.parent}{os.sep}", list[str]()

    def tell(report: Report) -> None:
        told.extend(text.replace(folder, "") for text in [*report.notes, *report.warnings])

    try:
        return load_table(file, ReadOptions(as_text=list, tell=tell), like), told
    except CuedropError as error:
        raise CuedropError(str(error).replace(folder, "")) from error


def _spellings(column: Column, classes: Sequence[str]) -> list[Spelling]:
    counts = column.written().alias("text").drop_nulls().value_counts(sort=True)
    if len(counts) > _MOST_SPELLINGS:
        return []
    return [
        Spelling(text=text, rows=n, label=find_class(text, classes)) for text, n in counts.rows()
    ]
