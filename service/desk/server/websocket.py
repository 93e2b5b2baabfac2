"""The desk's WebSocket. Each frame has all that changed since the last, so a slow viewer skips to the newest."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Mapping
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from service.table.publisher import StatePublisher

HEARTBEAT_S = 1.0
BETWEEN_S = 0.03  # a hall's news comes faster than a screen can show it


def frame(texts: Mapping[str, str], sent: Mapping[str, str]) -> str:
    changed = ",".join(text for topic, text in texts.items() if text != sent.get(topic))
    return f'{{"now":{time.monotonic():.3f},"gone":{json.dumps([*sent.keys() - texts.keys()])},"changed":[{changed}]}}'


def socket_routes(board: StatePublisher) -> APIRouter:
    routes = APIRouter()

    @routes.websocket("/live")
    async def live(socket: WebSocket) -> None:
        await socket.accept()
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the server has stopped
                if not changed.is_set():
                    loop.call_soon_threadsafe(changed.set)

        async def talk() -> None:
            sent: Mapping[str, str] = {}
            with suppress(WebSocketDisconnect, RuntimeError):  # the second is a send on a socket that has just closed
                while True:
                    changed.clear()
                    texts = board.snapshot.texts
                    await socket.send_text(frame(texts, sent))
                    sent = texts
                    await asyncio.sleep(BETWEEN_S)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), HEARTBEAT_S)

        with board.subscribe(wake):
            async with asyncio.TaskGroup() as tasks:
                talking = tasks.create_task(talk())
                while (await socket.receive())["type"] != "websocket.disconnect":
                    pass
                talking.cancel()

    return routes
