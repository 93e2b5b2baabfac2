"""Each mistake gets one line that names it, the right exit status, and harms nothing."""

import errno
import io
import socket
import wave
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from service.cli.normalising import normalise_arguments
from service.cli.options import read_settings
from service.storage.results import Results
from tests.service.films import marked, write_film


def jpeg():
    data = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)).save(data, "JPEG")
    return data.getvalue()


def sound():
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))
    return data.getvalue()


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def earlier(tmp_path):
    folder = tmp_path / "earlier"
    folder.mkdir()
    for name in ("table.json", "positions.jsonl", "calls.jsonl", "annotated.jpg"):
        (folder / name).write_text(f"earlier {name}")
    return folder


@pytest.fixture
def blank(tmp_path):
    Image.fromarray(marked(640, 480)).save(tmp_path / "blank.png")
    return "blank.png"


def assert_refused(run, status, words):
    assert (run.status, run.out, len(run.err.splitlines())) == (status, "", 1), run.err
    assert words in run.err


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("missing.jpg", None, "no such file"),
        ("two\nlines.jpg", None, "two\\nlines.jpg"),
        (".", None, "folder"),
        ("empty.jpg", b"", "is empty"),
        ("cut.jpg", jpeg()[:9000], "damaged"),
        ("stub.jpg", jpeg()[:30], "damaged"),
        ("words.jpg", b"not a picture\n" * 500, "not a photo"),
        ("words.txt", b"not a picture\n" * 500, "not a photo"),
        ("noise.mp4", np.random.default_rng(1).bytes(50_000), "not a photo"),
        ("stub.heic", b"\0\0\0\x18ftypheic" + bytes(200), "damaged"),
        ("sound.wav", sound(), "no video"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read(flickref, earlier, name, data, words):
    if data is not None:
        Path(name).write_bytes(data)
    before, files = contents(earlier), sorted(Path().iterdir())
    assert_refused(flickref("analyze", name, "--out", earlier), 3, words)
    assert_refused(flickref("analyze", name), 3, words)
    assert (contents(earlier), sorted(Path().iterdir())) == (before, files)


@pytest.mark.parametrize(
    "option",
    [
        *(
            f"--pitch={value}"
            for value in ("", "1200", "nanxnan", "120x80", "1200x1200", "1200x-800", "1x2x3", "infx800")
        ),
        *(f"--camera-height={value}" for value in ("nan", "inf", "0", "1.45", "-1450", "tall", "1e9")),
        *(f"--home={value}" for value in ("reddish", "#12345", "#gggggg", "")),
        *(f"--corners={value}" for value in ("1,2,3", "0,0,0,0,0,0,0,0", "0,0,9,nan,9,9,0,9", "0,0,300,0,0,300,50,50")),
        "--corners=0,0,9000,0,9000,9000,0,9000",
        "--away=7",
        "--home-end=up",
        "--fps=0",
        "--fps=nan",
        "--slowed=-8",
        "--out=",
        "--colour=red",
        "--pitch",
    ],
)
def test_a_nonsense_option(flickref, earlier, blank, option):
    before = contents(earlier)
    assert_refused(flickref("analyze", blank, "--out", earlier, option), 2, option.partition("=")[0])
    assert contents(earlier) == before


def test_running_out_of_memory_in_opencv_is_said_plainly(flickref, blank, monkeypatch):
    monkeypatch.setattr("calibration.calibrate", lambda rgb, hints: cv2.resize(rgb, (2**30, 2**28)))
    assert_refused(flickref("analyze", blank), 1, "out of memory")


def test_other_wrong_usage(flickref, blank):
    assert_refused(flickref("analyze"), 2, "INPUT")
    assert_refused(flickref("analyse", blank), 2, "analyse")
    assert_refused(flickref("analyze", blank, "--home", "red", "--away", "#F00"), 2, "same colour")
    assert_refused(flickref("analyze", blank, "--out", blank), 2, "it is a file")
    assert_refused(flickref("analyze", blank, "--out", f"{blank}/below"), 2, "--out")
    assert_refused(flickref("demo", "--port", "70000"), 2, "--port")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--pitch 1200 X 800 a.mp4", ["--pitch", "1200 X 800", "a.mp4"]),
        ("--PITCH=120 cm x 80 cm --Home=Red", ["--pitch", "120 cm x 80 cm", "--home=Red"]),
        ("--pitch 120x80 cm --camera-height 1,45 M", ["--pitch", "120x80 cm", "--camera-height", "1,45 M"]),
        ("--camera-height 1450 2 --pitch auto x", ["--camera-height", "1450", "2", "--pitch", "auto", "x"]),
        ("A.mp4 -- --PITCH 1 x 2", ["A.mp4", "--", "--PITCH", "1", "x", "2"]),
    ],
)
def test_a_length_needs_no_quotes_and_a_flag_any_case(typed, meant):
    assert normalise_arguments(typed.split()) == meant


