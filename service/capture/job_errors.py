"""Logs the errors of capture's background jobs, so that no job can stop the judging or the other jobs."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

SHOWN_S = 30.0  # an error of the same job is logged again only after this

logger = logging.getLogger(__name__)


class JobErrors:
    def __init__(self) -> None:
        self._failed_at: dict[str, float] = {}  # by job

    @property
    def recent(self) -> bool:
        return any(time.monotonic() - t < SHOWN_S for t in [*self._failed_at.values()])

    @contextmanager
    def logged(self, job: str) -> Iterator[None]:
        """Log an error in the block, and carry on after it."""
        try:
            yield
        except Exception:
            if time.monotonic() - self._failed_at.get(job, -math.inf) > SHOWN_S:
                logger.exception("%s failed, and capture carries on", job)
                self._failed_at[job] = time.monotonic()
