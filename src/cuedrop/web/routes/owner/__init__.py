"""The owner's routes: all that the dashboard shows and does."""

from fastapi import APIRouter

from cuedrop.web.routes.context import OWNER_ONLY
from cuedrop.web.routes.owner import downloads, links, progress, review, settings, trial, uploads

router = APIRouter(prefix="/owner", tags=["owner"], dependencies=[OWNER_ONLY])
for part in (progress, review, settings, links, uploads, downloads, trial):
    router.include_router(part.router)
