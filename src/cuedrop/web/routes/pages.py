"""The two pages. They are static, and fetch all that they show from the API."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from cuedrop.web.routes.context import OWNER_ONLY

STATIC = Path(__file__).parents[1] / "static"
_PAGES = Path(__file__).parents[1] / "pages"

router = APIRouter(include_in_schema=False)


@router.get("/")
async def labelling_page() -> FileResponse:
    return FileResponse(_PAGES / "label.html")


@router.get("/dashboard", dependencies=[OWNER_ONLY])
async def dashboard_page() -> FileResponse:
    return FileResponse(_PAGES / "dashboard.html")
