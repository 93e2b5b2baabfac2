"""The first stage: frames in, positions and facts out."""

from __future__ import annotations

from collections.abc import Mapping

import cv2

from calibration.table import Hints, NoPitchFound, Table
from rules.values.facts import Fact
from rules.values.position import Position, Team
from service.failures import NoPitch, WrongUsage
from service.pipeline.search_schedule import SearchSchedule
from service.settings import Colour, Settings
from service.sources.source import Source
from vision import Detections, Frame, Kits, VisionPipeline

CORNER_REACH = 1.0  # picture sizes by which a given corner may lie outside the picture


class FrameProcessor:
    def __init__(self, source: Source, settings: Settings) -> None:
        if not source.still:
            cv2.setNumThreads(1)  # each piece of work is small, so more threads would only spin
        corners = settings.corners_px and tuple(
            (x / source.downscale, y / source.downscale) for x, y in settings.corners_px
        )
        hints = Hints(settings.pitch_mm, settings.camera_height_mm, source.focal_px, corners, source.still)
        self._observer = VisionPipeline(hints, Kits(settings.home, settings.away))
        self._source = source
        self._corners_px = settings.corners_px or ()
        self._search = SearchSchedule()
        self._found_at_s: float | None = None
        self._missing = "the file has no frames"
        self.tried: Frame | None = None  # the last frame in which no pitch was found

    def process(self, frame: Frame, hurry: bool = False) -> Position | None:
        """None while there is no pitch yet."""
        if self._found_at_s is not None:
            return self._observer.observe(frame, hurry)
        if not self._search.due(frame):
            return None
        self._check_corners(frame)
        try:
            position = self._observer.observe(frame)
        except NoPitchFound as error:
            self.tried, self._missing = frame, str(error).rstrip(".")
            return None
        self._found_at_s, self.tried = frame.t, None
        return position

    def take_facts(self, ended: bool = False) -> tuple[Fact, ...]:
        return tuple(self._observer.take_facts(ended))

    def claim(self, figure: int, team: Team) -> bool:
        """This base is that team's. False if it is no field figure."""
        return self._observer.claim(figure, team)

    @property
    def colours(self) -> tuple[Colour | None, Colour | None]:
        """Of home's bases and away's, as measured."""
        kits = self._observer.kits
        return kits.home, kits.away

    def finish(self) -> None:
        """Raises NoPitch unless some frame showed one."""
        if self._found_at_s is None:
            raise NoPitch(f"no pitch found in {self._source.name}: {self._missing}")

    @property
    def table(self) -> Table:
        return self._observer.table

    @property
    def view(self) -> Frame | None:
        """The newest frame."""
        return self._observer.view

    @property
    def detections(self) -> Detections:
        """Of the newest frame that gave a position."""
        return self._observer.detections

    def summary(self) -> Detections:
        """Every piece as it is now known, from which a trace can begin."""
        return self._observer.summary()

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        return self._observer.stage_seconds

    @property
    def warnings(self) -> tuple[str, ...]:
        if self._found_at_s is None:
            return tuple(self._source.warnings)
        late = [f"The pitch was first found at {self._found_at_s:.1f} s. Nothing before that is judged."]
        return (
            *self._source.warnings,
            *(late if self._found_at_s != self._search.began_s else []),
            *self._observer.warnings,
        )

    def _check_corners(self, frame: Frame) -> None:
        width, height = (round(side * self._source.downscale) for side in frame.size_px)
        for x, y in self._corners_px:
            if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + CORNER_REACH:
                raise WrongUsage(f"--corners: {x:g},{y:g} is far outside the picture, which is {width}x{height} pixels")
