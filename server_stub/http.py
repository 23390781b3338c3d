"""Answers HTTP requests: serves the page, and checks the origin of each WebSocket handshake."""

from collections.abc import Sequence
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from crayonrails.errors import BadInput
from server_stub.documents import live_page
from server_stub.net.listener import in_url

_DEFAULT_PORTS = {"http": 80, "https": 443}


class HttpHandler:
    """`sites` are other sites whose pages may connect. `has_key` is whether clients must give a key."""

    def __init__(self, host: str, has_tls: bool, sites: Sequence[str], has_key: bool) -> None:
        self._names = (host, "localhost", "127.0.0.1", "::1")
        self._scheme = "https" if has_tls else "http"
        self._sites = list(map(_origin_of, sites))
        self._has_key = has_key

    def __call__(self, connection: ServerConnection, request: Request) -> Response | None:
        if "Upgrade" in request.headers:
            if self._is_allowed(request, connection.local_address[1]):
                return None
            return connection.respond(HTTPStatus.FORBIDDEN, "Pages of that site may not connect; see --origin.\n")
        if request.path.partition("?")[0] != "/":
            return connection.respond(HTTPStatus.NOT_FOUND, "The page is at /.\n")
        page = live_page()
        response = connection.respond(HTTPStatus.OK, page.html)
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/html; charset=utf-8"
        response.headers["Content-Security-Policy"] = f"{page.policy}; frame-ancestors 'none'"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["Cache-Control"] = "no-cache"
        return response

    def _is_allowed(self, request: Request, port: int) -> bool:
        """Only browsers send an origin, so a request without one is allowed."""
        origins, hosts = request.headers.get_all("Origin"), request.headers.get_all("Host")
        own = (_origin(self._scheme, name, port) for name in self._names)
        if not origins or (len(origins) == 1 and origins[0] in (*own, *self._sites)):
            return True
        # By DNS rebinding another site can match the Host header too, but it lacks the key.
        return self._has_key and [origin.partition("://")[2] for origin in origins] == hosts[:1]


def _origin_of(site: str) -> str:
    if site == "null":  # The origin of a page that is opened from a file.
        return site
    try:
        parts = urlsplit(site.strip())
        if not (parts.scheme and parts.hostname):
            raise ValueError
        return _origin(parts.scheme, parts.hostname, parts.port)
    except ValueError:
        raise BadInput(f"--origin {site!r} is not a site; write it as https://HOST") from None


def _origin(scheme: str, host: str, port: int | None) -> str:
    """The origin as a browser spells it."""
    suffix = "" if port in (None, _DEFAULT_PORTS.get(scheme)) else f":{port}"
    return f"{scheme}://{in_url(host.lower().encode('idna').decode())}{suffix}"
