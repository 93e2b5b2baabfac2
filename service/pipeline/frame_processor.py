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

MAX_CORNER_OUTSIDE = 1.0  # picture sizes by which a given corner may lie outside the picture


class FrameProcessor:
    """Finds the pitch in a source's frames, and from then on turns each frame into a position and facts."""

    def __init__(self, source: Source, settings: Settings) -> None:
        if not source.still:
            cv2.setNumThreads(1)  # each piece of work is small, so more threads would only spin
        corners = settings.corners_px and tuple(
            (x / source.downscale, y / source.downscale) for x, y in settings.corners_px
        )
        hints = Hints(settings.pitch_mm, settings.camera_height_mm, source.focal_px, corners, source.still)
        self._vision = VisionPipeline(hints, Kits(settings.home, settings.away))
        self._source = source
        self._corners_px = settings.corners_px or ()
        self._search = SearchSchedule()
        self._found_at_s: float | None = None
        self._failure = "the file has no frames"
        self.failed_frame: Frame | None = None  # the last frame in which no pitch was found

    def process(self, frame: Frame, hurry: bool = False) -> Position | None:
        """Return the frame's position, or None while no pitch has been found. `hurry` says that frames are waiting."""
        if self._found_at_s is not None:
            return self._vision.observe(frame, hurry)
        if not self._search.due(frame):
            return None
        self._check_corners(frame)
        try:
            position = self._vision.observe(frame)
        except NoPitchFound as error:
            self.failed_frame, self._failure = frame, str(error).rstrip(".")
            return None
        self._found_at_s, self.failed_frame = frame.t, None
        return position

    def take_facts(self, ended: bool = False) -> tuple[Fact, ...]:
        """Return the facts found since the last call. `ended` also releases those that wait for later frames."""
        return tuple(self._vision.take_facts(ended))

    def forget_teams(self, home: Colour | None, away: Colour | None) -> None:
        """Learn the teams afresh from the next frame, as for a new match. The calibration is kept."""
        self._vision.forget_teams(Kits(home, away))

    def claim(self, figure: int, team: Team) -> bool:
        """Assign a figure to a team. Return False if it is not a field figure."""
        return self._vision.claim(figure, team)

    @property
    def colours(self) -> tuple[Colour | None, Colour | None]:
        """The measured colours of home's bases and of away's."""
        kits = self._vision.kits
        return kits.home, kits.away

    def require_pitch(self) -> None:
        """Raise NoPitch unless some frame has shown a pitch."""
        if self._found_at_s is None:
            raise NoPitch(self.no_pitch_message)

    @property
    def no_pitch_message(self) -> str:
        return f"no pitch found in {self._source.name}: {self._failure}"

    @property
    def table(self) -> Table:
        return self._vision.table

    @property
    def view(self) -> Frame | None:
        """The newest frame."""
        return self._vision.view

    @property
    def detections(self) -> Detections:
        """The detections in the newest frame that gave a position."""
        return self._vision.detections

    def summary(self) -> Detections:
        """Return the current state of every piece as detections, so that a trace can begin here."""
        return self._vision.summary()

    @property
    def stage_seconds(self) -> Mapping[str, float]:
        return self._vision.stage_seconds

    @property
    def warnings(self) -> tuple[str, ...]:
        if self._found_at_s is None:
            return tuple(self._source.warnings)
        late = [f"The pitch was first found at {self._found_at_s:.1f} s. Nothing before that is judged."]
        return (
            *self._source.warnings,
            *(late if self._found_at_s != self._search.began_s else []),
            *self._vision.warnings,
        )

    def _check_corners(self, frame: Frame) -> None:
        width, height = (round(side * self._source.downscale) for side in frame.size_px)
        for x, y in self._corners_px:
            if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + MAX_CORNER_OUTSIDE:
                raise WrongUsage(f"--corners: {x:g},{y:g} is far outside the picture, which is {width}x{height} pixels")
