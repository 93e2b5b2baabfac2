"""Assist and auto; accept, dismiss and advantage (4.3.3 to 4.3.6); and what the referee gives unprompted."""

import pytest

from rules.match import OFFENCES, Answer
from rules.values.calls import Kind, Restart
from rules.values.events import Accept, AwardGoal, AwardRestart, Penalise, SetMode, SetPossession
from rules.values.pitch import End
from rules.values.position import Team
from rules.values.refusals import Reason, Refused
from rules.values.terms import Mode
from tests.rules.moves import RIGHT_KEEPER, UNREFEREED, refusal
from tests.rules.test_flicks import FOURTH, flicks, start
from tests.rules.test_periods import GOAL, first_half, score

HOME, AWAY = Team


def assisted():
    return first_half(mode=Mode.ASSIST)


def waiting(move):
    return [each.call.kind for each in move.match().standing().calls if each.waiting]


def next_up(move):
    return move.in_play().attacker, move.in_play().restart


def fouled_in(move, x=611):
    """Home's shooter fouls, and the ball goes into a goal."""
    return move.set_up_a_shot().flick(9).knock(9, 13).strike(9).cross(x, 0, goal=True)


def back():
    return flicks(1).flick(11).knock(11, 2).stop(11, -90, 170).stop(2, -110, 220)


def test_a_goal_waits_in_assist_and_counts_itself_in_auto():
    assert (score(assisted().score()), waiting(assisted().score())) == ((0, 0), [Kind.GOAL])
    assert score(assisted().score().accept()) == score(first_half().score()) == (1, 0)
    assert score(assisted().tap(SetMode, Mode.AUTO).score()) == (1, 0)
    assert score(first_half().score(goal=None)) == (0, 0)


def test_a_dismissed_goal_is_gone_even_if_it_had_counted():
    for move in (assisted().score().dismiss(), first_half().score().dismiss()):
        assert (score(move), waiting(move), next_up(move)) == ((0, 0), [], (AWAY, Restart.GOAL_FLICK))


def test_a_kick_off_set_up_confirms_a_goal_once():
    assert score(assisted().score().line_up()) == score(assisted().score(goal=None).line_up().kick_off(20)) == (1, 0)


def test_a_kick_off_makes_a_goal_of_a_referred_no_goal():
    move = assisted().shift(9, 280, 0).pass_(8, 311.9).play(9).cross(611, 0, goal=True)
    assert (move.told(Kind.NO_GOAL), score(move.line_up())) == (["no_goal? shot"], (1, 0))


def test_a_kick_off_with_no_goal_seen_asks_for_one():
    move = assisted().set_up_a_shot().kick_off(20)
    assert (move.told(Kind.GOAL), score(move), score(move.accept())) == (["goal? no_goal_seen"], (0, 0), (1, 0))


def test_a_goal_never_lapses_and_blocks_the_score_sheet():
    move = assisted().score().tick(1000).tick(30).kick_off(20, End.RIGHT).tick(1000).tick(9)
    assert waiting(move) == [Kind.GOAL]
    with pytest.raises(Refused, match="goal_unsettled"):
        move.match().score_sheet()
    assert move.accept().match().score_sheet().winner is HOME


def test_a_goal_given_by_hand_is_not_added_to_the_one_that_was_proposed():
    assert score(assisted().score().tap(AwardGoal, HOME).kick_off(20)) == (1, 0)
    assert score(assisted().tap(AwardGoal, HOME).wait(-0.02).tap(AwardGoal, HOME)) == (2, 0)


def test_4_3_6_an_offence_waits_in_assist_and_applies_itself_in_auto_once_the_move_is_over():
    assert (waiting(flicks(4)), flicks(4).in_play().restart) == ([Kind.FLICK_LIMIT], None)
    assert next_up(flicks(4).accept()) == next_up(flicks(4).under(UNREFEREED)) == (AWAY, Restart.FREE_FLICK)
    assert next_up(flicks(3).under(UNREFEREED).play(1).roll(-70)) == (HOME, None)


