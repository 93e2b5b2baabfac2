import cv2
import numpy as np
import pytest

from calibration import Hints, NoPitchFound, calibrate
from rules.values.pitch import End, Side
from tests.calibration.drawn import Drawn, look

SIZE = Hints(pitch_mm=(1200, 800))

VIEWS = {
    "from above": Drawn(),
    "wide lens": Drawn(look((30, 20, 700), focal=570, roll=-2, distortion=(-0.11, 0.02))),
    "steep, chequered and faint": Drawn(
        look((50, -1250, 750), focal=1100), cloth=(25, 60, 35), paint=(90, 120, 95), chequers=0.3
    ),
    "portrait, from behind a goal": Drawn(look((-800, 60, 1200), focal=1000, size=(720, 1280), roll=-90)),
    "turned, on grey": Drawn(look((0, 0, 1700), size=(1000, 1000), roll=35), cloth=(70, 70, 70)),
    "noisy and soft": Drawn(blur=1.0, noise=6, line=1.8),
    "arms over the centre line": Drawn(covers=((-60, -600, 60, 0), (-40, 0, 70, 600))),
}


def said(table, words):
    return any(words in warning for warning in table.warnings)


@pytest.mark.parametrize("view", VIEWS)
def test_places_are_true_at_the_height_of_the_ball(view):
    drawn = VIEWS[view]
    table = calibrate(drawn.picture(), Hints((1200, 800), drawn.camera.position_mm[2] * 1.01))
    assert drawn.place_errors(table, height=11).max() < 0.7
    assert np.median(drawn.place_errors(table)) < 2 * table.place_sigma_mm < 1
    assert len(table.pitch.shooting_lines) == len(table.pitch.goal_lines) == len(table.pitch.touchlines) == 2


@pytest.mark.parametrize(("roll", "size"), [(180, (1280, 720)), (100, (720, 1280)), (-100, (720, 1280))])
def test_x_points_right_or_up_and_y_is_anticlockwise_from_it(roll, size):
    table = calibrate(Drawn(look((0, 0, 1400), size=size, roll=roll)).picture(), Hints())
    origin, x, y = table.camera.to_pixels([(0, 0), (100, 0), (0, 100)])
    right, up = np.array([1, 0]), np.array([0, -1])
    expected = (right, up) if size[0] > size[1] else (up, -right)
    assert (x - origin) @ expected[0] > 60
    assert (y - origin) @ expected[1] > 60


def test_markings_are_measured_and_odd_ones_only_warned_of():
    drawn = Drawn(circle=70, area=(150, 540), box=(55, 230), spot=105, shooting=(-270, 330), line=3)
    table = calibrate(drawn.picture(), SIZE)
    marks = table.pitch.markings
    assert marks.centre_circle_radius_mm == pytest.approx(70, abs=0.4)
    assert (marks.penalty_area_depth_mm, marks.penalty_area_width_mm) == pytest.approx((150, 540), abs=0.6)
    assert (marks.goal_area_depth_mm, marks.goal_area_width_mm) == pytest.approx((55, 230), abs=0.6)
    assert marks.penalty_spot_mm == pytest.approx(105, abs=1)
    assert [table.pitch.shooting_lines[end].middle_at(0) for end in End] == pytest.approx([-270, 330], abs=0.3)
    line = table.pitch.centre_line
    assert abs(line.width_mm - 3) / 2 < 2 * line.sigma_at(0) < 0.7
    assert said(table, "penalty area's width")
    assert said(table, "shooting area")


def test_a_bowed_line_is_followed_and_is_less_sure_where_hidden():
    drawn = Drawn(bow=3, covers=((250, 100, 350, 600),))
    line = calibrate(drawn.picture(), SIZE).pitch.shooting_lines[End.RIGHT]
    for y in range(-380, 400, 40):
        error = abs(line.middle_at(y) - drawn.shooting_x(1, y))
        assert error < (0.25 if y < 100 else 2.5 * line.sigma_at(y))
    assert line.sigma_at(380) > 1.5 * line.sigma_at(-100)


def test_missing_shooting_lines_are_absent_and_warned_of():
    table = calibrate(Drawn(shooting=()).picture(), Hints())
    assert not table.pitch.shooting_lines
    assert said(table, "shooting line")


