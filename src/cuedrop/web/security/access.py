"""Who is asking. Every request needs a token: in a header, a cookie or a personal link."""

from dataclasses import dataclass
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from cuedrop.errors import CuedropError
from cuedrop.projects import OWNER, Project
from cuedrop.tables.names import fold
from cuedrop.web.addresses import Site
from cuedrop.web.refusals import Refusal, refusal_for

_COOKIE_SECONDS = 30 * 24 * 3600
_PAGES = ("/", "/dashboard")


@dataclass(frozen=True)
class Cookies:
    """A browser keeps the token of the link that it opened last, and also the owner's if it had it.

    So an owner who tries an invitation can still reach the dashboard.
    """

    project: Project
    site: Site

    @property
    def latest(self) -> str:
        # Browsers keep one jar for all of a host's ports, and a copied project keeps its id.
        return f"cuedrop-{self.project.id[:12]}-{self.site.port}"

    @property
    def owners(self) -> str:
        return f"{self.latest}-owner"

    def keep(self, response: Response, name: str, token: str) -> None:
        response.set_cookie(
            name,
            token,
            max_age=_COOKIE_SECONDS,
            httponly=True,
            secure=self.site.address.startswith("https:"),
            samesite="lax",  # "strict" would lose the cookie when the link is clicked in webmail
        )


@dataclass(frozen=True)
class TokenGate:
    """Lets a request through with its sender's name in `request.user`, or answers it itself.

    `request.auth` says whether the sender's browser also keeps the owner's token.
    """

    app: ASGIApp
    project: Project
    cookies: Cookies

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, handler = Request(scope), self.app
        try:
            if _is_link(request):
                handler = await self._move_into_cookie(request)
            else:
                scope["user"], scope["auth"] = await self._sender(request)
                _check_expected(request, scope["user"])
        except (Refusal, CuedropError) as error:
            handler = refusal_for(error).response(request)
        await handler(scope, receive, send)

    async def _sender(self, request: Request) -> tuple[str, bool]:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await self._holder(token.strip()), False
        token = request.cookies.get(self.cookies.latest, "")
        keeps_owner = await self._is_owners(request.cookies.get(self.cookies.owners))
        # A browser sends cookies by itself, so a change must also say which page made it.
        if (token or keeps_owner) and request.method != "GET" and "origin" not in request.headers:
            raise Refusal(403, "origin", "Send the token as Authorization: Bearer TOKEN.")
        if keeps_owner and _is_for_owner(request):
            return OWNER, True
        return await self._holder(token), keeps_owner

    async def _holder(self, token: str) -> str:
        if not token:
            raise Refusal(401, "token", "Open your personal link to take part in this project.")
        name = await run_in_threadpool(self.project.authenticate, token)
        if name is None:
            advice = "This link is incomplete or has been revoked. Ask the owner for a new one."
            raise Refusal(401, "token", advice)
        return name

    async def _is_owners(self, token: str | None) -> bool:
        if not token:
            return False
        return await run_in_threadpool(self.project.authenticate, token) == OWNER

    async def _move_into_cookie(self, request: Request) -> Response:
        token, replaced = request.query_params["token"], request.cookies.get(self.cookies.latest)
        name = await self._holder(token)
        response = RedirectResponse(request.scope["path"], status_code=303)
        self.cookies.keep(response, self.cookies.latest, token)
        if replaced and name != OWNER and await self._is_owners(replaced):
            self.cookies.keep(response, self.cookies.owners, replaced)
        return response


def _expected(request: Request) -> str:
    """A page says whom it was opened for, since a later link replaces the cookie in every tab."""
    return unquote(request.headers.get("cuedrop-annotator", ""))


def _check_expected(request: Request, name: str) -> None:
    if (expected := _expected(request)) and fold(expected) != fold(name):
        advice = f"This browser has since opened the link of {name}. Open that of {expected} again."
        raise Refusal(401, "token", advice)


def _is_for_owner(request: Request) -> bool:
    named = OWNER in (_expected(request), request.query_params.get("as"))
    return named or request.scope["path"].startswith(("/dashboard", "/api/owner/", "/static/"))


def _is_link(request: Request) -> bool:
    is_page = request.method == "GET" and request.scope["path"] in _PAGES
    return is_page and "token" in request.query_params
