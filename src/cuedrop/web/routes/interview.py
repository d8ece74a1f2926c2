"""The interview's routes. Each acts on the sender's own statement, and is safe to repeat."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cuedrop.projects.interviews import Interview
from cuedrop.web.routes.sender import Sender

router = APIRouter(tags=["labelling"])


class Stated(BaseModel):
    cues: dict[str, dict[str, Any]] = Field(description="{class: {attribute: direction}}")


class CuesBody(Stated):
    expected_cues: dict[str, dict[str, Any]] | None = Field(
        None, description="Refuse to replace any statement but this one."
    )


@router.get("/interview")
def interview(sender: Sender) -> Interview:
    """The attributes that you may see, how their values are spread, and your statement."""
    return sender.project.interviews.open(sender.name)


@router.post("/cues")
def cues(body: CuesBody, sender: Sender) -> Stated:
    """Say what points to each class. It replaces your earlier statement."""
    interviews = sender.project.interviews
    sender.once(lambda: interviews.take(sender.name, body.cues, body.expected_cues))
    return _stated(sender)


@router.post("/skip-interview")
def skip_interview(sender: Sender) -> Stated:
    """Go to the rows without a statement. One that you made earlier stands."""
    sender.once(lambda: sender.project.interviews.skip(sender.name))
    return _stated(sender)


def _stated(sender: Sender) -> Stated:
    name = sender.project.progress(annotator=sender.name).annotator
    return Stated.model_validate({"cues": sender.project.statements.get(name, {})})
