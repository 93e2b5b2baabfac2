"""Rule 7.1.2: whether the ball is wholly in a shooting area."""

from __future__ import annotations

from rules.conditions.gaps import inside_shooting_line, nearer_end
from rules.conditions.margin import judge
from rules.values.judgement import Judgement
from rules.values.pitch import Pitch
from rules.values.position import Outline
from rules.values.readings import Readings


def shootable(ball: Outline, pitch: Pitch, readings: Readings) -> Judgement:
    """7.1.2: cloth shows between the ball and the nearer shooting line, with the ball on the goal side."""
    return judge(inside_shooting_line(ball, nearer_end(ball), pitch, readings), readings)
