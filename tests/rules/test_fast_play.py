"""Each kind of ruling that play on the fly, or a referee who speaks, can upset: on both sides of its boundary."""

from dataclasses import replace

import pytest

from rules.values.calls import Kind, Period, Restart
from rules.values.events import AwardGoal, AwardRestart, Restated, SetScope, SheetGoal, SheetShot, StartPeriod
from rules.values.pitch import End
from rules.values.position import Team
from rules.values.terms import Draw, Mode, Scope, Terms
from tests.rules.fast_play import FastPlay
from tests.rules.moves import RIGHT_KEEPER, UNREFEREED, Move, table
from tests.rules.positions import figure
from tests.rules.test_from_the_book import (
    FOURTH,
    GOAL,
    LATE,
    NO_GOAL,
    OFFSIDE,
    TO_AWAY,
    TO_HOME,
    high_line,
    intercepted,
    restart,
    shot,
    stranded,
    thrice,
)

SHOOTABLE = "shootable home 7.1.2"


def into_the_area(**more):
    return FastPlay((320, 0), **{"h1": (290, 0), "h2": (330, -150), "h3": (350, 120)} | more).hits(1).to(365).halts(1)


def race():
    """Both sides flick at a resting ball, and away's figure gets there first."""
    return FastPlay((30, 0), h1=(-60, 0), a11=(130, 12)).flick(1).wait(0.12).hits(11).to(-20, -60)


def from_outside(**more):
    return FastPlay((260, 0), h1=(230, 0), **more).hits(1)


def without(play, number):
    del play.figures[number]
    return play


def fouled_at(x):
    """Away fouls home's 1, and home sets the ball where it is told to."""
    play = FastPlay((x + 35, 40), Team.AWAY, h1=(x, 0), a11=(x - 75, 0)).flick(11).knock(11, 1).wait(0.04).arrives(11)
    spot = play.to(380, 90).halts(11).stop(1, 330, -130).stops().accept().places()["ball"]
    return play.lift().wait(1).put(*spot).carry(2, spot[0] - 40, spot[1]).wait(2).hits(2).goes_in()


def corner():
    play = restart(Restart.CORNER_FLICK, (590, -390), h1=(600, -418), h2=(380, -20), a20=(520, 100))
    return play.hits(1).to(520, -230).shift(1, 570, -340).halts(1).to(450, -70)


