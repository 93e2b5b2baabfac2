"""The table's live messages, over a WebSocket or by polling. Every change comes by an HTTP request."""

from __future__ import annotations

import asyncio
import zlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Annotated

from fastapi import APIRouter, Query, Response, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field

from rules.values.calls import Kind
from service.storage.records import compact
from service.table.publisher import Snapshot, StatePublisher
from service.table.schemas import CallsView, PolledMessages

# In sending order. Calls follow the match that they belong to, and a status says that all before it is current.
TOPICS = ("match", "calls", "pitch", "position", "guide", "set_up", "desk", "status")
URGENT = ("match", "calls")
LONGEST_POLL_S = 1.0  # the heartbeat ends a poll sooner

Subscription = AbstractContextManager[asyncio.Event]
Sender = Callable[[asyncio.Event], Awaitable[None]]


class LiveQuery(BaseModel):
    match: str = ""
    after: int = Field(0, ge=0)
    edition: int | None = None
    rate: float = Field(10, ge=1, le=30)
    topics: str = ",".join(TOPICS)
    cursor: str = Field("", pattern=r"^[0-9a-f.]*$", description="From the last poll's answer.")

    def wanted(self) -> list[str]:
        return [topic for topic in TOPICS if topic in self.topics.split(",") or topic == "status"]


class _ReadCursor:
    """How far one viewer has read. It is all that is kept for a viewer, so a stalled one builds up no backlog."""

    def __init__(self, query: LiveQuery) -> None:
        self._match, self._after, self._edition = query.match, query.after, query.edition
        self._started = bool(query.cursor)
        self._sent: dict[str, str] = {}
        self._polled = dict(zip(TOPICS, query.cursor.split("."), strict=False))  # a checksum of each message it has

    def next_message(self, snapshot: Snapshot, topic: str) -> str | None:
        """Return a topic's message if the viewer has not had it, and count it as sent."""
        if topic == "calls":
            return self._calls(snapshot)
        text = snapshot.texts.get(topic)
        if text is None or text == self._sent.get(topic):
            return None
        self._sent[topic] = text
        polled = self._polled.pop(topic, None)
        return None if polled and polled == _checksum(text) else text

    def as_text(self) -> str:
        """Return the `cursor` for the viewer's next poll."""
        sent = self._polled | {topic: _checksum(text) for topic, text in self._sent.items()}
        return ".".join(sent.get(topic, "") for topic in TOPICS)

    def _calls(self, snapshot: Snapshot) -> str | None:
        # A reader that gives no edition would take the reworded calls for new ones.
        revised = snapshot.match == self._match and self._edition not in (None, snapshot.edition)
        afresh = snapshot.match != self._match or self._after > snapshot.last or revised
        if self._started and not afresh and self._after == snapshot.last:
            return None
        calls = snapshot.calls_after(0 if afresh else self._after)
        if afresh and (revised or not self._started):
            news_after = self._after if revised else snapshot.last
            calls = [call for call in calls if call["number"] > news_after or not Kind(call["kind"]).commentary]
        self._match, self._after, self._started = snapshot.match, snapshot.last, True
        self._edition = None if self._edition is None else snapshot.edition
        view = CallsView(
            match=snapshot.match, t=snapshot.t, afresh=afresh, edition=snapshot.edition, last=snapshot.last, calls=calls
        )
        return compact({"type": "calls", **view})


class Subscribers:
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
    routes, subscribers = APIRouter(), Subscribers(publisher, pictures=False)

    @routes.websocket("/live")
    async def live(socket: WebSocket, query: Annotated[LiveQuery, Query()]) -> None:
        async def send(changed: asyncio.Event) -> None:
            cursor, wanted, loop, due = _ReadCursor(query), query.wanted(), asyncio.get_running_loop(), 0.0
            while True:
                changed.clear()
                snapshot, is_due = publisher.snapshot, loop.time() >= due
                for topic in wanted:
                    if (is_due or topic in URGENT) and (text := cursor.next_message(snapshot, topic)):
                        await socket.send_text(text)
                if is_due:
                    due = _next_due(query.rate)
                await _wait(changed, due)

        await serve_socket(socket, subscribers.subscribe(query.rate), send)

    @routes.get("/live", response_model=PolledMessages)
    async def poll(query: Annotated[LiveQuery, Query()]) -> Response:
        """The messages that the socket would send. With a `cursor`, it waits for one, as `rate` allows."""
        cursor, loop = _ReadCursor(query), asyncio.get_running_loop()
        due, deadline = _next_due(query.rate) if query.cursor else 0.0, loop.time() + LONGEST_POLL_S
        with subscribers.subscribe(query.rate) as changed:
            while True:
                changed.clear()
                snapshot = publisher.snapshot
                texts: list[str] = []
                for topic in query.wanted():
                    if topic in URGENT or texts or loop.time() >= due:
                        texts += filter(None, [cursor.next_message(snapshot, topic)])
                if texts or loop.time() >= deadline:
                    break
                await _wait(changed, _next_due(query.rate))
        body = f'{{"messages":[{",".join(texts)}],"cursor":"{cursor.as_text()}"}}'
        return Response(body, media_type="application/json")

    return routes


def _next_due(rate: float) -> float:
    """Return when a position is next sent. It is in step with other viewers, for fewer wakings."""
    return (asyncio.get_running_loop().time() * rate // 1 + 1) / rate


async def _wait(changed: asyncio.Event, until: float) -> None:
    timer = asyncio.get_running_loop().call_at(until, changed.set)
    await changed.wait()
    timer.cancel()


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):x}"


async def serve_socket(
    socket: WebSocket, subscription: Subscription, send: Sender, picture_shown: asyncio.Event | None = None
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
