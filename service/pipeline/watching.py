"""The first stage: frames in, positions and facts out."""

from __future__ import annotations

from collections.abc import Mapping

import cv2

from calibration.table import Hints, NoPitchFound, Table
from rules.values.facts import Fact
from rules.values.position import Position
from service.failures import NoPitch, WrongUsage
from service.media.source import Source
from service.settings import Settings
from vision import Frame, Kits, Observer

# A video may open on a fade or a person's back. Each search takes seconds, so the waits between them double.
FIRST_RETRY_S = 0.5
LAST_RETRY_S = 32.0
CORNER_REACH = 1.0  # picture sizes by which a given corner may lie outside the picture


class Watcher:
    def __init__(self, source: Source, settings: Settings) -> None:
        if not source.still:
            cv2.setNumThreads(1)  # each piece of work is small, so more threads would only spin
        hints = Hints(settings.pitch_mm, settings.camera_height_mm, source.focal_px, settings.corners_px)
        self._observer = Observer(hints, Kits(settings.home, settings.away))
        self._source = source
        self._corners_px = settings.corners_px or ()
        self._next_search_s = 0.0
        self._found_at_s: float | None = None
        self._missing = "the file has no frames"
        self.tried: Frame | None = None  # the last frame in which no pitch was found

    def watch(self, frame: Frame, hurry: bool = False) -> Position | None:
        """None while there is no pitch yet. Raises NoPitch when it is time to give up."""
        if self._found_at_s is not None:
            return self._observer.observe(frame, hurry)
        if frame.t < self._next_search_s:
            return None
        self._check_corners(frame)
        try:
            position = self._observer.observe(frame)
        except NoPitchFound as error:
            self.tried, self._missing = frame, str(error).rstrip(".")
            if frame.t >= LAST_RETRY_S:
                self.finish()
            self._next_search_s = max(2 * frame.t, FIRST_RETRY_S)
            return None
        self._found_at_s, self.tried = frame.t, None
        return position

    def take_facts(self, ended: bool = False) -> tuple[Fact, ...]:
        return tuple(self._observer.take_facts(ended))

    def finish(self) -> None:
        """Raises NoPitch unless some frame showed one."""
        if self._found_at_s is None:
            raise NoPitch(f"no pitch found in {self._source.name}: {self._missing}")

    @property
    def table(self) -> Table:
        return self._observer.table

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        return self._observer.stage_seconds

    @property
    def warnings(self) -> tuple[str, ...]:
        if self._found_at_s is None:
            return tuple(self._source.warnings)
        late = [f"The pitch was first found at {self._found_at_s:.1f} s. Nothing before that is judged."]
        return (*self._source.warnings, *(late if self._found_at_s else []), *self._observer.warnings)

    def _check_corners(self, frame: Frame) -> None:
        width, height = frame.size_px
        for x, y in self._corners_px:
            if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + CORNER_REACH:
                raise WrongUsage(f"--corners: {x:g},{y:g} is far outside the picture, which is {width}x{height} pixels")
