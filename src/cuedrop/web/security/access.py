"""Who is asking. Every request needs a token: in a header, a cookie or a personal link."""

from dataclasses import dataclass
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cuedrop.errors import CuedropError
from cuedrop.projects import Project
from cuedrop.web.addresses import Site
from cuedrop.web.refusals import Refusal, refusal_for

_COOKIE_SECONDS = 30 * 24 * 3600
_PAGES = ("/", "/dashboard")


@dataclass(frozen=True)
class TokenGate:
    """Lets a request through with its sender's name in `request.user`, or answers it itself."""

    app: ASGIApp
    project: Project
    site: Site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, handler = Request(scope), self.app
        try:
            if _is_link(request):
                handler = await self._move_into_cookie(request.query_params["token"], scope["path"])
            else:
                scope["user"] = await self._holder(self._token(request))
                _check_expected(request, scope["user"])
        except (Refusal, CuedropError) as error:
            handler = refusal_for(error).response(request)
        await handler(scope, receive, send)

    @property
    def _cookie(self) -> str:
        # Browsers keep one jar for all of a host's ports, and a copied project keeps its id.
        return f"cuedrop-{self.project.id[:12]}-{self.site.port}"

    def _token(self, request: Request) -> str:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip()
        token = request.cookies.get(self._cookie, "")
        # A browser sends the cookie by itself, so a change must also say which page made it.
        if token and request.method != "GET" and "origin" not in request.headers:
            raise Refusal(403, "origin", "Send the token as Authorization: Bearer TOKEN.")
        return token

    async def _holder(self, token: str) -> str:
        if not token:
            raise Refusal(401, "token", "Open your personal link to take part in this project.")
        name = await run_in_threadpool(self.project.authenticate, token)
        if name is None:
            advice = "This link is incomplete or has been revoked. Ask the owner for a new one."
            raise Refusal(401, "token", advice)
        return name

    async def _move_into_cookie(self, token: str, page: str) -> Response:
        await self._holder(token)
        response = RedirectResponse(page, status_code=303)
        response.set_cookie(
            self._cookie,
            token,
            max_age=_COOKIE_SECONDS,
            httponly=True,
            secure=self.site.address.startswith("https:"),
            samesite="lax",  # "strict" would lose the cookie when the link is clicked in webmail
        )
        return response


def _check_expected(request: Request, name: str) -> None:
    """A page says whom it was opened for, since a later link replaces the cookie in every tab."""
    expected = unquote(request.headers.get("cuedrop-annotator", ""))
    if expected not in ("", name):
        advice = f"This browser has since opened the link of {name}. Open that of {expected} again."
        raise Refusal(401, "token", advice)


def _is_link(request: Request) -> bool:
    is_page = request.method == "GET" and request.scope["path"] in _PAGES
    return is_page and "token" in request.query_params
