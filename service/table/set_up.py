"""What the set-up screen has been told about one source, and the check with the ball on the painted spots."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from rules.values.pitch import End, Pitch
from rules.values.position import Position
from service.capture.messages import CameraStatus
from service.settings import Settings
from service.storage.event_log import EventLog, LogRow
from service.storage.records import Record
from service.table.declines import Declined

FIELDS = ("pitch_mm", "camera_height_mm", "corners_px")
NEAR_SPOT_MM = 25.0
GOOD_MM = 2.0  # the check includes the hand that places the ball, which is good to about a millimetre
MOVED_SHARE = 0.004  # of the picture's width: about 7 mm on the cloth


class TableSetUp:
    """Each value is saved with what the settings said then. If they have changed since, they are the newer word."""

    def __init__(self, event_log: EventLog, source: str, settings: Settings) -> None:
        self._event_log, self._source, self._settings = event_log, source, settings
        self.number: int | None = None  # as a tournament's desk has it
        saved = [row.body for row in event_log.rows("", "set_up") if row.body["source"] == source]
        last = saved[-1] if saved else {"given": {}, "spots": {}, "checked_at": None}
        self._given: dict[str, Any] = {
            name: _frozen(value)
            for name, value in last["given"].items()
            if _frozen(last["over"][name]) == getattr(settings, name)
        }
        stands = len(self._given) == len(last["given"])
        self._spots: dict[str, Record] = last["spots"] if stands else {}
        self._checked_at: list[list[float]] | None = last["checked_at"] if stands else None  # the corners, then

    @property
    def settings(self) -> Settings:
        return replace(self._settings, **self._given, table_number=self.number or self._settings.table_number)

    def give(self, values: dict[str, Any]) -> bool:
        """True if the table must be measured again."""
        changed = {name: value for name, value in values.items() if value != getattr(self.settings, name)}
        if changed:
            self._given |= changed
            self._spots, self._checked_at = {}, None
            self._save()
        return bool(changed)

    def check(self, position: Position, pitch: Pitch, camera_status: CameraStatus) -> None:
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

    def view(self, camera_status: CameraStatus | None, pitch: Pitch | None) -> Record:
        settings, table, moved = (
            self.settings,
            camera_status and camera_status.table,
            bool(camera_status and self._moved(camera_status)),
        )
        spots = [*_spots(pitch)] if pitch else []
        errors = [self._spots[name]["error"] for name in spots if name in self._spots]
        worst = max(errors) if errors and len(errors) == len(spots) and not moved else None
        return {
            "given": {
                "pitch": settings.pitch_mm,
                "camera_height": settings.camera_height_mm,
                "corners": settings.corners_px,
            },
            "size_px": camera_status and camera_status.size_px,
            "table": table and {key: table[key] for key in ("corners_px", "camera", "fit")},
            "figures": camera_status.figures if camera_status else {},
            "advice": [*(camera_status.advice if camera_status else ()), *(["moved"] if moved else [])],
            "check": {
                "spots": {name: None if moved else self._spot(name) for name in spots},
                "worst": worst,
                "good": None if worst is None else worst <= GOOD_MM,
            },
        }

    def _spot(self, name: str) -> Record | None:
        found = self._spots.get(name)
        return found and found | {"good": found["error"] <= GOOD_MM}

    def _moved(self, camera_status: CameraStatus) -> bool:
        if not (self._checked_at and camera_status.table):
            return False
        shift_px = max(map(math.dist, self._checked_at, camera_status.table["corners_px"]))
        return bool(shift_px > MOVED_SHARE * camera_status.table["camera"]["size_px"][0])

    def _save(self) -> None:
        over = {name: getattr(self._settings, name) for name in FIELDS}
        body = {"source": self._source, "given": self._given, "over": over}
        self._event_log.append(
            [LogRow("", "set_up", body | {"spots": self._spots, "checked_at": self._checked_at})], True
        )


def _spots(pitch: Pitch) -> dict[str, tuple[float, float]]:
    """A penalty spot that was not found on the cloth has no known place to check against."""
    spots = {"centre": (pitch.centre_line.middle_at(0) if pitch.centre_line else 0.0, 0.0)}
    for end in End:
        if (line := pitch.goal_lines.get(end)) and (depth := pitch.markings.penalty_spot_mm):
            spots[end.name.lower()] = line.middle_at(0) + end * (line.width_mm / 2 - depth), 0.0
    return dict(sorted(spots.items(), key=lambda spot: spot[1]))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
