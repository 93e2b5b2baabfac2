"""Rules 12.2 and 12.3. Home's 1 passes, home's 2 waits upfield, and away's 11 sets the line with its edge at 410."""

import pytest

from rules.values.events import SetPossession
from rules.values.pitch import End
from rules.values.position import BlindSpot, Role, Team
from tests.rules.moves import RIGHT_KEEPER, Move, table
from tests.rules.positions import away, away_upfield, figure, home

PAST, ALREADY = (f"offside home free_flick away {rule}" for rule in ("12.2.1", "12.2.5"))
DEEP_BLIND_SPOT = (BlindSpot(500, 560, 0, 90),)
SPARE = figure(30, None, 560, role=Role.SPARE, keeps=End.RIGHT)


def set_up(ball=200, mate=450, last=400, *more, mate_flags=None, last_flags=None, **position):
    x = ball[0] if isinstance(ball, tuple) else ball
    others = home(mate, 100, 2, **mate_flags or {}), away(last, **last_flags or {}), *away_upfield(9)
    return Move(ball, home(x - 30, 0), *others, *more, **position)


def attacking(**places):
    return set_up(**places).tap(SetPossession, Team.HOME)


def through(move):
    return move.roll(300, 380, 420, 440).rest(460)


def restart(out_at, ball):
    return set_up(200, 450, 400, home(190, 300, 3)).play(50).cross(*out_at).stop(50, -200).put(*ball).play(1)


def plays_from_offside(ends_at):
    return set_up(420).play(2).roll(400).stop(2, ends_at).rest(380)


