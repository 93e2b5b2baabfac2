"""A Pi camera's motorised lens, and the focus that is kept for it."""

from __future__ import annotations

import logging
import math
import threading
from pathlib import Path

from pydantic import BaseModel, FiniteFloat, PositiveFloat, ValidationError

from service.failures import cause
from service.sources.cameras.exposure import Controls
from service.storage.file_store import write_whole

ARRIVED_DIOPTRES = 0.02
SETTLE_S = 0.1  # the metadata gives the position that the motor was sent to, some frames before the lens rests there
MOVE_TIMEOUT_S = 0.6  # a lens that has not arrived by then is at the end of its travel

logger = logging.getLogger(__name__)


class KeptFocus(BaseModel, frozen=True):
    """A focus that was measured on the lines, and the camera's height at the time."""

    dioptres: FiniteFloat
    height_mm: PositiveFloat


class Lens:
    """Moves the lens, and tells from which frame on it has been at rest.

    Any thread may call `move`. The thread that reads the camera calls `update`.
    """

    def __init__(self, kept_in: Path, estimate_dioptres: float) -> None:
        self._kept_in = kept_in
        try:
            self.kept: KeptFocus | None = KeptFocus.model_validate_json(kept_in.read_bytes())
        except (OSError, ValidationError):  # it is measured again
            self.kept = None
        self.dioptres = self.kept.dioptres if self.kept else estimate_dioptres
        self.at_rest_from_t = -math.inf
        self._lock = threading.Lock()
        self._sent_t: float | None = None

    def move(self, dioptres: float) -> None:
        with self._lock:
            self.dioptres, self.at_rest_from_t, self._sent_t = float(dioptres), math.inf, None

    def update(self, t: float, reported_dioptres: float | None) -> Controls:
        """Take a frame's time and the position in its metadata, and return the controls to set now."""
        with self._lock:
            if self.at_rest_from_t < math.inf:
                return {}
            if self._sent_t is None:
                self._sent_t = t
                return {"LensPosition": self.dioptres}
            if reported_dioptres is not None and abs(reported_dioptres - self.dioptres) < ARRIVED_DIOPTRES:
                self.at_rest_from_t = t + SETTLE_S
            elif t - self._sent_t > MOVE_TIMEOUT_S:
                self.dioptres = self.dioptres if reported_dioptres is None else reported_dioptres
                self.at_rest_from_t = t + SETTLE_S
            return {}

    def keep(self, height_mm: float) -> None:
        """Keep the present position for every later start."""
        self.kept = KeptFocus(dioptres=self.dioptres, height_mm=height_mm)
        try:
            self._kept_in.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._kept_in, self.kept.model_dump_json().encode())
        except OSError as error:
            logger.warning("the focus could not be saved, and will be measured at the next start: %s", cause(error))
