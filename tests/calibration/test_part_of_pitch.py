"""Views of one end or of midfield, and pictures that were spoilt before they came."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import Hints, NoPitchFound, calibrate, extend_map
from calibration.fit.goal_frames import posts_were_measured
from calibration.fit.partial import are_enough
from calibration.plan import PLAN_LINES
from rules.values.pitch import USUAL_GOAL, End
from tests.calibration.drawn import Drawn, look

SIZE = Hints(pitch_mm=(1200, 800))
SMALL, PHOTO = (352, 640), (960, 720)


def view(position, target, focal, size, roll=0.0, **changes):
    return Drawn(look(position, target, focal, size, roll), arc=90, **changes)


ONE_END = view((330, -60, 340), (450, 0), 720, PHOTO, roll=12)
VIEWS = {
    "one end, close": (ONE_END, {End.RIGHT}),
    "the other end, up the picture": (view((-420, 90, 450), (-430, 0), 560, SMALL, roll=-80), {End.LEFT}),
    "steep and small, from behind the goal": (view((1050, 20, 300), (400, 0), 600, SMALL, roll=90), {End.LEFT}),
    "steep and small, from the side": (view((430, -620, 310), (440, 0), 620, SMALL[::-1]), {End.RIGHT}),
    "midfield": (view((40, -260, 520), (0, 0), 700, PHOTO, roll=-8), set()),
    "the centre circle alone": (view((30, -90, 300), (10, 0), 900, PHOTO, roll=20), set()),
    "an arm over the goal area": (ONE_END.but(covers=((500, -400, 700, 20),)), {End.RIGHT}),
}


def gaps(drawn, table, height):
    """How far the table is wrong about steps of 100 mm from the middle of the picture."""
    middle = drawn.camera.to_cloth(np.divide(drawn.camera.size_px, 2))
    places = middle + np.array([(0, 0), (-100, 0), (0, 100), (0, -100)])
    seen = table.camera.to_cloth(drawn.camera.to_pixels(places, height), height)
    return np.abs(np.linalg.norm(seen[1:] - seen[0], axis=1) - 100)


@pytest.mark.parametrize("name", VIEWS)
def test_part_of_a_pitch_is_measured_within_its_sigma(name):
    drawn, goal_lines = VIEWS[name]
    table = calibrate(drawn.picture(), SIZE)
    assert set(table.pitch.goal_lines) >= goal_lines
    assert gaps(drawn, table, 11).max() < 2.5 * np.hypot(100 * table.pitch.scale_sigma, table.place_sigma_mm)
    assert table.pitch.scale_sigma < (0.03 if table.pitch.shooting_lines else 0.25)


@pytest.mark.parametrize("wider", [1.0, 1.125, 4 / 3])
def test_a_stretched_picture_of_one_end_is_noticed_and_allowed_for(wider):
    table = calibrate(cv2.resize(ONE_END.picture(), None, fx=wider, fy=1), SIZE)
    assert table.camera.stretch[0] == pytest.approx(wider - 1, abs=0.03)
    assert any("stretched" in warning for warning in table.warnings) == (wider > 1)
    x, y = table.camera.to_cloth(ONE_END.camera.to_pixels((314, 30), 11) * (wider, 1), 11)
    assert x - table.pitch.shooting_lines[End.RIGHT].middle_at(y) == pytest.approx(
        14, abs=2.5 * table.place_sigma_mm + 0.4
    )


def test_a_margin_to_a_nearby_line_is_sharp_with_no_options():
    table = calibrate(ONE_END.picture(), Hints())
    line = table.pitch.shooting_lines[End.RIGHT]
    x, y = table.camera.to_cloth(ONE_END.camera.to_pixels((314, 30), 11), 11)
    assert table.partial
    assert any("part of the pitch" in warning for warning in table.warnings)
    assert (End.LEFT not in table.pitch.shooting_lines, table.pitch.touchlines) == (True, {})
    assert x - line.middle_at(y) == pytest.approx(14, abs=2 * 14 * table.pitch.scale_sigma)
    assert line.sigma_at(y) < 0.3


def test_the_ends_stay_as_an_earlier_camera_had_them():
    first = calibrate(ONE_END.picture(), SIZE)
    assert set(calibrate(ONE_END.picture(), SIZE, like=first.camera.turned()).pitch.goal_lines) == {End.LEFT}


@pytest.mark.parametrize(
    "drawn",
    [ONE_END.but(shooting=()), ONE_END.but(line=11), view((300, 250, 300), (300, 300), 900, PHOTO)],
    ids=["no shooting line", "another game's broad lines", "one line and a corner of the area"],
)
def test_what_could_be_another_game_or_another_line_is_refused(drawn):
    with pytest.raises(NoPitchFound):
        calibrate(drawn.picture(), Hints())


def test_a_camera_that_has_moved_adds_the_new_lines_and_keeps_the_old():
    table = calibrate(ONE_END.picture(), SIZE)
    later = view((150, 200, 620), (200, 180), 720, PHOTO)
    rgb = later.picture()
    wider = extend_map(replace(table, camera=later.camera), rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 0.1)
    assert wider.pitch.centre_line.middle_at(200) == pytest.approx(0, abs=0.3)
    assert [line.middle_at(200) for line in wider.pitch.touchlines.values()] == pytest.approx([398.75], abs=0.3)
    assert wider.pitch.goal_lines[End.RIGHT].middle_at(0) == pytest.approx(
        table.pitch.goal_lines[End.RIGHT].middle_at(0), abs=0.3
    )


def test_faint_lines_along_the_edges_of_mown_stripes_are_found():
    drawn = Drawn(cloth=(55, 125, 95), paint=(125, 165, 145), stripes=0.75, line=2, noise=1)
    table = calibrate(drawn.picture(), SIZE)
    assert len(table.pitch.shooting_lines) == len(table.pitch.goal_lines) == 2
    assert drawn.place_errors(table).max() < 1


@pytest.mark.parametrize("drawn", [Drawn(), Drawn(look((100, -700, 1200)))], ids=["from above", "tilted"])
@pytest.mark.parametrize("hints", [SIZE, Hints()], ids=["sized", "no options"])
def test_a_stretched_picture_is_named_and_allowed_for(drawn, hints):
    table = calibrate(cv2.resize(drawn.picture(), (1280, 960), interpolation=cv2.INTER_CUBIC), hints)
    assert any("stretched" in warning for warning in table.warnings)
    assert table.pitch.width_mm == pytest.approx(800, abs=3)
    assert table.camera.stretch[0] == pytest.approx(-0.25, abs=0.03)


@pytest.mark.parametrize(("middle", "width", "depth"), [(0, 125, 45), (6, 110, 85)])
def test_a_goals_posts_are_measured(middle, width, depth):
    drawn = Drawn(look((20, -15, 1300), (25, -20), 1400, (1920, 1080)), goal=(middle, width, depth))
    goals = calibrate(drawn.picture(), Hints((1200, 800), 1300)).pitch.goals
    assert len(goals) == 2
    for goal in goals.values():
        assert (goal.middle_mm, goal.width_mm) == pytest.approx((middle, width), abs=2.5)
        assert (
            goal.depth_sigma_mm == USUAL_GOAL.depth_sigma_mm
        )  # with no sides, its one bar may be a roof's or a foot's


def test_a_rail_that_shows_inside_a_leaning_post_is_not_taken_for_it():
    drawn = view((250, 10, 420), (450, 0), 720, PHOTO, goal=(0, 125, 60), rails=True)
    goal = calibrate(drawn.picture(), SIZE).pitch.goals[End.RIGHT]
    assert goal.width_mm == pytest.approx(125, abs=2.5)


def test_posts_that_are_seen_through_the_net_are_not_measured():
    table = calibrate(view((800, 0, 420), (480, 0), 720, PHOTO).picture(), SIZE)
    assert set(table.pitch.goal_lines) == {End.RIGHT}
    assert not posts_were_measured(table.pitch.goal_near(End.RIGHT))


@pytest.mark.parametrize(
    ("drawn", "left", "top", "still"),
    [
        (ONE_END, 0, 0, True),
        (ONE_END, 104, 39, True),
        (ONE_END, 52, 78, False),
        (view((150, -200, 350), (450, 0), 720, PHOTO), 104, 78, False),
    ],
)
def test_sigma_covers_a_slight_crop_that_keeps_a_pictures_shape(drawn, left, top, still):
    table = calibrate(drawn.picture()[top : top + 642, left : left + 856].copy(), replace(SIZE, still=still))
    place = table.camera.to_cloth(drawn.camera.to_pixels((400, 0)) - (left, top))
    error_mm = 11 * np.linalg.norm(table.camera.parallax(place) - drawn.camera.parallax((400, 0)))
    assert error_mm < 2.5 * table.place_sigma_mm < 4


def test_three_sides_of_a_rectangle_are_not_part_of_a_pitch():
    by_name = {marking.name: marking for marking in PLAN_LINES}
    rectangle = [by_name[name] for name in ("goal+", "area+", "area++1")]
    assert (are_enough(rectangle), are_enough([*rectangle, by_name["box+"]])) == (False, True)
