"""Play that a hand hid is presumed lawful, yet no goal, restart or offence that it could change is sure."""

from dataclasses import replace

import pytest

from rules.values.calls import Restart
from rules.values.events import AwardRestart
from rules.values.facts import Contact, PickedUp, Touch
from rules.values.position import Team
from tests.rules.moves import LEFT_KEEPER, RIGHT_KEEPER, Move, table
from tests.rules.positions import away, ball, home
from tests.rules.test_overlapping_doubts import GOAL, midfield, passed


def hide_ball(move):
    move.ball = replace(move.ball, seen=False)
    return move


def touched_unseen(move, figure, struck=True, chance=0.95):
    return move._tell(Touch, figure=figure, struck=struck, position=move.position, seen=False, probability=chance)


def hit_unseen(move, figure, other, chance):
    return move._tell(Contact, move.figures[other].outline, figure=figure, other=other, seen=False, probability=chance)


def lose_ball(move):
    return move._tell(PickedUp, figure=None, seen=False, probability=0.5)


def blocked(**flick):
    return passed(midfield()).flick(12, **flick)


def shot_with(*figures):
    return Move(400, home(370, 0), *figures)


def scores(move):
    return move.roll(450, 500, 560).cross(611, 0, goal=True)


def put_down_offside():
    move = shot_with(away(450, -200)).flick(1)
    move.figures[2] = home(590, 250, 2)
    return move.strike(1)


def covered_from_the_goal_area(seen):
    return shot_with(home(535, 300, 2), away(560, -60), away(200, 0, 12)).shift(11, 560, seen=seen).play(1)


def order_hidden():
    move = hide_ball(shot_with(away(385, 22), away(560, -200, 12)).flick(1))
    return hit_unseen(touched_unseen(move, 1), 1, 11, 0.99)


def reported_late(move):
    move.facts.append(Contact(t=move.t - 0.06, place=move.figures[11].outline, figure=1, other=11, seen=False))
    return move


def taken_as_the_ball_rolls(chance, x=None):
    move = midfield().play(1).roll((20, 100), (30, 200))
    place = (move.shift(12, x) if x else move).figures[12].outline
    return move._tell(PickedUp, place, figure=12, seen=chance == 1, probability=chance).cross(50, 411)


def back_from_the_far_goal(chance):
    move = shot_with(away(560, -200)).play(1).roll(480, 560)
    move = move.strike(RIGHT_KEEPER, False) if chance == 1 else touched_unseen(move, RIGHT_KEEPER, False, chance)
    return move.roll(*range(500, -500, -50)).off(LEFT_KEEPER).cross(-611, 0, goal=True)


def saved_wide():
    move = shot_with(away(560, -200)).play(1).roll(480, 560).strike(RIGHT_KEEPER, struck=False)
    return move.stop(1, 420, 60).roll((575, 90))


def saved_and_met_again(frames):
    move = shot_with(away(560, -200)).play(1).roll(480, 560).strike(RIGHT_KEEPER, struck=False).roll(550)
    return (
        move.roll(*(550 - 10 * n / frames for n in range(frames)))
        .shift(1, 520)
        .strike(1)
        .roll(580)
        .cross(611, 0, goal=True)
    )


def flick_in_set():
    move = Move((100, 300), home(60, 414), home(0, 0, 2), away(200, 0), away(560, 200, 12))
    return move.tap(AwardRestart, Restart.FLICK_IN, Team.HOME, (100, 400)).lift().put(100, 399).wait(2)


def past_a_defender(y):
    return shot_with(away(630, y), away(560, -200, 12)).play(1).roll((480, 110), (560, 215)).cross(611, 285)


def unaccounted(move, *figures):
    move.facts[-1] = replace(move.facts[-1], unaccounted=figures)
    return move


def out_of_midfield():
    return midfield().play(1).roll((20, 100), (30, 200))


def past_a_block_flick(*places):
    move = shot_with(away(480, -120), away(560, -200, 12)).play(1).flick(11)
    return move.roll((420, 20), (440, 40), (460, 60), *places)


def intercepted_and_played_again(seen):
    move = midfield().shift(12, 60, 60, seen=seen).play(1).roll(20).off(11).roll(35)
    return move.wait(0.1).flick(2).roll(33).strike(2)


