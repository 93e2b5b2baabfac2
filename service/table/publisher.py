"""The newest state of the table, ready to send. Readers skip to the newest, so a slow one delays nobody."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from service.storage.records import Record, compact


class Notices(NamedTuple):
    """One consistent state."""

    texts: Mapping[str, str]  # JSON, by topic
    match: str = ""
    calls: Sequence[Record] = ()  # it only grows, so `last` says how much of it belongs to this state
    last: int = 0
    t: float = 0.0


class StatePublisher:
    """One thread at a time posts; any may read."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers: dict[Callable[[], None], bool] = {}
        self._texts: dict[str, str] = {}
        self.notices = Notices({})
        self.picture: bytes | None = None

    def post(self, topic: str, record: Record, more_fields: str = "") -> bool:
        """True if it is news. Readers see it once it is published."""
        text = compact({"type": topic, **record})
        text = f"{text[:-1]},{more_fields}}}" if more_fields else text
        news, self._texts[topic] = text != self._texts.get(topic), text
        return news

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            self._texts.pop(topic, None)

    def publish(self, match: str, calls: Sequence[Record], t: float, urgent: bool) -> None:
        """Readers are woken for what is urgent, and look for the rest at their own pace."""
        self.notices = Notices(dict(self._texts), match, calls, len(calls), round(t, 3))
        if urgent:
            self._wake(pictures=False)

    def show(self, jpeg: bytes) -> None:
        self.picture = jpeg
        self._wake(pictures=True)

    @contextmanager
    def reader(self, wake: Callable[[], None], wants_picture: bool = False) -> Iterator[None]:
        """`wake` is called on the posting thread, and must not wait."""
        with self._lock:
            self._readers[wake] = wants_picture
        try:
            yield
        finally:
            with self._lock:
                del self._readers[wake]

    def wants_picture(self) -> bool:
        with self._lock:
            return any(self._readers.values())

    def _wake(self, pictures: bool) -> None:
        with self._lock:
            for wake, wants_picture in self._readers.items():
                if wants_picture == pictures:
                    wake()
