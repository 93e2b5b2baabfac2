"""A call is referred if it depends on a touch, a flick or a foul that may have left no fact."""

import pytest

from rules.values.facts import PickedUp
from rules.values.pitch import End
from rules.values.position import Role, Team
from tests.rules.moves import RIGHT_KEEPER, Move
from tests.rules.positions import away, away_upfield, ball, figure, home
from tests.rules.test_hidden_play import lose_ball, out_of_midfield, scores, shot_with, touched_unseen
from tests.rules.test_obscured import LAST_DEFENDER, OUT, occluded
from tests.rules.test_overlapping_doubts import GOAL, midfield


@pytest.mark.parametrize(("after_s", "sure"), [(0.005, False), (0.05, True)])
def test_a_shooter_that_meets_a_figure_in_the_same_frame_as_the_ball_may_have_met_it_first(after_s, sure):
    move = shot_with(away(390, 22), LAST_DEFENDER).play(1).wait(after_s - 0.02).knock(1, 11)
    assert (scores(move).calls()[-1].query is None) is sure


@pytest.mark.parametrize(("turn_y", "sure"), [(0, True), (30, False)], ids=["straight", "turned"])
def test_a_ball_that_turns_near_a_goalkeeper_between_far_samples_may_have_come_off_it(turn_y, sure):
    move = Move((450, 20), home(430, 5), LAST_DEFENDER).play(1).roll((470, 35), (490, 50), (510, 65))
    move = move.roll((550, 95 + turn_y), (570, 110 + 2 * turn_y), (590, 125 + 3 * turn_y))
    assert (move.cross(611, 141 + 4 * turn_y).calls()[-1].query is None) is sure


@pytest.mark.parametrize(("striker", "sure"), [((575, 60), True), ((500, 140), False)], ids=["onwards", "backwards"])
def test_a_ball_that_is_first_seen_coming_back_at_its_striker_has_rebounded(striker, sure):
    move = Move((550, 90), home(*striker), away(590, -200, 12)).play(1).roll((510, 150), (470, 210), (430, 270))
    assert (move.cross(336, 411).calls()[-1].query is None) is sure


@pytest.mark.parametrize(("first_seen_y", "told"), [(20, OUT), (130, "out? last_touch")])
def test_a_hidden_defender_may_have_met_the_ball_anywhere_before_it_was_first_seen(first_seen_y, told):
    move = Move(0, home(0, -30), away(35, 90, seen=False), LAST_DEFENDER).play(1)
    assert move.roll((0, first_seen_y), (0, 200), (0, 300)).cross(0, 411).told() == [told]


@pytest.mark.parametrize(("ball_seen", "told"), [(True, OUT), (False, "out? last_touch")])
def test_a_hidden_stroke_on_a_ball_that_was_hidden_too_may_be_anybodys(ball_seen, told):
    move = Move(0, home(0, -30), LAST_DEFENDER)
    move.ball = ball(0, 0, seen=ball_seen)
    move = touched_unseen(move.flick(1), 1, chance=1.0)
    assert move.roll((0, 100), (0, 200), (0, 300)).cross(0, 411).told() == [told]


@pytest.mark.parametrize(("y", "told"), [(396, ["out? unseen"]), (200, [])], ids=["at the line", "well inside"])
def test_a_ball_that_seems_to_be_lifted_at_the_line_and_is_put_outside_may_have_rolled_there(y, told):
    assert midfield().pass_(1, 20, y).lift().wait(0.5).put(60, 425).told() == told


def test_a_live_ball_that_is_next_reported_as_put_down_outside_is_referred():
    move = lose_ball(midfield().pass_(1, 20, 200)).wait(0.1).shift(2, 0, 170).play(2)
    assert move.wait(0.6).put(60, 450).told() == ["out? unseen"]


@pytest.mark.parametrize(("rested_s", "told"), [(0, "offside? position"), (0.5, "offside home free_flick away 12.2.1")])
def test_a_passive_figure_is_surely_offside_again_only_if_the_ball_has_clearly_stopped(rested_s, told):
    move = Move(300, home(270, 0), home(330, -90, 2), away(450, -200), *away_upfield(9))
    move = (
        move.play(1).roll(330).stop(1, 560, 200).roll(340).flick(2).wait(0.02).roll(344).rest(345).wait(rested_s - 0.2)
    )
    assert move.strike(2).roll(400, 450, 500).told() == [told]


