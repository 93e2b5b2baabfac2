"""Whether a goal may have been scored while no frames came: they were dropped, or the camera was being refitted."""

from __future__ import annotations

import math

import numpy as np

from rules.values.pitch import End, Pitch
from vision.events.trail import Step, velocity

BLACKOUT_S = 0.08  # long enough for a shot to go in and come out again
SHOT_MM_S = 8000.0
MOVED_MM = 40.0
NEAR_MOUTH_MM = 150.0  # the net drops a ball within this of the goal line's middle
STILL_MM_S = 60.0
AIM_ERROR_MM = 30.0


def goal_missed(pitch: Pitch, before: list[Step], first: Step, second: Step) -> End | None:
    """The goal that the ball may have come out of, from its sightings on either side of a blackout."""
    last, gap = before[-1], first.t - before[-1].t
    incoming = velocity(*before[-2:]) if len(before) > 1 else None
    run = np.zeros(2) if incoming is None else incoming * gap
    if any(math.dist(last.place + share * run, first.place) < MOVED_MM for share in (0, 0.5, 0.75, 1)):
        return None  # it stayed where it was, or rolled on
    end = End.RIGHT if first.outline.x > 0 else End.LEFT
    goal = pitch.goal_near(end)
    mouth, outgoing = (end * pitch.length_mm / 2, goal.middle_mm), velocity(first, second)
    if math.dist(last.place, mouth) + math.dist(mouth, first.place) > SHOT_MM_S * gap + goal.width_mm:
        return None
    if outgoing is None or math.hypot(*outgoing) < STILL_MM_S:
        return end if math.dist(first.place, mouth) < NEAR_MOUTH_MM else None
    if end * outgoing[0] >= 0:
        return None
    since = (first.outline.x - mouth[0]) / outgoing[0]
    from_mouth = goal.inside_posts(first.outline.y - outgoing[1] * since) > -AIM_ERROR_MM
    return end if from_mouth and since < 2 * gap else None
