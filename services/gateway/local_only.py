"""Keeps web pages out. A browser on this machine can reach loopback on any site's behalf."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from motorium.services.client.messages import Problem
from motorium.services.gateway.bodies import problem_response


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _complaint(headers: Headers) -> str | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        if not is_loopback(urlsplit(f"//{host}").hostname or ""):
            return "The Host header must name this machine: localhost, 127.0.0.1 or [::1]."
        if origin is not None and urlsplit(origin).netloc != host:
            return "Pages from other origins may not use this gateway."
    except ValueError:
        return "The Host or Origin header is malformed."
    return None


class LocalOnly:
    """Refuses a foreign Host or Origin, on websockets too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        complaint = scope["type"] != "lifespan" and _complaint(Headers(scope=scope))
        if not complaint:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # Before the handshake, this is a 403.
        else:
            await problem_response(Problem.of_status(403, complaint))(scope, receive, send)
