"""A camera that sees only one end: a moment of the demo clip, cut down to its right-hand side."""

import json
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.service.analysis.test_analyze import positions
from tests.service.films import KITS, TABLE
from tests.service.web.table_bench import Client


@pytest.fixture
def one_end(moments, tmp_path):
    with Image.open(moments.shootable) as whole:
        whole.crop((round(0.6 * whole.width), 0, *whole.size)).save(tmp_path / "end.png")
    return tmp_path / "end.png"


def test_a_photo_is_judged_as_far_as_it_shows(flickref, moments, one_end):
    flickref("analyze", moments.shootable, *TABLE, *KITS, "--no-report")
    run = flickref("analyze", one_end, *TABLE, *KITS)
    whole, part = (positions(folder)[0]["ball"]["shootable"] for folder in ("shootable", "end"))
    # The cut took the lens's axis out of the picture, so the ball's lean is a guess, and sigma must say so.
    assert part["verdict"] in ("yes", "close")
    assert abs(part["margin"] - whole["margin"]) < 2 * part["sigma"] < 10
    assert run.err.count("Only part of the pitch is in view") == 1
    assert json.loads(Path("end/table.json").read_text())["fit"]["partial"]


def test_a_crop_to_a_camera_s_usual_shape_is_not_trusted_either(flickref, moments, tmp_path):
    with Image.open(moments.shootable) as whole:
        whole.crop((whole.width - whole.height * 3 // 4, 0, *whole.size)).save(tmp_path / "end.png")
    flickref("analyze", moments.shootable, *TABLE, *KITS, "--no-report")
    run = flickref("analyze", tmp_path / "end.png", *TABLE, *KITS, "--no-report")
    whole, part = (positions(folder)[0]["ball"]["shootable"] for folder in ("shootable", "end"))
    assert abs(part["margin"] - whole["margin"]) < 2 * part["sigma"]
    assert "may have been cropped" in run.err


def test_a_table_says_what_it_cannot_judge(launch, one_end):
    table = Client(launch("serve", "--source", one_end, "--replay-mb", 0, *TABLE, *KITS).port)
    give_up = time.monotonic() + 120
    while not (state := table.ask("GET", "/state").json).get("position") and time.monotonic() < give_up:
        time.sleep(0.1)
    assert state["position"]["ball"]["shootable"]["verdict"] in ("yes", "close")
    assert any(spot["x_min"] < -300 < spot["x_max"] for spot in state["position"]["blind_spots"])
    assert state["pitch"]["goal_lines"]["left"] is None
    assert any("Only part of the pitch" in warning for warning in state["status"]["warnings"])
