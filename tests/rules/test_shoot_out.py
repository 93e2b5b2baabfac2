"""Rule 16. Home shoots first, at the right-hand goal."""

import pytest

from rules.values.calls import Kind
from rules.values.events import AwardGoal, Countdown, Cue, EndPeriod, Missed, Penalise, StartPeriod, Surveyed, Toss
from rules.values.pitch import End
from rules.values.position import Team
from rules.values.refusals import Reason
from rules.values.terms import Draw, Mode, Terms
from tests.rules.moves import RIGHT_KEEPER, Move, refusal
from tests.rules.positions import away, home
from tests.rules.test_flicks import MARKED


def shoot_out(mode=Mode.AUTO):
    move = Move(0, home(200, 0), away(200, 100)).under(Terms(draw=Draw.SHOOT_OUT, mode=mode)).tap(Surveyed, MARKED)
    for _ in "12":
        move.tap(StartPeriod).tap(EndPeriod).tick(3)
    return move.tap(Toss, Team.HOME, End.RIGHT).tap(StartPeriod)


def struck(move):
    number = 1 if move.match().standing().next_to_start is Team.HOME else 11
    return move.lift().wait(2).put(*move.places()["ball"]).play(number)


def shots(results, move=None):
    move = move or shoot_out()
    for result in results.replace(" ", ""):
        struck(move).cross(611, 0, goal=True) if result == "x" else struck(move).off(RIGHT_KEEPER).rest(500)
    return move


def scored(move):
    return "".join({True: "x", False: "-", None: "?"}[shot.scored] for shot in move.match().standing().shots)


@pytest.mark.parametrize(
    ("results", "winner"),
    [
        ("x- x- x", None),
        ("x- x- x-", Team.HOME),
        ("xx xx xx xx -", None),
        ("xx xx xx xx -x", Team.AWAY),
        ("xx xx xx x- x", Team.HOME),
        ("xx -- xx -- xx x", None),
        ("xx -- xx -- xx xx x-", Team.HOME),
    ],
)
def test_16_1_1_16_1_4_16_1_6_five_each_and_then_until_one_leads(results, winner):
    match = shots(results).match()
    assert match.standing().over is (winner is not None)
    if winner:
        assert (match.score_sheet().winner, match.score_sheet().score) == (winner, {Team.HOME: 0, Team.AWAY: 0})


def test_16_1_3_16_2_1_the_places_run_from_the_left_and_start_again():
    places = [shots("--" * n).places()["ball"] for n in range(6)]
    assert places == [(313, 385), (313, 240), (313, 0), (313, -240), (313, -385), (313, 385)]


def test_16_2_11_a_rebound_onto_the_shooter_may_score_and_a_second_flick_may_not():
    assert scored(struck(shoot_out()).off(RIGHT_KEEPER).strike(1).cross(611, 0, goal=True)) == "x"
    assert scored(struck(shoot_out()).rest(500).play(1).cross(611, 0, goal=True)) == "-"


def test_a_doubtful_shot_waits_and_in_assist_a_sure_goal_is_confirmed_by_the_next_shot():
    doubtful = struck(shoot_out()).cross(611, 0, goal=None)
    assert (scored(doubtful), scored(shots("-", doubtful)), scored(doubtful.dismiss(Kind.GOAL))) == ("?", "?-", "--")
    assert (scored(shots("x", shoot_out(Mode.ASSIST))), scored(shots("x-", shoot_out(Mode.ASSIST)))) == ("?", "x-")


def test_it_can_be_run_with_the_camera_dead():
    move = shoot_out()
    for _ in range(3):
        move.tap(AwardGoal, Team.HOME).tap(Missed, Team.AWAY)
    assert move.match().score_sheet().winner is Team.HOME
    assert refusal(shoot_out().tap(AwardGoal, Team.HOME).tap(AwardGoal, Team.HOME)) is Reason.NO_SHOT_DUE


def test_16_2_2_a_slow_shooter_is_warned_and_then_misses():
    assert shoot_out().tap(Cue, Countdown.SHOOTER).tick(9.9).tap(Cue, Countdown.KEEPER).tick(1).told(Kind.OFFENCE) == []
    move = shoot_out().tap(Cue, Countdown.SHOOTER).tick(10.1)
    assert (move.told(Kind.OFFENCE), scored(move.accept())) == (["offence? timer 16.2.2"], "")
    assert scored(move.tap(Cue, Countdown.SHOOTER).tick(10.1).accept()) == "-"


def test_16_2_6_a_slow_goalkeeper_is_warned_and_then_concedes():
    move = shoot_out().tap(Cue, Countdown.KEEPER).tick(4)
    assert move.match().standing().countdown == (Countdown.KEEPER, pytest.approx(5.98))
    assert scored(move.tick(6.1).accept()) == ""
    assert scored(move.tap(Cue, Countdown.KEEPER).tick(10.1).accept()) == "x"
    assert scored(move.dismiss(Kind.OFFENCE)) == ""


def test_16_2_7_16_2_8_five_seconds_to_shoot():
    def cued(seconds):
        return shoot_out().lift().put(313, 385).tap(Cue, Countdown.SHOOT).tick(seconds)

    assert scored(cued(4.9).play(1).cross(611, 0, goal=True).tick(2)) == "x"
    assert scored(cued(6)) == "-"


def test_16_2_9_16_2_10_a_goalkeeper_that_moves_and_saves_faces_it_again_and_then_concedes():
    def moves(move, y):
        return (
            move.lift().wait(2).put(313, 385).flick(1).shift(RIGHT_KEEPER, 590, y).strike(1).off(RIGHT_KEEPER).rest(500)
        )

    assert moves(shoot_out(), 5).told(Kind.KEEPER) == []
    move = moves(shoot_out(), 20)
    assert (move.told(Kind.KEEPER), scored(move), scored(move.accept())) == (["keeper? place 16.2.9"], "-", "")
    assert scored(shots("-", move).tap(Penalise, Team.AWAY, "16.2.9")) == "x"


def test_a_sanction_cannot_be_dismissed_from_under_a_later_shot():
    move = shoot_out().tap(Missed, Team.HOME).tap(Penalise, Team.AWAY, "16.2.8").tap(Missed, Team.HOME)
    assert (scored(move), {each.call.kind for each in move.match().standing().calls}) == ("---", {Kind.MISS})


def test_a_shot_that_goes_in_with_no_striker_seen_is_referred():
    move = shots("x")
    move = move.lift().wait(2).put(*move.places()["ball"]).roll(500, 560).cross(611, 0, goal=True)
    assert scored(move) == "x?"
