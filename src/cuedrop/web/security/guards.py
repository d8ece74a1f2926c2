"""What keeps other web sites away from a signed-in browser."""

from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cuedrop.web.addresses import Site
from cuedrop.web.refusals import Refusal

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class SafetyHeaders:
    """Adds the headers to every response, refusals and crashes included."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self.app(scope, receive, send_with_headers)


@dataclass(frozen=True)
class SiteGuard:
    """Refuses a request for an unknown Host, or from another site's page."""

    app: ASGIApp
    site: Site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = self._refusal(request)
        await (refusal.response(request) if refusal else self.app)(scope, receive, send)

    def _refusal(self, request: Request) -> Refusal | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self.site.answers_to(host):
            advice = "This server does not answer to that name. Its owner can add it with --url."
            return Refusal(400, "host", advice)
        if origin is not None and not self.site.is_own_origin(origin, host):
            return Refusal(403, "origin", "Requests from other sites are refused.")
        return None
