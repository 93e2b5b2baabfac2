"""What the analysis of one file has to tell, and the terminal as its usual listener."""

from __future__ import annotations

import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from service.analysis.progress import ProgressDisplay
from service.sources.stretches import clock_time
from service.system.terminal import print_result, print_warning

PROGRESS_EVERY_S = 0.25


class Severity(Enum):
    DETAIL = auto()  # left out when there are several files
    RESULT = auto()
    WARNING = auto()


class OutputLine(NamedTuple):
    tone: Severity
    text: str


class ProgressUpdate(NamedTuple):
    doing: str
    done: float
    whole: float | None
    told: str


class JobOutput:
    def __init__(self, listener: Callable[[OutputLine | ProgressUpdate], None]) -> None:
        self._listener = listener
        self._next_s = time.monotonic() + PROGRESS_EVERY_S

    def tell(self, tone: Severity, text: str) -> None:
        self._listener(OutputLine(tone, text))

    def reach(self, doing: str, done_s: float, whole_s: float | None) -> None:
        """Cheap enough for every frame."""
        if time.monotonic() >= self._next_s:
            self._next_s = time.monotonic() + PROGRESS_EVERY_S
            told = " of ".join(clock_time(t, tenths=False) for t in (done_s, whole_s) if t is not None)
            self._listener(ProgressUpdate(doing, done_s, whole_s, told))

    def count(self, doing: str, done: int, whole: int) -> None:
        self._listener(ProgressUpdate(doing, done, whole, f"{done} of {whole}"))


class TerminalOutput:
    def __init__(self) -> None:
        self.progress = ProgressDisplay()
        self._labels: dict[str, str] = {}

    def hear(self, news: OutputLine | ProgressUpdate, name: str = "") -> None:
        """`name` says which file it is about, when there are several."""
        prefix = f"{name}: " if name else ""
        if isinstance(news, ProgressUpdate):
            if self._labels.get(name) != prefix + news.doing:
                self.forget(name)
                self._labels[name] = prefix + news.doing
            self.progress.show(self._labels[name], news.done, news.whole, news.told)
        elif not (name and news.tone is Severity.DETAIL):
            self.progress.clear()
            (print_warning if news.tone is Severity.WARNING else print_result)(prefix + news.text)

    def forget(self, name: str) -> None:
        self.progress.drop(self._labels.pop(name, ""))

    def close(self) -> None:
        self.progress.close()
