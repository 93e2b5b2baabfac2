"""The routes, which docs/live.md describes. All of them only read."""

from __future__ import annotations

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from service.live.board import TOPICS, Board

PAGES = Path(__file__).with_name("pages")
HEARTBEAT_S = 0.8  # the page gives up on a socket after three missed ones
LEAST_GAP_S = 1 / 30  # between updates; a screen gains nothing from more
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; connect-src 'self' ws: wss:",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or a tablet would run old scripts after an upgrade
}

Talk = Callable[[asyncio.Event], Awaitable[None]]


def create_app(board: Board) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, and modules then do not load
    app = FastAPI(title="flickref", openapi_url=None)
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.middleware("http")
    async def add_headers(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
        response = await respond(request)
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(PAGES / "index.html")

    @app.websocket("/api/v1/live")
    async def live(socket: WebSocket) -> None:
        async def talk(changed: asyncio.Event) -> None:
            sent: dict[str, str] = {}
            clock, sent_at = asyncio.get_running_loop().time, 0.0
            while True:
                changed.clear()
                texts = board.texts
                if clock() - sent_at >= HEARTBEAT_S:
                    sent.pop("status", None)
                for topic in TOPICS:
                    if texts.get(topic) != sent.get(topic):
                        await socket.send_text(texts[topic])
                        sent[topic], sent_at = texts[topic], clock()
                await asyncio.sleep(LEAST_GAP_S)
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(sent_at + HEARTBEAT_S):
                        await changed.wait()

        await _converse(socket, board, talk, None)

    @app.websocket("/api/v1/picture")
    async def picture(socket: WebSocket) -> None:
        shown = asyncio.Event()

        async def talk(changed: asyncio.Event) -> None:
            sent = None
            while True:
                changed.clear()
                if board.picture is sent:
                    await changed.wait()
                elif sent := board.picture:
                    shown.clear()
                    await socket.send_bytes(sent)
                    await shown.wait()  # one at a time, so that a slow tablet gets fewer pictures, not later ones

        await _converse(socket, board, talk, shown)

    return app


async def _converse(socket: WebSocket, board: Board, talk: Talk, picture_shown: asyncio.Event | None) -> None:
    """Talks until the page goes away."""
    # Browsers let any site open a socket to this machine. Only our own page may see the table and the room.
    origin = socket.headers.get("origin")
    if origin is not None and origin.partition("://")[2].lower() != socket.headers.get("host", "").lower():
        await socket.close()
        return
    await socket.accept()
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        loop.call_soon_threadsafe(changed.set)

    async def keep_talking() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the second is a send on a socket that has just closed
            await talk(changed)

    with board.reader(wake, wants_picture=picture_shown is not None):
        async with asyncio.TaskGroup() as tasks:
            talking = tasks.create_task(keep_talking())
            while (await socket.receive())["type"] != "websocket.disconnect":
                if picture_shown:
                    picture_shown.set()
            talking.cancel()
