"""The application: its routes inside their guards."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from cuedrop.projects import Project
from cuedrop.web.addresses import Site
from cuedrop.web.refusals import HANDLERS, RefusalView
from cuedrop.web.routes import interview, labelling, owner, pages
from cuedrop.web.routes.changes import Changes
from cuedrop.web.security.access import Cookies, TokenGate
from cuedrop.web.security.guards import SafetyHeaders, SiteGuard

MAX_BODY_BYTES = 128 * 1024  # The longest note fits, even with every character escaped.


def create_app(project: Project, site: Site) -> ASGIApp:
    app = FastAPI(
        title="cuedrop",
        version=version("cuedrop"),
        description="Send the token of a personal link as `Authorization: Bearer TOKEN`.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's viewers load their scripts from a CDN.
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        strict_content_type=False,  # The Origin check does this job.
        exception_handlers=dict(HANDLERS),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    cookies = Cookies(project, site)
    app.state.project, app.state.site, app.state.cookies = project, site, cookies
    app.state.changes = Changes()

    # TokenGate does the checking. This scheme only tells OpenAPI's readers about it.
    api = APIRouter(
        prefix="/api",
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": RefusalView}, "5XX": {"model": RefusalView}},
    )
    api.include_router(labelling.router)
    api.include_router(interview.router)
    api.include_router(owner.router)
    app.include_router(api)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))

    # The guards wrap the whole application, so that no route can be added outside them.
    return SafetyHeaders(SiteGuard(TokenGate(app, project, cookies), site))
