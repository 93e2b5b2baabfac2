"""Failures that the user can put right. Each is told in one line, and has an exit status."""

from __future__ import annotations

INTERRUPTED = 130  # the exit status after Ctrl-C
OUT_OF_MEMORY = "out of memory: try a smaller picture"


class Failure(Exception):
    status = 1


class WrongUsage(Failure):
    status = 2


class Unreadable(Failure):
    status = 3


class CameraLost(Unreadable):
    """It may come back."""


class NoCamera(CameraLost):
    """There is none of this kind."""


class CameraHung(CameraLost):
    """Only the end of its process will free it."""


class NoPitch(Failure):
    status = 4


def cause(error: BaseException) -> str:
    """An error's own words, without its number or file name."""
    words = str(getattr(error, "strerror", None) or error).strip() or type(error).__name__
    return words[0].lower() + words[1:]
