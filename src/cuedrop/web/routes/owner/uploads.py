"""Files that come in, and taking them back. The body of an upload is the file itself."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field, Json, StrictInt

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange.known_rows import Alike
from cuedrop.projects.exchange.layout import Layout
from cuedrop.projects.exchange.matching import Match
from cuedrop.projects.exchange.new_rows import required_columns
from cuedrop.tables import Column, ColumnSpec, ReadOptions, Report, Table, find_class, load_table
from cuedrop.web.refusals import Refusal
from cuedrop.web.routes.context import Scratch, ServedProject
from cuedrop.web.routes.owner.wording import for_the_page

MAX_UPLOAD_BYTES = 200_000_000
_MOST_SPELLINGS = 50

router = APIRouter(max_body_size=MAX_UPLOAD_BYTES)

DryRun = Annotated[bool, Query(description="Say what would happen, and change nothing.")]


class Added(BaseModel):
    message: str
    warnings: list[str] = Field(description="Such as a shift from the earlier rows.")

    @classmethod
    def of(cls, result: object, *warnings: str) -> Self:
        return cls(message=str(result), warnings=[for_the_page(text) for text in warnings])


class Spelling(BaseModel):
    text: str
    rows: int
    label: str | None = Field(description="The class that it names, if any.")


class ColumnValues(BaseModel):
    name: str
    spellings: list[Spelling] = Field(description="Empty where they are too many to be outcomes.")
    is_truth: bool = Field(description="Whether its name says that it holds outcomes.")


class BatchView(BaseModel):
    batch: int
    kind: str
    name: str | None
    lines: int
    added_at: datetime
    withdrawn_at: datetime | None


class BatchNumber(BaseModel):
    batch: StrictInt


@dataclass(frozen=True)
class SavedFile:
    path: Path

    def read(self, like: Sequence[ColumnSpec] = ()) -> tuple[Table, list[str]]:
        """Messages name the file as its sender knows it, without the folder that it waits in."""
        folder, told = f"{self.path.parent}{os.sep}", list[str]()

        def tell(report: Report) -> None:
            told.extend(text.replace(folder, "") for text in [*report.notes, *report.warnings])

        try:
            return load_table(self.path, ReadOptions(as_text=list, tell=tell), like), told
        except CuedropError as error:
            raise CuedropError(str(error).replace(folder, "")) from error


async def _saved(
    request: Request,
    folder: Scratch,
    name: Annotated[str, Query(description="The file's name, with its suffix.")],
) -> SavedFile:
    # Only the suffix decides anything. The rest of the name is kept for messages.
    harmless = "".join(one if one.isalnum() or one in " .-" else "_" for one in name[-60:])
    path = folder / (harmless.strip(". ") or "upload")
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
    except OSError as error:
        advice = f"The server cannot keep the file: {error.strerror}. Nothing was added."
        raise Refusal(507, "disk-full", advice) from error
    return SavedFile(path)


Upload = Annotated[SavedFile, Depends(_saved)]


@contextmanager
def _refusing_for_the_page() -> Iterator[None]:
    try:
        yield
    except CuedropError as error:
        error.args = (for_the_page(str(error)),)
        raise


@router.post("/rows")
@_refusing_for_the_page()
def add_rows(
    file: Upload, project: ServedProject, alike: Alike | None = None, dry_run: DryRun = False
) -> Added:
    """Add the rows of a file, as `cuedrop add` does."""
    table, told = file.read(required_columns(project.table, project.settings))
    added = project.add_rows(table, alike=alike, name=file.path.name, dry_run=dry_run)
    return Added.of(added, *told, *added.warnings)


@router.post("/columns")
@_refusing_for_the_page()
def columns(file: Upload, project: ServedProject) -> list[ColumnValues]:
    """List the columns that may hold outcomes, and their values, to be mapped. Changes nothing."""
    table, settings = file.read()[0], project.settings
    layout = Layout(table, project.workspace.setup)
    return [
        ColumnValues(
            name=column.name,
            spellings=_spellings(column, settings.classes),
            is_truth=layout.holds_outcomes(column.name),
        )
        for column in table.columns
        if not layout.holds_predictions(column.name)
    ]


@router.post("/outcomes")
@_refusing_for_the_page()
def add_outcomes(
    file: Upload,
    project: ServedProject,
    label: Annotated[str, Query(description="The column of outcomes.")],
    mapping: Annotated[Json[Any], Query(description='Such as {"yes": "approve"}.')] = None,
    match: Match | None = None,
    dry_run: DryRun = False,
) -> Added:
    """Add or correct true outcomes, as `cuedrop outcomes` does."""
    table, told = file.read()
    added = project.add_outcomes(
        table, label=label, mapping=mapping, match=match, name=file.path.name, dry_run=dry_run
    )
    return Added.of(added, *told, *added.warnings)


@router.get("/batches")
def batches(project: ServedProject) -> list[BatchView]:
    """The files of rows, outcomes and opinions that came in, the oldest first."""
    return [BatchView(**line) for line in project.batches().to_dicts()]


@router.post("/withdraw")
def withdraw(body: BatchNumber, project: ServedProject) -> Added:
    """Take a batch back, as `cuedrop withdraw` does."""
    return Added.of(project.withdraw(body.batch))


def _spellings(column: Column, classes: Sequence[str]) -> list[Spelling]:
    counts = column.written().alias("text").drop_nulls().value_counts(sort=True)
    if len(counts) > _MOST_SPELLINGS:
        return []
    return [
        Spelling(text=text, rows=n, label=find_class(text, classes)) for text, n in counts.rows()
    ]
