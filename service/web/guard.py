"""Middleware that checks each request's host, origin and size, and that any change comes from the referee."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.table.declines import Declined, Unconfirmed
from service.web.access import Access
from service.web.schemas import ErrorView

LARGEST_BODY = 16_384
PAIRING = ("/api/v1/pair", "/api/v1/device/claim")  # a device has no key before these
# Nobody outside can own a name with one of these endings, so none can be used for DNS rebinding.
LOCAL_NAMES = (".local", ".localhost", ".test", ".lan", ".internal", ".home.arpa")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; connect-src 'self' ws: wss:; "
        "frame-ancestors 'self'; base-uri 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # or a tablet would run old scripts after an upgrade
}


def refusal(declined: Declined) -> JSONResponse:
    view = ErrorView(error=declined.reason, words=declined.words)
    if declined.detail:
        view["detail"] = declined.detail.encode(errors="replace").decode()
    if isinstance(declined, Unconfirmed):
        view["confirm"], view["voids"] = declined.confirm, declined.voids
    return JSONResponse(view, declined.status)


class Guard:
    """Refuses what fails a check, and adds security headers. With no `access`, every caller is the referee."""

    def __init__(self, app: ASGIApp, access: Access | None, host_names: Collection[str], largest: int) -> None:
        self._app, self._access, self._host_names, self._largest = app, access, host_names, largest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        try:
            self._check(HTTPConnection(scope))
            if scope["type"] == "http":
                receive = await _read_whole(receive, self._largest)
        except Declined as declined:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await refusal(declined)(scope, receive, send_with_headers)
            return
        await self._app(scope, receive, send_with_headers)

    def _check(self, connection: HTTPConnection) -> None:
        scope, host = connection.scope, connection.headers.get("host", "").lower()
        if not self._is_own_host(host):
            raise Declined("wrong_host")
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise Declined("wrong_origin")
        changes = scope.get("method", "GET") not in ("GET", "HEAD") and scope["path"] not in PAIRING
        if changes and self._access and not self._access.knows(connection):
            raise Declined("not_paired")

    def _is_own_host(self, host: str) -> bool:
        found = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::[0-9]+)?", host)
        if not found:
            return False
        name = found[1] or found[2]
        try:
            return bool(ipaddress.ip_address(name))
        except ValueError:
            return "." not in name or name.endswith(LOCAL_NAMES) or name in self._host_names


async def _read_whole(receive: Receive, largest: int) -> Receive:
    """Buffer the body, up to `largest`. It counts what arrives, since a stated length may be missing or false."""
    messages: list[Message] = []
    size = 0
    while not messages or messages[-1].get("more_body"):
        messages.append(await receive())
        size += len(messages[-1].get("body", b""))
        if size > largest:
            raise Declined("too_large")

    async def replay() -> Message:
        return messages.pop(0) if messages else await receive()

    return replay
