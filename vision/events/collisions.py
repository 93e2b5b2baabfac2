"""Finds what the ball hit at a change point of its path."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable
from typing import NamedTuple

from calibration import Camera
from rules.values.copying import replace
from rules.values.facts import Obstacle, Touch
from rules.values.pitch import Pitch
from rules.values.position import Position, Role
from vision.events.figures import FigureMotion, FigureState
from vision.events.flight import lean
from vision.events.set_off import ROW_S
from vision.events.smoother import ChangePoint
from vision.events.trajectory import Trajectory
from vision.parameters import PARAMETERS

P = PARAMETERS.collisions


class FigureHit(NamedTuple):
    motion: FigureMotion
    probability: float  # that it was this figure, and no other


def figure_hit(turn: ChangePoint, figures: Iterable[FigureMotion], camera: Camera) -> FigureHit | None:
    """Return the figure that was at the ball when it turned. A resting ball needs one that moved."""
    weights = {motion: weight for motion in figures if (weight := _weight(turn, motion))}
    best = max(weights, key=lambda motion: math.prod(weights[motion]), default=None)
    if best is None:
        return None
    share = math.prod(weights[best]) / sum(map(math.prod, weights.values()))
    otherwise = P.landing_weight if turn.incoming and _may_be_a_landing(turn, camera) else P.unseen_weight
    reaches, _ = weights[best]
    most = PARAMETERS.handling.decided_chance if _passed_clear(turn, best) else 1.0
    return FigureHit(best, min(share * reaches / (reaches + otherwise), most))


def _passed_clear(turn: ChangePoint, motion: FigureMotion) -> bool:
    """Return whether a figure's path bent too little to have reached the place where the rolling ball turned."""
    if motion.figure.role is Role.KEEPER or not turn.incoming:
        return False
    path, reach = motion.path, turn.before.outline.radius + motion.figure.outline.radius
    gap = path.nearest_approach(turn.place, turn.before.t - 2 * ROW_S, turn.after.t + 2 * ROW_S) - reach
    return gap > P.most_standing_gap_mm + 2 * turn.sigma + path.corner_mm(turn.t)


def _may_be_a_landing(turn: ChangePoint, camera: Camera) -> bool:
    """Return whether a landing explains the turn: the ball seems to veer away from the camera, and hardly slows."""
    climb = (turn.outgoing - turn.incoming) / (lean(camera, turn.place) or 1)
    return (
        abs(turn.incoming) > PARAMETERS.height.grounded_mm_s and 2 * abs(climb.imag) < climb.real < P.fastest_fall_mm_s
    )


def _weight(turn: ChangePoint, motion: FigureMotion) -> tuple[float, float] | None:
    """Return how well a figure's path reaches the ball, and how well its place and motion explain the turn."""
    figure, path = motion.figure, motion.path
    start, stop = turn.before.t - 2 * ROW_S, turn.after.t + 2 * ROW_S
    if not path.samples or motion.state is FigureState.CARRIED:
        return None
    keeper = figure.role is Role.KEEPER
    reach = turn.before.outline.radius + (P.keeper_reach_mm if keeper else figure.outline.radius)
    gap = path.nearest_approach(turn.place, start, stop) - reach
    if gap > P.longest_corner_mm:
        return None
    # Its path bends at the ball too, so the straight line between two samples cuts the corner.
    travel = min(path.travel(start - 4 * ROW_S, stop + 4 * ROW_S), P.longest_corner_mm)
    sigma = P.gap_sigma_mm + turn.sigma + P.corner_share * travel
    reaches = math.exp(-((max(gap - P.gap_mm, 0) / sigma) ** 2) / 2)
    stood = motion.stood_at(turn.t)
    driven_off = (
        stood is not None and ((path.samples[-1].place - stood.place) / (turn.place - stood.place or 1)).real <= 0
    )
    if reaches < P.least_weight or (not turn.incoming and (driven_off or not travel)):
        return None
    velocity_change = turn.outgoing - turn.incoming
    aside = path.nearest_approach(turn.place - reach * velocity_change / (abs(velocity_change) or 1.0), start, stop)
    behind = 1 / (1 + (aside / math.hypot(P.normal_sigma_mm, sigma)) ** 2) ** 2
    came_up = path.travel(start - 4 * ROW_S, turn.t) > PARAMETERS.handling.least_move_mm
    return reaches, behind * (P.moving_weight if came_up else 1)