def fouled_in_the_area():
    move = Move((400, 120), home(370, 90), home(0, 0, 2), away(340, 60), away(560, -200, 12))
    return move.flick(11).knock(11, 1).wait(0.1).strike(11).stop(11, 390, 140).stop(1, 365, 100).rest(420, 140)


def saved():
    return shot_with(away(560, -200), home(0, 0, 2)).play(1).roll(480, 560).strike(RIGHT_KEEPER, struck=False)


def goes_in(move):
    return move.roll((575, 15), (590, 30)).cross(611, 51, goal=True)


def stopped_against_a_block_flick(gap_mm):
    move = Move(0, home(-30, 0), away(90 + gap_mm, 0), away(560, -200, 12)).pass_(1, 30).pass_(1, 60)
    return move.play(1).stop(1, 55, 0).roll(75, 88).flick(11).rest(90).stop(11, 200, 80)


def met_beside_a_post(x, y):
    move = Move(400, home(370, 0), away(560, -200)).pass_(1, 584, 26).flick(1).wait(0.2).shift(1, x, y).strike(1)
    return move.roll((595, 5)).cross(611, -14, goal=True)


def met_from(x, y):
    move = Move(400, home(370, 0), away(560, -200)).pass_(1, 484, 26).flick(1).wait(0.2).shift(1, x, y).strike(1)
    return move.roll((540, 5)).cross(611, -14, goal=True)


def own_goal(touched):
    move = Move(-400, home(-370, 0), away(560, -200)).flick(1)
    return touched(move, 1).roll(-450, -500, -560).cross(-611, 0, goal=True)