LOST_BALL = {
    "5.1.2 a miss that is known only by the time gone by": (
        into_the_area().flick(2).to(410, 0, 0.5).hits(3).goes_in(),
        [TO_AWAY, LATE, NO_GOAL],
    ),
    "5.2.4 two flicks at once": (into_the_area().flick(2).hits(3).goes_in(), ["goal? possession"]),
    "1.1.4 a figure that the hand only brushed": (
        into_the_area().flick(2).shift(2, 333).to(390).hits(3).stop(2, 333).goes_in(),
        [GOAL],
    ),
    "5.1.2 the ball rolls in after the miss": (
        into_the_area().flick(2).to(430, 0, 0.3).stop(2, 330, 70).goes_in(),
        [TO_AWAY, "goal? possession"],
    ),
    "5.1.3 the side that missed flicks again as soon as all has stopped": (
        into_the_area().stops().slide(2, 300, 60).hits(3).goes_in(),
        [TO_AWAY, "back? possession 5.1.3", "no_goal? offence"],
    ),
    "5.1.3 or is let play on after a pause": (
        into_the_area().stops().slide(2, 300, 60).wait(3).passes(3, 420, -20).hits(1).goes_in(),
        [TO_AWAY, GOAL],
    ),
    "5.1.3 a flick that was on its way at the interception": (
        FastPlay((330, 0), h1=(300, 0), h2=(330, -140), a11=(430, 12))
        .hits(1)
        .to(395)
        .flick(2)
        .to(412, 0, 0.04)
        .meets(11)
        .to(415, -20, 0.06)
        .arrives(2)
        .goes_in(),
        [LATE, NO_GOAL],
    ),
    "8.1.2 the rebound from a save": (shot(h2=(420, -150)).saved().to(500, -60).hits(2).goes_in(), [LATE, NO_GOAL]),
    "6.1.2 the attacker's figure was going wide": (race().stop(1, 90, 60).halts(11).stops(), [TO_AWAY]),
    "6.2.7 it was on course": (race().stop(1, 60, 5).halts(11).stops(), ["back? contact 6.2.7"]),
}
SHOOTABLES = {
    "7.1.2 a shot from outside goes in": (from_outside().goes_in(), ["no_goal home goal_flick away 7.2.1"]),
    "7.1.2 a slow one": (
        from_outside().to(590, 0, 0.7).cross(612, 0, goal=True),
        ["no_goal home goal_flick away 7.2.1"],
    ),
    "7.1.2 one is saved": (from_outside().saved().to(500, 60).stops(), []),
    "7.1.2 one goes wide": (from_outside().goes_out(612, 200), ["out away goal_flick away 14.1.1"]),
    "7.1.2 a pass that will stay, while it rolls": (from_outside().to(340, 0, 0.4), [SHOOTABLE]),
    "7.1.2 a hard one, once it stops": (from_outside().to(450).stops(), [SHOOTABLE]),
    "7.1.2 a hard one that is volleyed": (from_outside(h2=(330, -90)).to(400).hits(2).goes_in(), [SHOOTABLE, GOAL]),
    "7.1.2 again for a new possession": (
        into_the_area(a11=(500, 200)).stops().slide(2, 300, 60).wait(2).slide(11, 450, 100),
        [SHOOTABLE] * 2,
    ),
    "7.1.2 not twice for one": (into_the_area().stops().passes(3, 420, -20), [SHOOTABLE]),
}
OFFSIDES = {
    "12.1.1 the cover is still sliding, behind the forward": (
        high_line(h3=(260, -70)).hits(1).flick(20).to(322, 0, 0.4).shift(20, 520).hits(3).goes_in(),
        [GOAL],
    ),
    "12.1.1 ten defenders": (high_line().passes(1, 480), [OFFSIDE]),
    "12.1.1 one of them is not found": (without(high_line(), 12).passes(1, 480), ["offside? position"]),
    "12.6.4 a corner-flick is volleyed in": (corner().hits(2).goes_in(), [GOAL]),
    "2.1.1 it left the pitch onside": (
        high_line(h1=(130, 360), h2=(150, 250)).hits(1).to(220, 300).stop(1, 450, 500).stops().passes(2, 480, 250),
        [],
    ),
}
RESTARTS = {
    "10.2.7 a direct free-flick from the shooting line": (
        fouled_at(315),
        ["foul away direct_free_flick home 5.3.1", GOAL],
    ),
    "10.1.1 an indirect one from it": (
        fouled_at(308),
        ["foul away free_flick home 5.3.1", "no_goal home goal_flick away 10.1.1"],
    ),
    "4.2.5 played on short, and it stops clear": (
        restart(Restart.KICK_OFF, (0, 0), h1=(-30, 0), h2=(-25, -50)).hits(1).to(8).hits(2).to(90, 70).stops(),
        [],
    ),
    "4.2.5 played on short, and backwards": (
        restart(Restart.KICK_OFF, (0, 0), h1=(-30, 0), h2=(-25, -50)).hits(1).to(8).hits(2).to(-40, 70).stops(),
        ["offence? pass 4.2.5"],
    ),
    "14.2.8 off a team-mate, and out of the area": (
        restart(Restart.GOAL_FLICK, (-550, 50), h1=(-580, 50), h2=(-480, 68))
        .hits(1)
        .to(-485, 48)
        .meets(2)
        .to(-200)
        .stops(),
        [],
    ),
    "14.2.8 off a team-mate, and it stays in": (
        restart(Restart.GOAL_FLICK, (-550, 50), h1=(-580, 50), h2=(-480, 68))
        .hits(1)
        .to(-485, 48)
        .meets(2)
        .to(-450)
        .stops(),
        ["offence home retake goal_flick home 14.2.8"],
    ),
    "13.1.3 a save goes out off a defender": (
        shot(a11=(430, 215)).saved().to(440, 196).meets(11).goes_out(240, 412),
        ["out home flick_in home 13.1.3"],
    ),
    "9.2.4 a second figure scores from rest": (stranded().passes(1, 420, -20).hits(2).goes_in(), ["no_goal? consent"]),
    "5.2.1 a fourth flick misses": (thrice().slide(1, 0, 60), [FOURTH]),
}
SPOKEN = {
    "a back moves the ball a little, and the flick is made again": (
        thrice().lift().wait(1).put(-72).carry(1, -110).passes(1, -20),
        [],
    ),
    "the ball is only wiped": (thrice().lift().wait(1).put(-50).passes(1, -20), [FOURTH]),
    "a back puts only the figure back": (
        FastPlay((0, 0), h1=(-90, 0)).passes(1, 60).slide(1, 20, 30).carry(1, -21, 0).passes(1, 120),
        [TO_AWAY],
    ),
    "a free-flick, with its positional flicks": (
        thrice(a11=(100, 100), a12=(90, -150))
        .lift()
        .wait(2)
        .put(-120, 60)
        .slide(12, 0, -100)
        .slide(2, -200, 200)
        .wait(2)
        .passes(11, -200, 40),
        [],
    ),
    "a free-flick in the shooting area scores": (
        thrice(h2=(330, 100)).lift().wait(2).put(380, 90).wait(2).hits(2).goes_in(),
        [GOAL],
    ),
    "a flick that may be the fourth does not surely score": (
        FastPlay((330, 0), h1=(300, 0)).passes(1, 360).passes(1, 390).passes(1, 430).lift().put(410).hits(1).goes_in(),
        ["goal? count"],
    ),
    "12.5.1 the onside flick was a miss, and the defender plays": (
        high_line(h2=(420, 0), a11=(250, -120))
        .passes(1, 260)
        .slide(20, 390)
        .slide(2, 200, 40)
        .wait(1)
        .passes(11, 200, -40),
        [],
    ),
    "8.1.11 the goalkeeper controls a resting ball": (
        from_outside(h2=(300, 150))
        .to(560, 0, 0.6)
        .halts(1)
        .stops()
        .strike(RIGHT_KEEPER)
        .to(560, 15)
        .stops()
        .slide(2, 330)
        .strike(RIGHT_KEEPER)
        .to(400, -100)
        .stops(),
        [TO_AWAY],
    ),
}


