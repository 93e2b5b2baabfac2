"""`flickref analyze` from end to end, on moments of the demo clip."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from simulation.studio import Actor
from tests.paths import ROOT
from tests.service.films import KITS, TABLE, files, marked, write_film
from tests.vision.tables import scattered, stage

DATA_FILES = ["calls.jsonl", "positions.jsonl", "table.json"]
REPORT_FILES = ["evidence.zip", "calls.csv", "positions.csv", "report.html"]
ATTACK = [
    Actor("ball", (250, 60)),
    Actor("home", (480, 200)),
    Actor("away", (400, -200)),
    *scattered(1, 9, 9, lambda x, y: x > 200),
]


def positions(folder):
    return [json.loads(line) for line in Path(folder, "positions.jsonl").read_text().splitlines()]


def halves(position, team):
    return [figure["x"] > 0 for figure in position["figures"] if (figure["team"], figure["role"]) == (team, "field")]


def test_a_photo_gives_files_words_and_a_picture(flickref, moments):
    run = flickref("analyze", moments.shootable, *TABLE, *KITS)
    assert run.status == 0
    assert "Shootable: yes." in run.out
    assert files("shootable") == sorted(["annotated.jpg", *REPORT_FILES, *DATA_FILES])
    assert "<h1>Shootable</h1>" in Path("shootable/report.html").read_text(encoding="utf-8")
    assert Path("shootable/calls.jsonl").read_text() == ""
    table = json.loads(Path("shootable/table.json").read_text())
    assert (table["format"], table["pitch"]["length"]) == (1, pytest.approx(1180, abs=2))
    assert "centre_circle_radius" in table["pitch"]["markings"] and "_mm" not in json.dumps(
        table
    )  # names carry no unit
    assert np.sign(np.subtract(table["corners_px"], (1152, 648))).tolist() == [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    [position] = positions("shootable")
    assert position["t"] == 0
    assert [position["ball"][name]["verdict"] for name in ("shootable", "in_goal", "out")] == ["yes", "no", "no"]
    assert len(halves(position, "home")) == len(halves(position, "away")) == 10
    for figure in position["figures"]:
        assert figure.keys() >= {"id", "team", "role", "x", "y", "radius", "lying", "seen", "offside", "distance"}
        assert figure["team"] in ("home", "away")
        assert figure["offside"].keys() >= {"verdict", "margin", "sigma"}


def test_a_new_run_removes_no_file_that_it_does_not_replace(flickref, moments):
    Image.fromarray(marked(640, 480)).save("blank.png")
    assert flickref("analyze", "blank.png", "--out", "a/b").status == 4
    Image.fromarray(marked()).save("a/b/annotated.jpg")
    run = flickref("analyze", moments.goal, *TABLE, *KITS, "--out", "a/b", "--no-report")
    assert "In goal: yes." in run.out
    assert files("a/b") == sorted(["annotated.jpg", "frame.jpg", *DATA_FILES])
    assert Image.open("a/b/annotated.jpg").size == (160, 96)


def test_with_no_colours_home_is_the_team_at_the_home_end(flickref, moments):
    assert flickref("analyze", moments.kick_off, "--home-end", "right", "--no-report").status == 0
    [position] = positions("kick_off")
    assert (position["home_end"], position["ends_from"]) == ("right", "kick-off")
    assert (halves(position, "home"), halves(position, "away")) == ([True] * 10, [False] * 10)


def test_guessed_ends_are_owned_up_to(flickref, moments):
    run = flickref("analyze", moments.shootable, "--no-report")
    assert "is a guess" in run.err
    assert "Which end each team defends is not known" in run.out
    assert positions("shootable")[0]["ends_from"] == "guessed"


def test_colours_do_not_settle_the_ends_so_a_photo_gets_both_readings(flickref):
    Image.fromarray(stage(1, 2.0, (1200, 800)).photo(ATTACK)).save("attack.png")
    run = flickref("analyze", "attack.png", "--home", "red", "--away", "blue", "--no-report")
    (position,) = positions("attack")
    assert "Give --home-end" in run.err
    assert position["ends_from"] == "guessed"
    assert "yes" not in {figure["offside"]["verdict"] for figure in position["figures"]}
    assert "if red attacks the right" in run.out and "if red attacks the left" in run.out


def test_names_without_colours_are_flagged_as_a_guess(flickref, moments):
    names = ["--home-name", "Rovers", "--away-name", "United", "--no-report"]
    assert "Rovers's and which are United's is a guess" in flickref("analyze", moments.kick_off, *names).err
    assert "is a guess" not in flickref("analyze", moments.kick_off, *names, *KITS).err


def test_a_kick_off_overrules_the_given_end(flickref, moments):
    kits = ["--home", "blue", "--away", "pink", "--home-end", "left"]
    run = flickref("analyze", moments.kick_off, *TABLE, *kits, "--no-report")
    assert "home defends the right end" in run.err
    assert halves(positions("kick_off")[0], "home") == [True] * 10


def test_a_video_that_opens_on_black_has_a_line_for_each_change(flickref, moments, tmp_path):
    table = np.asarray(Image.open(moments.kick_off))
    write_film(tmp_path / "a.mp4", [np.zeros_like(table)] * 2 + [table] * 30, [0, 250, *range(500, 1700, 40)])
    run = flickref("analyze", "a.mp4", *TABLE, *KITS)
    assert (run.status, files("a")) == (0, sorted(DATA_FILES + REPORT_FILES))
    assert "first found at 0.6 s" in run.err
    first, second, *rest = positions("a")
    assert first == {"t": 0, "ball": None, "figures": []}
    assert (second["t"], second["ball"]["x"]) == (0.62, pytest.approx(0, abs=2))
    assert len(rest) < 15


def test_a_photo_loads_neither_the_web_server_nor_the_video_decoder(moments, tmp_path):
    loaded = "{'av', 'fastapi', 'jinja2'} & {*sys.modules}"
    script = f"import sys; from service.cli import main; main(sys.argv[1:]); print({loaded})"
    command = [sys.executable, "-c", script, "analyze", moments.kick_off, "--out", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT)
    assert "Results are in" in run.stdout
    assert run.stdout.endswith("set()\n")
