"""What the set-up screen saves, checks and advises."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import Hints, calibrate
from rules.values.pitch import Markings
from rules.values.position import Team
from service.capture.messages import ClaimRequest
from service.capture.picture_quality import FLICKER_FRAMES, PictureQualityMeter, advice
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
from tests.rules.moves import Move
from tests.rules.positions import PITCH, ball
from tests.service.analysis.test_bad_input import assert_refused
from tests.service.web.table_bench import CLAIMED, KITTED, MID_PLAY, camera_status

SPOTTED = replace(PITCH, markings=Markings(penalty_spot_mm=120))


def test_measures_are_saved_until_the_settings_say_something_newer(start):
    table = start(replace(KITTED, camera_height_mm=1400))
    refused = table.ask("PATCH", "/set-up", {"pitch": "120x80"}).json
    assert "120x80cm" in refused["words"]["en"] and "write 120x80cm" in refused["detail"]
    assert "Scrivi un'altezza" in table.ask("PATCH", "/set-up", {"camera_height": "alta"}).json["words"]["it"]
    for _ in range(2):
        assert table.ask("PATCH", "/set-up", {"pitch": "120 x 80 cm", "camera_height": "1,5m"}).status == 204
    assert table.restarts == 1
    for in_file, in_force in ((1400, 1500), (1300, 1300)):
        settings = start(replace(KITTED, camera_height_mm=in_file)).session.config().settings
        assert (settings.pitch_mm, settings.camera_height_mm) == ((1200, 800), in_force)


def test_corners_must_be_a_shape_in_the_picture(table):
    table.session.receive(camera_status())
    for corners in ("0,0,1,1,2,2,3,3", "0,0,9000,0,9000,900,0,900", [1, 2]):
        assert table.ask("PATCH", "/set-up", {"corners": corners}).status == 422
    assert table.restarts == 0


def test_the_spot_check_reports_the_worst_error_and_lapses_when_the_camera_moves(start):
    def measure(place):
        table.show(place, pitch=SPOTTED)
        table.session.receive(camera_status())
        answer = table.ask("POST", "/set-up/spot")
        return answer.json["error"] if answer.json else table.state("set_up")["check"]["worst"]

    table = start()
    places = (ball(200), ball(0, seen=False), ball(0.3, 0.4), ball(-480, 1), ball(483, 4), ball(481.2))
    assert [*map(measure, places)] == ["no_spot", "no_piece", None, None, 5.0, 1.2]
    table.show(ball(3), pitch=SPOTTED)
    table.ask("POST", "/set-up/spot")
    assert [spot["good"] for spot in table.state("set_up")["check"]["spots"].values()] == [True, False, True]
    measure(ball(0))
    table = start()
    for shift_px, told in ((1, ([], True)), (30, (["moved"], None))):
        table.show(ball(0), pitch=SPOTTED)
        table.session.receive(camera_status(shift_px))
        assert (table.state("set_up")["advice"], table.state("set_up")["check"]["good"]) == told


def test_a_tapped_base_names_the_teams_for_this_match_only(start):
    table = start(replace(KITTED, home=None, away=None))
    table.play(Move(0).line_up())
    assert table.ask("POST", "/set-up/claim", {"tap": "12345678", "figure": 21, "team": "away"}).status == 409
    assert table.ask("POST", "/set-up/claim", {"tap": "12345678", "figure": 3, "team": "away"}).status == 204
    assert (table.errands, table.state()["home_end"]) == ([ClaimRequest(3, Team.AWAY)], "right")
    table = start(replace(KITTED, home=None, away=None))
    assert table.session.config().settings.home == CLAIMED[0]
    table.new_match()
    assert table.session.config().settings.home is None


@pytest.mark.parametrize(("confirmed", "home_end"), [(False, "right"), (True, "left")])
def test_a_tap_that_swaps_the_teams_in_mid_play_leaves_the_ends_a_guess_and_counts_once(start, confirmed, home_end):
    table = start(replace(KITTED, home=None, away=None))
    table.play(Move(0, *MID_PLAY))
    if confirmed:
        table.tap("set_ends", home="left")
    for _ in range(2):
        assert table.ask("POST", "/set-up/claim", {"tap": "12345678", "figure": 1, "team": "away"}).status == 204
        assert (table.state()["home_end"], table.state()["ends_from"]) == (home_end, "guessed")


def test_colours_are_saved_afresh_at_each_half(table):
    table.show(ball(0))
    for colours in (CLAIMED, ((30, 30, 30), (200, 200, 0))):
        table.session.receive(replace(camera_status(), colours=colours))
        assert table.session.config().settings.home != colours[0]
        for type in ("start_period", "end_period", "end_period"):
            table.tap(type)
        assert table.session.config().settings.home == colours[0]


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--table-number", 0), ("--language", "fr"), ("--half-minutes", 900), ("--replay-mb", 1), ("--host-names", "a/b")],
)
def test_a_bad_setting_is_named(flickref, flag, value):
    assert_refused(flickref("serve", "--source", "any.mp4", flag, value), 2, flag)


@pytest.fixture(scope="module")
def view():
    with closing(open_file(CLIP, SETTINGS).frames) as frames:
        frame = next(frames)
    return frame, calibrate(frame.rgb(), Hints(SETTINGS.pitch_mm, SETTINGS.camera_height_mm))


def lit(y, gain):
    return np.clip((y - 16.0) * gain + 16, 0, 255).astype(np.uint8)


def banded(y, number):
    t = number / 56 + 0.0173 * np.linspace(0, 1, len(y), dtype=np.float32)[:, None]
    return cv2.multiply(y, np.repeat(1 + 0.1 * np.sin(2 * np.pi * 100 * t), y.shape[1], 1), dtype=cv2.CV_8U)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda y: y, ()),
        (lambda y: cv2.GaussianBlur(y, None, 2), ("blurred",)),
        (lambda y: lit(y, 0.15), ("dark",)),
        (lambda y: cv2.circle(y.copy(), (900, 600), 150, 255, -1), ("glare",)),
        (lambda y: lit(y, np.linspace(0.02, 1.5, y.shape[1])), ("uneven",)),
    ],
)
def test_each_fault_of_the_picture_gets_its_own_advice(view, spoil, told):
    frame, table = view
    assert advice(PictureQualityMeter().figures(replace(frame, y=spoil(frame.y)), table)) == told


def test_flicker_is_told_from_an_arm_and_a_cut_off_goal_is_noticed(view):
    frame, table = view
    for spoil, told in ((banded, ("flicker",)), (lambda y, n: cv2.circle(y.copy(), (50 * n, 500), 200, 220, -1), ())):
        inspector = PictureQualityMeter()
        for number in range(FLICKER_FRAMES):
            inspector.note(replace(frame, y=spoil(frame.y, number)))
        assert advice(inspector.figures(frame, table)) == told
    aside = replace(table, camera=replace(table.camera, position_mm=(250, 0, 1350)))
    assert "cut_off" in advice(PictureQualityMeter().figures(frame, aside))
