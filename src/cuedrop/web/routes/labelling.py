"""The annotator's routes. Each acts on the sender's own queries, and is safe to repeat."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from cuedrop.projects import MAX_NOTE, Card, ConflictError
from cuedrop.projects.labelling.desk import Desk
from cuedrop.web.routes.changes import expect_label, expect_note
from cuedrop.web.routes.context import Annotator, ServedProject
from cuedrop.web.routes.sender import QueryBody, Sender
from cuedrop.web.routes.views import QueryView, Session, Turn

router = APIRouter(tags=["labelling"])

NoteText = Annotated[str, Field(max_length=MAX_NOTE)]
Label = Annotated[str, Field(max_length=1000, description="One of the project's classes.")]
Confidence = Annotated[int, Field(strict=True, description="From 1, a guess, to 5, certain.")]
ExpectedLabel = Annotated[
    str | None, Field(description='Refuse unless this is the saved answer; "" stands for a skip.')
]
Undoes = Annotated[bool, Field(description="Whether this goes back to an earlier decision.")]
RevealLost = Annotated[
    bool, Field(description="You asked to see more and got no reply, so the mask stands.")
]


class TellBody(QueryBody):
    label: Label
    note: NoteText | None = None
    seconds: float | None = Field(
        default=None, description="Time on screen. By default, the time since the row was given."
    )
    confidence: Confidence | None = None
    reveal_lost: RevealLost = False


class RetractBody(QueryBody):
    expected_label: ExpectedLabel = None


class ReviseBody(RetractBody):
    label: Label
    undoes: Undoes = False


class RateBody(RetractBody):
    confidence: Confidence


class SkipBody(QueryBody):
    note: NoteText | None = None
    undoes: Undoes = False
    reveal_lost: RevealLost = False


class NoteBody(QueryBody):
    note: NoteText
    expected_note: str | None = Field(None, description="Refuse unless this is the saved note.")


class ConsentBody(BaseModel):
    text: str | None = Field(None, description="Refuse unless this is the project's consent text.")


@router.get("/session")
def session(request: Request, project: ServedProject, annotator: Annotator) -> Session:
    """The classes, the guidelines and your progress."""
    return Session.of(project, annotator, keeps_owner=request.auth)


@router.post("/forget-owner", include_in_schema=False)
def forget_owner(request: Request, response: Response) -> None:
    """Leave this browser with the invitation alone, so that it can be handed to its annotator."""
    response.delete_cookie(request.app.state.cookies.owners)


@router.post("/consent")
def consent(body: ConsentBody, request: Request, sender: Sender) -> Session:
    """Accept the consent text. Until then, `ask` gives 409 with the code `consent`."""
    if body.text not in (None, sender.project.settings.consent):
        raise ConflictError("The consent text has changed. Please read it again.")
    sender.project.consent(annotator=sender.name)
    return session(request, sender.project, sender.name)


@router.post("/ask")
def ask(project: ServedProject, annotator: Annotator) -> Turn:
    """The row that you hold, or else a new one. At the end: 409, with code `budget` or `pool`."""
    return Turn.at(project, project.ask(annotator=annotator))


@router.get("/query")
def query(id: int, sender: Sender, asked_at: datetime | None = None) -> Turn:
    """One of your queries as it stands now."""
    return Turn.at(sender.project, sender.card(id, asked_at))


@router.post("/tell")
def tell(body: TellBody, sender: Sender) -> Turn:
    """Answer. It is on disk before the reply. A different answer to the same query is a 409."""

    def make(desk: Desk, card: Card) -> None:
        expect_label(card, "", sender.class_named(body.label))
        if body.reveal_lost:
            desk.conceal(card)
        desk.tell(card, body.label, body.seconds, body.note, body.confidence)

    return sender.change(body, make)


@router.post("/revise")
def revise(body: ReviseBody, sender: Sender) -> Turn:
    """Change an earlier answer."""

    def make(desk: Desk, card: Card) -> None:
        expect_label(card, sender.class_named(body.label), body.expected_label)
        desk.revise(card, body.label, body.undoes)

    return sender.change(body, make)


@router.post("/rate")
def rate(body: RateBody, sender: Sender) -> Turn:
    """Say how sure you are of an answer. Changing the answer clears its rating."""

    def make(desk: Desk, card: Card) -> None:
        expect_label(card, body.expected_label)
        desk.rate(card, body.confidence)

    return sender.change(body, make)


@router.post("/retract")
def retract(body: RetractBody, sender: Sender) -> Turn:
    """Undo an answer or a skip, so that `ask` gives this query again."""

    def make(desk: Desk, card: Card) -> None:
        if card.status in ("answered", "skipped"):
            expect_label(card, body.expected_label)
        desk.retract(card)

    return sender.change(body, make)


@router.post("/skip")
def skip(body: SkipBody, sender: Sender) -> Turn:
    """Pass on a row. You are not asked about it again."""

    def make(desk: Desk, card: Card) -> None:
        expect_label(card, "")
        if body.reveal_lost:
            desk.conceal(card)
        desk.skip(card, body.note, body.undoes)

    return sender.change(body, make)


@router.post("/reveal")
def reveal(body: QueryBody, sender: Sender) -> Turn:
    """See all but the never-shown columns. This is recorded."""
    return sender.change(body, Desk.reveal)


@router.post("/note")
def note(body: NoteBody, sender: Sender) -> Turn:
    """Set the query's note for the owner. An empty one clears it."""

    def make(desk: Desk, card: Card) -> None:
        expect_note(card, body.note, body.expected_note)
        desk.note(card, body.note)

    return sender.change(body, make)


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