@pytest.mark.parametrize(**table(LOST_BALL | SPOKEN))
def test_possession_and_what_follows_from_it(move, told):
    assert move.heard(Kind.POSSESSION) == told


@pytest.mark.parametrize(**table(SHOOTABLES))
def test_shootable(move, told):
    assert move.heard(Kind.SHOOTABLE) == told


@pytest.mark.parametrize(**table(OFFSIDES | RESTARTS))
def test_offside_and_restarts(move, told):
    assert move.heard() == told


def test_a_back_that_is_dismissed_gives_the_goal():
    play = shot(h2=(420, -150)).saved().to(500, -60).hits(2).goes_in().dismiss(Kind.BACK)
    assert play.heard() == [LATE, NO_GOAL, GOAL]


def test_both_changes_are_told_when_a_loose_ball_is_missed():
    play = intercepted(a12=(330, -150)).to(190, -40, 0.4).slide(12, 200, -160)
    assert play.heard(Kind.POSSESSION) == [TO_AWAY, TO_HOME]


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize(
    ("script", "told"),
    [
        (lambda: thrice().passes(1, 0).passes(1, 40), []),
        (lambda: high_line().passes(1, 480), [OFFSIDE]),
        (lambda: from_outside().goes_out(612, 200), ["out away goal_flick away 14.1.1"]),
        (lambda: shot(h2=(420, -150)).saved().to(500, -60).hits(2).goes_in(), [LATE, NO_GOAL]),
        (lambda: high_line(a11=(0, 100), h3=(50, 100)).flick(1).flick(11).knock(11, 3).arrives(1).to(480), [OFFSIDE]),
    ],
    ids=["a fourth flick", "offside", "a ball out", "the offence that stops a goal", "offside after a back"],
)
def test_a_referee_may_choose_to_hear_only_of_lines_goals_and_offside(script, told, mode):
    play = script()
    play.under(replace(play.terms, scope=Scope.LINES, mode=mode))
    assert play.heard() == told
    assert {each.call.id for each in play.match().standing().calls} <= {call.id for call in play.calls()}


def test_the_choice_can_be_changed_during_a_match():
    assert thrice().tap(SetScope, Scope.LINES).passes(1, 0).heard() == []
    assert thrice().tap(SetScope, Scope.LINES).tap(SetScope, Scope.EVERYTHING).passes(1, 0).heard() == [FOURTH]


def hidden_ball(move):
    """The ball was never seen on the centre spot."""
    move.facts.pop()
    move.ball = None
    return move._tell(type(move.facts[0]), move.figures[10].outline, figure=10, position=move.position).wait(1)


@pytest.mark.parametrize(
    ("script", "started"),
    [
        (lambda move: move.line_up().rest(70).wait(1).pass_(7, 120), True),
        (lambda move: hidden_ball(move.line_up()).rest(70).wait(1).pass_(7, 120), True),
        (lambda move: hidden_ball(move.line_up()).put(70).wait(1).pass_(7, 120), True),
        (lambda move: hidden_ball(move.line_up()).put(450).wait(1).pass_(7, 500).pass_(7, 60).pass_(7, 90), False),
    ],
    ids=["only the flick", "the ball too", "and it seems to be put down", "practice goes on instead"],
)
def test_a_kick_off_that_was_hidden_starts_the_half(script, started):
    move = script(Move(400).under(Terms()))
    assert move.told() == ["start first_half 3.1.1"] * started


