"""The match engine against the simulated referee, and proof that the comparison can fail."""

from dataclasses import replace

import pytest

from rules.values.calls import Kind
from rules.values.terms import Mode
from simulation.agreement import WAYS_OUT, calls_on, compare
from simulation.game import SimulatedGame
from simulation.physics import BALL, PhysicalChange, PhysicsWorld


@pytest.fixture(scope="module")
def game():
    return SimulatedGame(seed=1000, seconds=600)


@pytest.mark.parametrize("mode", Mode)
def test_the_referee_agrees_with_every_sure_call_and_every_way_out_is_told(game, mode):
    agreement = compare(game, calls_on(game, mode))
    assert agreement.wrong == []
    assert [ruling for ruling in agreement.untold if ruling.kind in WAYS_OUT] == []
    assert {call.kind for call in agreement.sure} >= {Kind.OUT, Kind.BACK, Kind.SHOOTABLE, Kind.POSSESSION}


RARE_PLAY = {  # a seed, and how long to play it for
    "a flick hits a figure and is beaten to the ball": (10062, 335),
    "a block-flick offends twice, with play going on between": (10236, 137),
    "the wronged team plays on with a block-flick": (10107, 680),
    "the last defender is flicked off the pitch from its line": (10303, 794),
    "a short flick misses, and the ball then meets a team-mate": (10412, 651),
    "a striker that has stopped is driven into the ball": (10414, 489),
    "a flick hits the other team's striker as that stops": (10423, 403),
    "a goal by the flick after a doubtful fourth": (10513, 29),
    "what looks like a block-flick is the shot": (10602, 316),
    "a miss looks like an onside flick": (10136, 552),
    "a figure that the ball has pushed meets it again": (10214, 774),
    "a flick hits a figure that slides on after the ball that sent it has stopped": (20109, 324),
    "a flick hits a figure, which is later driven into the ball": (20340, 277),
    "a flick hits a figure, which drives a third into the ball": (10919, 704),
    "a figure is flicked off the line, and slides along outside it": (20232, 359),
    "a fourth flick is made just after a team-mate's miss": (20238, 344),
    "a flick hits the other team's miss as that stops": (20387, 78),
    "the ball is saved when it may have passed an unsure offside line": (10702, 498),
    "a flick stops almost dead, and the figure that it hit meets the ball": (21056, 173),
    "a diving goalkeeper knocks a block-flick that has stopped into the ball": (21176, 81),
    "a diving goalkeeper meets a block-flick": (21274, 881),
    "a miss that looks like an onside flick is played on from": (21199, 452),
    "a block-flick answers a miss that is still sliding": (21280, 387),
    "the ball goes out off a block-flick before a miss has stopped": (21312, 504),
    "a figure that is off the pitch is knocked along the line": (22010, 701),
    "a figure that stayed offside is flicked back again": (22072, 185),
    "a miss on the fly by an offside figure ends off the pitch": (22093, 685),
}


@pytest.mark.parametrize(("seed", "seconds"), RARE_PLAY.values(), ids=RARE_PLAY)
def test_rare_play_gives_no_wrong_call(seed, seconds):
    game = SimulatedGame(seed, seconds)
    assert compare(game, calls_on(game, Mode.AUTO if seed % 2 else Mode.ASSIST)).wrong == []


@pytest.mark.parametrize("kind", [Kind.OUT, Kind.BACK, Kind.SHOOTABLE, Kind.POSSESSION])
def test_calls_for_the_other_team_are_found_wrong(game, kind):
    calls = [call for call in calls_on(game, Mode.ASSIST) if call.kind is kind and not call.query]
    swapped = [replace(call, team=call.team.opponent) for call in calls]
    assert len(compare(game, swapped).wrong) > len(calls) / 2


def test_many_flicks_are_made_while_the_ball_rolls(game):
    path = dict(game.table.ball_path)
    times = [*path]
    touches = [ruling.t for ruling in game.table.referee.rulings if ruling.kind == "touch"]
    frames = [int(t * 56) - 1 for t in touches]
    assert sum(path[times[n]] != path[times[n - 1]] for n in frames) > len(frames) / 10


def test_a_figure_passes_its_momentum_to_the_ball_and_both_stop():
    world = PhysicsWorld(700, 2000)
    world.discs[1].place, world.discs[1].velocity = -60 + 0j, 800 + 0j
    events = []
    while world.moving:
        events += world.advance(world.t + 0.02)
    assert [(each.change, each.piece) for each in events] == [
        (PhysicalChange.MET, BALL),
        (PhysicalChange.STOPPED, 1),
        (PhysicalChange.STOPPED, BALL),
    ]
    speed = (800**2 - 2 * 2000 * 39) ** 0.5 * 1.7 * 1.8 / (1.8 + 1.3)
    assert world[BALL].real == pytest.approx(speed**2 / 2 / 700, rel=0.02)
