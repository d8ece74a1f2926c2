"""The annotator's routes. Each acts on the sender's own queries, and is safe to repeat."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cuedrop.projects import MAX_NOTE, Card, Project
from cuedrop.web.routes.context import Annotator, ServedProject
from cuedrop.web.routes.views import QueryView, Session, Turn

router = APIRouter(tags=["labelling"])

NoteText = Annotated[str, Field(max_length=MAX_NOTE)]


class QueryBody(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: int = Field(strict=True, description="The query's id, from `ask`.")


class ReviseBody(QueryBody):
    label: str = Field(max_length=1000, description="One of the project's classes.")


class TellBody(ReviseBody):
    note: NoteText | None = None
    seconds: float | None = Field(
        default=None, description="Time on screen. By default, the time since the row was given."
    )


class SkipBody(QueryBody):
    note: NoteText | None = None


class NoteBody(QueryBody):
    note: NoteText


@router.get("/session")
def session(request: Request, project: ServedProject, annotator: Annotator) -> Session:
    """The classes, the guidelines and your progress."""
    return Session.of(project, annotator, keeps_owner=request.auth)


@router.post("/forget-owner", include_in_schema=False)
def forget_owner(request: Request, response: Response) -> None:
    """Leave this browser with the invitation alone, so that it can be handed to its annotator."""
    response.delete_cookie(request.app.state.cookies.owners)


@router.post("/ask")
def ask(project: ServedProject, annotator: Annotator) -> Turn:
    """The row that you hold, or else a new one. At the end: 409, with code `budget` or `pool`."""
    return _turn(project, project.ask(annotator=annotator))


@router.post("/tell")
def tell(body: TellBody, project: ServedProject, annotator: Annotator) -> Turn:
    """Answer. It is on disk before the reply. A different answer to the same query is a 409."""
    card = project.tell(
        body.id, body.label, annotator=annotator, seconds=body.seconds, note=body.note
    )
    return _turn(project, card)


@router.post("/revise")
def revise(body: ReviseBody, project: ServedProject, annotator: Annotator) -> Turn:
    """Change an earlier answer."""
    return _turn(project, project.revise(body.id, body.label, annotator=annotator))


@router.post("/retract")
def retract(body: QueryBody, project: ServedProject, annotator: Annotator) -> Turn:
    """Undo an answer or a skip, so that `ask` gives this query again."""
    return _turn(project, project.retract(body.id, annotator=annotator))


@router.post("/skip")
def skip(body: SkipBody, project: ServedProject, annotator: Annotator) -> Turn:
    """Pass on a row. You are not asked about it again."""
    return _turn(project, project.skip(body.id, annotator=annotator, note=body.note))


@router.post("/reveal")
def reveal(body: QueryBody, project: ServedProject, annotator: Annotator) -> Turn:
    """See all but the never-shown columns. This is recorded."""
    return _turn(project, project.reveal(body.id, annotator=annotator))


@router.post("/note")
def note(body: NoteBody, project: ServedProject, annotator: Annotator) -> Turn:
    """Set the query's note for the owner. An empty one clears it."""
    return _turn(project, project.note(body.id, body.note, annotator=annotator))


@router.get("/history")
def history(
    project: ServedProject,
    annotator: Annotator,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[QueryView]:
    """Your answered and skipped queries, the latest first, each as you saw it."""
    cards = project.history(annotator=annotator, limit=limit, offset=offset)
    return [QueryView.of(card, project.settings.guide) for card in cards]


def _turn(project: Project, card: Card) -> Turn:
    progress = project.progress(annotator=card.annotator)
    return Turn.of(card, project.settings.guide, progress=progress)
