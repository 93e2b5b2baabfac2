"""Rule 2.4.1: whether a figure is far enough from the ball."""

from __future__ import annotations

from math import hypot

from rules.conditions.margin import Margin, judge
from rules.values.judgement import Doubt, Judgement, Limit
from rules.values.pitch import Pitch
from rules.values.position import Figure, Outline
from rules.values.readings import Readings

DISTANCE_MM = 90.0


def ring_radius(ball: Outline, readings: Readings) -> float:
    """The radius of the circle round the ball's centre that figures must keep out of."""
    return DISTANCE_MM + (ball.radius if readings.distance_between_edges else 0.0)


def distance(figure: Figure, ball: Outline, pitch: Pitch, readings: Readings) -> Judgement:
    """2.4.1: the figure gives distance when it is 90 mm or more from the ball."""
    if not figure.seen:
        return Judgement.unseen(Doubt.FIGURE)
    base = figure.outline
    apart = hypot(base.x - ball.x, base.y - ball.y)
    mm = apart - ring_radius(ball, readings) - (base.radius if readings.distance_between_edges else 0.0)
    sigma = hypot(base.sigma, ball.sigma, pitch.scale_sigma * apart)
    return judge(Margin.measured(mm, sigma, Limit.BALL, readings), readings)
