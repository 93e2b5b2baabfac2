"""The newest state as JSON, by topic. Subscribers skip to the newest, so a slow one delays nobody."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import NamedTuple

from service.storage.records import compact
from service.storage.schemas import IssuedCall


class Snapshot(NamedTuple):
    """One consistent state. `calls` is shared and only grows, so only its first `issued` belong to this state."""

    texts: Mapping[str, str]  # JSON, by topic
    match: str = ""
    calls: Sequence[IssuedCall] = ()
    issued: int = 0
    edition: int = 0  # changes when earlier calls are reworded or given other times
    t: float = 0.0

    @property
    def last(self) -> int:
        """The number of the last call. It is above `issued` if the log has lost some."""
        return self.calls[self.issued - 1]["number"] if self.issued else 0

    def calls_after(self, number: int) -> list[IssuedCall]:
        return [*self.calls[bisect_right(self.calls, number, hi=self.issued, key=itemgetter("number")) : self.issued]]


class StatePublisher:
    """One thread at a time posts and publishes. Any thread may read `snapshot` and `picture`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._subscribers: dict[Callable[[], None], bool] = {}  # True for those that want pictures, not state
        self._texts: dict[str, str] = {}
        self.snapshot = Snapshot({})
        self.picture: bytes | None = None

    def post(self, topic: str, record: Mapping[str, object]) -> bool:
        """Stage a topic's message for the next `publish`, and return whether it has changed."""
        text = compact({"type": topic, **record})
        changed, self._texts[topic] = text != self._texts.get(topic), text
        return changed

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            self._texts.pop(topic, None)

    def publish(self, match: str, calls: Sequence[IssuedCall], t: float, urgent: bool, edition: int = 0) -> None:
        """Make what was posted the new snapshot. Subscribers are woken if it is urgent, and otherwise poll."""
        self.snapshot = Snapshot(dict(self._texts), match, calls, len(calls), edition, round(t, 3))
        if urgent:
            self._wake(pictures=False)

    def publish_picture(self, jpeg: bytes) -> None:
        self.picture = jpeg
        self._wake(pictures=True)

    @contextmanager
    def subscribe(self, wake: Callable[[], None], pictures: bool = False) -> Iterator[None]:
        """Call `wake` for each urgent snapshot, or each picture. It must not block the publishing thread."""
        with self._lock:
            self._subscribers[wake] = pictures
        try:
            yield
        finally:
            with self._lock:
                del self._subscribers[wake]

    def wants_picture(self) -> bool:
        with self._lock:
            return any(self._subscribers.values())

    def _wake(self, pictures: bool) -> None:
        with self._lock:
            for wake, wants_pictures in self._subscribers.items():
                if wants_pictures == pictures:
                    wake()
