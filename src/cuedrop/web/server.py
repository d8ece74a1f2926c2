"""Running the application on uvicorn."""

import asyncio
import logging
import os
import threading
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import uvicorn

from cuedrop.errors import CuedropError
from cuedrop.projects import Project
from cuedrop.threads import one_thread
from cuedrop.web.addresses import FIRST_PORT, LOOPBACK, Site, checked_address, personal_link
from cuedrop.web.listening import listen, tls_context

_PORTS_TRIED = 100
_SECONDS_TO_FINISH = 5


class Server:
    """Serves one project from a background thread.

    The port is taken and the certificate loaded at once, so that a mistake in either shows before
    any project is made. `port` is by default the one in `url`, or else the first free one from
    8710. `url` is the address that people reach the server by, where that is not `host` and `port`.
    """

    def __init__(
        self,
        *,
        host: str = LOOPBACK,
        port: int | None = None,
        url: str | None = None,
        tls_cert: str | os.PathLike[str] | None = None,
        tls_key: str | os.PathLike[str] | None = None,
    ) -> None:
        url = None if url is None else checked_address(url)
        if port is None and url is not None:
            port = urlsplit(url).port
        self._tls = tls_context(*(None if f is None else Path(f) for f in (tls_cert, tls_key)))
        ports = range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED) if port is None else [port]
        self._listener = listen(host, ports)
        self.site = Site(host, self._listener.getsockname()[1], self._tls is not None, url)
        self._running: uvicorn.Server | None = None
        # Not the thread's own `join`, which takes it for ended once Ctrl+C has interrupted that.
        self._ended = threading.Event()

    @property
    def address(self) -> str:
        """What every link begins with, such as `http://127.0.0.1:8710`."""
        return self.site.address

    def link(self, token: str) -> str:
        """The link for a token from `Project.owner_token` or `Project.invite`."""
        return personal_link(self.address, token)

    def start(self, project: Project) -> None:
        """Begin to answer requests, those that came since the port was taken among them."""
        from cuedrop.web.app import create_app  # FastAPI is slow to import, and `invite` needs none

        if self._running is not None:
            raise CuedropError("This server has been started already. Make a new Server.")
        project.workspace.warm_up()
        project.invitations.set_address(self.address)
        tls = self._tls
        config = uvicorn.Config(
            create_app(project, self.site),
            access_log=False,  # it would hold the token of every link opened
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            ssl_context_factory=None if tls is None else lambda *_: tls,
        )
        logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
        server = uvicorn.Server(config)
        threading.Thread(target=self._run, args=(server,), daemon=True).start()
        self._running = server

    def _run(self, server: uvicorn.Server) -> None:
        # A turn's products are small, and BLAS's threads would only fight the requests for cores.
        try:
            with one_thread():
                server.run([self._listener])
        finally:
            self._ended.set()

    def wait(self) -> None:
        """Block until the server is closed, or Ctrl+C raises KeyboardInterrupt."""
        while self._running is not None and not self._ended.is_set():
            self._ended.wait(0.5)  # On Windows, Ctrl+C cannot end a wait with no timeout.

    def close(self) -> None:
        """Finish the requests under way and free the port. The project stays open."""
        if self._running is not None:
            self._running.should_exit = True
            self.wait()
        self._listener.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """A slow request that closing cuts short, such as the dashboard's, deserves no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
