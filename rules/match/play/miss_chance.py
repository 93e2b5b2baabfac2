"""The probability that a flick which was not seen to reach the ball has really missed it (5.1.2).

Each thing that could hide a touch, or make a carry look like a flick, lowers the odds. The ratios are round figures
from simulated play.
"""

from __future__ import annotations

from itertools import pairwise
from math import prod

from rules.match.context import MatchContext
from rules.match.play.ball_path import GLIMPSE_S
from rules.match.play.misses import may_have_grazed, went_at_the_ball
from rules.match.state import LIKELY_FLICK, PlayState, Run
from rules.placing.scene import apart
from rules.values.facts import Rest
from rules.values.position import Outline

PLAIN_ODDS = 20.0  # for a flick that was watched all the way past the ball
CARRIED_MM = 75.0  # a hand that tidies a figure seldom takes it further
AGAINST_MM = 3.0  # a figure that sets off this near the ball reaches it before either is measured again
STOPPED_AGAINST_MM = 0.3
RESTATED_MM = 0.1  # the camera gives a resting ball the same place until it has reason to think that it moved
BRIEF_S = 0.2  # a shorter slide is more likely part of another
EARLIER_S = 0.2


def miss_chance(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> float:
    held, ball = state.possession, run.before.ball
    sure = held is not None and held.sure
    ratios = (
        (0.02, run.probability < LIKELY_FLICK and apart(run.origin, rest.place) < CARRIED_MM),
        (0.015, nudged_the_ball(state, run, rest, context)),
        (0.3, not run.seen),
        (0.3, not rest.seen),
        (0.3, run.grazed),
        (0.3, ball is None or not ball.seen),
        (0.07, _ball_lost_meanwhile(state, run, rest)),
        (0.07, ball is not None and _gap_mm(run.origin, ball.outline) < AGAINST_MM),
        (0.07, rest.position.ball is not None and _gap_mm(rest.place, rest.position.ball.outline) < STOPPED_AGAINST_MM),
        (0.1, rest.t - run.t < BRIEF_S),
        # Either may have been the defender's block-flick.
        (0.07, held is not None and held.won_at is not None and run.t < held.won_at - EARLIER_S),
        (0.2, not (sure or went_at_the_ball(run, rest))),
    )
    odds = PLAIN_ODDS * prod(ratio for ratio, applies in ratios if applies)
    return odds / (1 + odds)


def nudged_the_ball(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> bool:
    """Whether the figure passed close to a resting ball that now lies a little way off."""
    then, now = run.before.ball, rest.position.ball
    if run.rolling or then is None or now is None:
        return False
    return apart(then.outline, now.outline) > RESTATED_MM and may_have_grazed(state, run, rest, context)


def _ball_lost_meanwhile(state: PlayState, run: Run, rest: Rest) -> bool:
    """Whether the ball moved out of sight during the run."""
    if run.before.ball is None or rest.position.ball is None:
        return True
    seen = [(each.t, each.place) for each in state.trail if run.t < each.t < rest.t]
    if state.ball and state.resting and run.t < state.ball.t < rest.t:
        seen.append((state.ball.t, state.ball.place))
    samples = [(run.t, run.before.ball.outline), *seen, (rest.t, rest.position.ball.outline)]
    return any(t - since > GLIMPSE_S and apart(was, now) > AGAINST_MM for (since, was), (t, now) in pairwise(samples))


def _gap_mm(base: Outline, ball: Outline) -> float:
    return apart(base, ball) - base.radius - ball.radius
