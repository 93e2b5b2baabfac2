"""The WebSockets, which send the state and the pictures. Every change comes by an HTTP request."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from rules.values.calls import Kind
from service.storage.records import compact
from service.table.publisher import Snapshot, StatePublisher
from service.table.schemas import CallsView

# In sending order. Calls follow the match that they belong to, and a status says that all before it is current.
TOPICS = ("match", "calls", "pitch", "position", "guide", "set_up", "desk", "status")
URGENT = ("match", "calls")

Subscription = AbstractContextManager[asyncio.Event]
Sender = Callable[[asyncio.Event], Awaitable[None]]


class _ReadCursor:
    """How far one viewer has read. It is all that is kept for a viewer, so a stalled one builds up no backlog."""

    def __init__(self, match: str, after: int) -> None:
        self._match, self._after, self._started = match, after, False
        self._sent: dict[str, str] = {}

    def next_message(self, snapshot: Snapshot, topic: str) -> str | None:
        """Return a topic's message if the viewer has not had it, and count it as sent."""
        if topic == "calls":
            return self._calls(snapshot)
        text = snapshot.texts.get(topic)
        if text is None or text == self._sent.get(topic):
            return None
        self._sent[topic] = text
        return text

    def _calls(self, snapshot: Snapshot) -> str | None:
        afresh = snapshot.match != self._match or self._after > snapshot.last
        if self._started and not afresh and self._after == snapshot.last:
            return None
        calls = snapshot.calls[0 if afresh else self._after : snapshot.last]
        if afresh and not self._started:
            calls = [call for call in calls if not Kind(call["kind"]).commentary]
        view = CallsView(match=snapshot.match, t=snapshot.t, afresh=afresh, last=snapshot.last, calls=[*calls])
        self._match, self._after, self._started = snapshot.match, snapshot.last, True
        return compact({"type": "calls", **view})


class _Subscribers:
    """The sockets of one route. They share one subscription, since one each would hold up the match's thread."""

    def __init__(self, publisher: StatePublisher, pictures: bool) -> None:
        self._publisher, self._pictures = publisher, pictures
        self._rates: dict[asyncio.Event, float] = {}  # of each socket, by the event that wakes it
        self._subscribed = ExitStack()

    @contextmanager
    def subscribe(self, rate: float) -> Iterator[asyncio.Event]:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(self._wake_all)

        if not self._rates:
            self._subscribed.enter_context(self._publisher.subscribe(wake, self._pictures))
        self._rates[changed] = rate
        try:
            yield changed
        finally:
            del self._rates[changed]
            if not self._rates:
                self._subscribed.close()

    def _wake_all(self) -> None:
        """Wake the highest rates first, so that the referee's page is told before the crowd."""
        for changed in sorted(self._rates, key=self._rates.__getitem__, reverse=True):
            changed.set()


def socket_routes(publisher: StatePublisher) -> APIRouter:
    routes, state_subscribers, picture_subscribers = (
        APIRouter(),
        _Subscribers(publisher, pictures=False),
        _Subscribers(publisher, pictures=True),
    )

    @routes.websocket("/live")
    async def live(
        socket: WebSocket,
        match: str = "",
        after: Annotated[int, Query(ge=0)] = 0,
        rate: Annotated[float, Query(ge=1, le=30)] = 10,
        topics: str = ",".join(TOPICS),
    ) -> None:
        wanted = [topic for topic in TOPICS if topic in topics.split(",") or topic == "status"]

        async def send(changed: asyncio.Event) -> None:
            cursor, loop, due = _ReadCursor(match, after), asyncio.get_running_loop(), 0.0
            while True:
                changed.clear()
                snapshot, is_due = publisher.snapshot, loop.time() >= due
                for topic in wanted:
                    if (is_due or topic in URGENT) and (text := cursor.next_message(snapshot, topic)):
                        await socket.send_text(text)
                if is_due:
                    due = (loop.time() * rate // 1 + 1) / rate  # in step with other viewers, for fewer wakings
                timer = loop.call_at(due, changed.set)
                await changed.wait()
                timer.cancel()

        await _serve(socket, state_subscribers.subscribe(rate), send, None)

    @routes.websocket("/picture")
    async def picture(socket: WebSocket) -> None:
        shown = asyncio.Event()

        async def send(changed: asyncio.Event) -> None:
            sent = None
            while True:
                changed.clear()
                if publisher.picture is sent:
                    await changed.wait()
                elif sent := publisher.picture:
                    shown.clear()
                    await socket.send_bytes(sent)
                    await shown.wait()  # one at a time, so that a slow tablet gets fewer pictures, not later ones

        await _serve(socket, picture_subscribers.subscribe(0), send, shown)

    return routes


async def _serve(
    socket: WebSocket, subscription: Subscription, send: Sender, picture_shown: asyncio.Event | None
) -> None:
    """Run `send` until the page goes away."""
    await socket.accept()

    async def send_until_closed() -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the second is a send on a socket that has just closed
            await send(changed)

    with subscription as changed:
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(send_until_closed())
            while (await socket.receive())["type"] != "websocket.disconnect":
                if picture_shown:
                    picture_shown.set()
            sending.cancel()
