"""Whether there is a ball to judge."""

from __future__ import annotations

from rules.values.judgement import Doubt
from rules.values.position import Outline, Position


def ball_in_sight(position: Position) -> Outline | Doubt:
    """Return the ball's outline, or the reason why no verdict may depend on it."""
    if not position.steady:
        return Doubt.CAMERA
    if position.rival_balls:
        return Doubt.WHICH_BALL
    if position.ball is None or not position.ball.seen:
        return Doubt.BALL
    return position.ball.outline
