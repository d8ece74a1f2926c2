"""Taking a port and loading a certificate, with errors that say what to do."""

import errno
import socket
import ssl
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from cuedrop.errors import CuedropError


class PortInUseError(CuedropError):
    pass


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """Listen on the first of `ports` that is free. Port 0 lets the system choose."""
    for port in ports:
        if not 0 <= port <= 65535:
            raise CuedropError(f"A port is a number from 0 to 65535, not {port}.")
        try:
            return _listen(host, port)
        except (OSError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise CuedropError(
                    f"Cannot listen on {host!r}, port {port}: {error}. "
                    "Give --host an address of this machine, and --port a number above 1023."
                ) from error
    raise PortInUseError(
        f"Port {ports[-1]} is in use, perhaps by a cuedrop that is still running. "
        "Stop that program, or choose another port with --port."
    )


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise OSError("the host is empty")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    # asyncio turns off Nagle's algorithm, and its 40 ms a reply, only if the protocol is named.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def tls_context(certificate: Path | None, key: Path | None) -> ssl.SSLContext | None:
    """Load PEM files. The key may be in the certificate's file."""
    if certificate is None:
        if key is not None:
            raise CuedropError("A TLS key needs its certificate. Add --tls-cert FILE.")
        return None
    for path in filter(None, (certificate, key)):
        try:
            path.open("rb").close()
        except OSError as error:
            raise CuedropError(f"Cannot read the TLS file {path}: {error.strerror}.") from error
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password=_refuse_password)
    except ssl.SSLError as error:
        raise CuedropError(
            f"Cannot use {certificate} for TLS. --tls-cert must be a PEM certificate, "
            "and --tls-key the PEM private key that belongs to it."
        ) from error
    return context


def _refuse_password() -> NoReturn:
    raise CuedropError("The TLS key has a password. Remove it: openssl pkey -in KEY -out NEW_KEY")
