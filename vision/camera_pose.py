"""Keeps a calibration true while the camera is knocked, held in a hand, moved or covered."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

import calibration
from calibration import Camera, Hints, MovementDetector, NoPitchFound, Pose, PoseFilter, Table
from calibration.camera import Floats
from vision.frame import Frame

CHECK_LINES_S = 0.15
KNOCKED_SHARE = 0.2  # of the still pieces: when so many change at once, the lines are checked at once
STILL_PX = 0.35  # a camera that has moved less than this is where it was
FIXED_AFTER_S = (0.3, 3.0)  # of stillness: at first or after one knock, and once it has moved more than once
KNOCK_S = 0.5  # a knocked camera shakes no longer than this
RETRY_S = 0.08  # between attempts to follow a lost camera
SEARCH_AFTER_S, LONGEST_WAIT_S = 0.25, 4.0  # each search is slow, so the wait grows while the table stays out of view
NEW_PITCH_AFTER_S = 1.0  # the map has not fitted for this long: it may be another table
MAP_EVERY_S, MAP_SHIFT = 0.25, 0.06  # the map is added to at most this often, once the view has moved by this share
# A map from one small view is a little out of true, which shows as a stretch once the camera has moved far. That widens
# the sigma of lengths. Beyond this much, the pitch is measured afresh as soon as the ball is not moving.
MOST_STRETCH, REMEASURE_EVERY_S = 0.035, 1.0
SHUTTER_STRETCH = 0.008  # this much comes and goes with a rolling shutter, and the filter removes it
SIGMA_STEP = 0.2
HAND_SIGMA_MM = 0.15  # what blur and a rolling shutter add to the filter's own sigma

_TEST_POINTS = np.array([(0.15, 0.15), (0.85, 0.15), (0.5, 0.5), (0.15, 0.85), (0.85, 0.85)])  # shares of the picture


class CameraPoseTracker:
    """Checks a fixed camera now and then, and follows a moving one in every frame."""

    def __init__(self, table: Table, frame: Frame) -> None:
        self.use(table, frame)

    def use(self, table: Table, frame: Frame) -> None:
        """Start again from a calibration of this frame."""
        self.table = self._calibrated = table
        self._filter, self._pose, self._followed = PoseFilter(table.camera), Pose.exactly(table.camera), frame
        self._movement: MovementDetector | None = None  # only while the camera is taken to be fixed
        self._covered = False
        self._moved_at = self._checked_at = self._mapped_at = frame.t
        self._first_moved_at: float | None = None
        self._mapped_from = table.camera
        self._lost_at: float | None = None
        self._retry_at = self._search_at = -math.inf

    @property
    def fixed(self) -> bool:
        return self._movement is not None

    def holds(self, frame: Frame, changed_share: float) -> bool:
        """Return whether a fixed camera's lines show where they were. If they have moved, it is no longer fixed."""
        assert self._movement
        if self._covered or changed_share > KNOCKED_SHARE or frame.t - self._checked_at >= CHECK_LINES_S:
            self._checked_at, moved = frame.t, self._movement.moved(frame.y)
            self._covered = moved is None
            if moved:
                self._movement, self._moved_at = None, frame.t
            if moved is not False:
                return False
            self._followed = frame
        return True

    def follow(self, frame: Frame, hurry: bool) -> bool:
        """Update `table` to the pose of a moving camera in this frame. Return False if the pose is lost."""
        pose = self._find(frame)
        if pose is None:
            return False
        self._pose, self._followed, self._lost_at = pose, frame, None
        if _shift_px(self.table.camera, pose.camera) > STILL_PX:
            self._moved_at, self._first_moved_at = frame.t, self._first_moved_at or frame.t
            self.table = self._posed(pose, moving=True)
        in_hand = self._first_moved_at is not None and self._moved_at - self._first_moved_at > KNOCK_S
        if frame.t - self._moved_at >= FIXED_AFTER_S[in_hand]:
            if self._first_moved_at is not None:
                self.table, self._first_moved_at = self._posed(pose, moving=False), None
            self._movement, self._checked_at = MovementDetector(self.table, frame.y), frame.t
        if not hurry and frame.t - self._mapped_at >= MAP_EVERY_S:
            self._extend_map(frame)
        return True

    def recalibrate(self, frame: Frame) -> Table | None:
        """Calibrate afresh after `follow` has failed, if an attempt is due and the picture shows a pitch."""
        resized = frame.size_px != self.table.camera.size_px
        if self._lost_at is None or frame.t < self._search_at:
            return None
        lost_s = frame.t - self._lost_at
        self._search_at = frame.t + min(SEARCH_AFTER_S + lost_s, LONGEST_WAIT_S)
        return self._calibrate(frame) if resized or lost_s > NEW_PITCH_AFTER_S else None

    def remeasure(self, frame: Frame) -> Table | None:
        """Calibrate afresh after `follow` has succeeded, if the camera has moved too far for its map to stay true."""
        if self._stretch(self.table.camera) < MOST_STRETCH or frame.t < self._search_at:
            return None
        self._search_at = frame.t + REMEASURE_EVERY_S
        return self._calibrate(frame)

    def _stretch(self, camera: Camera) -> float:
        return math.dist(camera.stretch, self._calibrated.camera.stretch)

    def _calibrate(self, frame: Frame) -> Table | None:
        known = self._calibrated.pitch
        try:
            table = calibration.calibrate(frame.rgb(), Hints((known.length_mm, known.width_mm)), self.table.camera)
        except NoPitchFound:
            return None
        pitch = replace(table.pitch, scale_sigma=max(known.scale_sigma, table.pitch.scale_sigma))
        return replace(table, pitch=pitch, size_from=self.table.size_from, warnings=self.table.warnings)

    def _find(self, frame: Frame) -> Pose | None:
        t, pose = frame.t, None
        if frame.size_px == self.table.camera.size_px:
            if t >= self._retry_at:
                interval_s = t - self._followed.t
                pose = self._filter.follow(self._pose, self.table.paint, self._followed.y, frame.y, interval_s)
            if pose is None and self._lost_at is not None and t >= self._search_at:
                with suppress(NoPitchFound):
                    pose = calibration.refit(self.table, frame.rgb(), frame.y)
        if pose is None and self._lost_at is None:
            self._lost_at, self._search_at = t, t + SEARCH_AFTER_S
        if pose is None and t >= self._retry_at and t - (self._lost_at or t) > SEARCH_AFTER_S:
            self._retry_at = t + RETRY_S
        return pose

    def _posed(self, pose: Pose, moving: bool) -> Table:
        """Return the table from this pose. A zoom looks like a step closer, so either widens the height's sigma."""
        first, camera = self._calibrated, pose.camera
        nearer = math.log(camera.focal_px / camera.height_mm * first.camera.height_mm / first.camera.focal_px)
        sigmas = first.place_sigma_mm, pose.sigma_mm(_in_view(camera)), HAND_SIGMA_MM * moving
        pitch, stretch = self.table.pitch, self._stretch(camera)
        scale_sigma = math.hypot(first.pitch.scale_sigma, stretch if stretch > SHUTTER_STRETCH else 0)
        if _with_hysteresis(pitch.scale_sigma, scale_sigma) > pitch.scale_sigma:
            pitch = replace(pitch, scale_sigma=scale_sigma)
        height_sigma = math.hypot(first.height_sigma, min(pose.zoom_sigma, abs(nearer) / 2))
        return replace(
            self.table,
            pitch=pitch,
            camera=camera,
            place_sigma_mm=_with_hysteresis(self.table.place_sigma_mm, math.hypot(*sigmas)),
            height_sigma=_with_hysteresis(self.table.height_sigma, height_sigma),
        )

    def _extend_map(self, frame: Frame) -> None:
        camera = self.table.camera
        if _shift_px(self._mapped_from, camera) > MAP_SHIFT * max(camera.size_px):
            self._mapped_at, self._mapped_from = frame.t, camera
            self.table = calibration.extend_map(self.table, frame.rgb(), frame.y, self._pose.sigma_mm(_in_view(camera)))


def _with_hysteresis(before: float, now: float) -> float:
    """Keep the old sigma unless it has changed much, since each change has every piece logged again."""
    return before if abs(now - before) < SIGMA_STEP * before else now


def _in_view(camera: Camera) -> Floats:
    return camera.to_cloth(_TEST_POINTS * camera.size_px)


def _shift_px(before: Camera, after: Camera) -> float:
    """Return how far the cloth has moved in the picture, at most. What is near the horizon is left out."""
    places = _in_view(before)
    places = places[np.linalg.norm(before.parallax(places), axis=1) < 5]
    return float(np.linalg.norm(after.to_pixels(places) - before.to_pixels(places), axis=1).max(initial=0))
