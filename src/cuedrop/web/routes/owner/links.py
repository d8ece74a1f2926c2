"""Making and ending personal links."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from cuedrop.web.addresses import personal_link
from cuedrop.web.routes.context import ServedProject

router = APIRouter()


class Invitee(BaseModel):
    name: str


class Invitation(Invitee):
    link: str
    notice: str | None = Field(description="Set when the name is that of someone already here.")


@router.post("/invite")
def invite(body: Invitee, project: ServedProject, request: Request) -> Invitation:
    """Make a personal link. It cannot be shown again; earlier ones stay valid."""
    typed, person = body.name.strip(), project.invitations.known_as(body.name)
    notice = None
    if any(one.name == person for one in project.summary().people):
        who = (
            f"{person} is"
            if typed == person
            else f"“{typed}” is the same person as {person}, who is"
        )
        notice = (
            f"{who} already in this project, so this link opens the answers of {person}. "
            "For someone else, choose another name."
        )
    link = personal_link(request.app.state.site.address, project.invite(person))
    return Invitation(name=person, link=link, notice=notice)


@router.post("/revoke")
def revoke(body: Invitee, project: ServedProject) -> Invitee:
    """End all of a person's links. Their answers stay."""
    project.revoke(body.name)
    return body