def test_the_taker_is_remembered_when_setting_up_a_free_flick_looked_like_a_stroke():
    move = Move(300, away(330, 0), away(500, 200, 13), home(318, 25), home(200, -200, 2), LAST_DEFENDER)
    move = move.flick(11).knock(11, 1).wait(0.05).strike(11).stop(11, 310, -20).rest(280).wait(3).tick(0.1)
    move = touched_unseen(move.flick(11), 11).stop(11, 290, -60).rest(330, 10).wait(4).shift(2, 300, 10)
    move = move.pass_(2, 400).wait(1).play(2)
    assert move.match().state.play.stroke.maybe_taker_again


def rolling_past(defender):
    return Move(0, home(0, -30), defender, LAST_DEFENDER).pass_(1, 0, 40).wait(2)


@pytest.mark.parametrize(("x", "told"), [(70, "out? last_touch"), (200, OUT)], ids=["near the path", "far from it"])
def test_a_defender_that_left_its_place_under_a_hand_may_have_been_put_down_in_the_balls_way(x, told):
    move = rolling_past(away(x, 440))
    move._tell(PickedUp, move.figures.pop(11).outline, figure=11, seen=False, probability=0.95)
    assert move.play(1).roll((0, 100), (0, 200), (0, 300)).cross(0, 411).told() == [told]


@pytest.mark.parametrize(("x", "sure"), [(30, False), (120, True)], ids=["beside the path", "clear of it"])
def test_a_defender_that_is_found_beside_the_balls_path_may_have_won_the_ball(x, sure):
    move = rolling_past(away(300, 440)).take_off(11).play(1).roll((0, 100), (0, 200), (0, 300)).bring(away(x, 150))
    assert move.match().state.play.possession.sure is sure


@pytest.mark.parametrize(("hidden", "sure"), [(True, False), (False, True)])
def test_a_miss_that_stopped_out_of_sight_may_have_stopped_before_the_answer(hidden, sure):
    move = midfield().pass_(1, 0).wait(2).flick(2).wait(0.4).shift(2, -30, 70, seen=not hidden)
    move = move.slide(12, 140, 140).wait(0.2).shift(2, 30, 50, seen=True).stop(2, 30, 50)
    held = move.match().state.play.possession
    assert (held.team, held.sure) == ("away", sure)


@pytest.mark.parametrize(
    ("in_doubt", "told"), [(False, "back away back_on_the_fly 6.2.7"), (True, "back? possession 6.2.7")]
)
def test_a_block_flick_that_set_off_before_a_doubt_was_cleared_may_have_been_an_attack(in_doubt, told):
    move = midfield().pass_(1, 0, 30).wait(3).flick(1).flick(12)
    move = move.stop(3, -170, -190) if in_doubt else move
    assert move.strike(1).wait(0.4).roll((10, 80)).strike(12).told() == [told]


@pytest.mark.parametrize(("seen", "told"), [(True, GOAL), (False, "goal? shot")])
def test_a_striker_that_meets_a_rebound_after_a_hidden_stroke_may_have_been_flicked_again(seen, told):
    move = shot_with(LAST_DEFENDER).flick(1)
    move = (move.strike(1) if seen else touched_unseen(move, 1, chance=1.0)).roll(500).off(RIGHT_KEEPER).wait(0.3)
    assert scores(move.roll(520, 440).strike(1)).told() == [told]


@pytest.mark.parametrize(("rest_first", "told"), [(True, OUT), (False, "out? hidden")])
def test_signs_of_hidden_play_do_not_outlast_a_plain_flick_with_all_at_rest(rest_first, told):
    move = midfield().shift(2, -70, -30, seen=False).play(1).roll(10)
    move = occluded(move).shift(2, -70, -30, seen=True).stop(1, -20).roll(20)
    move = move.rest(25) if rest_first else move
    assert move.play(1).roll((30, 100), (35, 200)).cross(45, 411).told() == [told]


def ball_put_down():
    return shot_with(LAST_DEFENDER).lift().wait(1).put(400).wait(2)


def test_a_ball_that_was_put_down_and_goes_in_with_no_striker_seen_is_referred():
    (call,) = scores(touched_unseen(ball_put_down(), None)).calls()
    assert (call.place.x, call.query) == (611, "unseen")


def test_a_ball_that_was_put_down_and_is_lost_in_the_net_is_referred():
    move = ball_put_down()
    move.ball = ball(640, 0)
    (call,) = lose_ball(move).wait(1).put(640).calls()
    assert (call.place.x, call.query) == (640, "unseen")


