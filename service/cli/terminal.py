"""What commands write to the terminal. Results go to standard output, and all else to standard error."""

from __future__ import annotations

import os
import sys
import time
from typing import TextIO

PROGRESS_EVERY_S = {True: 0.25, False: 30.0}  # on a terminal, and in a log


def say(line: str) -> None:
    try:
        _write(line, sys.stdout)
    except BrokenPipeError:  # as under `| head`; the files are written all the same
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def remark(line: str) -> None:
    _write(line, sys.stderr)


def warn(line: str) -> None:
    _write(f"Warning: {line}", sys.stderr)


def complain(line: str) -> None:
    _write(f"flickref: {line}", sys.stderr)


def _write(line: str, stream: TextIO) -> None:
    """One line, whatever is in a file's name and whatever the terminal can show."""
    plain = "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)
    encoding = stream.encoding or "utf-8"
    if "utf" not in encoding.lower():
        plain = plain.replace("±", "+/-")
    print(plain.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class Progress:
    def __init__(self, duration_s: float | None) -> None:
        self._whole = f" of {duration_s:.0f}" if duration_s else ""
        self._terminal = sys.stderr.isatty()
        self._told_at = time.monotonic()
        self._on_show = False

    def reach(self, t: float) -> None:
        if time.monotonic() - self._told_at >= PROGRESS_EVERY_S[self._terminal]:
            print(f"Judged {t:.0f}{self._whole} s", end="\r" if self._terminal else "\n", file=sys.stderr, flush=True)
            self._told_at, self._on_show = time.monotonic(), self._terminal

    def clear(self) -> None:
        if self._on_show:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
            self._on_show = False

    def close(self) -> None:
        self.clear()
