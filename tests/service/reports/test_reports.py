from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from calibration.camera import Camera
from calibration.table import Table
from rules.values.judgement import Verdict
from rules.values.pitch import End
from rules.values.position import BlindSpot, Team
from service.reports.drawing import shapes
from service.reports.drawing.close_up import CloseUpWindow, from_above
from service.reports.drawing.overview import overview, write_labels
from service.reports.photo_picture import photo_picture
from service.reports.teams import ring_colours
from service.reports.verdict_picture import close_up_windows, verdict_picture
from service.reports.verdict_text import Question, describe_position, describe_verdict, describe_verdicts
from service.reports.words import Words
from service.settings import Settings
from tests.rules.positions import PITCH, away, ball, home, judged, without

CAMERA = Camera((1600, 1200), 1000.0, (799.5, 599.5), (np.pi, 0.0, 0.0), (0.0, 0.0, 900.0))
TABLE = Table(CAMERA, PITCH, 0.1, 0.1, 0.02, "given", "given")
CLOTH = np.full((1200, 1600, 3), (30, 110, 60), np.uint8)


def words(*scene, **more):
    return [str(finding) for finding in describe_verdicts(judged(*scene, **more), TABLE, "home")]


def test_verdicts_in_plain_words():
    assert words(ball(312.4), home(450), home(400, 0, number=2), away(420)) == [
        "Shootable: too close to call. 0.4 ± 0.3 mm inside the shooting line.",
        "In goal: no. 299 mm short of clearing the goal line.",
        "Out of play: no. 299 mm short of clearing the goal line.",
        "Offside position, H1: yes. 30.0 ± 0.4 mm past the defender who sets the line.",
        "90 mm from the ball: no. Too near: H2 by 23 mm.",
    ]


def test_verdicts_in_italian():
    italian, scene = Words("it"), judged(ball(312.4), home(450), home(400, 0, number=2), away(420))
    described = describe_verdicts(scene, TABLE, "casa", italian)
    assert [str(each) for each in described[3:]] == [
        "In fuorigioco, H1: sì. 30,0 ± 0,4 mm oltre l'ultimo difensore.",
        "A 90 mm dalla palla: no. Troppo vicine: H2 di 23 mm.",
    ]
    assert describe_position(scene, TABLE, italian).endswith("La squadra di casa difende la porta di sinistra.")


def test_what_cannot_be_seen_is_said_with_its_reason():
    hidden = words(ball(0), home(450), away(420), blind_spots=(BlindSpot(500, 560, 0, 90),))
    assert "Offside position: cannot see. For H1: a defender may be hidden, or its team is not clear." in hidden
    unlined = words(ball(0), pitch=without("shooting_lines", *End))
    assert unlined[0] == "Shootable: cannot see. A line that it depends on was not found."


def test_a_ball_out_of_play_is_not_called_shootable():
    assert [line.partition(".")[0] for line in words(ball(625), home(500))] == ["In goal: yes", "Out of play: yes"]


def test_ends_are_named_as_the_picture_shows_them():
    upright = replace(TABLE, camera=replace(CAMERA, rotation=(np.pi / 2**0.5, -np.pi / 2**0.5, 0.0)))
    assert upright.camera.to_pixels((-600, 0))[1] > 1200
    assert describe_position(judged(None, home(0)), TABLE).endswith("Home defends the left end.")
    assert describe_position(judged(None, home(0)), upright).endswith(
        "Home defends the end at the bottom of the picture."
    )


def test_a_close_up_shows_a_raised_piece_where_it_stands():
    # A red rim 6 mm up at x = 550 is seen 3.7 mm too far out.
    pixels = np.stack(np.meshgrid(np.arange(1600), np.arange(1200)), axis=-1)
    rgb = CLOTH.copy()
    rgb[np.linalg.norm(CAMERA.to_cloth(pixels, 6.0) - (550, 200), axis=-1) < 10] = (255, 0, 0)
    view = from_above(rgb, TABLE, judged(None, home(550, 200)), CloseUpWindow((550, 200), (300, 300), 6.0), [])
    rows, columns = np.nonzero((view[..., 0] > 140) & (view[..., 2] < 60))
    assert (columns.mean(), rows.mean()) == pytest.approx((149.5, 149.5), abs=1)
    assert np.sqrt(len(rows) / np.pi) / 6 == pytest.approx(10, abs=0.5)


def test_a_close_up_leaves_nothing_of_a_smeared_ball_outside_its_outline():
    pixels, rgb = np.stack(np.meshgrid(np.arange(900, 1400), np.arange(500, 700)), axis=-1), CLOTH.copy()
    for x in range(392, 409, 2):
        rgb[500:700, 900:1400][np.linalg.norm(CAMERA.to_cloth(pixels, 11.0) - (x, 0), axis=-1) < 11] = 255

    def reach_mm(*adjacent):
        view = from_above(rgb, TABLE, judged(ball(400)), CloseUpWindow((400, 0), (300, 300), 5.0), [], adjacent)
        return np.hypot(*(np.argwhere(view.min(axis=-1) > 200) - 149.5).T).max() / 5

    assert reach_mm(judged(ball(420)).position) < 11.5 < 18 < reach_mm()


RED, WHITE, GREY = (255, 0, 0), (255, 255, 255), (160, 160, 160)


