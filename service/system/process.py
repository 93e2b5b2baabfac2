"""Sets up a process that runs the pipeline."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
import warnings
from typing import Any

from service.system.logs import start_logging


def prepare_process() -> Any:
    """Set up threads, logging, garbage collection and SIGTERM. Return the earlier handler of SIGTERM."""
    # The matrices here are tiny: more threads only spin, on cores that capture and serving need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    start_logging()
    gc.set_threshold(50_000)  # frames make many short-lived tuples, and almost no cycles
    atexit.register(gc.freeze)  # or the interpreter would search all its objects for cycles as it exits
    if not sys.warnoptions:  # NumPy's remarks on an odd picture mean nothing to a referee; `python -W` shows them
        warnings.simplefilter("ignore", RuntimeWarning)
    return signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it too clears up
