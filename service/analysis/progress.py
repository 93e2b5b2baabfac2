"""Shows progress: as bars on a terminal, and otherwise as an occasional line."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from service.system.terminal import print_note, printable

if TYPE_CHECKING:
    import rich.progress

LOG_EVERY_S = 30.0
LONGEST_LABEL = 32


class ProgressDisplay:
    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._bars: rich.progress.Progress | None = None
        self._tasks: dict[str, rich.progress.TaskID] = {}
        self._logged_at = time.monotonic()

    def show(self, label: str, done: float, total: float | None, text: str) -> None:
        if self._terminal:
            bars = self._bars = self._bars or _bars()
            if label not in self._tasks:
                self._tasks[label] = bars.add_task(printable(label)[-LONGEST_LABEL:], total=total, text=text)
            bars.update(self._tasks[label], completed=done, text=text)
            bars.start()
            bars.refresh()
        elif time.monotonic() - self._logged_at >= LOG_EVERY_S:
            self._logged_at = time.monotonic()
            print_note(f"{label}: {text}")

    def drop(self, label: str) -> None:
        if self._bars and label in self._tasks:
            self._bars.remove_task(self._tasks.pop(label))

    def clear(self) -> None:
        """Hide the bars, so that a line can be printed. They come back with the next `show`."""
        if self._bars:
            self._bars.stop()

    def close(self) -> None:
        self.clear()


def _bars() -> rich.progress.Progress:
    from rich import console, progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[text]}"),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
        console=console.Console(stderr=True),
        get_time=time.monotonic,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