CASES = {
    "a ball out with every figure accounted for": (out_of_midfield().cross(50, 411), ["out away flick_in away 13.1.1"]),
    "with a defender moving unseen": (unaccounted(out_of_midfield().cross(50, 411), 12), ["out? hidden"]),
    "with an attacker, whose offence would change nothing": (
        unaccounted(out_of_midfield().cross(50, 411), 2),
        ["out away flick_in away 13.1.1"],
    ),
    "a defender with no flick runs into a figure": (out_of_midfield().knock(12, 2).cross(50, 411), ["out? hidden"]),
    "a block-flick that hits a figure": (blocked().knock(12, 2), ["back away 6.2.7"]),
    "while an attacker moves unseen": (unaccounted(blocked().knock(12, 2), 1), ["back? contact 6.2.7"]),
    "a shot runs straight past a block-flick": (
        past_a_block_flick((480, 80), (500, 100)).cross(611, 211),
        ["out away goal_flick away 14.1.1"],
    ),
    "it turns, with no touch reported": (
        past_a_block_flick((470, 85), (480, 110)).cross(600, 411),
        ["out? last_touch"],
    ),
    "a flick at a ball that was intercepted": (intercepted_and_played_again(True), ["back home 5.1.3"]),
    "with a hidden opponent that may have missed it since": (
        intercepted_and_played_again(False),
        ["back? contact 5.1.3"],
    ),
    "a save goes in, with the shooter following through out of sight": (unaccounted(goes_in(saved()), 1), [GOAL]),
    "with another attacker moving unseen": (unaccounted(goes_in(saved()), 2), ["goal? hidden"]),
    "with the shooter hitting a figure so late that it may have been flicked again": (
        goes_in(saved().wait(0.4).knock(1, 11)),
        ["goal? hidden"],
    ),
    "a shot that a second flick has only perhaps reached": (
        scores(touched_unseen(shot_with(home(400, 90, 2), away(560, -200)).play(1).flick(2).roll(420), 2, chance=0.6)),
        ["goal? striker"],
    ),
    "after a foul the ball turns up in a new place, and is shot": (
        scores(fouled_in_the_area().wait(2).rest(380, 60).shift(2, 350, 60).play(2)),
        ["foul? place 5.3.1", "goal? set_piece"],
    ),
    "a block-flick sets off beside the ball as that is struck": (
        midfield().shift(11, 5, -25).flick(1).flick(11).strike(1).roll((20, 100), (30, 200)).cross(50, 411),
        ["out? hidden"],
    ),
    "a fourth flick, after the ball has stopped where a defender stood": (
        stopped_against_a_block_flick(21).play(1),
        ["flick_limit? count 5.2.1"],
    ),
    "and clear of that place": (stopped_against_a_block_flick(40).play(1), ["flick_limit home free_flick away 5.2.1"]),
    "a striker comes up to a ball beside a post": (met_beside_a_post(570, 41), [GOAL]),
    "one that is level with it may have come back off the post": (met_beside_a_post(583, 47), ["goal? possession"]),
    "and so may one that is past it, far from the post": (met_from(487, 47), ["goal? possession"]),
    "though not one that is only level with it there": (met_from(472, 44), [GOAL]),
    "a flick hits a goalkeeper that may be diving for the ball": (
        shot_with(away(560, -200), home(450, -100, 2))
        .play(1)
        .wait(0.4)
        .roll((450, 60), (460, 72))
        .flick(2)
        .knock(2, RIGHT_KEEPER)
        .wait(0.3)
        .stop(2, 560, -30),
        ["back? contact 5.3.4"],
    ),
    "an own goal": (own_goal(Move.strike), ["goal away kick_off home 7.3.1"]),
    "one whose stroke was hidden": (own_goal(touched_unseen), ["goal? striker"]),
    "a long shot that a second flick may or may not have reached": (
        scores(
            touched_unseen(
                Move(200, home(170, 0), home(300, 90, 2), away(560, -200)).play(1).roll(300).flick(2).roll(400), 2
            )
        ),
        ["goal? shot"],
    ),
    "a ball that was put down is lost, and after a flick is seen in the goal": (
        lose_ball(shot_with(away(560, -200)).lift().wait(1).put(350, 50)).flick(1).wait(1).put(640, 20),
        ["goal? unseen"],
    ),
    "a ball that is lost is set on the touchline sooner than it could be fetched": (
        lose_ball(passed(midfield()).wait(1)).wait(0.5).put(120, 399),
        [],
    ),
    "a block-flick that is seen, with a likely contact": (hit_unseen(blocked(), 12, 2, 0.99), ["back? contact 6.2.7"]),
    "one that is only likely too": (
        hit_unseen(blocked(seen=False, probability=0.96), 12, 2, 0.99),
        ["back? contact 6.2.7"],
    ),
    "one that is known only from its result": (hit_unseen(blocked(seen=False), 12, 2, 0.99), []),
    "a block-flick that may have stopped before the ball came": (
        touched_unseen(midfield().play(1).roll(10).flick(11).wait(0.7).roll(30), 11),
        [],
    ),
    "one that cannot have": (
        touched_unseen(midfield().play(1).roll(10).flick(11).wait(0.1).roll(30), 11),
        ["back? contact 6.2.7"],
    ),
    "a goal with an attacker put down offside during the flick": (
        scores(put_down_offside()),
        ["offside? position", "goal? offence"],
    ),
    "a goal with a defender in the goal area covering": (scores(covered_from_the_goal_area(True)), [GOAL]),
    "and with a hand on that defender": (
        scores(covered_from_the_goal_area(False)),
        ["offside? position", "goal? offence"],
    ),
    "a hidden touch and a contact, in either order": (order_hidden().roll(420).rest(430), []),
    "and a goal from it": (scores(order_hidden()), ["foul? contact 5.3.1", "goal? offence"]),
    "a contact that is reported after the stroke that it came before": (
        reported_late(shot_with(away(385, 22), away(560, -200, 12)).flick(1).wait(0.1).strike(1)),
        ["foul? contact 5.3.1"],
    ),
    "a ball that may be out is met before it stops, and goes out again": (
        midfield().play(1).roll((300, 380)).cross(350, 411, across=False).flick(2).strike(2).cross(611, 350),
        ["out? line", "out? restart"],
    ),
    "a defender leaves its place under a hand, and the ball goes out": (
        taken_as_the_ball_rolls(0.7),
        ["out? hidden"],
    ),
    "it vanishes far from the ball, as a hard flick would": (taken_as_the_ball_rolls(0.98, x=-400), ["out? hidden"]),
    "it is plainly picked up": (taken_as_the_ball_rolls(1), ["out away flick_in away 13.1.1"]),
    "a shot that is saved rolls into the other goal": (back_from_the_far_goal(1), ["goal away kick_off home 7.3.1"]),
    "it may have come off the post instead": (back_from_the_far_goal(0.95), ["goal? hidden"]),
    "the ball comes back into sight heading another way": (
        shot_with(away(560, -200))
        .play(1)
        .wait(0.3)
        .roll((560, -150))
        .wait(0.02)
        .roll((550, -200), (540, -250))
        .cross(510, -411),
        ["out? last_touch"],
    ),
    "the ball meets a block-flick as that stops, and is played again": (
        midfield().play(1).roll(20).flick(11).wait(0.3).stop(11, 60).wait(-0.2).off(11).roll(35).play(2),
        ["back? possession 5.1.3"],
    ),
    "a defender that has just won the ball is on its way to it": (
        midfield().play(1).roll(20).off(11).roll(35).flick(12).play(2),
        ["back? possession 6.2.7"],
    ),
    "a save goes out, with the shooter flicked after it": (
        saved_wide().flick(1).roll((590, 150)).cross(611, 184),
        ["out? last_touch"],
    ),
    "and with nobody flicked": (saved_wide().roll((590, 150)).cross(611, 184), ["out home corner_flick home 15.1.1"]),
    "the ball and a figure at the same instant": (midfield().flick(2).knock(2, 12).wait(-0.02).strike(2), []),
    "a figure hit as the ball goes out": (
        midfield().play(1).wait(0.3).roll((20, 100)).flick(2).roll((30, 200)).knock(2, 12).wait(-0.015).cross(50, 411),
        ["back? possession 5.3.3", "out away flick_in away 13.1.1"],
    ),
    "a save that may have been the post goes over the touchline": (
        touched_unseen(shot_with(away(560, -200)).play(1).roll((480, 30), (575, 60)), RIGHT_KEEPER, struck=False)
        .roll((500, 200))
        .cross(380, 411),
        ["out? last_touch"],
    ),
    "a foul just after the other team's flick, with possession in doubt": (
        touched_unseen(midfield().play(1).roll(20, 39), 11, struck=False)
        .stop(1, 0)
        .rest(35)
        .flick(12)
        .knock(12, 2)
        .wait(0.05)
        .strike(12),
        ["foul? possession 5.3.1"],
    ),
    "the shooter follows through onto the save": (saved_and_met_again(3), [GOAL]),
    "so late that it may have been flicked again": (saved_and_met_again(25), ["goal? shot"]),
    "out beside a defender that stands beyond the line": (past_a_defender(285), ["out? last_touch"]),
    "and clear of it": (past_a_defender(330), ["out away goal_flick away 14.1.1"]),
    "a ball that rolls out of sight is next seen set for a flick-in": (
        midfield().play(1).roll((20, 60), (40, 120)).wait(3).rest(120, 399),
        ["out? unseen"],
    ),
    "or comes to rest there at once": (midfield().play(1).roll((20, 60), (40, 120)).wait(0.4).rest(120, 399), []),
    "a restart is hidden, and the ball is next seen in the goal": (
        lose_ball(flick_in_set().flick(1)).flick(2).wait(1).put(640, 20),
        ["goal? unseen"],
    ),
    "a ball that was set is put aside for the positional flicks": (
        lose_ball(flick_in_set()).put(100, 450).slide(2, 50, 50).slide(11, 250, 50),
        [],
    ),
}


