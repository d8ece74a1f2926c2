"""The owner's routes: the dashboard's numbers, links and exports."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from cuedrop.audit import Finding
from cuedrop.projects import Answer, CurvePoint, Stopping, Summary
from cuedrop.web.addresses import personal_link
from cuedrop.web.routes.context import OWNER_ONLY, ServedProject, ServedSite

router = APIRouter(prefix="/owner", tags=["owner"], dependencies=[OWNER_ONLY])

Export = Literal[
    "labels.csv",
    "labels.xlsx",
    "labels.parquet",
    "predictions.csv",
    "predictions.xlsx",
    "predictions.parquet",
    "model.json",
]


class InsightsView(BaseModel):
    """With two classes a feature has one weight, and a positive one favours the second class."""

    answers: int
    audit: list[Finding]
    weights: Mapping[str, tuple[float, ...]]
    curve: tuple[CurvePoint, ...]
    stopping: Stopping


class Invitee(BaseModel):
    name: str


class Invitation(Invitee):
    link: str


@router.get("/summary")
def summary(project: ServedProject) -> Summary:
    """Progress a person, class balance and agreement."""
    return project.summary()


@router.get("/insights")
def insights(project: ServedProject) -> InsightsView:
    """Each person's audit, the weights, the accuracy curve and advice on stopping. Slow."""
    found = project.insights()
    return InsightsView(
        answers=found.answers,
        audit=list(found.audit or ()),
        weights=found.weights,
        curve=found.curve,
        stopping=found.stopping,
    )


@router.get("/answers")
def answers(
    project: ServedProject, limit: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[Answer]:
    """Everyone's latest answers, with their notes and the reason for each mask."""
    return project.answers(limit=limit)


@router.get("/notes")
def notes(project: ServedProject, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[Answer]:
    """The latest queries that have a note, skipped ones too."""
    return project.notes(limit=limit)


@router.post("/invite")
def invite(body: Invitee, project: ServedProject, site: ServedSite) -> Invitation:
    """Make a personal link. It cannot be shown again; earlier ones stay valid."""
    link = personal_link(site.address, project.invite(body.name))
    return Invitation(name=body.name.strip(), link=link)


@router.post("/revoke")
def revoke(body: Invitee, project: ServedProject) -> Invitee:
    """End all of a person's links. Their answers stay."""
    project.revoke(body.name)
    return body


@router.get("/export/{file}", response_class=FileResponse)
def export(file: Export, project: ServedProject) -> FileResponse:
    """Download what `cuedrop export` writes."""
    folder = TemporaryDirectory(prefix="cuedrop-")
    path = Path(folder.name, file)
    destination: dict[str, Any] = {path.stem: path}
    try:
        project.export(**destination)
    except BaseException:
        folder.cleanup()
        raise
    name = f"{project.path.stem}-{file}"
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))
