"""Rule 7.1.1, as far as one position shows it."""

from __future__ import annotations

from math import hypot

from rules.conditions.gaps import nearer_end, over_goal_line
from rules.conditions.margin import Margin, judge, least
from rules.values.judgement import RULED_OUT, Judgement, Limit
from rules.values.pitch import USUAL_GOAL, Pitch
from rules.values.position import Outline
from rules.values.readings import Readings


def in_goal(ball: Outline, pitch: Pitch, readings: Readings) -> Judgement:
    """7.1.1: the ball is wholly across the goal line, between the posts and not behind the net."""
    over, goal = over_goal_line(ball, nearer_end(ball), pitch, readings), pitch.goal_near(ball.x)
    # A ball cannot share a place with the side netting, so its centre tells which side of it the ball is on.
    post_sigma = hypot(
        goal.post_sigma_mm, ball.sigma, pitch.scale_sigma * ball.y * (goal.post_sigma_mm >= USUAL_GOAL.post_sigma_mm)
    )
    between_posts = Margin.measured(goal.inside_posts(ball.y), post_sigma, Limit.GOAL_FRAME, readings)
    if between_posts.surely_no:
        return RULED_OUT
    line = judge(over, readings)
    if over.surely_no or line.margin_mm is None or line.sigma_mm is None:
        return line
    # Likewise the ball's centre lies a radius short of the back of the net or a radius beyond it, so less doubt is
    # left.
    depth_sigma = max(hypot(goal.depth_sigma_mm, line.sigma_mm) - ball.radius / readings.sure_sigmas, line.sigma_mm)
    before_back = Margin.measured(
        goal.depth_mm - (line.margin_mm + ball.radius), depth_sigma, Limit.GOAL_FRAME, readings
    )
    in_frame = least([between_posts, before_back])
    if in_frame.surely_no:
        return RULED_OUT
    return line if in_frame.surely_yes else judge(in_frame, readings)
