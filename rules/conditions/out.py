"""Rule 4.3.2: whether the ball is out of play."""

from __future__ import annotations

from rules.conditions.gaps import outside_boundary
from rules.conditions.margin import judge
from rules.values.judgement import Judgement
from rules.values.pitch import Pitch
from rules.values.position import Outline
from rules.values.readings import Readings


def out(ball: Outline, pitch: Pitch, readings: Readings) -> Judgement:
    """4.3.2: the ball is wholly across a touchline or goal line. One that overhangs any part of a line is in."""
    return judge(outside_boundary(ball, pitch, readings), readings)
