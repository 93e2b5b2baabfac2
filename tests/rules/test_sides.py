from dataclasses import replace

import pytest

from rules.conditions.assessment import assess
from rules.match import Match
from rules.match.formation import home_end_at_kick_off
from rules.match.sides import Sides
from rules.values.ends import Ends, EndsFrom
from rules.values.events import EndPeriod, SetEnds, StartPeriod, SwapEnds, Tick
from rules.values.judgement import Doubt, Verdict
from rules.values.pitch import End, Pitch
from rules.values.position import Position, Role, Team
from rules.values.readings import Readings
from rules.values.stored import terms_from, to_record
from rules.values.terms import Terms
from tests.rules.moves import Move
from tests.rules.positions import away, ball, figure, home


def kick_off(home_end, count=10):
    figures = [home(home_end * (20 + 50 * n), number=n) for n in range(count)]
    figures += [away(-home_end * (20 + 50 * n), number=10 + n) for n in range(10)]
    return Position(0.0, ball(2, -3), tuple(figures))


def open_play(home_end):
    return replace(kick_off(home_end), ball=ball(150))


@pytest.mark.parametrize("end", End)
def test_a_kick_off_shows_the_ends(end):
    assert home_end_at_kick_off(kick_off(end)) is end


@pytest.mark.parametrize(
    "position",
    [
        replace(kick_off(End.RIGHT), ball=ball(30)),
        replace(kick_off(End.RIGHT), ball=None),
        replace(kick_off(End.RIGHT), ball=ball(0, seen=False)),
        replace(kick_off(End.RIGHT), steady=False),
        replace(kick_off(End.RIGHT), figures=(*kick_off(End.RIGHT, 9).figures, home(-5, number=40))),
        kick_off(End.RIGHT, count=6),
    ],
)
def test_what_is_nearly_a_kick_off_shows_nothing(position):
    assert home_end_at_kick_off(position) is None


def test_with_colours_only_a_kick_off_overrules_the_given_end():
    sides = Sides.at_start(Terms(home_end=End.LEFT, colours_known=True))
    assert sides.after(open_play(End.RIGHT)).ends == Ends(End.LEFT, EndsFrom.GIVEN)
    sides = sides.after(kick_off(End.RIGHT))
    assert sides.ends == Ends(End.RIGHT, EndsFrom.KICK_OFF)
    assert sides.label(kick_off(End.RIGHT)) == kick_off(End.RIGHT)


@pytest.mark.parametrize("wanted", End)
@pytest.mark.parametrize("seeming", End)
@pytest.mark.parametrize(("scene", "source"), [(kick_off, EndsFrom.KICK_OFF), (open_play, EndsFrom.GUESSED)])
def test_without_colours_home_is_whoever_defends_the_home_end(wanted, seeming, scene, source):
    sides = (
        Sides.at_start(Terms(home_end=wanted, colours_known=False)).after(Position(0.0, None, ())).after(scene(seeming))
    )
    assert sides.ends == Ends(wanted, source)
    assert all((f.team is Team.HOME) == (wanted * f.outline.x > 0) for f in sides.label(scene(seeming)).figures)


def test_teams_keep_their_names_when_they_change_ends():
    first = Sides.at_start(Terms(home_end=End.LEFT, colours_known=False)).after(kick_off(End.RIGHT))
    second = first.after(open_play(End.LEFT)).after(kick_off(End.LEFT))
    assert second.label(kick_off(End.LEFT)).figures[0].team is first.label(kick_off(End.RIGHT)).figures[0].team
    assert (first.ends.home, second.ends.home) == (End.LEFT, End.RIGHT)


def test_goalkeepers_belong_to_the_team_that_defends_their_end():
    keepers = (
        figure(1, None, 590, role=Role.KEEPER, keeps=End.RIGHT),
        figure(2, None, 0, role=Role.SPARE, keeps=End.LEFT),
    )
    labelled = Sides.at_start(Terms(home_end=End.RIGHT, colours_known=True)).label(Position(0.0, None, keepers))
    assert [keeper.team for keeper in labelled.figures] == [Team.HOME, Team.AWAY]


@pytest.mark.parametrize("change", [StartPeriod, SwapEnds])
@pytest.mark.parametrize(("sure", "source"), [(False, EndsFrom.GUESSED), (True, EndsFrom.GIVEN)])
def test_changing_ends_at_half_time_makes_no_guess_sure(change, sure, source):
    match = Match(Terms(colours_known=True))
    for entry in (SetEnds(0, End.LEFT, sure), StartPeriod(1), EndPeriod(2), Tick(30), change(31)):
        match.add(entry)
    assert match.ends == Ends(End.RIGHT, source)


NOT_GIVEN = Terms(half_s=None, recording=True, ends_given=False)


@pytest.mark.parametrize("seeming", End)
def test_colours_alone_leave_the_ends_a_guess_until_a_kick_off(seeming):
    sides = Sides.at_start(NOT_GIVEN).after(open_play(seeming))
    assert (sides.ends, sides.swapped) == (Ends(seeming, EndsFrom.GUESSED), False)
    assert sides.after(open_play(seeming.other)) is sides
    assert sides.after(kick_off(seeming.other)).ends == Ends(seeming.other, EndsFrom.KICK_OFF)


def dribbled(steps):
    """Home's two figures take turns to play the ball by each step along the pitch."""
    move, x = Move(450, home(480, 40, number=1), home(480, -40, number=2), away(520, 300, number=11)), 450
    move.terms = NOT_GIVEN
    for n, step in enumerate(steps):
        x += step
        move.shift(1 + n % 2, x - step + 25).pass_(1 + n % 2, x)
    return move.match().ends


def test_play_that_keeps_going_one_way_settles_the_ends():
    assert dribbled([-80] * 3).source is EndsFrom.GUESSED
    assert dribbled([-80, 80] * 8).source is EndsFrom.GUESSED
    assert dribbled([-100] * 9 + [300] + [-100] * 3 + [-10]) == Ends(End.RIGHT, EndsFrom.PLAY)


def test_an_offside_verdict_is_sure_only_if_it_holds_both_ways_round():
    figures = (home(450, number=1), home(100, number=2), away(400, number=11), away(-100, number=12))
    told = assess(Position(0.0, ball(200), figures), Pitch.regular(), Ends(End.LEFT, EndsFrom.GUESSED), Readings())
    assert (told.offside[1].verdict, told.offside[1].doubt) == (Verdict.UNSEEN, Doubt.ENDS)
    assert told.offside[2].verdict is Verdict.NO
    assert [reading.offside[1].verdict for reading in told.each_way] == [Verdict.YES, Verdict.NO]
    assert [line.sure for line in told.offside_lines] == [False]


def test_terms_stored_before_the_ends_could_be_left_open_still_give_them():
    stored = {key: value for key, value in to_record(Terms(home_end=End.RIGHT)).items() if key != "ends_given"}
    assert Match(terms_from(stored)).ends == Ends(End.RIGHT, EndsFrom.GIVEN)