CASES = {
    "the ball passes the line": (through(set_up().play(1)), [PAST]),
    "only just": (set_up().play(1).roll(380).rest(401), [PAST]),
    "stops short of it": (set_up().play(1).roll(380).rest(397.5), []),
    "too close to say": (set_up().play(1).roll(398.5, 399).rest(399.2), ["offside? pass"]),
    "12.1.2 past the line, not wholly in the area": (set_up(last=295).play(1).roll(300).rest(310), []),
    "the figure is behind the defender": (through(set_up(mate=398).play(1)), []),
    "level": (through(set_up(mate=400).play(1)), []),
    "ahead by a millimetre": (through(set_up(mate=401).play(1)), ["offside? position"]),
    "behind the ball": (set_up(470).play(1).roll(490, 520).rest(530), []),
    "the ball touches it outside the area": (set_up(200, 312.5, 295).play(1).off(2), [PAST]),
    "it is flicked at the pass": (set_up().play(1).roll(300).play(2), ["offside? pass"]),
    "12.2.2 it stands on the goal line": (through(set_up(mate=592).play(1)), ["offside? position"]),
    "12.2.2 clear of it": (through(set_up(mate=586).play(1)), [PAST]),
    "12.2.3 both do, and it sticks out further": (set_up(mate=598, last=592).play(1).off(2), [PAST]),
    "12.2.3 the defender does": (set_up(mate=592, last=598).play(1).off(2), []),
    "12.2.4 a defender is knocked back": (through(set_up().flick(1).shift(11, 500).strike(1).knock(1, 11)), [PAST]),
    "12.2.5 forward": (set_up(420).play(1).roll(430, 440), [ALREADY]),
    "12.2.5 square": (set_up(420).play(1).roll((420, 20), (420, 50)), ["offside? pass"]),
    "12.2.5 backward": (set_up(420).play(1).roll((415, 20), (410, 40)).rest(405, 60), []),
    "12.2.5 the ball only settles": (set_up(420).strike(None).rest(421.5), []),
    "12.2.6 a trap sprung late": (through(attacking(last=480).flick(11).shift(11, 350).play(1)), []),
    "12.1.1 a defender drops back in time": (through(attacking().flick(11).wait(0.2).shift(11, 480).play(1)), []),
    "12.1.1 it drops back out of sight": (
        through(attacking().flick(11).wait(0.2).shift(11, 400, seen=False).play(1)),
        ["offside? position"],
    ),
    "12.1.1 it sets off after the pass": (through(attacking().play(1).flick(11).shift(11, 480)), [PAST]),
    "12.2.8 an earlier block-flick counts": (through(set_up(last=480).flick(11).stop(11, 350).play(1)), [PAST]),
    "12.2.7 no defender in the area": (through(set_up(last=287).play(1)), []),
    "12.2.7 one touches its line": (through(set_up(last=291).play(1)), [PAST]),
    "12.2.7 the opponent plays it": (through(set_up().play(50)), []),
    "12.2.7 a blocker touches it": (through(set_up().play(1).roll(250).play(50)), ["back away back_on_the_fly 6.2.7"]),
    "it comes off a resting defender": (through(set_up().play(1).off(50, 250)), ["offside? pass"]),
    "the spare is on: the second-last": (through(set_up(200, 450, 400, SPARE).play(1)), [PAST]),
    "the spare is alone in the area": (through(set_up(200, 450, 250, SPARE).play(1)), []),
    "12.3.1 it ran there": (through(set_up(mate=150).play(2).stop(2, 450).roll(220).play(1)), []),
    "12.3.1 until the ball rests": (through(set_up(mate=150).play(2).stop(2, 450).rest(220).play(1)), [PAST]),
    "12.3.2 a team-mate passes the line": (through(plays_from_offside(450).play(1)), [PAST]),
    "12.3.2 a team-mate plays forward": (plays_from_offside(450).play(1).rest(390), ["offside? pass"]),
    "12.3.2 it plays forward itself": (plays_from_offside(450).play(2).roll(390), ["offside? pass"]),
    "12.3.2 it plays backward": (plays_from_offside(450).play(2).roll(360).rest(350), []),
    "12.3.3 it finishes onside": (through(plays_from_offside(390).play(1)), []),
    "the last defender is hidden": (through(set_up(last_flags={"seen": False}).play(1)), ["offside? position"]),
    "a defender may be hidden deeper": (
        through(set_up(blind_spots=DEEP_BLIND_SPOT).shift(50, 350, seen=False).play(1)),
        ["offside? position"],
    ),
    "one is under the hand upfield": (
        through(set_up(blind_spots=DEEP_BLIND_SPOT).shift(50, 150, seen=False).play(1)),
        [PAST],
    ),
    "the figure is hidden": (through(set_up(mate_flags={"seen": False}).play(1)), ["offside? position"]),
    "a hidden figure upfield": (through(set_up(mate=150, mate_flags={"seen": False}).play(1)), []),
    "its team is unclear": (through(set_up(mate_flags={"team_sure": False}).play(1)), ["offside? position"]),
    "the striker is unknown": (through(set_up().play(1).rest(220).strike(None)), ["offside? striker"]),
    "the pass went unwatched": (set_up().play(1).roll(220).wait(2).rest(460), ["offside? pass"]),
    "once a move": (set_up().play(1).roll(420).play(1).roll(430, 440), [PAST]),
    "a goal waits for it": (set_up(350).play(1).cross(611, 0, goal=True), [PAST, "goal? offence"]),
    "4.3.3 no corner is won": (
        set_up(350).play(1).off(RIGHT_KEEPER).cross(611, 200),
        [PAST, "out away goal_flick away 4.3.3"],
    ),
}
RESTARTS = {
    "flick-in": (through(restart((200, 411), (200, 399))), []),
    "corner-flick": (restart((611, 300), (585, 390)).roll((500, 200)).off(2), []),
    "goal-flick": (through(restart((-611, 300), (-560, 60))), [PAST]),
    "the pass after a flick-in": (
        through(restart((200, 411), (200, 399)).shift(1, 200, 399).rest(220, 300).play(3)),
        [PAST],
    ),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_offence(move, told):
    assert move.told() == told


@pytest.mark.parametrize(**table(RESTARTS))
def test_which_restarts_are_exempt(move, told):
    assert move.told()[1:] == told


def test_the_free_flick_is_where_the_deepest_offender_stood():
    [call] = set_up(200, 450, 400, home(500, -50, 3)).play(1).roll(420).calls()
    assert (call.figure, call.place.x, call.place.y) == (3, 500, -50)
