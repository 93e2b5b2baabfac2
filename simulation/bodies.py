"""The two players' arms, which reach for each piece before it is flicked or carried, and occlude the table."""

from __future__ import annotations

import random
from bisect import bisect_right
from typing import NamedTuple

import cv2
import numpy as np

from simulation.history import History, Reach
from simulation.physics import HALF_WIDTH_MM, WAYS

SIDES = {"home": -1, "away": 1}  # the sign of y where each player stands
TRAVEL_S = 0.3  # from beside the table to a piece
FINGER_MM, HAND_MM, FOREARM_MM, HEAD_MM = 9.0, 36.0, 38.0, 100.0  # radii
FAR_REACH_MM, LEAN_ODDS = 520.0, 0.3  # a player who reaches further may lean a head over the table
CELL_MM = 4.0


class ArmPose(NamedTuple):
    t: float
    fingertip: complex
    pointing: complex
    lean: float  # from 0 to 1


class Bodies:
    def __init__(self, history: History, rng: random.Random) -> None:
        self._poses = {team: _poses(history, team, rng) for team in WAYS}

    def pose(self, team: str, t: float) -> ArmPose | None:
        """Return the player's arm at time `t`, or None while the player stands back."""
        poses = self._poses[team]
        index = bisect_right(poses, t, key=lambda each: each.t)
        if not 0 < index < len(poses):
            return None
        a, b = poses[index - 1], poses[index]
        share = (t - a.t) / (b.t - a.t)
        fingertip, pointing = (
            a.fingertip + share * (b.fingertip - a.fingertip),
            a.pointing + share * (b.pointing - a.pointing),
        )
        if abs(fingertip.imag) > HALF_WIDTH_MM + 140:
            return None
        return ArmPose(t, fingertip, pointing / (abs(pointing) or 1.0), a.lean + share * (b.lean - a.lean))

    def draw(self, t: float, mask: np.typing.NDArray[np.uint8]) -> None:
        """Draw both players onto an occlusion mask of CELL_MM cells, centred on the centre spot."""
        middle = complex(*mask.shape[::-1]) / 2

        def cell(place: complex) -> tuple[int, int]:
            at = middle + place.conjugate() / CELL_MM
            return int(at.real), int(at.imag)

        for team, side in SIDES.items():
            if pose := self.pose(team, t):
                finger, knuckle, wrist = (pose.fingertip - mm * pose.pointing for mm in (FINGER_MM, 70, 120))
                shoulder = complex(wrist.real - 120 * pose.pointing.real, side * (HALF_WIDTH_MM + 300))
                parts = [(finger, knuckle, FINGER_MM), (knuckle, wrist, HAND_MM), (wrist, shoulder, FOREARM_MM)]
                parts += [(shoulder, shoulder + (wrist - shoulder) * pose.lean / 2, HEAD_MM)] * (pose.lean > 0)
                for start, stop, radius in parts:
                    cv2.line(mask, cell(start), cell(stop), (1,), round(2 * radius / CELL_MM))


def _poses(history: History, team: str, rng: random.Random) -> list[ArmPose]:
    poses: list[ArmPose] = []
    reaches = sorted(reach for reach in history.reaches if reach.team == team)
    for reach, following in zip(reaches, [*reaches[1:], None], strict=False):
        free_at = poses[-1].t if poses else -1.0
        at_it = _at_the_piece(history, reach, rng)
        arrives = min(max(reach.t - rng.uniform(0.15, 0.5), free_at + 0.12), reach.t - 0.01)
        if arrives - free_at > 2 * TRAVEL_S:
            poses += [_withdrawn(poses[-1], free_at + TRAVEL_S, team)] if poses else []
            poses.append(_withdrawn(at_it[0], arrives - TRAVEL_S, team))
        leaves = min(reach.until + rng.uniform(0.08, 0.35), following.t - 0.15 if following else reach.until + 0.2)
        for pose in (at_it[0]._replace(t=arrives), *at_it, at_it[-1]._replace(t=leaves)):
            poses += [pose] * (not poses or pose.t > poses[-1].t)
    return [*poses, _withdrawn(poses[-1], poses[-1].t + TRAVEL_S, team)] if poses else []


def _at_the_piece(history: History, reach: Reach, rng: random.Random) -> list[ArmPose]:
    """Return the arm's poses at a piece: behind the base for a flick, or over or beside it for a carry."""
    inwards = complex(rng.gauss(0, 0.3), -SIDES[reach.team])
    pointing = reach.heading + 0.5 * inwards
    pointing, behind_mm = pointing / abs(pointing), rng.uniform(4, 12) if reach.heading else rng.choice((-50, 6, 25))
    times = [reach.t + (reach.until - reach.t) * n / 6 for n in range(1 if reach.heading else 7)]
    places = [(t, place) for t in times if (place := history.at(reach.piece, t).place) is not None]
    _, first = places[0]
    far = HALF_WIDTH_MM - SIDES[reach.team] * first.imag > FAR_REACH_MM
    lean = float(far and rng.random() < LEAN_ODDS)
    return [ArmPose(t, place - behind_mm * pointing, pointing, lean) for t, place in places]


def _withdrawn(pose: ArmPose, t: float, team: str) -> ArmPose:
    side = SIDES[team]
    return ArmPose(t, complex(pose.fingertip.real, side * (HALF_WIDTH_MM + 160)), -side * 1j, 0.0)
