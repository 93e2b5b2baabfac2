"""Real play, filmed by a phone in the hand. The right results are model-labelled. `make real` runs it."""

import json
import math
from pathlib import Path

import pytest

from tests.paths import SHARED
from tests.service.analysis.test_analyze import positions

PLAY = SHARED / "real" / "play"
KITS = ["--home", "red", "--away", "white", "--no-report", "--out", "out"]
HARMLESS = {"shootable", "touch", "possession", "goal"}

pytestmark = pytest.mark.skipif(not PLAY.is_dir(), reason="the real video is not here")


def calls():
    return [json.loads(line) for line in Path("out/calls.jsonl").read_text().splitlines()]


def test_the_goal_at_one_end_is_sure(flickref):
    assert flickref("analyze", PLAY / "one-end-goal.mp4", *KITS, "--home-end", "right").status == 0
    sure = [call for call in calls() if call["verdict"] == "yes"]
    assert {call["kind"] for call in sure} <= HARMLESS
    assert [(call["kind"], call["team"], call["t"]) for call in sure if call["kind"] in ("touch", "goal")] == [
        ("touch", "home", pytest.approx(7.8, abs=0.2)),
        ("touch", "away", pytest.approx(8.05, abs=0.15)),
        ("goal", "home", pytest.approx(8.65, abs=0.15)),
    ]
    for position in (each for each in positions("out") if each["t"] < 7):
        ball, seen = position["ball"], [f["team"] for f in position["figures"] if f["role"] == "field" and f["seen"]]
        assert [ball[name]["verdict"] for name in ("shootable", "out", "in_goal")] == ["yes", "no", "no"]
        assert ball["shootable"]["margin"] == pytest.approx(51, abs=4)
        assert (seen.count("home"), seen.count("away")) in ((3, 3), (3, 4))
        assert "yes" not in {figure["offside"]["verdict"] for figure in position["figures"]}


def test_with_no_options_the_goal_is_called_or_referred(flickref):
    assert flickref("analyze", PLAY / "one-end-goal.mp4", "--no-report", "--out", "out").status == 0
    assert {call["kind"] for call in calls() if call["verdict"] == "yes"} <= HARMLESS
    assert [call["t"] for call in calls() if call["kind"] == "goal"] == [pytest.approx(8.65, abs=0.15)]


def test_clear_bases_are_found(flickref):
    table = ["--pitch", "960x632", "--camera-height", "453", "--home-end", "left"]
    assert flickref("analyze", PLAY / "painted-in.jpg", *table, *KITS).status == 0
    (position,) = positions("out")
    for team, places in (("home", [(122, 157), (322, 86), (316, 9)]), ("away", [(185, 194), (369, 55), (390, -8)])):
        found = [(figure["x"], figure["y"]) for figure in position["figures"] if figure["team"] == team]
        assert all(min(math.dist(place, each) for each in found) < 4 for place in places)
