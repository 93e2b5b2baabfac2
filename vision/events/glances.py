"""Decides what happened when a base set off beside the ball, and the ball did not visibly turn."""

from __future__ import annotations

from collections.abc import Iterable

from rules.values.facts import Fact, NearMiss, Touch
from vision.events.figures import FigureMotion, PositionAt
from vision.events.trajectory import TrackSample, Trajectory, outline_at
from vision.parameters import PARAMETERS

P, HANDLING = PARAMETERS.collisions, PARAMETERS.handling


def glance_facts(
    motion: FigureMotion, at: float, ball: Trajectory, figures: Iterable[FigureMotion], position_at: PositionAt
) -> list[Fact]:
    """Return a touch if the ball can have sent the base. Otherwise return a near miss, and perhaps a flick."""
    number, place = motion.figure.id, outline_at(ball.place_at(at), ball.samples[-1].outline)
    near_miss = NearMiss(t=at, place=place, seen=False, probability=0.5, figure=number, other=None)
    if _outran(motion.path, at, ball, [each.path for each in figures if each is not motion and each.path.samples]):
        return [motion.flicked_after_all(position_at), near_miss]
    if not _came_to(ball, motion.path.between(at - P.same_glance_s, at)[0], at):
        return [near_miss]
    # A ball that sent the base half as far as it went itself would have been seen to turn.
    sent_mm = abs(motion.path.place_at(at + P.same_touch_s) - motion.path.place_at(at))
    came_mm = abs(ball.place_at(at) - ball.place_at(at - P.same_touch_s))
    glanced = sent_mm <= came_mm / 2 and motion.path.watched(at, at + P.same_touch_s)
    seen = glanced and not motion.set_off_at_a_hand and ball.watched(at - P.simultaneous_s, at + P.simultaneous_s)
    return [Touch(t=at, place=place, seen=seen, figure=number, struck=False, position=position_at(at))]


def _outran(base: Trajectory, at: float, ball: Trajectory, others: Iterable[Trajectory]) -> bool:
    """Return whether a base set off faster than the ball, or any figure behind the ball, could have sent it."""
    span_s = P.same_touch_s
    senders = [ball, *(path for path in others if abs(path.place_at(at) - ball.place_at(at)) < HANDLING.far_mm)]
    if not all(path.watched(at - span_s, at) for path in senders):
        return False
    fastest = max(path.top_speed(at - span_s, at + span_s) for path in senders)
    return base.travel(at, at + span_s) / span_s > P.most_gain * fastest + HANDLING.free_mm_s


def _came_to(ball: Trajectory, base: TrackSample, at: float) -> bool:
    """Return whether the ball was seen to approach a base. If not, its striker may have knocked the base."""
    start, stop = at - P.same_glance_s, at + P.same_glance_s
    first, nearest = ball.between(start, stop)[0], ball.nearest_approach(base.place, start, stop)
    touching = nearest < first.outline.radius + base.outline.radius + P.gap_mm
    return touching or first.apart(base) - nearest > P.gap_mm
