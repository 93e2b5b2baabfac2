"""Finds whether a goal may have been scored while frames were dropped, or the camera was being refitted."""

from __future__ import annotations

from rules.values.pitch import End, Pitch
from vision.events.smoother import ChangePoint
from vision.events.trajectory import from_segment
from vision.parameters import PARAMETERS

P = PARAMETERS.lines


def goal_during_gap(pitch: Pitch, turn: ChangePoint) -> End | None:
    """Return the goal that the ball may have come out of, from its legs on either side of a gap in the frames."""
    last, first, outgoing = turn.before.place, turn.after.place, turn.outgoing
    gap = turn.after.t - turn.before.t
    if from_segment(first, last, last + turn.incoming * gap) < P.moved_mm:
        return None  # it stayed where it was, or rolled on
    end = End.RIGHT if first.real > 0 else End.LEFT
    goal = pitch.goal_near(end)
    mouth = complex(end * pitch.length_mm / 2, goal.middle_mm)
    if abs(last - mouth) + abs(mouth - first) > P.shot_mm_s * gap + goal.width_mm:
        return None
    if abs(outgoing) < PARAMETERS.handling.free_mm_s or len(turn.leg) < 2:
        return end if abs(first - mouth) < P.near_mouth_mm else None
    if end * outgoing.real >= 0:
        return None
    since = (first.real - mouth.real) / outgoing.real
    from_mouth = goal.inside_posts(first.imag - outgoing.imag * since) > -P.aim_error_mm
    return end if from_mouth and since < 2 * gap else None
