"""Recognising a restart from where the ball stands (4.2.5, 13.2.6, 14.2.6, 15.2.1)."""

from __future__ import annotations

from math import hypot

from rules.values.calls import Call, Restart
from rules.values.pitch import Pitch
from rules.values.position import Outline

BY_HAND_MM = 15.0  # how far from its proper place a ball may be put
CORNER_ARC_MM = 30.0  # the largest usual radius
GOAL_AREA_MM = (70.0, 260.0)  # the largest usual depth and width, for a cloth on which it was not found


def set_pieces_at(ball: Outline, awarded: Call | None, pitch: Pitch) -> tuple[Restart | None, ...]:
    """What it would be to strike a ball from here, when it has been dead or its past is unknown. None is open play."""
    suited = _suited(ball, pitch)
    if awarded and awarded.restart in suited:
        return (awarded.restart,) if awarded.query is None else (awarded.restart, None)
    return (*suited, None)


def _suited(ball: Outline, pitch: Pitch) -> tuple[Restart, ...]:
    to_end, to_side = pitch.length_mm / 2 - abs(ball.x), pitch.width_mm / 2 - abs(ball.y)
    depth = pitch.markings.goal_area_depth_mm or GOAL_AREA_MM[0]
    width = pitch.markings.goal_area_width_mm or GOAL_AREA_MM[1]
    suits = {
        Restart.KICK_OFF: hypot(ball.x, ball.y) < BY_HAND_MM,
        Restart.CORNER_FLICK: hypot(to_end, to_side) < CORNER_ARC_MM + BY_HAND_MM,
        Restart.FLICK_IN: abs(to_side) < BY_HAND_MM,
        Restart.GOAL_FLICK: to_end < depth + BY_HAND_MM and abs(ball.y) < width / 2 + BY_HAND_MM,
    }
    return tuple(restart for restart, suited in suits.items() if suited)