def test_a_hidden_kick_off_settles_the_goal_before_it_and_shows_the_ends():
    move = hidden_ball(Move(400).under(Terms()).kick_off().score().line_up()).put(-70).wait(1).pass_(17, -120)
    assert (move.match().standing().score[Team.HOME], move.told()[1:]) == (1, [GOAL])
    move = hidden_ball(Move(400).under(UNREFEREED).kick_off().tick(900).line_up(End.RIGHT)).put(70).pass_(17, 120)
    assert (move.match().standing().period, move.match().ends.home) == (Period.SECOND_HALF, End.RIGHT)


@pytest.mark.parametrize(
    ("first_s", "second_s", "kicked_off", "told", "counts"),
    [
        (1000, 400, True, GOAL, True),
        (1000, 400, False, GOAL, False),
        (1000, 920, False, "goal? signal", False),
        (1000, 920, True, "goal? signal", True),
        (680, 700, False, "goal? signal", False),
    ],
)
def test_in_a_recording_a_goal_that_may_follow_the_final_whistle_waits(first_s, second_s, kicked_off, told, counts):
    move = Move(400).under(UNREFEREED).kick_off().tick(first_s).kick_off(20, End.RIGHT).tick(second_s)
    move.score(Team.HOME, End.LEFT)
    if kicked_off:
        move.kick_off(20, End.RIGHT)
    assert (move.told(Kind.GOAL), len(move.match().goals_of_a_recording())) == ([told], counts)


def test_a_clip_that_ends_with_its_goal_keeps_it():
    assert len(Move(400).under(UNREFEREED).kick_off().score().match().goals_of_a_recording()) == 1


def test_a_sheet_from_an_earlier_release_takes_the_place_of_what_the_log_now_gives():
    move = Move(400).under(Terms(draw=Draw.SHOOT_OUT)).tap(StartPeriod).tap(AwardGoal, Team.HOME)
    goals = SheetGoal(Team.AWAY, True, Period.FIRST_HALF, 12.0), SheetGoal(Team.HOME, False, Period.SECOND_HALF, 7.0)
    assert [*move.tap(Restated, goals[:1]).match().standing().score.values()] == [0, 1]
    shots = [SheetShot(team, team is Team.HOME) for _ in range(3) for team in Team]
    sheet = move.tap(Restated, goals, tuple(shots), True).match().score_sheet()
    assert ([*sheet.score.values()], sheet.winner) == ([1, 1], Team.HOME)


@pytest.mark.parametrize(("later_s", "sure"), [(0.1, True), (0.4, False)])
def test_a_figure_that_meets_the_ball_again_late_may_have_been_flicked_again(later_s, sure):
    move = FastPlay((280, 0), f1=(240, 0)).hits(1).to(350, 0, later_s).arrives(1).goes_in()
    (call,) = move.heard()
    assert call.startswith("no_goal home" if sure else "no_goal?")


@pytest.mark.parametrize(("seen", "sure"), [(True, True), (False, False)])
def test_a_figure_that_sets_off_unseen_beside_the_ball_may_have_deflected_it(seen, sure):
    move = FastPlay((400, 100), f1=(360, 90), f11=(500, 160)).hits(1).to(505, 130).flick(11, seen=seen)
    (call,) = move.goes_out(612, 160).heard()
    assert call.startswith("out away goal_flick" if sure else "out?")


@pytest.mark.parametrize(("chance", "told"), [(1.0, "back home"), (0.9, "back?")])
def test_a_taker_that_plays_again_is_sure_only_if_it_was_seen_to_set_off(chance, told):
    move = FastPlay((0, 100), f1=(100, 420)).tap(AwardRestart, Restart.FLICK_IN, Team.HOME, (100, 400))
    move.lift().put(100, 399).wait(1).passes(1, 100, 300).flick(1, seen=chance == 1, probability=chance)
    move.wait(0.06).arrives(1).to(100, 200)
    (call,) = move.heard()[-1:]
    assert call.startswith(told)


@pytest.mark.parametrize(("x", "told"), [(330, "goal home"), (520, "goal?")], ids=["far behind it", "within reach"])
def test_a_figure_first_seen_sliding_casts_doubt_on_a_shot_only_if_it_could_catch_the_ball(x, told):
    move = FastPlay((350, 0), f1=(310, 0)).hits(1).to(540, 20, 0.06)
    move.figures[31] = figure(31, Team.HOME, x, -30)
    (call,) = move.flick(31, seen=False).cross(612, 30, goal=True).heard()
    assert call.startswith(told)
