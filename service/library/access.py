"""Decides who may use the library: the referee, and players who have its own code, which cannot referee."""

from __future__ import annotations

from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from service.table.declines import Declined
from service.web.access import Access
from service.web.guard import refusal

PAGE, API = "/library", "/api/v1/library"
OWN_PATHS = (f"{PAGE}/", f"{API}/", "/pages/library/", "/pages/reports/")
PUBLIC = (PAGE, f"{API}/access", f"{API}/pair")


class LibraryAccess:
    """With no `referee`, the server is on loopback alone, and everyone is let in."""

    def __init__(self, folder: Path, referee: Access | None, renew: bool) -> None:
        self._referee, self.players = referee, None
        if referee:
            folder.mkdir(exist_ok=True)
            self.players = Access(folder, renew)

    def is_referee(self, connection: HTTPConnection) -> bool:
        return not self._referee or self._referee.knows(connection)

    def knows(self, connection: HTTPConnection) -> bool:
        return self.is_referee(connection) or bool(self.players and self.players.knows(connection))

    def pair(self, code: str, client: str, response: Response) -> None:
        """Let a browser into the library. The referee's PIN is taken too, but opens no more than that."""
        if not (self.players and self._referee):
            return
        try:
            self.players.pair(code, client)
        except Declined as declined:
            if declined.reason != "wrong_pin":
                raise
            self._referee.pair(code, client)
        self.players.remember(response)


class LibraryRouter:
    """Middleware that hands the library's requests to its own app, whose guard allows an upload's larger bodies.

    A caller who is not paired is refused here, before any body is read.
    """

    def __init__(self, app: ASGIApp, library: ASGIApp, access: LibraryAccess) -> None:
        self._app, self._library, self._access = app, library, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope["type"] != "http" or not f"{path}/".startswith(OWN_PATHS):
            return await self._app(scope, receive, send)
        if path in PUBLIC or path.startswith("/pages/") or self._access.knows(HTTPConnection(scope)):
            return await self._library(scope, receive, send)
        response = refusal(Declined("not_paired")) if path.startswith(API) else RedirectResponse(PAGE)
        return await response(scope, receive, send)
