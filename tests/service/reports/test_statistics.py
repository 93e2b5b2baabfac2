"""The report's statistics, and the measurement that goes with each call."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.values.calls import Call, Kind, Query
from rules.values.facts import Crossing, Flick, Obstacle, Rebound, Rest, Touch
from rules.values.judgement import RULED_OUT, Judgement, Limit, Verdict
from rules.values.pitch import End
from rules.values.position import Outline, Role, Team
from service.reports import frame_history as frame_history
from service.reports.call_basis import Note, call_basis, frames_before_strike
from service.reports.call_evidence import call_evidence
from service.reports.drawing.shapes import RingColours
from service.reports.frame_history import FrameHistory
from service.reports.statistics import MatchStatistics
from service.reports.statistics_table import TimeWindow, statistics
from tests.rules.positions import PITCH, away, ball, home, judged
from tests.service.reports.matches import reviewed
from tests.service.reports.test_reports import CLOTH, TABLE
from vision.frame import Frame

STRIKER, MATE, DEFENDER, KEEPER = (
    home(380, number=1),
    home(500, number=2),
    away(520),
    away(590, number=30, role=Role.KEEPER),
)
SCENE = judged(ball(400), STRIKER, MATE, DEFENDER, KEEPER)
FRAME = Frame.from_rgb(CLOTH)


def at(x, y=0):
    return Outline(x, y, 11)


def touch(t, figure, x, y=0, struck=False):
    return Touch(t=t, place=at(x, y), figure=figure.id, struck=struck, position=SCENE.position)


def crossing(y):
    return Crossing(t=1.2, place=at(611, y), line=End.RIGHT, across=Verdict.YES, into_goal=Verdict.NO)


def call(kind, t=1.2, x=611, **more):
    return Call(t=t, kind=kind, rule="7.1.1", place=at(x), team=Team.HOME, **more)


@pytest.mark.parametrize(
    ("from_x", "then", "outcomes"),
    [
        (400, [crossing(0), call(Kind.GOAL)], ["goal"]),
        (400, [touch(1.1, KEEPER, 580, struck=True)], ["saved"]),
        (400, [touch(1.1, KEEPER, 580, struck=True), crossing(20), call(Kind.GOAL)], ["goal"]),
        (400, [Rebound(t=1.1, place=at(590, 60), off=Obstacle.GOAL_FRAME)], ["missed"]),
        (400, [crossing(120)], ["missed"]),
        (400, [touch(1.1, DEFENDER, 500, 10)], ["blocked"]),
        (100, [crossing(0), call(Kind.NO_GOAL)], ["no goal"]),
        (400, [crossing(350)], []),
        (400, [touch(1.1, MATE, 480)], []),
        (400, [touch(1.1, DEFENDER, 420, 200)], []),
        (400, [Rest(t=2, place=at(450), figure=None, position=SCENE.position)], []),
        (100, [touch(1.5, KEEPER, 580)], []),
        (-400, [call(Kind.GOAL, x=-611)], []),  # an own goal
    ],
)
def test_what_is_a_shot(from_x, then, outcomes):
    counts = MatchStatistics()
    for each in (touch(1.0, STRIKER, from_x, struck=True), *then):
        (counts.call if isinstance(each, Call) else counts.fact)(each, SCENE, PITCH)
    assert [(shot.team, shot.place.x, shot.outcome) for shot in counts.shots] == [("home", from_x, o) for o in outcomes]


def test_a_touch_that_the_rules_infer_counts_too():
    counts = MatchStatistics()
    counts.fact(Flick(t=1, place=STRIKER.outline, figure=1, before=SCENE.position), SCENE, PITCH)
    counts.fact(crossing(120), SCENE, PITCH)
    counts.call(call(Kind.TOUCH, x=400, figure=1), SCENE, PITCH)
    assert (counts.flicks[0].hit, [(shot.place.x, shot.outcome) for shot in counts.shots]) == (True, [(400, "missed")])


def test_possession_and_accuracy_leave_out_the_dead_ball_and_block_flicks():
    counts = MatchStatistics()

    def flick(t, figure, hit=False):
        counts.fact(Flick(t=t, place=figure.outline, figure=figure.id, before=SCENE.position), SCENE, PITCH)
        if hit:
            counts.fact(touch(t + 0.1, figure, 0, struck=True), SCENE, PITCH)

    counts.count_possession(0, Team.HOME, live=True)
    flick(1, STRIKER, hit=True), flick(2, DEFENDER), flick(3, STRIKER, hit=True), flick(5, STRIKER)
    counts.count_possession(6, Team.AWAY, live=False)
    flick(7, DEFENDER)
    counts.count_possession(12, Team.AWAY, live=True)
    flick(13, DEFENDER, hit=True)
    counts.count_possession(14, None, live=False)
    for t in range(30, 90):  # a break, with the ball left on the pitch
        counts.count_possession(t, Team.AWAY, live=True)
    match = reviewed([], flicks=counts.flicks, possession=counts.possession)
    rows = {row.name: (row.home, row.away) for row in statistics(match, TimeWindow(0))}
    assert (rows["possession"], rows["flicks"], rows["accuracy"]) == (("75%", "25%"), ("3", "3"), ("67%", "100%"))
    assert statistics(match, TimeWindow(4))[1][:3] == ("possession", "50%", "50%")


@pytest.mark.parametrize(
    ("met", "then", "holder"),
    [
        (DEFENDER, [call(Kind.GOAL, t=3)], "home"),
        (KEEPER, [call(Kind.OUT, t=3)], "home"),
        (DEFENDER, [Rest(t=3, place=at(640), figure=None, position=SCENE.position), call(Kind.GOAL, t=3)], "home"),
        (DEFENDER, [touch(2.5, DEFENDER, 530, struck=True), call(Kind.OUT, t=3)], "away"),
        (KEEPER, [Rest(t=2.5, place=at(560), figure=None, position=SCENE.position), call(Kind.OUT, t=3)], "away"),
        (DEFENDER, [], "away"),
    ],
)
def test_a_deflection_that_goes_out_or_in_is_no_possession(met, then, holder):
    counts = MatchStatistics()
    for t, fact, attacker in ((1, touch(1, STRIKER, 400, struck=True), Team.HOME), (2, touch(2, met, 500), Team.AWAY)):
        counts.fact(fact, SCENE, PITCH)
        counts.count_possession(t, attacker, live=True)
        counts.sample_ball(t, fact.place)
    for each in then:
        (counts.call if isinstance(each, Call) else counts.fact)(each, SCENE, PITCH)
    counts.count_possession(3, Team.AWAY, live=False)
    assert [(each.team, each.from_s, each.to_s) for each in counts.possession] == [("home", 1, 2), (holder, 2, 3)]
    assert [each.team for each in counts.ball] == ["home", holder]


def album_of(*xs, figures=()):
    """The ball is at each x in turn, a tenth of a second apart. It is struck just after the first."""
    history = FrameHistory()
    for number, x in enumerate(xs):
        history.add(replace(FRAME, t=1 + number / 10), TABLE, judged(ball(x), *figures))
    return history, [frames_before_strike(1.05, history)]


@pytest.mark.parametrize(
    ("made", "xs", "margin_mm", "notes"),
    [
        (call(Kind.GOAL), (400, 500, 616, 630, 620), 19, ()),
        (call(Kind.GOAL), (400, 500, 590, 540), None, (Note.BETWEEN_FRAMES,)),
        (call(Kind.GOAL, query=Query.SHOT), (312.2, 500, 630), 0.2, (Note.AS_SHOT,)),
        (call(Kind.NO_GOAL), (300, 500, 630), -12, (Note.AS_SHOT,)),
        (call(Kind.NO_GOAL, judgement=RULED_OUT), (-400, 630), None, (Note.OTHER_HALF,)),
        (call(Kind.OUT, query=Query.LINE), (400, 500, 610.8), -0.2, ()),
        (call(Kind.SHOOTABLE), (200, 280, 315, 400), 3, ()),
        (call(Kind.FOUL), (200, 280, 315), None, ()),
    ],
)
def test_the_margin_is_the_one_that_the_call_rests_on(made, xs, margin_mm, notes):
    history, strikes = album_of(*xs)
    shown = call_evidence(made, call_basis(made, history, strikes), history, RingColours())
    assert (shown.finding and shown.finding.judgement.margin_mm) == (margin_mm and pytest.approx(margin_mm, abs=0.01))
    assert (shown.notes, bool(shown.scene), bool(shown.close_up)) == (notes, True, margin_mm is not None)


@pytest.mark.parametrize(("from_x", "verdict", "margin_mm"), [(400, "yes", 88), (300, "no", -12), (-400, "no", None)])
def test_an_own_goal_keeps_the_shot_that_it_would_be_the_other_way_round(from_x, verdict, margin_mm):
    history, strikes = album_of(from_x, 630)
    shot = call_basis(replace(call(Kind.GOAL), rule="7.3.1"), history, strikes).shot
    assert (shot.verdict, shot.margin_mm) == (verdict, margin_mm and pytest.approx(margin_mm))


def test_a_goal_s_picture_shows_the_ball_over_the_line():
    history, strikes = album_of(400, 500, 630)
    history.wide[-1] = replace(history.wide[-1], frame=replace(FRAME, t=1.32))  # further from the call than the last
    assert call_basis(call(Kind.GOAL, t=1.18), history, strikes).wide.assessment.position.ball.outline.x == 630


def test_a_shootable_ball_s_picture_is_not_of_the_shot_that_followed():
    history, strikes = album_of(400, 630)
    assert call_basis(call(Kind.SHOOTABLE, t=1.02), history, strikes).wide.t == 1


def test_a_figure_that_rests_where_it_stood_was_not_flicked():
    counts = MatchStatistics()
    for t, x in ((1, 381), (2, 420)):
        counts.fact(Flick(t=t, place=at(380), figure=STRIKER.id, before=SCENE.position), SCENE, PITCH)
        counts.fact(Rest(t=t + 0.5, place=at(x), figure=STRIKER.id, position=SCENE.position), SCENE, PITCH)
    assert [flick.t for flick in counts.flicks] == [2]


def test_offside_is_measured_as_the_ball_was_played():
    history, strikes = album_of(200, 400, 520, figures=(home(450, number=7), away(420)))
    found = call_basis(call(Kind.OFFSIDE, figure=7), history, strikes).finding
    assert (found.figure.id, found.judgement.margin_mm) == (7, pytest.approx(30))
    ruled = Judgement(Verdict.YES, 29.5, 0.4, Limit.DEFENDER)  # what the rules measured comes first, still or no still
    for figure in (7, 99):
        assert (
            call_basis(call(Kind.OFFSIDE, figure=figure, judgement=ruled), history, strikes).finding.judgement is ruled
        )


def test_the_album_stays_within_its_memory():
    history, _ = album_of(*range(-500, 500))
    assert sum(3 * assessed.frame.y.size for assessed in history.wide) <= frame_history.MOST_WIDE_BYTES
    assert sum(3 * assessed.frame.y.size for assessed in history.near) <= frame_history.MOST_NEAR_BYTES
    assert all(assessed.frame.y.base is None for assessed in history.near)  # or each would hold a whole frame


@settings(max_examples=40)
@given(st.sampled_from(Kind), st.sampled_from([None, *Query]), st.lists(st.floats(-3000, 3000), min_size=1, max_size=3))
def test_any_call_gets_a_picture_even_if_the_ball_is_out_of_the_frame(kind, query, xs):
    history, strikes = album_of(*xs, figures=(home(xs[0], number=7), away(420)))
    made = call(kind, x=xs[-1], query=query, figure=7)
    shown = call_evidence(made, call_basis(made, history, strikes), history, RingColours())
    assert (shown.close_up if kind.commentary else shown.scene)[8:12] == b"WEBP"
