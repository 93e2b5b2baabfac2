"""Keeps a calibration true while the camera is knocked, held in a hand, moved or covered."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import calibration
from calibration import Hints, LineWatch, NoPitchFound, Sway, Table
from calibration.camera import Floats
from vision.frame import Frame

CHECK_LINES_S = 0.15
KNOCKED_SHARE = 0.2  # of the still pieces: when so many change at once, the lines are checked at once
REFIT_AFTER_S = 0.25  # a knocked camera shakes about this long
LONGEST_WAIT_S = 4.0  # each search is slow, so the wait grows to this while the table stays out of view
NEW_LENS_AFTER_S = 1.0  # no pose has fitted for this long: the picture may have been zoomed
HAND_HELD_S = 1.0  # a camera that moves again this soon after a fit is in a hand; one as long still is not
STILL_PX = 0.4
MOST_DRIFT = 0.02  # of the pitch's length. Further, and a piece's lean would be wrong by a quarter of a millimetre
SWAY_SIGMA_MM = 0.35  # that, and the error of following it


class Fit(NamedTuple):
    table: Table
    same_pitch: bool  # only the camera's pose is new


class CameraPoseTracker:
    def __init__(self, table: Table, hints: Hints, frame: Frame) -> None:
        self._hints, self._firm_sigma_mm = hints, table.place_sigma_mm
        self._sway: Sway | None = None
        self._stirred_at, self._stirred_to = frame.t, np.zeros((4, 2))
        self._shaken_until = -math.inf  # if it was only knocked, it moves no more after this
        self._settle(table, frame)

    def _settle(self, table: Table, frame: Frame) -> None:
        self.table, self._fitted, self._watch = table, frame, LineWatch(table, frame.y)
        self._checked_at = frame.t
        self._lost_at: float | None = None
        self._search_at = -math.inf
        self._covered = False

    def rescaled(self, table: Table) -> None:
        self.table, self._firm_sigma_mm = (
            table,
            self._firm_sigma_mm * table.pitch.length_mm / self.table.pitch.length_mm,
        )

    def view(self, frame: Frame, hurry: bool) -> Frame | None:
        """The frame as the table's camera would have taken it. None when that takes a `refit`, or must wait for one."""
        if frame.size_px != self.table.camera.size_px:
            return None
        if self._sway is None:
            return frame if self._lost_at is None else None
        motion = self._sway.follow(frame.y)
        if motion is None:
            self._lose(frame.t)
            return None
        self._lost_at, shifts = None, self._sway.corner_shifts_px
        if self.table.place_sigma_mm <= self._firm_sigma_mm:
            self.table = self._table_of(self.table, hand_held=True)
        if np.abs(shifts - self._stirred_to).max() > STILL_PX:
            self._stirred_at, self._stirred_to = frame.t, shifts
        if hurry and self._only_knocked:  # steadying every frame would cost the play that follows
            self._search_at = max(self._search_at, self._stirred_at + REFIT_AFTER_S)
            return None
        stale = _longest(shifts) > MOST_DRIFT * self._length_px or self._has_settled(frame.t)
        return None if stale and frame.t >= self._search_at else frame.warped(motion)

    @property
    def _only_knocked(self) -> bool:
        return self._stirred_at <= self._shaken_until

    def _has_settled(self, t: float) -> bool:
        return t - self._stirred_at >= (REFIT_AFTER_S if self._only_knocked else HAND_HELD_S)

    def holds(self, view: Frame, changed_share: float) -> bool:
        """Whether the lines still show where the calibration has them."""
        due = self._covered or changed_share > KNOCKED_SHARE or view.t - self._checked_at >= CHECK_LINES_S
        if self._sway or not due:
            return True
        self._checked_at, moved = view.t, self._watch.moved(view.y)
        self._covered = moved is None
        if moved:
            self._lose(view.t)
            if view.t - self._fitted.t < HAND_HELD_S:
                self._sway, self._stirred_at = Sway(self.table, self._fitted.y), view.t
                self._shaken_until = view.t + REFIT_AFTER_S
        return moved is False

    def refit(self, frame: Frame) -> Fit | None:
        """None until the camera has settled and the pitch is found again."""
        resized = frame.size_px != self.table.camera.size_px
        if resized:
            self._lose(frame.t)
        if frame.t < self._search_at:
            return None
        lost_s = 0.0 if self._lost_at is None else frame.t - self._lost_at
        fit = None if resized else self._new_pose(frame)
        if fit is None and (resized or lost_s > NEW_LENS_AFTER_S):
            fit = self._new_calibration(frame)
        if fit is None:
            self._search_at = frame.t + min(REFIT_AFTER_S + lost_s, LONGEST_WAIT_S)
            return None
        hand_held = self._sway is not None and (self._lost_at is not None or not self._has_settled(frame.t))
        self._settle(self._table_of(fit.table, hand_held), frame)
        self._sway, self._stirred_at = Sway(self.table, frame.y) if hand_held else None, frame.t
        self._shaken_until = -math.inf
        return Fit(self.table, fit.same_pitch)

    def _table_of(self, table: Table, hand_held: bool) -> Table:
        return replace(table, place_sigma_mm=math.hypot(self._firm_sigma_mm, SWAY_SIGMA_MM * hand_held))

    @property
    def _length_px(self) -> float:
        corners = self.table.corners_px
        return _longest(corners - np.roll(corners, 1, axis=0))

    def _lose(self, t: float) -> None:
        if self._lost_at is None:
            self._lost_at, self._search_at = t, t + REFIT_AFTER_S

    def _new_pose(self, frame: Frame) -> Fit | None:
        try:
            return Fit(calibration.refit(self.table, frame.y, frame.rgb), same_pitch=True)
        except NoPitchFound:
            return None

    def _new_calibration(self, frame: Frame) -> Fit | None:
        known = self.table.pitch
        try:
            table = calibration.calibrate(
                frame.rgb(), Hints((known.length_mm, known.width_mm), self._hints.camera_height_mm)
            )
        except NoPitchFound:
            return None
        self._firm_sigma_mm = table.place_sigma_mm
        pitch = replace(table.pitch, scale_sigma=max(known.scale_sigma, table.pitch.scale_sigma))
        return Fit(replace(table, pitch=pitch, size_from=self.table.size_from), same_pitch=False)


def _longest(vectors: Floats) -> float:
    return float(np.linalg.norm(vectors, axis=1).max())