def test_a_length_without_quotes_is_judged_whole(flickref, blank):
    assert_refused(flickref("analyze", blank, "--Pitch", "120", "x", "80"), 2, "write 120x80cm")


def test_options_as_people_type_them():
    settings = read_settings(
        pitch="800 X 1200", home="Sky Blue", away="#C01020", home_end="Right", corners="0,0 90,0, 90,60 -5,60"
    )
    assert (settings.pitch_mm, settings.home, settings.away) == ((1200, 800), (135, 206, 235), (192, 16, 32))
    assert (settings.home_end, settings.corners_px[3]) == (1, (-5, 60))


def test_no_pitch_adds_the_picture_and_touches_nothing_else(flickref, earlier, blank):
    before = contents(earlier)
    assert_refused(flickref("analyze", blank, "--out", earlier), 4, "--corners")
    after = contents(earlier)
    assert Image.open(io.BytesIO(after.pop("frame.jpg"))).size == (640, 480)
    assert after == before


def test_the_default_folder_is_always_a_new_one(flickref, blank):
    assert [flickref("analyze", blank).status for _ in range(2)] == [4, 4]
    assert [*contents("blank"), *contents("blank-2")] == ["frame.jpg", "frame.jpg"]


@pytest.mark.parametrize("name", ["report.html", "calls.csv", "positions.csv", "annotated.jpg"])
def test_a_users_own_file_of_a_results_name_is_kept(flickref, moments, name):
    Path("mine").mkdir()
    Path("mine", name).write_text("my own")
    run = flickref("analyze", moments.kick_off, "--out", "mine")
    assert (run.status, name in run.err) == (2, True)
    assert contents(Path("mine")) == {name: b"my own"}


def test_a_users_own_frame_is_kept(flickref, blank):
    Path("frame.jpg").write_text("my own")
    assert_refused(flickref("analyze", blank, "--out", "."), 4, "no-pitch")
    assert Path("frame.jpg").read_text() == "my own"


def test_the_input_is_never_replaced(flickref):
    for name in ("frame.jpg", "annotated.jpg"):
        Path(name).write_bytes(jpeg())
    assert flickref("analyze", "frame.jpg", "--out", ".").status == 4
    assert_refused(flickref("analyze", "annotated.jpg", "--out", "."), 2, "would replace")
    assert contents(".") == {"frame.jpg": jpeg(), "annotated.jpg": jpeg()}


def test_a_long_video_with_no_pitch_is_searched_only_a_few_times(flickref, tmp_path, monkeypatch):
    from vision import VisionPipeline

    searched, observe = [], VisionPipeline.observe
    monkeypatch.setattr(VisionPipeline, "observe", lambda self, frame: searched.append(frame.t) or observe(self, frame))
    write_film(tmp_path / "a.mkv", [marked()] * 400, range(0, 100_000, 250))
    assert_refused(flickref("analyze", "a.mkv"), 4, "no pitch found")
    assert searched == [0, 2, 4, 8, 16, 32, 62, 92]


@pytest.mark.parametrize(
    ("trouble", "status"), [(OSError(errno.ENOSPC, "No space left on device"), 1), (KeyboardInterrupt(), 130)]
)
def test_a_run_that_fails_at_the_last_step_leaves_earlier_results(
    flickref, earlier, moments, monkeypatch, trouble, status
):
    def fail(*arguments):
        raise trouble

    monkeypatch.setattr(Results, "draft_picture", fail)
    before = contents(earlier)
    run = flickref("analyze", moments.kick_off, "--out", earlier)
    assert (run.status, contents(earlier)) == (status, before)
    assert ("no space left" in run.err) == (status == 1)


def test_serve_refuses_a_bad_source(flickref):
    assert_refused(flickref("serve", "--source", "missing.mp4", "--port", 0), 3, "missing.mp4")


def test_serve_refuses_a_busy_port(flickref):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(flickref("demo", "--port", taken.getsockname()[1]), 2, "is in use")