@pytest.mark.parametrize(
    ("seen", "drawn"),
    [
        ((RED, WHITE), (RED, WHITE)),
        ((GREY, (190, 190, 190)), (shapes.INK, shapes.WHITE)),
        ((RED, (200, 0, 0)), (shapes.WHITE, shapes.INK)),
        ((), (shapes.WHITE, shapes.INK)),
    ],
)
def test_no_team_is_ringed_in_the_others_colour(seen, drawn):
    rings = ring_colours(Settings(), dict(zip(Team, seen, strict=False)))
    picture = np.asarray(overview(CLOTH, TABLE, judged(None, home(-200), away(200)), rings, (800, 600)))
    for half, (own, other) in zip(np.hsplit(picture, 2), (drawn, drawn[::-1]), strict=True):
        assert (half == own).all(axis=-1).sum() > 3 * (half == other).all(axis=-1).sum()


def test_an_offside_figure_is_not_ringed_as_an_orange_opponent():
    rings = shapes.RingColours(WHITE, (255, 165, 0))
    assert (rings.of(Team.HOME, called=True), rings.of(Team.AWAY, called=True)) == (WHITE, shapes.OFFSIDE_LINE)


def test_a_photos_close_up_lies_as_the_photo_does_and_rings_the_judged_figure():
    scene = judged(ball(0), home(410, 100), away(400, -100))
    figure = next(each for each in scene.position.figures if each.outline.x == 410)
    finding = describe_verdict(Question.OFFSIDE, scene.offside[figure.id], figure)
    for upright, (right, down) in ((False, (1, -1)), (True, (-1, -1))):
        view = np.asarray(verdict_picture(CLOTH, TABLE, scene, finding, 400, labelled=False, upright=upright))
        rows, columns = np.nonzero((view == shapes.VERDICTS[Verdict.CLOSE]).all(axis=-1))
        assert (right * (columns.mean() - 200) > 20, down * (rows.mean() - 200) > 20) == (True, True)


@pytest.mark.parametrize(
    "scene",
    [
        (ball(611), home(450)),
        (ball(0), home(111, 0)),
        (ball(0), home(400), away(400)),
        (ball(449), home(450, 300), away(400)),
        (ball(0), home(311), away(295)),
        (ball(0), home(450), away(289)),
        (ball(0), home(450), away(286)),
        (None, home(397), away(400)),
    ],
)
def test_each_kind_of_close_call_gets_a_view_below_the_table(scene):
    plain = photo_picture(CLOTH, TABLE, judged(ball(0)), shapes.RingColours(), [], [])
    described = describe_verdicts(judged(*scene), TABLE, "home")
    page = np.asarray(photo_picture(CLOTH, TABLE, judged(*scene), shapes.RingColours(), described, []))
    below = page[plain.height :]
    assert (below == CLOTH[0, 0]).all(axis=-1).sum() > 50_000


@pytest.mark.parametrize(
    ("question", "scene", "on_the_line"),
    [
        (Question.IN_GOAL, [ball(641)], (600, 0)),
        (Question.IN_GOAL, [ball(-560, 20)], (-600, 20)),
        (Question.OUT, [ball(100, 455)], (100, 400)),
        (Question.SHOOTABLE, [ball(420)], (300, 0)),
        (Question.SHOOTABLE, [ball(-312)], (-300, 0)),
        (Question.SHOOTABLE, [ball(-5)], (-300, 0)),
        (Question.OFFSIDE, [ball(-400), home(-100, 0), away(295)], (300, 0)),
        (Question.DISTANCE, [ball(0), home(170, 0)], (101, 0)),
        (Question.OFFSIDE, [ball(0), home(200, 0), away(295)], (300, 0)),
    ],
)
def test_a_close_up_shows_the_piece_and_the_line_that_it_speaks_of(question, scene, on_the_line):
    assessment = judged(*scene)
    at, figure = assessment.position.ball.outline, next(iter(assessment.position.figures), None)
    judgement = getattr(assessment, question.name.lower())
    finding = describe_verdict(question, judgement[figure.id] if figure else judgement, figure)
    piece = figure.outline if figure else at
    [window] = close_up_windows([piece], finding, TABLE, at, 240)
    shown = window.to_pixels(np.vstack([shapes.circle(piece.x, piece.y, piece.radius), on_the_line]))
    assert shown.min() > 4
    assert shown.max() < 236


def test_a_margin_from_a_defender_to_the_area_is_shown_on_that_defender():
    assessment, cloth = judged(ball(0), home(450, 0), away(200, 50)), CLOTH.copy()
    shapes.fill(cloth, CAMERA.to_pixels(shapes.circle(200, 50, 10), shapes.RIM_HEIGHT_MM), (250, 0, 0))
    finding = describe_verdict(Question.OFFSIDE, assessment.offside[1], assessment.position.figures[0])
    picture = np.asarray(verdict_picture(cloth, TABLE, assessment, finding, 240))
    assert (finding.judgement.limit, (picture == (250, 0, 0)).all(axis=-1).sum() > 300) == ("defender_in_area", True)


def test_no_label_covers_the_ball():
    image, at = Image.new("RGB", (200, 200)), shapes.circle(100, 70, 12)
    write_labels(image, [(shapes.circle(100, 100, 12), "H1", shapes.WHITE)], [at])
    assert np.asarray(image).any()
    assert not np.asarray(image)[58:82, 88:112].any()
