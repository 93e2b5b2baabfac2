"""A run into a folder of earlier results loses nothing."""

import shutil
import signal
from pathlib import Path

import pytest

from service.analysis import video_report
from tests.service.attack import OPTIONS
from tests.service.films import files

FIRST_FRAMES = ["--to", "0.1", "--out", "out"]
GOAL = ["--from", "1", "--to", "1.9", "--out", "out"]


def unchanged(folder, attack, *names):
    return all(Path(folder, name).read_bytes() == (attack.results / name).read_bytes() for name in names)


def test_it_keeps_what_it_does_not_replace_and_what_was_edited(flickref, attack):
    shutil.copytree(attack.results, "out")
    for name in ("calls.csv", "calls.jsonl"):
        Path("out", name).write_text("my own")
    run = flickref("analyze", attack.film, *OPTIONS, *FIRST_FRAMES)
    assert unchanged("out", attack, "highlights.mp4", "annotated.mp4", "detections.trace")
    assert {file.name: file.read_text() for file in Path("out/earlier").iterdir()} == dict.fromkeys(
        ("calls.csv", "calls.jsonl"), "my own"
    )
    assert "not brought up to date: detections.trace, annotated.mp4, highlights.mp4" in run.err
    assert "earlier, so that they are not lost: calls.jsonl, calls.csv" in run.err


def test_another_video_of_the_same_name_sets_the_first_s_results_aside(flickref, attack):
    shutil.copytree(attack.results, "out")
    Path("out/review.json").write_text('{"format": 1, "corrections": []}')
    Path(attack.film.name).write_bytes(attack.film.read_bytes() + b"\0\0\0\x08free")
    assert flickref("analyze", attack.film.name, *OPTIONS, *FIRST_FRAMES, "--no-report").status == 0
    assert files("out") == ["calls.jsonl", "earlier", "positions.jsonl", "table.json"]
    assert files("out/earlier") == sorted([*files(attack.results), "review.json"])
    assert unchanged("out/earlier", attack, *files(attack.results))


def test_there_is_a_report_before_the_replays_begin(flickref, attack, monkeypatch):
    def killed(*arguments):
        raise SystemExit

    monkeypatch.setattr(video_report, "replay", killed)
    with pytest.raises(SystemExit):
        flickref("analyze", attack.film, *OPTIONS, *GOAL)
    assert "<title>Home v Away: " in Path("out/report.html").read_text(encoding="utf-8")


def test_a_hang_up_during_the_replays_writes_the_report_and_keeps_the_whole_one(flickref, attack, monkeypatch):
    def hung_up(collector, moments=video_report.moments_to_replay):
        signal.raise_signal(signal.SIGHUP)
        return moments(collector)

    shutil.copytree(attack.results, "out")
    monkeypatch.setattr("os.dup2", lambda *descriptors: None)  # or pytest would lose its terminal
    monkeypatch.setattr(video_report, "moments_to_replay", hung_up)
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would have it ignored
    run = flickref("analyze", attack.film, *OPTIONS, *GOAL, "--highlights")
    signal.signal(signal.SIGHUP, before)
    assert (run.status, "data:video" in Path("out/report.html").read_text(encoding="utf-8")) == (130, False)
    assert unchanged("out/earlier", attack, "report.html")
    assert unchanged("out", attack, "highlights.mp4")
