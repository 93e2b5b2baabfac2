"""Rule 7.1.1, as far as one position shows it."""

from __future__ import annotations

from math import hypot

from rules.conditions.gaps import nearer_end, over_goal_line
from rules.conditions.margin import Margin, judge, least
from rules.values.judgement import RULED_OUT, Judgement, Limit
from rules.values.pitch import GOAL_DEPTH_MM, GOAL_WIDTH_MM, Pitch
from rules.values.position import Outline
from rules.values.readings import Readings

POST_SIGMA_MM = 2.5  # the posts are not measured, and a goal is centred by eye
BACK_SIGMA_MM = 5.0  # goals are 50 to 70 mm deep, so a ball in that range may be in the net or behind it


def in_goal(ball: Outline, pitch: Pitch, readings: Readings) -> Judgement:
    """7.1.1: the ball is wholly across the goal line, between the posts and not behind the net."""
    over = over_goal_line(ball, nearer_end(ball), pitch, readings)
    # A ball cannot share a place with the side netting, so its centre tells which side of it the ball is on.
    post_sigma = hypot(POST_SIGMA_MM, ball.sigma, pitch.scale_sigma * ball.y)
    between_posts = Margin.measured(GOAL_WIDTH_MM / 2 - abs(ball.y), post_sigma, Limit.GOAL_FRAME, readings)
    if between_posts.surely_no:
        return RULED_OUT
    line = judge(over, readings)
    if over.surely_no or line.margin_mm is None or line.sigma_mm is None:
        return line
    deepest_centre_mm = GOAL_DEPTH_MM - ball.radius
    before_back = Margin.measured(
        deepest_centre_mm - (line.margin_mm + ball.radius),
        hypot(BACK_SIGMA_MM, line.sigma_mm),
        Limit.GOAL_FRAME,
        readings,
    )
    in_frame = least([between_posts, before_back])
    if in_frame.surely_no:
        return RULED_OUT
    return line if in_frame.surely_yes else judge(in_frame, readings)
