"""The camera's picture, over a WebSocket or by polling. It may show children, so it is the referee's unless shared."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response, WebSocket
from starlette.requests import HTTPConnection
from starlette.status import WS_1008_POLICY_VIOLATION

from service.table.declines import Declined
from service.table.session import TableSession
from service.web.access import Access
from service.web.sockets import Subscribers, serve_socket

PICTURE_WAIT_S = 1.0


def picture_routes(session: TableSession, access: Access | None) -> APIRouter:
    routes, publisher = APIRouter(), session.publisher
    subscribers = Subscribers(publisher, pictures=True)

    def may_see(viewer: HTTPConnection) -> bool:
        return access is None or session.picture_shared or access.knows(viewer)

    @routes.websocket("/picture")
    async def pictures(socket: WebSocket) -> None:
        shown = asyncio.Event()

        async def send(changed: asyncio.Event) -> None:
            sent = None
            while may_see(socket):
                changed.clear()
                if publisher.picture is sent:
                    await changed.wait()
                elif sent := publisher.picture:
                    shown.clear()
                    await socket.send_bytes(sent)
                    await shown.wait()  # one at a time, so that a slow tablet gets fewer pictures, not later ones
            await socket.close(WS_1008_POLICY_VIOLATION)

        await serve_socket(socket, subscribers.subscribe(0), send, shown)

    @routes.get("/picture", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
    async def picture(request: Request) -> Response:
        """The camera's next picture, or its last if no other comes within a second."""
        if may_see(request):
            with subscribers.subscribe(0) as changed, suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), PICTURE_WAIT_S)
        if not may_see(request):
            raise Declined("not_paired")
        if not publisher.picture:
            raise Declined("no_picture")
        return Response(publisher.picture, media_type="image/jpeg")

    return routes
