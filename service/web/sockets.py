"""The WebSockets. They only tell: every change is a request."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from rules.values.calls import Kind
from service.storage.records import compact
from service.table.publisher import Snapshot, StatePublisher

# In the order to send them. Calls come after the match that they belong to, and a status vouches for all before it.
TOPICS = ("match", "calls", "pitch", "position", "guide", "set_up", "desk", "status")
URGENT = ("match", "calls")

Seat = AbstractContextManager[asyncio.Event]
Talk = Callable[[asyncio.Event], Awaitable[None]]


class _Place:
    """How far one viewer has read. A stalled one holds no backlog, only this."""

    def __init__(self, match: str, after: int) -> None:
        self._match, self._after, self._greeted = match, after, False
        self._sent: dict[str, str] = {}

    def news(self, snapshot: Snapshot, topic: str) -> str | None:
        if topic == "calls":
            return self._calls(snapshot)
        text = snapshot.texts.get(topic)
        if text is None or text == self._sent.get(topic):
            return None
        self._sent[topic] = text
        return text

    def _calls(self, snapshot: Snapshot) -> str | None:
        history = snapshot.match != self._match or self._after > snapshot.last
        if self._greeted and not history and self._after == snapshot.last:
            return None
        calls = snapshot.calls[0 if history else self._after : snapshot.last]
        if history and not self._greeted:
            calls = [call for call in calls if not Kind(str(call["kind"])).commentary]
        record = {"type": "calls", "match": snapshot.match, "t": snapshot.t, "afresh": history, "last": snapshot.last}
        self._match, self._after, self._greeted = snapshot.match, snapshot.last, True
        return compact(record | {"calls": calls})


class _Audience:
    """The sockets of one route. The board wakes them all with one call: one each would hold up the match's thread."""

    def __init__(self, board: StatePublisher, pictures: bool) -> None:
        self._board, self._pictures = board, pictures
        self._waiting: dict[asyncio.Event, float] = {}  # with each one's rate
        self._reading = ExitStack()

    @contextmanager
    def seat(self, rate: float) -> Iterator[asyncio.Event]:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(self._wake_all)

        if not self._waiting:
            self._reading.enter_context(self._board.subscribe(wake, self._pictures))
        self._waiting[changed] = rate
        try:
            yield changed
        finally:
            del self._waiting[changed]
            if not self._waiting:
                self._reading.close()

    def _wake_all(self) -> None:
        """The referee's page asks for the highest rate, and so is told before the crowd."""
        for changed in sorted(self._waiting, key=self._waiting.__getitem__, reverse=True):
            changed.set()


def socket_routes(board: StatePublisher) -> APIRouter:
    routes, readers, lookers = APIRouter(), _Audience(board, pictures=False), _Audience(board, pictures=True)

    @routes.websocket("/live")
    async def live(
        socket: WebSocket,
        match: str = "",
        after: Annotated[int, Query(ge=0)] = 0,
        rate: Annotated[float, Query(ge=1, le=30)] = 10,
        topics: str = ",".join(TOPICS),
    ) -> None:
        wanted = [topic for topic in TOPICS if topic in topics.split(",") or topic == "status"]

        async def talk(changed: asyncio.Event) -> None:
            place, loop, due = _Place(match, after), asyncio.get_running_loop(), 0.0
            while True:
                changed.clear()
                snapshot, routine = board.snapshot, loop.time() >= due
                for topic in wanted:
                    if (routine or topic in URGENT) and (text := place.news(snapshot, topic)):
                        await socket.send_text(text)
                if routine:
                    due = (loop.time() * rate // 1 + 1) / rate  # in step with other viewers, for fewer wakings
                timer = loop.call_at(due, changed.set)
                await changed.wait()
                timer.cancel()

        await _converse(socket, readers.seat(rate), talk, None)

    @routes.websocket("/picture")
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

        await _converse(socket, lookers.seat(0), talk, shown)

    return routes


async def _converse(socket: WebSocket, seat: Seat, talk: Talk, picture_shown: asyncio.Event | None) -> None:
    """Talks until the page goes away."""
    await socket.accept()

    async def keep_talking() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the second is a send on a socket that has just closed
            await talk(changed)

    with seat as changed:
        async with asyncio.TaskGroup() as tasks:
            talking = tasks.create_task(keep_talking())
            while (await socket.receive())["type"] != "websocket.disconnect":
                if picture_shown:
                    picture_shown.set()
            talking.cancel()
