import sys

import numpy as np
import pytest
from PIL import Image

from calibration import Hints
from rules.values.pitch import End
from rules.values.position import Role, Team
from simulation.studio import Actor
from tests.paths import SHARED
from tests.vision.tables import BLUE, KEEPERS, RED, apart, field, nearest, observer, scattered, stage
from vision import Frame, Kits, VisionPipeline

REAL = SHARED / "real" / "pitches"
BALL = (111.3, -52.8)


def crowd(seed, **counts):
    return scattered(seed, keep_clear=lambda x, y: abs(x - BALL[0]) + abs(y - BALL[1]) < 60, **counts)


def look(table, actors, watcher=None):
    return (watcher or observer(table)).observe(Frame.from_rgb(table.photo(actors)))


@pytest.mark.parametrize(("seed", "tilt"), [(1, 2), (2, 2), (3, 30)])
def test_every_piece_is_measured_within_its_sigma(seed, tilt):
    table, figures = stage(seed, tilt), crowd(seed)
    position = look(table, [*figures, Actor("ball", BALL), *KEEPERS])
    found = [nearest(position, actor.where) for actor in figures]
    assert len(field(position)) == 20
    assert [(f.team, f.team_sure, f.lying) for f in found] == [(actor.part, True, False) for actor in figures]
    errors = np.array([apart(f.outline, actor.where) for f, actor in zip(found, figures, strict=True)])
    sigmas = np.array([figure.outline.sigma for figure in found])
    assert np.median(errors) < 0.6
    assert (errors < 2.5 * sigmas).all()
    assert np.median(sigmas) < 0.9
    assert found[0].outline.radius == pytest.approx(table.kits["home"].radius_mm, abs=0.45)
    assert apart(position.ball.outline, BALL) < 0.5
    assert {figure.keeps for figure in position.figures if figure.role is Role.KEEPER} == set(End)


def test_spares_and_fallen_figures_are_told_from_the_rest():
    figures = [*scattered(4, 9, 10, lambda x, y: abs(y) < 90), Actor("home", (-200, 0), lying=True)]
    extras = [Actor("spare", (-650, 170)), Actor("spare", (480, 20)), Actor("orange ball", (300, 450))]
    position = look(stage(1), [*figures, *extras, Actor("ball", BALL), KEEPERS[0]])
    assert [(f.team, round(f.outline.x, -1)) for f in field(position) if f.lying] == [(Team.HOME, -200)]
    spares = {(figure.keeps, figure.parked) for figure in position.figures if figure.role is Role.SPARE}
    assert spares == {(End.LEFT, True), (End.RIGHT, False)}
    assert apart(position.ball.outline, BALL) < 1
    assert [round(ball.y) for ball in position.spare_balls] == [pytest.approx(450, abs=1)]
    assert not position.rival_balls


def test_an_eleventh_figure_in_plain_view_is_reported():
    position = look(stage(1), [*crowd(1, home=11), Actor("ball", BALL), *KEEPERS])
    assert sorted(figure.team for figure in field(position)) == [Team.AWAY] * 10 + [Team.HOME] * 11


def test_a_second_ball_on_the_pitch_is_a_rival():
    assert len(look(stage(1), [Actor("ball", BALL), Actor("orange ball", (-300, 100))]).rival_balls) == 1


def test_what_a_hand_hides_is_a_blind_spot_and_the_hand_is_no_piece():
    figures = [*scattered(5, 10, 9, lambda x, y: x < -150), Actor("away", (-330, -260))]
    position = look(stage(1), [*figures, Actor("ball", BALL), Actor("hand", (-310, -130, 30))])
    assert len(field(position)) == 19
    assert any(s.x_min <= -330 <= s.x_max and s.y_min <= -260 <= s.y_max for s in position.blind_spots)
    elsewhere = [spot for spot in position.blind_spots if spot.x_max > -100]
    assert len(elsewhere) <= 4, "with a defender missing, lint and a large centre spot may each be taken for it"
    assert all(spot.x_max - spot.x_min <= 36 for spot in elsewhere)
    assert not any(400 < spot.x_min < 440 and abs(spot.y_min) < 100 for spot in elsewhere), "the penalty arc is paint"


