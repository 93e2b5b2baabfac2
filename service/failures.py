"""Failures that the user can put right. Each is printed as one line, and has an exit status."""

from __future__ import annotations

INTERRUPTED = 130  # the exit status after Ctrl-C
OUT_OF_MEMORY = "out of memory: try a smaller picture"


class Failure(Exception):
    status = 1


class WrongUsage(Failure):
    """A flag, an argument or a setting is wrong."""

    status = 2


class Unreadable(Failure):
    """A file or a camera cannot be read."""

    status = 3


class CameraLost(Unreadable):
    """The camera gives no frames now, but may come back."""


class NoCamera(CameraLost):
    """No camera of the requested kind is attached."""


class CameraBusy(CameraLost):
    """Another program is using the camera."""


class CameraHung(CameraLost):
    """The camera has stopped answering or is left half open, and only ending its process will free it."""


class NoPitch(Failure):
    """No pitch was found in the picture."""

    status = 4


def cause(error: BaseException) -> str:
    """Return an error's own message, without its number or file name."""
    words = str(getattr(error, "strerror", None) or error).strip() or type(error).__name__
    return words[0].lower() + words[1:]