@pytest.mark.parametrize("terms", [start().terms, UNREFEREED], ids=["assist", "auto"])
@pytest.mark.parametrize(("number", "team"), [(11, AWAY), (2, HOME)])
def test_if_play_goes_on_the_engine_follows_the_table(terms, number, team):
    move = flicks(4).under(terms).pass_(number, 0, -60)
    assert (move.told(), waiting(move), next_up(move), move.in_play().sure) == ([FOURTH], [], (team, None), True)


def test_an_offence_can_still_be_given_just_after_play_has_gone_on():
    assert next_up(flicks(4).pass_(2, 0, -60).accept()) == (AWAY, Restart.FREE_FLICK)


def test_4_3_7_4_3_8_playing_on_the_fly_is_advantage_and_the_sanction_is_gone():
    def blocked():
        return start().under(UNREFEREED).play(1).roll(-180).flick(11).knock(11, 12).stop(11, 90, 230).stop(1, -200)

    assert blocked().rest(-150).places() != {}
    move = blocked().pass_(2, -150, -40)
    assert (move.places(), move.match().standing().calls, next_up(move)) == ({}, (), (HOME, None))


def test_the_table_confirms_an_offence_that_was_given_aloud():
    assert next_up(flicks(4).lift().put(-78, 3)) == (AWAY, Restart.FREE_FLICK)
    assert back().carry(11, -51, -199).places() == {11: (-50, -200), 2: (-100, 200)}


def test_advantage_costs_an_attacker_the_ball_and_6_2_9_gives_a_defender_no_fresh_block_flick():
    assert next_up(flicks(4).advantage()) == next_up(flicks(4).under(UNREFEREED).advantage()) == (AWAY, None)
    move = back().advantage()
    assert (next_up(move), move.in_play().block_owed, move.places()) == ((HOME, None), False, {})


def test_dismissing_an_offence_takes_back_its_sanction():
    assert next_up(flicks(4).under(UNREFEREED).dismiss()) == (HOME, None)


def test_dismissing_an_offence_releases_the_goal_that_followed_it():
    move = fouled_in(first_half())
    assert (move.told(Kind.FOUL, Kind.GOAL), score(move)) == (
        ["foul home free_flick away 5.3.1", "goal? offence"],
        (0, 0),
    )
    assert (move.dismiss(Kind.FOUL).told(Kind.GOAL)[-1], score(move), next_up(move)) == (
        GOAL,
        (1, 0),
        (AWAY, Restart.KICK_OFF),
    )


def test_4_3_9_dismissing_an_offence_releases_the_restart_and_the_next_offence():
    move = assisted().set_up_a_shot().flick(9).knock(9, 13).strike(9).off(RIGHT_KEEPER).cross(611, 200)
    assert (next_up(move), next_up(move.dismiss(Kind.FOUL))) == (
        (AWAY, Restart.GOAL_FLICK),
        (HOME, Restart.CORNER_FLICK),
    )
    move = flicks(3).flick(1).knock(1, 11).strike(1)
    assert (move.told(), move.dismiss().told()[1:]) == (["foul home free_flick away 5.3.1"], [FOURTH])


def test_accepting_an_offence_strikes_off_the_goal_that_followed_it():
    move = fouled_in(assisted()).accept(Kind.FOUL)
    assert (score(move), waiting(move), next_up(move)) == ((0, 0), [], (AWAY, Restart.FREE_FLICK))


def test_4_3_3_4_3_4_4_3_5_advantage_when_the_ball_has_left_play():
    assert next_up(start().play(1).roll(-150).play(11).cross(0, 411).advantage()) == (HOME, Restart.FLICK_IN)
    move = fouled_in(assisted()).advantage()
    assert (score(move), waiting(move), next_up(move)) == ((0, 0), [], (AWAY, Restart.GOAL_FLICK))
    assert score(fouled_in(assisted(), -611).advantage()) == score(fouled_in(first_half(), -611)) == (0, 1)


