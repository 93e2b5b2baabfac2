"""Sends the program's log to standard error: warnings and errors, or with --verbose all that it sees and decides."""

from __future__ import annotations

import logging
import os

VERBOSE = "FLICKREF_VERBOSE"  # in the environment, so that the processes which a command starts log as it does
PACKAGES = ("calibration", "service", "vision")


def start_logging(verbose: bool = False) -> None:
    if verbose:
        os.environ[VERBOSE] = "1"
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))
    for logger in map(logging.getLogger, PACKAGES):
        logger.handlers = [handler]
        logger.setLevel(logging.DEBUG if os.environ.get(VERBOSE) else logging.WARNING)
