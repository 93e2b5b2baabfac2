from dataclasses import replace

import pytest

from rules.values.pitch import End, Line
from rules.values.position import BlindSpot, Role
from rules.values.readings import Readings
from tests.rules.positions import PITCH, away, away_upfield, ball, home, judged, without

NEAR_THE_GOAL = (BlindSpot(480, 560, 150, 300),)
IN_MIDFIELD = (BlindSpot(0, 200, 150, 300),)


def offside(*figures, the_ball=None, **more):
    return judged(the_ball or ball(100), *figures, **more).offside[1]


def spare(x, **flags):
    return away(x, -200, number=30, role=Role.SPARE, keeps=End.RIGHT, **flags)


@pytest.mark.parametrize(
    ("attacker", "defender", "ball_x", "verdict", "margin", "limit"),
    [
        (405, 400, 100, "yes", 5, "defender"),
        (400, 400, 100, "close", 0, "defender"),
        (395, 400, 100, "no", -5, "defender"),
        (450, 400, 446, "yes", 3, "ball"),
        (450, 400, 452, "no", -3, "ball"),
        (314, 300, 100, "yes", 3, "shooting_line"),
        (309, 300, 100, "no", -2, "shooting_line"),
        (450, 291, 100, "yes", 2, "defender_in_area"),  # touching the line is enough
        (450, 287, 100, "no", -2, "defender_in_area"),
    ],
)
def test_12_1_1_12_5_2_the_least_of_four(attacker, defender, ball_x, verdict, margin, limit):
    judgement = offside(home(attacker), away(defender), the_ball=ball(ball_x))
    assert (judgement.verdict, judgement.margin_mm, judgement.limit) == (verdict, pytest.approx(margin), limit)


def test_no_defender_means_no_offside():
    assert offside(home(500)).verdict == "no"


def test_front_edges_are_compared_unless_read_otherwise():
    figures = home(400.5, radius=8), away(399, radius=10.5)
    assert offside(*figures).margin_mm == pytest.approx(-1)
    assert offside(*figures, readings=Readings(offside_by_front_edges=False)).margin_mm == pytest.approx(1.5)


def test_a_wandering_goal_line_widens_the_doubt():
    askew = Line((-100.0, 100.0), (597.0, 601.0), (0.0, 0.0), 2.0)
    assert offside(home(403), away(400)).verdict == "yes"
    assert offside(home(403), away(400), pitch=replace(PITCH, goal_lines={End.RIGHT: askew})).verdict == "close"


def test_the_rod_goalkeeper_and_a_parked_spare_never_count():
    keeper = away(590, 0, number=31, role=Role.KEEPER, keeps=End.RIGHT)
    assert offside(home(450), away(400), keeper, spare(640, parked=True)).margin_mm == pytest.approx(50)
    assert offside(home(640, role=Role.SPARE, parked=True), away(400)).verdict == "no"


def test_with_the_spare_on_the_second_last_sets_the_line():
    assert offside(home(450), away(400), spare(550)).margin_mm == pytest.approx(50)
    assert offside(home(450), away(500), spare(420)).margin_mm == pytest.approx(30)
    assert offside(home(450), away(500), spare(550)).verdict == "no"


def test_with_the_spare_on_one_defender_in_the_area_is_not_enough():
    judgement = offside(home(570), away(280), spare(550))
    assert (judgement.verdict, judgement.margin_mm) == ("no", pytest.approx(-9))


def test_the_spare_can_be_read_as_no_defender():
    figures = home(450), away(500), away(400, number=12), spare(550)
    assert offside(*figures).verdict == "no"
    assert offside(*figures, readings=Readings(spare_is_a_defender=False)).margin_mm == pytest.approx(50)


def test_a_lying_figure_counts_at_its_base_and_roughly():
    figures = home(450), away(400), away(470, number=12, lying=True, sigma=3)
    assert offside(*figures).verdict == "no"
    assert offside(*figures, readings=Readings(lying_figures_count=False)).verdict == "yes"


def test_a_rough_defender_just_behind_the_last_one_makes_it_close():
    judgement = offside(home(403), away(400), away(399, number=12, lying=True, sigma=3))
    assert (judgement.verdict, judgement.margin_mm) == ("close", pytest.approx(3))
    assert judgement.sigma_mm > 2


def test_2_1_1_a_figure_outside_the_lines_may_have_left_them_some_way_off():
    figures = home(450), away(400), away(500, 430, number=12)
    assert offside(*figures).verdict == "close"
    assert offside(home(450), away(400), away(100, 430, number=12)).verdict == "yes"
    assert offside(home(450), away(400), away(640, 200, number=12)).margin_mm == pytest.approx(-150)
    assert offside(home(450, 430), away(400)).verdict == "close"
    assert offside(*figures, readings=Readings(figures_outside_count=False)).verdict == "yes"


