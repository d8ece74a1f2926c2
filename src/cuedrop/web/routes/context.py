"""What a route is given: the project, and who is asking."""

from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Request

from cuedrop.projects import OWNER, Project
from cuedrop.web.refusals import Refusal

# These are `async` only because FastAPI would hand each plain function to a thread.


async def _project(request: Request) -> Project:
    project: Project = request.app.state.project
    return project


async def _annotator(request: Request) -> str:
    return str(request.user)


async def _scratch() -> AsyncIterator[Path]:
    """A folder that lasts until the reply has been sent."""
    with TemporaryDirectory(prefix="cuedrop-") as folder:
        yield Path(folder)


async def _require_owner(request: Request) -> None:
    if request.user != OWNER:
        advice = (
            f"You are signed in as {request.user}. This needs the owner's link, "
            "which `cuedrop label` prints each time it starts."
        )
        raise Refusal(403, "owner-only", advice)


ServedProject = Annotated[Project, Depends(_project)]
Scratch = Annotated[Path, Depends(_scratch)]
Annotator = Annotated[str, Depends(_annotator)]
OWNER_ONLY = Depends(_require_owner)
