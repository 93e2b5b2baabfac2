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
    watched = ball.watched(at - P.simultaneous_s, at + P.simultaneous_s)
    seen = watched and _gave_momentum(ball, motion.path, at) and not motion.set_off_at_a_hand
    return [Touch(t=at, place=place, seen=seen, figure=number, struck=False, position=position_at(at))]


def _gave_momentum(ball: Trajectory, base: Trajectory, at: float) -> bool:
    """Return whether the ball's velocity changed by as much as the base's, as a lighter piece's must."""
    span_s, there = P.same_touch_s, ball.place_at(at)
    came, went = there - ball.place_at(at - span_s), ball.place_at(at + span_s) - there
    sent_mm, error_mm = abs(base.place_at(at + span_s) - base.place_at(at)), abs(came) / 4
    return base.watched(at, at + span_s) and sent_mm <= min(abs(came), abs(came - went) + error_mm)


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
