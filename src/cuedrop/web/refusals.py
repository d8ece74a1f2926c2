"""How the server says no: JSON for the API, a small page for a person."""

import logging
from base64 import b64encode
from hashlib import sha256
from html import escape
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from cuedrop.errors import CuedropError
from cuedrop.projects import (
    ConflictError,
    ConsentError,
    DoneError,
    NotYoursError,
    StorageError,
    StorageFullError,
)
from cuedrop.projects.errors import RowFullError

_log = logging.getLogger("cuedrop.web")

# Stylesheets need a token too, so this page carries its own, allowed by its hash.
_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:1.05rem/1.55 Inter,system-ui,sans-serif;max-width:30rem;margin:22vh auto;"
    "padding:0 1.5rem}h1{font-size:1.4rem;font-weight:600}"
)
_POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"
    "; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>cuedrop</title><style>{style}</style><main><h1>{heading}</h1><p>{detail}</p></main>"
)
_HEADINGS = {401: "You need a working link", 403: "This page is not for this link"}


class RefusalView(BaseModel):
    """Why a request was refused."""

    code: str = Field(description="For programs, such as `budget`, `pool` or `disk-full`.")
    detail: str = Field(description="For people.")


class Refusal(Exception):  # noqa: N818
    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail

    def response(self, request: Request) -> Response:
        headers = {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        if request.scope["path"].startswith("/api/"):
            view = RefusalView(code=self.code, detail=self.detail)
            return JSONResponse(view.model_dump(), self.status, headers)
        heading = _HEADINGS.get(self.status, HTTPStatus(self.status).phrase)
        page = _PAGE.format(style=_STYLE, heading=heading, detail=escape(self.detail))
        return HTMLResponse(page, self.status, headers | {"Content-Security-Policy": _POLICY})


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case NotYoursError():
            return Refusal(404, "not-found", str(error))
        case DoneError():
            return Refusal(409, error.reason, str(error))
        case ConsentError():
            return Refusal(409, "consent", str(error))
        case RowFullError():
            return Refusal(409, "row-full", str(error))
        case ConflictError():
            return Refusal(409, "conflict", str(error))
        case StorageError():
            return _storage_refusal(error)
        case CuedropError():
            return Refusal(422, "invalid", str(error))
        case RequestValidationError():
            return Refusal(422, "invalid", " ".join(map(_describe_field, error.errors())))
        case ClientDisconnect():
            return Refusal(400, "invalid", "The request was broken off.")
        case HTTPException():
            code = "not-found" if error.status_code == 404 else "invalid"
            return Refusal(error.status_code, code, error.detail)
    # The error's own words could quote a hidden value. uvicorn logs them for the owner.
    return Refusal(500, "internal", "The server failed. Its owner can see why in the terminal.")


def _storage_refusal(error: StorageError) -> Refusal:
    _log.error("%s", error)  # It names the owner's file, so annotators get other words.
    if isinstance(error, StorageFullError):
        return Refusal(507, "disk-full", "The server's disk is full. Please tell the owner.")
    return Refusal(503, "storage", "The server cannot use the project's file just now.")


def _describe_field(error: dict[str, Any]) -> str:
    return f"{'.'.join(map(str, error['loc']))}: {error['msg']}."


async def _refuse(request: Request, error: Exception) -> Response:
    return refusal_for(error).response(request)


HANDLERS: dict[int | type[Exception], Any] = dict.fromkeys(
    (Refusal, CuedropError, RequestValidationError, HTTPException, ClientDisconnect, Exception),
    _refuse,
)