@pytest.mark.parametrize(**table(CASES))
def test_the_calls(move, told):
    assert move.told() == told


@pytest.mark.parametrize(("moved_mm", "attacker"), [(0.0, Team.AWAY), (0.4, Team.HOME)])
def test_a_flick_that_shaves_the_ball_has_played_it_if_the_ball_has_moved_at_all(moved_mm, attacker):
    move = passed(midfield().shift(2, -60, 21.2)).flick(2).wait(0.4)
    move.ball = ball(20, -moved_mm)
    assert move.stop(2, 70, 21.2).match().state.play.attacker is attacker


@pytest.mark.parametrize(("chance", "attacker"), [(0.97, Team.AWAY), (0.6, Team.HOME)])
def test_a_short_slide_that_may_have_been_a_carry_is_no_miss(chance, attacker):
    move = passed(midfield()).flick(2, seen=False, probability=chance).wait(0.4).stop(2, -25, 55)
    assert move.match().state.play.attacker is attacker


@pytest.mark.parametrize(("x", "told"), [(400, 1), (450, 0)], ids=["at rest", "played unseen"])
def test_a_first_flick_shows_who_has_the_ball_only_if_the_ball_has_not_moved(x, told):
    move = shot_with(away(560, -200)).wait(1)
    move.ball = ball(x)
    assert move.flick(1).match().state.play.possession.sure == told