def test_a_defender_that_goes_under_a_hand_after_the_ball_has_passed_was_not_in_its_way():
    move = rolling_past(away(70, 100)).play(1).roll((0, 100), (0, 200)).wait(0.1).roll((0, 260)).wait(0.1)
    move = move.roll((0, 300))
    move._tell(PickedUp, move.figures[11].outline, figure=11, seen=False, probability=0.95)
    assert move.roll((0, 320)).rest(0, 330).match().state.play.possession.sure


@pytest.mark.parametrize(("gap_mm", "told"), [(1, "out? last_touch"), (8, OUT)])
def test_a_ball_that_is_struck_from_against_a_defender_may_have_touched_it(gap_mm, told):
    move = Move((100, 200), home(100, 170), away(121 + gap_mm, 200), LAST_DEFENDER).play(1)
    assert move.roll((100, 250), (100, 300)).cross(100, 411).told() == [told]


@pytest.mark.parametrize(("chance", "told"), [(0.3, []), (0.95, ["shootable"])])
def test_a_ball_that_was_more_likely_moved_by_a_hand_is_not_called_shootable(chance, told):
    move = Move(200, home(170, 0), LAST_DEFENDER).pass_(1, 250).wait(3)
    move = touched_unseen(move, None, chance=chance).wait(1).rest(400)
    assert [call.kind for call in move.calls() if call.query is None] == told


def test_a_corner_taker_that_passes_for_a_parked_spare_gives_neither_team_sure_possession():
    taker = figure(40, None, -603, 423, role=Role.SPARE, keeps=End.LEFT, parked=True)
    move = Move((-590, 390), taker, away(-400, 0), home(-500, 200)).play(40).roll((-550, 300), (-500, 180))
    assert [call for call in move.flick(11).roll((-420, 20)).strike(11).calls() if call.query is None] == []


@pytest.mark.parametrize(("turn_y", "sure"), [(0, True), (40, False)], ids=["straight", "turned"])
def test_a_turn_beside_a_block_flick_still_counts_after_the_ball_has_met_another_figure(turn_y, sure):
    move = Move(0, home(-30, 0), away(100, -120), away(221, 2 * turn_y, 13), LAST_DEFENDER).play(1).flick(11)
    move = move.roll(40, 80, 120, (150, turn_y), (180, 2 * turn_y)).off(13, 200, 2 * turn_y).stop(11, 130, -90)
    assert (Team.AWAY not in move.match().state.play.suspected) is sure


@pytest.mark.parametrize(("gap_mm", "sure"), [(1, False), (8, True)])
def test_a_ball_that_is_struck_from_against_a_defender_may_have_changed_hands(gap_mm, sure):
    move = Move((100, 200), home(100, 170), away(121 + gap_mm, 200), LAST_DEFENDER).pass_(1, 100, 300)
    assert move.match().state.play.possession.sure is sure


def test_a_ball_that_rolls_back_into_the_net_after_a_goal_is_no_second_goal():
    move = scores(shot_with(LAST_DEFENDER).play(1)).wait(2).lift().wait(1).put(450, 20).wait(0.5)
    assert scores(touched_unseen(move, None, chance=0.2)).told() == [GOAL]


def test_a_ball_that_is_jogged_out_while_a_back_is_carried_out_is_not_referred():
    move = midfield().pass_(1, 0, 40).flick(12).knock(12, 2).stop(12, -40, 90).wait(1).accept().wait(1)
    told = touched_unseen(move, None, chance=0.3).roll((0, 200), (0, 380)).cross(0, 411).told()
    assert [each.split()[0] for each in told] == ["back"]


@pytest.mark.parametrize(("start_y", "told"), [(0, "back? contact 5.1.3"), (300, "back home 5.1.3")])
def test_a_flick_that_chased_the_ball_may_have_reached_it_before_the_save(start_y, told):
    move = Move(300, home(270, 0), home(330, start_y or 30, 2), LAST_DEFENDER).play(1).stop(1, 280).roll(340, 380)
    move = move.flick(2)
    for x in (420, 460, 500, 540):
        move = move.wait(0.03).roll(x)
    move = move.off(RIGHT_KEEPER).roll(560).shift(2, 540, 5)
    assert move.strike(2).told() == [told]


@pytest.mark.parametrize(("after_s", "told"), [(0.5, ["offence"]), (2.5, [])])
def test_a_taker_that_is_found_on_the_line_long_after_its_flick_was_put_there(after_s, told):
    move = out_of_midfield().cross(50, 411).wait(2).lift().wait(1).put(50, 400).carry(11, 20, 414).wait(1)
    move = move.play(11).roll((80, 370)).rest(100, 350).wait(after_s).stop(11, 50, 399)
    assert [call.kind for call in move.calls()][1:] == told