def came_to_it(by: FigureMotion, turn: ChangePoint) -> bool:
    """Return whether the figure was moving. It may be flicked at a rolling ball, and reach it, between two frames."""
    if (stood := by.stood_at(turn.t)) is None:
        return abs(turn.t - by.pushed_at) > P.same_touch_s and not by.had_stopped(turn.t)
    way = turn.place - stood.place
    gap = abs(way) - turn.before.outline.radius - stood.outline.radius
    went_to_it = ((by.path.place_at(turn.after.t + 4 * ROW_S) - stood.place) / way).real > 0
    return went_to_it and gap > P.gap_mm + 2 * turn.sigma


def sped_up(turn: ChangePoint) -> bool:
    """Return whether the ball left faster than it came, which no standing piece can make it do."""
    return abs(turn.outgoing) > P.speed_gain * abs(turn.incoming) + PARAMETERS.handling.free_mm_s / 2


def unsure_if_apart(touch: Touch, path: Trajectory) -> Touch:
    """Mark a standing figure's touch as unsure if it stood clear of the ball, which may only have landed beside it."""
    figure = next((each for each in touch.position.figures if each.id == touch.figure), None)
    if touch.struck or figure is None or figure.role is not Role.FIELD or figure.lying:
        return touch
    base, ball = figure.outline, touch.place
    reach = base.radius + ball.radius + P.most_standing_gap_mm
    if path.samples:  # in a video with repeated frames, times are rounded, which moves the turn along the ball's path
        rounded_s = path.samples[-1].timing_s - PARAMETERS.smoothing.timing_sigma_s
        reach += rounded_s * path.top_speed(touch.t - P.simultaneous_s, touch.t)
    apart = math.dist((base.x, base.y), (ball.x, ball.y)) > reach
    return replace(touch, seen=False) if apart else touch


def obstacle_hit(turn: ChangePoint, pitch: Pitch) -> Obstacle | None:
    x, y, radius = turn.place.real, turn.place.imag, turn.before.outline.radius
    beyond_end, beyond_side, goal = abs(x) - pitch.length_mm / 2, abs(y) - pitch.width_mm / 2, pitch.goal_near(x)
    slack = turn.sigma + abs(turn.incoming) * turn.before.timing_s
    if math.hypot(beyond_end, goal.inside_posts(y)) < radius + P.post_reach_mm + slack:
        return Obstacle.GOAL_FRAME
    if 0 < beyond_end < goal.deepest_mm + radius and goal.inside_posts(y) > -radius:
        return Obstacle.NET
    return Obstacle.BARRIER if max(beyond_end, beyond_side) > 2 * radius else None


def hit_something_unseen(turn: ChangePoint, position: Position, pitch: Pitch, camera: Camera) -> bool:
    """Return whether a turn on the pitch, with no figure found at it, is more than a landing or an error.

    A plain blow is, wherever it comes: a hidden figure may have been flicked from afar. A lesser turn needs a hidden
    figure, a goalkeeper or its rod near it.
    """
    x, y = abs(turn.place.real) - pitch.length_mm / 2, turn.place.imag
    if max(x, abs(y) - pitch.width_mm / 2) > 0:
        return False
    slower, faster = sorted((abs(turn.incoming), abs(turn.outgoing)))
    rolls_on = slower > PARAMETERS.handling.free_mm_s
    swerved = rolls_on and abs(cmath.phase(turn.outgoing / turn.incoming)) > P.swerve_rad
    jolted = faster > P.driven_gain * slower
    plain = turn.confirmed and turn.watched and abs(turn.outgoing - turn.incoming) > P.least_blow_mm_s
    if plain and (swerved or jolted) and not _may_be_a_landing(turn, camera):
        return True
    unsure = [complex(f.outline.x, f.outline.y) for f in position.figures if not f.seen or f.role is Role.KEEPER]
    near = math.hypot(x, y) < P.unseen_near_mm or any(abs(each - turn.place) < P.unseen_near_mm for each in unsure)
    driven_on = rolls_on and jolted and sped_up(turn) and faster > PARAMETERS.height.grounded_mm_s
    return near and (driven_on or swerved)