@pytest.mark.parametrize(
    ("attacker", "defenders", "spots", "verdict"),
    [
        (450, [away(400), *away_upfield(8)], NEAR_THE_GOAL, "unseen"),
        (450, [away(400), *away_upfield(9)], NEAR_THE_GOAL, "yes"),  # all ten are in sight
        (450, [away(400), *away_upfield(8)], IN_MIDFIELD, "yes"),
        (580, [away(400), *away_upfield(8)], NEAR_THE_GOAL, "yes"),  # past anywhere that it could hide
        (390, [away(400), *away_upfield(8)], NEAR_THE_GOAL, "no"),
        (580, away_upfield(9), NEAR_THE_GOAL, "unseen"),  # the hidden one may put offside in force
        (580, away_upfield(9), IN_MIDFIELD, "no"),
        (450, [away(400), away(500, number=12, seen=False), *away_upfield(8)], (), "unseen"),
        (450, [away(400), away(100, number=12, seen=False), *away_upfield(8)], NEAR_THE_GOAL, "unseen"),
        (450, [away(400), away(100, number=12, seen=False), *away_upfield(8)], IN_MIDFIELD, "yes"),
        (450, [away(400), spare(420), *away_upfield(8)], NEAR_THE_GOAL, "yes"),  # one hidden cannot be two
        (450, [away(400), spare(420), *away_upfield(7)], NEAR_THE_GOAL, "unseen"),
        (450, [away(400), away(500, number=12), *away_upfield(9)], (), "unseen"),  # one of eleven may be the spare
    ],
)
def test_hidden_defenders(attacker, defenders, spots, verdict):
    assert offside(home(attacker), *defenders, blind_spots=spots).verdict == verdict


@pytest.mark.parametrize("seeming", [home, away])
@pytest.mark.parametrize(("x", "verdict"), [(500, "unseen"), (420, "yes"), (-100, "yes")])
def test_a_figure_of_doubtful_colours_may_be_a_defender(seeming, x, verdict):
    assert offside(home(450), away(400), seeming(x, 200, number=2, team_sure=False)).verdict == verdict


def test_a_figure_of_doubtful_colours_may_be_the_spare_unless_that_is_parked():
    figures = home(450), away(500), away(400, number=12, team_sure=False)
    assert offside(*figures).verdict == "unseen"
    assert offside(*figures, spare(640, parked=True)).verdict == "no"


@pytest.mark.parametrize(("x", "verdict"), [(450, "unseen"), (-450, "unseen"), (350, "no"), (0, "no")])
def test_a_figure_of_doubtful_colours_is_judged_for_both_teams(x, verdict):
    assert offside(home(x, team_sure=False), away(400), home(-400, number=2)).verdict == verdict


@pytest.mark.parametrize(("x", "verdict"), [(450, "unseen"), (400, "unseen"), (350, "no"), (0, "no")])
def test_without_the_ball_only_no_is_sure(x, verdict):
    assert judged(None, home(x), away(400)).offside[1].verdict == verdict


def test_nothing_is_said_of_a_remembered_attacker_or_from_a_moved_camera():
    assert offside(home(0, seen=False), away(400)).verdict == "unseen"
    assert offside(home(0), away(400), steady=False).verdict == "unseen"


@pytest.mark.parametrize(("x", "verdict"), [(450, "unseen"), (350, "no")])
def test_without_that_shooting_line_only_no_is_sure(x, verdict):
    assert offside(home(x), away(400), pitch=without("shooting_lines", End.RIGHT)).verdict == verdict


@pytest.mark.parametrize("x", [450, 350, -500])
def test_without_any_shooting_line_nothing_is_sure(x):
    assert offside(home(x), away(400), pitch=without("shooting_lines", *End)).verdict == "unseen"


def test_the_line_to_draw():
    def lines(*figures, **more):
        return [(line.x_mm, line.sure) for line in judged(ball(0), *figures, **more).offside_lines]

    assert lines(away(400), home(-350)) == [(410, True), (-360, True)]
    assert lines(away(400), spare(500)) == [(410, True)]
    assert lines(away(400), blind_spots=NEAR_THE_GOAL) == [(410, False)]
    assert lines(away(400), blind_spots=IN_MIDFIELD) == [(410, True)]
    assert lines(away(289)) == [(299, False)]
    assert lines(away(280)) == []
