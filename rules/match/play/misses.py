"""Whether a flick that was not seen to reach the ball surely missed it (5.1.2)."""

from __future__ import annotations

from itertools import pairwise
from math import ceil, hypot

from rules.conditions.gaps import outside_boundary
from rules.match.ground import Ground
from rules.match.play.legs import GRAZE_MM
from rules.match.state import Run
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Rest
from rules.values.position import Outline

BALL_STEPS = 40  # the most places at which a rolling ball's path is tried
BALL_STEP_MM = 3.0


def ball_hidden(rest: Rest) -> bool:
    ball = rest.position.ball
    return ball is None or not ball.seen or bool(rest.position.rival_balls)


def put_back(run: Run, ground: Ground) -> bool:
    """2.1.1: a figure that comes from outside the lines, under a hand, is most likely being replaced."""
    return not run.seen and outside_boundary(run.origin, ground.pitch, ground.readings).mm > 0


def may_have_grazed(run: Run, rest: Rest, ground: Ground) -> bool:
    """Its path came within measuring error of the ball, or of the path of a rolling one."""
    if rest.position.ball is None:
        return True
    now = rest.position.ball.outline
    then = run.before.ball.outline if run.before.ball else now
    steps = min(max(ceil(apart(then, now) / BALL_STEP_MM), 1), BALL_STEPS)
    balls = [_between(then, now, n / steps) for n in range(steps + 1)]
    sigma = hypot(max(run.origin.sigma, rest.place.sigma), max(then.sigma, now.sigma))
    reach = now.radius + rest.place.radius + GRAZE_MM + ground.readings.sure_sigmas * sigma
    return any(_distance(ball, *leg) < reach for leg in pairwise(_path(run, rest)) for ball in balls)


def _path(run: Run, rest: Rest) -> list[Outline]:
    """It turns a base short of each figure that it hits."""
    places = [run.origin]
    for hit in run.hits:
        contact_mm = run.origin.radius + hit.place.radius
        places.append(_between(hit.place, places[-1], contact_mm / max(apart(hit.place, places[-1]), contact_mm, 1e-6)))
    return [*places, rest.place]


def _between(start: Outline, stop: Outline, share: float) -> Outline:
    return replace(start, x=start.x + share * (stop.x - start.x), y=start.y + share * (stop.y - start.y))


def _distance(ball: Outline, start: Outline, stop: Outline) -> float:
    dx, dy = stop.x - start.x, stop.y - start.y
    share = ((ball.x - start.x) * dx + (ball.y - start.y) * dy) / max(dx * dx + dy * dy, 1e-6)
    return apart(ball, _between(start, stop, min(max(share, 0.0), 1.0)))
