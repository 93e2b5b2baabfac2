"""Recordings as people make them, part of one, several at once, and Ctrl-C."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from rules.match import Match
from rules.values.pitch import End
from rules.values.position import Position
from service.analysis.progress import ProgressDisplay
from service.pipeline.result_writer import ResultWriter
from service.pipeline.search_schedule import SearchSchedule
from service.pipeline.unjudged import UnjudgedTracker
from service.settings import Settings
from service.sources.stretches import RecordingSpan, UnjudgedReason, UnjudgedStretch
from tests.paths import ROOT
from tests.rules.moves import Move
from tests.rules.positions import away, ball, home
from tests.service.attack import FPS, GOAL_S, OPTIONS, SIZE_PX, pictures, stage
from tests.service.films import calls, files
from tests.service.forms import encode, timed
from tests.service.reports.test_reports import TABLE
from vision.frame import Frame


def kinds(folder):
    return [call["kind"] for call in calls(folder) if call["kind"] != "touch"]


def unjudged(folder):
    return [tuple(each.values()) for each in json.loads(Path(folder, "table.json").read_text())["unjudged"]]


def card(words):
    rgb = np.full((*SIZE_PX[::-1], 3), (20, 30, 90), np.uint8)
    return cv2.cvtColor(cv2.putText(rgb, words, (200, 500), 0, 5, (255, 255, 255), 12), cv2.COLOR_RGB2YUV_I420)


def test_title_cards_are_passed_over_and_listed(flickref, tmp_path):
    title = [(t, card("Cup final")) for t in (0, 99, 99.5)]
    play = [(100 + n / FPS, pictures()[0]) for n in range(10)] + [(100.2 + t, planes) for t, planes in timed()]
    pause = [(102.4 + n / 5, card("Half-time") if n < 10 else pictures()[-1]) for n in range(18)]
    encode(tmp_path / "a.mkv", [*title, *play, *pause])
    run = flickref("analyze", "a.mkv", *OPTIONS)
    assert (run.status, kinds("a")) == (0, ["shootable", "goal"])
    assert calls("a")[-1]["t"] == pytest.approx(100.2 + GOAL_S, abs=0.05)
    near = pytest.approx
    assert unjudged("a") == [
        (0, near(100.1, abs=0.1), "no_pitch"),
        (near(102.5, abs=0.2), near(104.8, abs=0.5), "camera"),
    ]
    assert "Not judged from 1:42" in run.err
    seconds = int(sum(stop - start for start, stop, _ in unjudged("a"))) - 60
    assert f"2 stretches not judged: 1:{seconds} / 1:45" in Path("a/report.html").read_text(encoding="utf-8")


def test_a_start_before_the_table_is_set_up(flickref, tmp_path):
    bare = cv2.cvtColor(stage().photo([]), cv2.COLOR_RGB2YUV_I420)
    setting_up = [(n / 10, bare if n < 40 else pictures()[0]) for n in range(60)]
    encode(tmp_path / "a.mp4", [*setting_up, *((6 + t, planes) for t, planes in timed())])
    run = flickref("analyze", "a.mp4", "--home", "red")
    assert (kinds("a"), unjudged("a")) == (["shootable", "goal"], [(0, pytest.approx(4.4, abs=0.45), "ball")])
    assert re.search(r"Until 0:0[345]\.\d: The pitch is taken to be 1200 mm", run.err)
    assert re.search(r"(Good|Fair)\..*from the size of the ball", Path("a/report.html").read_text("utf-8"), re.S)


def test_an_own_goal_is_left_open_when_no_kick_off_bears_out_the_ends(flickref, attack):
    run = flickref("analyze", attack.film, *OPTIONS, "--home-end", "right", "--from", "1")
    assert "0-0, one to review" in run.out
    assert "--home-end left" in run.err
    for name in ("report.html", "calls.csv"):
        assert "Goal for Home, or an own goal, for Away?" in Path("attack", name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("settings", "verdict"), [(Settings(), "close"), (Settings(home=(200, 20, 30), home_end=End.LEFT), "yes")]
)
def test_an_own_goal_is_not_sure_in_the_data_while_the_ends_are_a_guess(settings, verdict):
    move = Move(-400, home(-370, 0), home(-450, 100, 2), away(300, 0)).play(1).roll(-500, -570).cross(-611, 30, True)
    facts = SimpleNamespace(table=TABLE, warnings=(), take_facts=lambda ended=False: move.facts if ended else ())
    writer = ResultWriter(facts, settings, io.StringIO(), io.StringIO())
    writer.add_frame(0, move.facts[0].position)
    assert [(each["rule"], each["verdict"]) for each in writer.finish() if each["kind"] == "goal"] == [
        ("7.3.1", verdict)
    ]


def test_time_not_judged_counts_overlaps_once():
    stretches = [
        UnjudgedStretch(12, 20, UnjudgedReason.BALL),
        UnjudgedStretch(15, 18, UnjudgedReason.DAMAGED),
        UnjudgedStretch(28, None, UnjudgedReason.CUT_OFF),
    ]
    assert RecordingSpan("a", 10, 30, [], stretches).unjudged_s == 10


def searches(scene, seconds):
    search, flat = SearchSchedule(), np.zeros((1, 1), np.uint8)
    return [t for t in np.arange(0, seconds, 0.125) if search.due(Frame(t, scene(t), flat, flat))]


def view(number):
    return np.random.default_rng(int(number)).integers(0, 256, (24, 32), np.uint8)


def test_searching_is_prompt_after_a_cut_and_rare_however_the_picture_changes():
    assert 100.125 in searches(lambda t: view(t >= 100), 110)
    assert len(searches(view, 600)) < 600 / 7  # a new scene each second
    assert len(searches(lambda t: view(8 * t), 600)) < 600 / 20  # never still
    assert searches(lambda t: view(0) * 0, 100) == [0]


def test_only_a_long_loss_of_the_ball_is_listed():
    tracker = UnjudgedTracker()
    for t, seen in ((0, True), (1, False), (2, True), (10, False), (14, True), (14.5, False), (20, True), (30, False)):
        tracker.update(t, Position(t, ball(0) if seen else None, ()))
    assert [(each.from_s, each.to_s, each.reason) for each in tracker.until(40)] == [
        (10, 20, "ball"),
        (30, 40, "ball"),
    ]


def test_from_and_to_keep_the_file_s_times(flickref, attack):
    run = flickref("analyze", attack.film, *OPTIONS, "--from", "0:01", "--to", "1,9s", "--out", "part", "--no-report")
    times = [json.loads(line)["t"] for line in Path("part/positions.jsonl").read_text().splitlines()]
    assert (run.status, run.err, times[0], unjudged("part")) == (0, "", 1, [])
    assert 1.5 < times[-1] <= 1.9
    assert (calls("part")[-1]["kind"], calls("part")[-1]["t"]) == ("goal", pytest.approx(GOAL_S, abs=0.05))


def test_a_file_that_is_cut_off_is_judged_up_to_the_cut(flickref, attack):
    Path("cut.mp4").write_bytes(attack.film.read_bytes()[: attack.film.stat().st_size // 2])
    run = flickref("analyze", "cut.mp4", *OPTIONS)
    assert (run.status, kinds("cut")) == (0, ["shootable"])
    assert "Warning: The file is cut off at 1." in run.err
    assert unjudged("cut") == [(pytest.approx(1.1, abs=0.15), None, "cut_off")]


def test_a_recording_whose_phone_died_is_judged_and_replayed(flickref, attack):
    encode(Path("IMG_1.MOV"), timed())
    Path("IMG_2.MOV").write_bytes(Path("IMG_1.MOV").read_bytes().rpartition(b"moov")[0][:-50])
    run = flickref("analyze", "IMG_2.MOV", *OPTIONS)
    assert (run.status, kinds("IMG_2")) == (0, ["shootable", "goal"])
    assert calls("IMG_2")[-1]["t"] == pytest.approx(GOAL_S, abs=0.05)
    assert "lost its index, so it is read like IMG_1.MOV" in run.err
    assert "data:video/mp4" in Path("IMG_2/report.html").read_text(encoding="utf-8")


def test_ctrl_c_keeps_what_is_done_and_spares_earlier_results(flickref, attack, monkeypatch):
    def take(self, t, position, take=ResultWriter.add_frame):
        if t == pytest.approx(1.0):
            signal.raise_signal(signal.SIGINT)
        return take(self, t, position)

    monkeypatch.setattr(ResultWriter, "add_frame", take)
    shutil.copytree(attack.results, "out")
    run = flickref("analyze", attack.film, *OPTIONS, "--out", "out")
    assert (run.status, kinds("out/stopped"), unjudged("out/stopped")) == (130, ["shootable"], [(1, None, "stopped")])
    assert "the analysis was stopped" in Path("out/stopped/report.html").read_text(encoding="utf-8")
    assert all(Path("out", each.name).read_bytes() == each.read_bytes() for each in attack.results.iterdir())


def test_calls_before_a_first_kick_off_are_marked_and_their_goals_left_open(flickref, attack, monkeypatch):
    def standing(self, standing=Match.standing):
        return replace(standing(self), warm_up_until=2.0)

    monkeypatch.setattr(Match, "standing", standing)
    run = flickref("analyze", attack.film, *OPTIONS, "--from", "1")
    assert {call.get("possible_warm_up") for call in calls("attack")} == {True}
    assert not any("possible_warm_up" in call for call in calls(attack.results))
    assert "0-0, one to review" in run.out
    assert "from the first kick-off at 0:02" in Path("attack/report.html").read_text(encoding="utf-8")


def test_a_user_s_own_video_is_never_replaced(flickref, attack):
    shutil.copy(attack.film, "highlights.mp4")
    run = flickref("analyze", attack.film, "--highlights", "--out", ".")
    assert (run.status, "would replace" in run.err, files(".")) == (2, True, ["highlights.mp4"])


def test_a_reduced_photo_is_described_in_its_own_pixels(flickref, moments, monkeypatch):
    def corners(*options):
        assert flickref("analyze", moments.kick_off, "--no-report", "--out", "out", *options).status == 0
        return np.array(json.loads(Path("out/table.json").read_text())["corners_px"])

    whole = corners()
    monkeypatch.setattr("service.sources.files.photo.FINEST_MEGAPIXELS", 1)
    assert corners("--corners", ",".join(map(str, whole.ravel()))) == pytest.approx(whole, abs=1)


def start(*arguments):
    command = [sys.executable, "-m", "service", "analyze", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, start_new_session=True, **pipes)


def test_one_bad_file_in_a_folder_does_not_stop_the_rest(attack, tmp_path):
    (club := tmp_path / "club night").mkdir()
    (club / "a.mp4").write_bytes(b"no video")
    (club / "notes.txt").write_text("not for judging")
    (club / "._final.mp4").write_bytes(b"left by macOS")
    shutil.copy(attack.film, club / "final.mp4")
    Image.fromarray(cv2.cvtColor(pictures()[0], cv2.COLOR_YUV2RGB_I420)).save(club / "Final.JPG")
    run = start(club, *OPTIONS, "--jobs", 2, "--out", tmp_path / "out")
    out, err = run.communicate(timeout=300)
    faults = [line for line in err.splitlines() if not re.search(r": (Judging|Making replays): \d", line)]  # progress
    assert (run.returncode, len(faults), "a.mp4 is damaged" in err) == (3, 1, True), err
    assert "final.mp4: Home v Away: 1-0." in out
    assert out.endswith("Done: 2 of 3.\n")
    assert files(tmp_path / "out") == ["Final-JPG", "final-mp4"]


def test_ctrl_c_in_a_batch_keeps_what_is_done_and_starts_no_more(tmp_path):
    encode(tmp_path / "part.h264", list(timed())[10:30])
    for name in ("a.h264", "b.h264"):
        (tmp_path / name).write_bytes((tmp_path / "part.h264").read_bytes() * 50)
    run = start(tmp_path / "a.h264", tmp_path / "b.h264", *OPTIONS, "--fps", FPS, "--out", tmp_path / "out")
    while run.poll() is None and not any(each.stat().st_size for each in tmp_path.glob("out/a/.*/positions.jsonl")):
        time.sleep(0.02)
    os.killpg(run.pid, signal.SIGINT)  # as a terminal does
    _, err = run.communicate(timeout=300)
    assert (run.returncode, files(tmp_path / "out"), "Traceback" in err) == (130, ["a"], False)
    assert unjudged(tmp_path / "out/a")[-1][1:] == (None, "stopped")


def test_progress_is_a_bar_on_a_terminal_and_a_rare_line_in_a_log(monkeypatch, capsys):
    def advance():
        done = 0
        monkeypatch.setattr(time, "monotonic", lambda: 2.0 * done)
        progress = ProgressDisplay()
        for done in range(40):
            progress.show("[red]Judging", done, 100, f"{done} of 100")
        progress.close()

    advance()
    assert capsys.readouterr().err == "[red]Judging: 15 of 100\n[red]Judging: 30 of 100\n"

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    advance()
    assert re.search(r"\[red\]Judging .*39 of 100 .*02:0\d\S* left", capsys.readouterr().err)
