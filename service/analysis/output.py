"""The lines and progress that the analysis of a file reports, and their display in the terminal."""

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
    severity: Severity
    text: str


class ProgressUpdate(NamedTuple):
    stage: str
    done: float
    total: float | None
    text: str


class JobOutput:
    """Sends one job's lines and progress to a callback, which may pass them to another process."""

    def __init__(self, listener: Callable[[OutputLine | ProgressUpdate], None]) -> None:
        self._listener = listener
        self._next_s = time.monotonic() + PROGRESS_EVERY_S

    def line(self, severity: Severity, text: str) -> None:
        self._listener(OutputLine(severity, text))

    def progress_time(self, stage: str, done_s: float, total_s: float | None) -> None:
        """Report progress through a video. It is rate-limited, so it can be called for every frame."""
        if time.monotonic() >= self._next_s:
            self._next_s = time.monotonic() + PROGRESS_EVERY_S
            text = " of ".join(clock_time(t, tenths=False) for t in (done_s, total_s) if t is not None)
            self._listener(ProgressUpdate(stage, done_s, total_s, text))

    def progress_count(self, stage: str, done: int, total: int) -> None:
        self._listener(ProgressUpdate(stage, done, total, f"{done} of {total}"))


class TerminalOutput:
    """Prints the lines and shows the progress of one job or several."""

    def __init__(self) -> None:
        self.progress = ProgressDisplay()
        self._labels: dict[str, str] = {}

    def show(self, message: OutputLine | ProgressUpdate, name: str = "") -> None:
        """Show a line or a progress update. `name` says which file it is about, when there are several."""
        prefix = f"{name}: " if name else ""
        if isinstance(message, ProgressUpdate):
            if self._labels.get(name) != prefix + message.stage:
                self.remove(name)
                self._labels[name] = prefix + message.stage
            self.progress.show(self._labels[name], message.done, message.total, message.text)
        elif not (name and message.severity is Severity.DETAIL):
            self.progress.clear()
            (print_warning if message.severity is Severity.WARNING else print_result)(prefix + message.text)

    def remove(self, name: str) -> None:
        self.progress.drop(self._labels.pop(name, ""))

    def close(self) -> None:
        self.progress.close()
