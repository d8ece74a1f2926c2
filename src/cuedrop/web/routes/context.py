"""What a route is given: the project, and who is asking."""

from typing import Annotated

from fastapi import Depends, Request

from cuedrop.projects import OWNER, Project
from cuedrop.web.addresses import Site
from cuedrop.web.refusals import Refusal

# These are `async` only because FastAPI would hand each plain function to a thread.


async def _project(request: Request) -> Project:
    project: Project = request.app.state.project
    return project


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _annotator(request: Request) -> str:
    return str(request.user)


async def _require_owner(request: Request) -> None:
    if request.user != OWNER:
        advice = (
            f"You are signed in as {request.user}. This needs the owner's link, "
            "which `cuedrop label` prints each time it starts."
        )
        raise Refusal(403, "owner-only", advice)


ServedProject = Annotated[Project, Depends(_project)]
ServedSite = Annotated[Site, Depends(_site)]
Annotator = Annotated[str, Depends(_annotator)]
OWNER_ONLY = Depends(_require_owner)