def test_6_2_7_after_a_back_on_the_fly_the_replay_is_not_counted_twice_and_earns_no_block_flick():
    move = flicks(2).play(1).roll(-100).play(11).accept().lift().put(-120).play(1)
    assert (move.told(), move.in_play().flicks, move.in_play().block_owed) == (
        ["back away back_on_the_fly 6.2.7"],
        3,
        False,
    )


def test_5_2_5_a_flick_that_was_cut_off_is_not_counted():
    move = flicks(2).flick(1).flick(11).knock(11, 1).stop(11, -130, -30).stop(1, -150).advantage()
    assert (next_up(move), move.in_play().flicks) == ((HOME, None), 2)


def test_one_tap_sets_possession_or_gives_the_restart_to_the_other_side():
    assert flicks(2).tap(SetPossession, AWAY).pass_(11, -60, -60).told() == []
    assert next_up(start().play(1).cross(0, 411).tap(SetPossession, HOME)) == (HOME, Restart.FLICK_IN)
    assert next_up(start(400).play(1).cross(611, 200).tap(SetPossession, HOME)) == (HOME, Restart.CORNER_FLICK)


def test_a_referred_ball_out_can_be_settled_either_way():
    def doubtful():
        return start().play(1).cross(0, 411, across=False)

    assert (waiting(doubtful()), waiting(doubtful().accept())) == ([Kind.OUT], [])
    assert next_up(doubtful().dismiss().rest(0, 409).play(2)) == (HOME, None)


@pytest.mark.parametrize(
    ("rule", "team", "costs"),
    [
        ("1.1.1", HOME, ["back_and_change"]),
        ("1.1.3", AWAY, ["back"]),
        ("1.1.4", AWAY, ["lose_block"]),
        ("1.2.2", HOME, ["free_flick"]),
        ("1.4.2", AWAY, ["lose_block"]),
        ("5.2.6", HOME, ["warning", "change"]),
        ("5.6.2", HOME, ["warning", "free_flick"]),
        ("6.2.5", AWAY, ["back_on_the_fly"]),
        ("7.1.4", AWAY, ["retake", "goal"]),
        ("8.1.7", AWAY, ["warning", "penalty_flick", "penalty_flick"]),
        ("11.1.2", AWAY, ["penalty_flick"]),
    ],
)
def test_the_referee_s_sanctions_and_what_they_cost_when_repeated(rule, team, costs):
    move = flicks(1)
    for _ in costs:
        move.tap(Penalise, team, rule)
    assert [call.restart or call.sanction for call in move.calls() if call.sanction] == costs
    assert score(move) == ("goal" in costs, 0)


@pytest.mark.parametrize("rule", [rule for rule in OFFENCES if not rule.startswith("16.")])
def test_every_offence_can_be_given_with_or_without_advantage(rule):
    [given] = flicks(1).tap(Penalise, HOME, rule).match().standing().calls[:1]
    assert (given.call.rule, given.waiting, Answer.DISMISS in given.answers) == (rule, False, True)
    waived = flicks(1).tap(Penalise, HOME, rule, advantage=True)
    assert (waived.in_play().restart, waived.places(), score(waived)) == (None, {}, (0, 0))


def test_a_senseless_tap_is_refused_with_its_reason():
    assert refusal(flicks(1).tap(Accept, "goal/7.1.1/home/1.000")) is Reason.NO_SUCH_CALL
    assert refusal(flicks(1).tap(Penalise, HOME, "99.1")) is Reason.NO_SUCH_OFFENCE
    assert refusal(flicks(1).tap(AwardRestart, Restart.FREE_FLICK, HOME, (float("nan"), 0))) is Reason.OUT_OF_RANGE
    assert refusal(assisted().score().advantage()) is Reason.NO_ADVANTAGE
    assert refusal(first_half().score().accept()) is Reason.ALREADY_APPLIED
