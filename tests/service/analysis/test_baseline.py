"""`analyze` on generated clips must do no worse than baseline.json. Run with -s to see today's figures."""

import json
import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from service.cli import main
from simulation.studio import Studio
from tests.service.analysis.plays import PLAYS, SECONDS
from tests.service.films import write_film

BASELINE = json.loads(Path(__file__).with_name("baseline.json").read_text())
OPTIONS = ["--pitch", "1200x800", "--home", "red", "--away", "blue", "--home-end", "left", "--no-report"]
LINE_CALLS = {"shootable", "goal", "no_goal", "out", "offside"}


def analyzed(play, folder):
    stage = Studio.build(100 + play.seed, (1440, 960), play.tilt_degrees)
    times, pictures = zip(*stage.film(play.actors, SECONDS, play.fps), strict=True)
    film = write_film(folder / "play.mp4", pictures, [round(1000 * t) for t in times])
    options = [*OPTIONS, "--camera-height", f"{stage.camera.position_mm[2]:.0f}"]
    assert main(["analyze", str(film), *options, "--out", str(folder / "results")]) == 0
    files = (folder / "results" / name for name in ("positions.jsonl", "calls.jsonl"))
    return ([json.loads(line) for line in file.read_text().splitlines()] for file in files)


def mark_position(play, position, t, marks):
    told = [(f["team"], f["x"], f["y"], f["id"]) for f in position["figures"] if f["role"] == "field"]
    told += [("ball", position["ball"]["x"], position["ball"]["y"], 0)] if position["ball"] else []
    ids = []
    for actor in (actor for actor in play.actors if actor.part != "keeper"):
        misses = [(math.dist((x, y), actor.at(t)[:2]), n) for part, x, y, n in told if part == actor.part]
        miss, number = min(misses, default=(math.inf, None))
        marks["found"].append(miss < 6)
        marks["errors"] += [miss] * (miss < 6)
        ids.append(number if miss < 6 else None)
    marks["ghosts"].append(sum(n not in ids for *_, n in told))
    return ids


def mark_calls(name, play, calls, marks):
    calls = [call for call in calls if call["kind"] in LINE_CALLS]
    for kind, team in play.calls:
        made = [
            call for call in calls if (call["kind"], call["verdict"]) == (kind, "yes") and team in (None, call["team"])
        ]
        marks["missed"] += [] if made else [f"{name}: {kind}"]
        calls = [call for call in calls if call not in made[:1]]
    ends_in_area = play.actors[0].at(SECONDS)[0] > 312
    for call in (call for call in calls if not (call["kind"] == "shootable" and ends_in_area)):
        marks["false" if call["verdict"] == "yes" else "referred"].append(f"{name}: {call['text']}")


def test_generated_plays_are_measured_and_called_as_well_as_the_baseline(tmp_path):
    marks = defaultdict(list)
    for name, play in PLAYS.items():
        positions, calls = analyzed(play, tmp_path)
        first, last = (mark_position(play, positions[n], t, marks) for n, t in ((0, 0.0), (-1, SECONDS)))
        marks["renamed"] += [name for a, b in zip(first, last, strict=True) if None not in (a, b) and a != b]
        mark_calls(name, play, calls, marks)
    figures = {
        "pieces not found": marks["found"].count(False),
        "ghosts": sum(marks["ghosts"]),
        "error in mm, 95th percentile": round(float(np.percentile(marks["errors"], 95)), 2),
        "ids changed": len(marks["renamed"]),
        "calls missed or referred": len(marks["missed"]),
        "needless referrals": len(marks["referred"]),
        "false calls": len(marks["false"]),
    }
    print(json.dumps(figures, indent=1))
    worse = {name: value for name, value in figures.items() if value > BASELINE[name]}
    assert not worse, {key: marks[key] for key in ("missed", "referred", "false", "renamed")}
