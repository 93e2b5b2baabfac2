"""Tunes the interpreter and the memory allocator for the capture process."""

from __future__ import annotations

import ctypes
import platform
import sys

SWITCH_INTERVAL_S = 0.001  # the longest that decoding waits for the interpreter while analysis has it
M_ARENA_MAX = -8  # in glibc's malloc.h


def tune_process() -> None:
    """Make threads switch sooner and share one heap. Call it before any thread starts."""
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    if platform.libc_ver()[0] == "glibc":
        # glibc would give each thread a heap, and each heap would keep the room of a full queue of frames.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
