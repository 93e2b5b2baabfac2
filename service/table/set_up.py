"""The measures typed on the set-up screen for one source, and the check of the ball on the painted spots."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, cast

from rules.values.pitch import End, Pitch
from rules.values.position import Position
from service.capture.messages import CameraStatus
from service.settings import Settings
from service.storage.event_log import EventLog, LogRow
from service.storage.schemas import MeasuresRecord, SetUpRecord, SpotError
from service.table.declines import Declined
from service.table.schemas import CalibrationView, SetUpView, SpotView

NEAR_SPOT_MM = 25.0
GOOD_MM = 2.0  # the check includes the hand that places the ball, which is good to about a millimetre
MOVED_SHARE = 0.004  # of the picture's width: about 7 mm on the cloth


class TableSetUp:
    """A saved measure overrides the settings until that setting is itself changed, which is then the newer choice."""

    def __init__(self, event_log: EventLog, source: str, settings: Settings) -> None:
        self._event_log, self._source, self._settings = event_log, source, settings
        self._number: int | None = None  # as a tournament's desk has it
        self._given: MeasuresRecord = {}
        self._spots: dict[str, SpotError] = {}
        self._checked_at: list[list[float]] | None = None  # the corners at the last spot check
        if saved := [row.body for row in event_log.rows("", "set_up") if row.body["source"] == source]:
            last = saved[-1]
            valid = [name for name in last["given"] if _as_tuples(last["over"][name]) == getattr(settings, name)]
            self._given = cast(MeasuresRecord, {name: _as_tuples(last["given"][name]) for name in valid})
            if len(valid) == len(last["given"]):
                self._spots, self._checked_at = last["spots"], last["checked_at"]

    @property
    def settings(self) -> Settings:
        return replace(self._settings, **self._given, table_number=self._number or self._settings.table_number)

    def set_table_number(self, number: int | None) -> None:
        self._number = number

    def set_measures(self, measures: MeasuresRecord, camera_status: CameraStatus | None) -> bool:
        """Save the measures, and return whether any has changed."""
        for x, y in measures.get("corners_px") or ():
            if not camera_status:
                raise Declined("no_picture")
            width, height = camera_status.size_px
            if not (-width / 2 <= x <= 1.5 * width and -height / 2 <= y <= 1.5 * height):
                raise Declined("invalid", f"corners: {x:g},{y:g} is far outside the {width}x{height} picture")
        changed = {name: value for name, value in measures.items() if value != getattr(self.settings, name)}
        if changed:
            self._given.update(cast(MeasuresRecord, changed))
            self._spots, self._checked_at = {}, None
            self._save()
        return bool(changed)

    def check_spot(self, position: Position, pitch: Pitch, camera_status: CameraStatus) -> None:
        """Save how far the ball is measured to be from the nearest painted spot."""
        ball = position.ball
        if not (ball and ball.seen and camera_status.table) or position.rival_balls:
            raise Declined("no_piece")
        place, spots = (ball.outline.x, ball.outline.y), _spots(pitch)
        name = min(spots, key=lambda name: math.dist(spots[name], place))
        if (error_mm := math.dist(spots[name], place)) > NEAR_SPOT_MM:
            raise Declined("no_spot")
        if self._moved(camera_status):
            self._spots = {}
        self._spots[name] = {"error": round(error_mm, 1), "sigma": round(float(ball.outline.sigma), 1)}
        self._checked_at = camera_status.table["corners_px"]
        self._save()

    def view(self, camera_status: CameraStatus | None, pitch: Pitch | None) -> SetUpView:
        settings, moved = self.settings, bool(camera_status and self._moved(camera_status))
        calibration = None
        if camera_status and (table := camera_status.table):
            calibration = CalibrationView(corners_px=table["corners_px"], camera=table["camera"], fit=table["fit"])
        spots = [*_spots(pitch)] if pitch else []
        errors = [self._spots[name]["error"] for name in spots if name in self._spots]
        worst = max(errors) if errors and len(errors) == len(spots) and not moved else None
        return {
            "given": {
                "pitch": settings.pitch_mm,
                "camera_height": settings.camera_height_mm,
                "corners": settings.corners_px,
            },
            "size_px": camera_status.size_px if camera_status else None,
            "table": calibration,
            "figures": camera_status.figures if camera_status else {},
            "advice": [*(camera_status.advice if camera_status else ()), *(["moved"] if moved else [])],
            "check": {
                "spots": {name: None if moved else self._spot(name) for name in spots},
                "worst": worst,
                "good": None if worst is None else worst <= GOOD_MM,
            },
        }

    def _spot(self, name: str) -> SpotView | None:
        found = self._spots.get(name)
        return {**found, "good": found["error"] <= GOOD_MM} if found else None

    def _moved(self, camera_status: CameraStatus) -> bool:
        """Return whether the camera has moved since the last spot check."""
        if not (self._checked_at and camera_status.table):
            return False
        shift_px = max(map(math.dist, self._checked_at, camera_status.table["corners_px"]))
        return bool(shift_px > MOVED_SHARE * camera_status.table["camera"]["size_px"][0])

    def _save(self) -> None:
        base = self._settings
        over = MeasuresRecord(
            pitch_mm=base.pitch_mm, camera_height_mm=base.camera_height_mm, corners_px=base.corners_px
        )
        record = SetUpRecord(
            source=self._source, given=self._given, over=over, spots=self._spots, checked_at=self._checked_at
        )
        self._event_log.append([LogRow("", "set_up", record)], durable=True)


def _spots(pitch: Pitch) -> dict[str, tuple[float, float]]:
    """Return the spots' places, from left to right. A penalty spot that was not found on the cloth is left out."""
    spots = {"centre": (pitch.centre_line.middle_at(0) if pitch.centre_line else 0.0, 0.0)}
    for end in End:
        if (line := pitch.goal_lines.get(end)) and (depth := pitch.markings.penalty_spot_mm):
            spots[end.name.lower()] = line.middle_at(0) + end * (line.width_mm / 2 - depth), 0.0
    return dict(sorted(spots.items(), key=lambda spot: spot[1]))


def _as_tuples(value: Any) -> Any:
    """Turn the lists that JSON gives back into the tuples that the settings hold."""
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
