"""Running the application on uvicorn."""

import asyncio
import logging
import os
import threading
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import uvicorn

from cuedrop.errors import CuedropError
from cuedrop.projects import Project
from cuedrop.threads import one_thread
from cuedrop.web.addresses import FIRST_PORT, LOOPBACK, Site, checked_address, personal_link
from cuedrop.web.listening import PortInUseError, listen, tls_context

_PORTS_TRIED = 100
_SECONDS_TO_FINISH = 5


class Server:
    """Serves one project from a background thread.

    The port is taken and the certificate loaded at once, so that a mistake in either shows before
    any project is made. `url` is the address that people reach the server by, where that is not
    `host` and `port`. `port` is by default the one in `url`, or else the project's last, or else
    the first free one from 8710.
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
        self._may_move = port is None
        self._running: uvicorn.Server | None = None
        # Not the thread's own `join`, which takes it for ended once Ctrl+C has interrupted that.
        self._ended = threading.Event()

    @property
    def address(self) -> str:
        """What every link begins with, such as `http://127.0.0.1:8710`."""
        self._may_move = False  # Whoever has been told the address must find the server there.
        return self.site.address

    def link(self, token: str) -> str:
        """The link for a token from `Project.owner_token` or `Project.invite`."""
        return personal_link(self.address, token)

    def announce(self, project: Project) -> None:
        """Note the address in the project, for its links. `start` does so too."""
        self.take_last_port(project)
        last = project.invitations.address
        if last not in (None, self.address):
            warnings.warn(
                f"The address is now {self.address}, and earlier links begin with {last}. Their "
                "tokens still work here. Any answer that waits in a browser is sent only when the "
                f"project is served at {last} again.",
                stacklevel=2,
            )
        project.invitations.set_address(self.address, self.site.port)

    def take_last_port(self, project: Project) -> None:
        """Links lead to that port, and a browser gives its waiting work to no other."""
        port = project.invitations.port
        if not self._may_move or port is None or port == self.site.port:
            return
        try:
            listener = listen(self.site.host, [port])
        except PortInUseError:
            raise PortInUseError(
                f"Port {port} is in use, perhaps by a cuedrop that is still running. This project "
                "was last served there, so its links lead there, as do any answers that wait in "
                "people's browsers. Stop that program. Or choose another port with --port, and "
                "send everyone a new link."
            ) from None
        self._listener.close()
        self._listener, self.site = listener, replace(self.site, port=port)

    def start(self, project: Project) -> None:
        """Begin to answer requests, those that came since the port was taken among them."""
        from cuedrop.web.app import create_app  # FastAPI is slow to import, and `invite` needs none

        if self._running is not None:
            raise CuedropError("This server has been started already. Make a new Server.")
        project.workspace.warm_up()
        self.announce(project)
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