def test_with_no_options_the_ball_sets_the_scale_and_sigma_admits_it():
    table, watcher = stage(1), VisionPipeline(Hints(), Kits())
    position = look(table, [*crowd(1), Actor("ball", BALL), *KEEPERS], watcher)
    pitch = watcher.table.pitch
    assert watcher.table.size_from == "ball"
    assert abs(pitch.length_mm / 1200 - 1) < 2 * pitch.scale_sigma < 0.07
    assert sorted(figure.team for figure in field(position)) == [Team.AWAY] * 10 + [Team.HOME] * 10


def test_places_follow_the_scale_when_the_ball_corrects_it(monkeypatch):
    for module in ("calibrate", "rough_fit"):
        monkeypatch.setattr(sys.modules[f"calibration.fit.{module}"], "ASSUMED_LENGTH_MM", 1080.0)
    figures, watcher = crowd(1), VisionPipeline(Hints(), Kits())
    position = look(stage(1), [*figures, Actor("ball", BALL)], watcher)
    scale = watcher.table.pitch.length_mm / 1200
    assert scale == pytest.approx(1, abs=0.04)
    places = [np.multiply(actor.where, scale) for actor in figures]
    assert max(apart(nearest(position, place).outline, place) for place in places) < 2


@pytest.mark.parametrize(
    ("kits", "red_team"), [(Kits(BLUE, RED), Team.AWAY), (Kits(RED), Team.HOME), (Kits(None, RED), Team.AWAY)]
)
def test_one_team_alone_is_named_by_its_colour(kits, red_team):
    table = stage(2)
    position = look(table, crowd(6, home=6, away=0), VisionPipeline(Hints((1200, 800), 1350), kits))
    assert [figure.team for figure in field(position)] == [red_team] * 6


def test_a_tap_on_a_base_names_both_teams_and_the_measured_colours_keep_the_names():
    table, figures = stage(1), crowd(1)
    frame, watcher = Frame.from_rgb(table.photo(figures)), observer(table)
    red = nearest(watcher.observe(frame), figures[0].where)
    assert not watcher.claim(999, Team.AWAY)
    assert watcher.claim(red.id, Team.AWAY)
    for position in (watcher.observe(frame), VisionPipeline(Hints((1200, 800), 1350), watcher.kits).observe(frame)):
        assert [nearest(position, actor.where).team for actor in figures] == [Team.AWAY] * 10 + [Team.HOME] * 10


def test_colours_that_do_not_fit_are_warned_of_and_no_team_is_sure():
    watcher = VisionPipeline(Hints((1200, 800), 1350), Kits((0, 128, 0), (0, 128, 0)))
    position = look(stage(1), crowd(1), watcher)
    assert any("--home" in warning for warning in watcher.warnings)
    assert not any(figure.team_sure for figure in field(position))


def real(name):
    if not (REAL / name).exists():
        pytest.skip("the real pictures (../shared/real) are not beside the repository")
    return VisionPipeline(Hints(), Kits()).observe(Frame.from_rgb(np.asarray(Image.open(REAL / name).convert("RGB"))))


def test_a_real_empty_pitch_has_its_ball_and_no_figures():
    position = real("chequered-cloth.jpg")
    assert apart(position.ball.outline, (0, 0)) < 10
    assert not position.rival_balls
    assert not [f for f in field(position) if abs(f.outline.x) < 560 and abs(f.outline.y) < 360]


def test_real_hands_are_blind_spots_and_give_no_figures():
    position = real("hands-no-shooting-lines.jpg")
    assert any(spot.x_max < -300 and spot.y_max < -150 for spot in position.blind_spots)
    assert not [figure for figure in position.figures if figure.outline.x < -280 and figure.outline.y < -130]
