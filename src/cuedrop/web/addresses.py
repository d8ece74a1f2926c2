"""Where a project is served: the address in its links, and the names that it answers to."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from cuedrop.errors import CuedropError

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8710
DEFAULT_ADDRESS = f"http://{LOOPBACK}:{FIRST_PORT}"
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Site:
    """A listening `host` and `port`, and the `url` by which people reach it, if that differs."""

    host: str
    port: int
    tls: bool = False
    url: str | None = None

    @property
    def address(self) -> str:
        name = socket.gethostname() if self._is_every_interface else self.host
        return self.url or _origin("https" if self.tls else "http", name, self.port)

    @property
    def is_unprotected(self) -> bool:
        """Whether tokens and rows would cross a network unencrypted."""
        return (not self.tls and not _is_loopback(self.host)) or (
            self.address.startswith("http:") and not _is_loopback(_name(self.address))
        )

    def answers_to(self, host_header: str) -> bool:
        """A stranger's domain can be pointed at this machine, so only known names are served."""
        name = _name(f"//{host_header}")
        if name in (self.host.lower(), _name(self.address)) or _is_loopback(name):
            return True
        machine = socket.gethostname().lower()
        return self._is_every_interface and (
            _ip(name) is not None or name in (machine, f"{machine}.local")
        )

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        direct = f"{'https' if self.tls else 'http'}://{host_header}"
        return origin.lower() in (direct.lower(), self.address)

    @property
    def _is_every_interface(self) -> bool:
        return (ip := _ip(self.host)) is not None and ip.is_unspecified


def personal_link(address: str, token: str) -> str:
    return f"{address}/?token={token}"


def checked_address(url: str) -> str:
    """Spell an address as a browser spells its origin.

    >>> checked_address("HTTPS://Label.Example.org:443/")
    'https://label.example.org'
    """
    try:
        parts = urlsplit(url)
        extra = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if parts.scheme in _USUAL_PORTS and parts.hostname and not extra:
            return _origin(parts.scheme, parts.hostname, parts.port)
    except ValueError:
        pass
    raise CuedropError(
        f"{url!r} is not a server's address. Write it as https://NAME or https://NAME:PORT, "
        "with no path."
    )


def _origin(scheme: str, name: str, port: int | None) -> str:
    host = f"[{name}]" if ":" in name else name
    suffix = "" if port in (None, _USUAL_PORTS[scheme]) else f":{port}"
    return f"{scheme}://{host.lower()}{suffix}"


def _name(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return "" if parts.path or parts.username is not None else parts.hostname or ""


def _ip(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return name == "localhost" or ((ip := _ip(name)) is not None and ip.is_loopback)
