"""Each restart: where the ball goes, how it is recognised, and what its set-up must be."""

from __future__ import annotations

from collections.abc import Mapping

from rules.restarts.corner_flick import CORNER_FLICK
from rules.restarts.flick_in import FLICK_IN
from rules.restarts.free_flick import DIRECT_FREE_FLICK, FREE_FLICK
from rules.restarts.goal_flick import GOAL_FLICK
from rules.restarts.kick_off import KICK_OFF
from rules.restarts.penalty_flick import PENALTY_FLICK
from rules.restarts.procedure import Procedure
from rules.values.calls import Restart

# A ball in a corner also lies on a touchline, so the order matters.
PROCEDURES: Mapping[Restart, Procedure] = {
    Restart.KICK_OFF: KICK_OFF,
    Restart.CORNER_FLICK: CORNER_FLICK,
    Restart.FLICK_IN: FLICK_IN,
    Restart.GOAL_FLICK: GOAL_FLICK,
    Restart.FREE_FLICK: FREE_FLICK,
    Restart.DIRECT_FREE_FLICK: DIRECT_FREE_FLICK,
    Restart.PENALTY_FLICK: PENALTY_FLICK,
}
