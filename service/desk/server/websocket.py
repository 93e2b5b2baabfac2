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
LEAST_INTERVAL_S = 0.03  # the tables' changes come faster than a screen can show it


def state_json(texts: Mapping[str, str], sent: Mapping[str, str]) -> str:
    """Return a `DeskState` with what differs from `sent`. The topics are JSON already, so they are only joined."""
    changed = ",".join(text for topic, text in texts.items() if text != sent.get(topic))
    whole, gone = json.dumps(not sent), json.dumps([*sent.keys() - texts.keys()])
    return f'{{"now":{time.monotonic():.3f},"whole":{whole},"gone":{gone},"changed":[{changed}]}}'


def socket_routes(publisher: StatePublisher) -> APIRouter:
    routes = APIRouter()

    @routes.websocket("/live")
    async def live(socket: WebSocket) -> None:
        await socket.accept()
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the server has stopped
                if not changed.is_set():
                    loop.call_soon_threadsafe(changed.set)

        async def send_changes() -> None:
            sent: Mapping[str, str] = {}
            with suppress(WebSocketDisconnect, RuntimeError):  # the second is a send on a socket that has just closed
                while True:
                    changed.clear()
                    texts = publisher.snapshot.texts
                    await socket.send_text(state_json(texts, sent))
                    sent = texts
                    await asyncio.sleep(LEAST_INTERVAL_S)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), HEARTBEAT_S)

        with publisher.subscribe(wake):
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(send_changes())
                while (await socket.receive())["type"] != "websocket.disconnect":
                    pass
                sending.cancel()

    return routes