def test_the_front_of_a_deep_penalty_area_is_no_shooting_line():
    assert not calibrate(Drawn(shooting=(), area=(215, 500)).picture(), Hints()).pitch.shooting_lines


def test_a_hidden_touchline_is_absent_and_the_rest_is_true():
    drawn = Drawn(covers=((-700, -490, 700, -330),))
    table = calibrate(drawn.picture(), Hints())
    assert set(table.pitch.touchlines) == {Side.TOP}
    assert said(table, "touchline at negative y")
    assert drawn.place_errors(table).max() < 1.5


def test_a_goal_line_out_of_frame_is_absent():
    drawn = Drawn(look((250, 0, 1200), (250, 0)))
    table = calibrate(drawn.picture(), SIZE)
    assert set(table.pitch.goal_lines) == {End.RIGHT}
    assert drawn.place_errors(table).max() < 1


def test_a_bright_barrier_is_not_taken_for_the_boundary():
    drawn = Drawn(look((0, -100, 1900)), cloth=(20, 50, 25), paint=(90, 110, 90))
    assert drawn.place_errors(calibrate(drawn.picture(), SIZE)).max() < 1


def test_without_a_size_the_shape_is_measured():
    table = calibrate(Drawn(length=1100, width=680, shooting=(-275, 275)).picture(), Hints())
    assert (table.size_from, table.pitch.length_mm, table.pitch.scale_sigma) == ("assumed", 1200, 0.08)
    assert table.pitch.width_mm == pytest.approx(680 * 1200 / 1100, abs=2)


def test_a_size_that_the_circle_contradicts_is_not_forced():
    table = calibrate(Drawn().picture(), Hints(pitch_mm=(1200, 740)))
    assert said(table, "--pitch")
    assert table.pitch.width_mm == pytest.approx(800, abs=2)
    assert table.pitch.scale_sigma > 0.02


def test_rough_corners_in_any_order_find_a_pitch_too_bare_to_recognise():
    drawn = Drawn(shooting=(), circle=0, area=(), box=())
    picture = drawn.picture()
    with pytest.raises(NoPitchFound):
        calibrate(picture, SIZE)
    corners = drawn.camera.to_pixels([(600, 400), (-600, -400), (600, -400), (-600, 400)])
    corners += [(12, -9), (-10, -12), (-8, 11), (13, 6)]
    table = calibrate(picture, Hints((1200, 800), corners_px=tuple(map(tuple, corners))))
    assert drawn.place_errors(table).max() < 1


@pytest.mark.parametrize(
    "corners",
    [
        ((5, 5),) * 4,
        ((0, 0), (100, 100), (200, 200), (300, 300)),
        ((100, 100), (1100, 100), (600, 200), (600, 700)),
        ((9000, 9000), (9900, 9000), (9900, 9600), (9000, 9600)),
    ],
)
def test_corners_that_outline_no_pitch_are_refused(corners):
    with pytest.raises(NoPitchFound, match="corners"):
        calibrate(Drawn().picture(), Hints(corners_px=corners))


def tiles():
    picture = np.full((720, 1280, 3), 70, np.uint8)
    for at in range(40, 1280, 150):
        cv2.line(picture, (at, 0), (at + 30, 720), (220, 220, 220), 2)
        cv2.line(picture, (0, at), (1280, at - 50), (220, 220, 220), 2)
    return picture


@pytest.mark.parametrize(
    "picture",
    [
        lambda: np.zeros((1, 1, 3), np.uint8),
        lambda: np.zeros((130, 9000, 3), np.uint8),
        lambda: np.full((600, 800, 3), 255, np.uint8),
        lambda: np.random.default_rng(0).integers(0, 256, (600, 800, 3), np.uint8),
        tiles,
        Drawn(look((0, 0, 1700)), width=1040, shooting=(), box=()).picture,
    ],
    ids=["one pixel", "strip", "white", "noise", "tiles", "another game"],
)
def test_no_pitch_is_found_where_there_is_none(picture):
    with pytest.raises(NoPitchFound):
        calibrate(picture(), Hints())


@pytest.mark.parametrize("hints", [Hints((0, 800)), Hints(camera_height_mm=float("nan")), Hints(corners_px=((1, 2),))])
def test_senseless_hints_are_named(hints):
    with pytest.raises(ValueError, match="must be"):
        calibrate(tiles(), hints)
