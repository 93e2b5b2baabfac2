"""What commands write to the terminal. Results go to standard output, and all else to standard error."""

from __future__ import annotations

import os
import sys
from typing import TextIO


def print_result(line: str) -> None:
    try:
        _write(line, sys.stdout)
    except BrokenPipeError:  # as under `| head`; the files are written all the same
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_note(line: str) -> None:
    _write(line, sys.stderr)


def print_warning(line: str) -> None:
    _write(f"Warning: {line}", sys.stderr)


def print_error(line: str) -> None:
    _write(f"flickref: {line}", sys.stderr)


def printable(text: str) -> str:
    """Escape control characters, so that a file's name cannot break a line or drive the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _write(line: str, stream: TextIO) -> None:
    """Print one line, escaping whatever the stream's encoding cannot show."""
    plain = printable(line)
    encoding = stream.encoding or "utf-8"
    if "utf" not in encoding.lower():
        plain = plain.replace("±", "+/-")
    print(plain.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
