"""Calls from end to end, on the last two flicks of the demo clip."""

import json
import re
from contextlib import closing
from pathlib import Path

import av
import pytest

from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
from tests.service.films import KITS, TABLE, marked, write_film

FIRST_S = 11.9


@pytest.fixture(scope="module")
def finish(tmp_path_factory):
    """Without B-frames, so that a cut changes none of the pictures before it."""
    path = tmp_path_factory.mktemp("finish") / "finish.mp4"
    with closing(open_file(CLIP, SETTINGS).frames) as frames, av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=56, options={"crf": "16", "preset": "ultrafast", "bf": "0"})
        stream.width, stream.height = next(frames).size_px
        for frame in frames:
            if frame.t > FIRST_S:
                picture = av.VideoFrame.from_ndarray(frame.rgb(), "rgb24")
                container.mux(stream.encode(picture.reformat(format="yuv420p", dst_colorspace="ITU709")))
        container.mux(stream.encode())
    return path


def cut(path, last_s, to):
    with av.open(str(path)) as whole, av.open(to, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(video=0):
            if packet.pts is not None and packet.pts * packet.time_base <= last_s + 1e-3:
                packet.stream = stream
                part.mux(packet)
    return to


def calls(folder):
    return [json.loads(line) for line in Path(folder, "calls.jsonl").read_text().splitlines()]


def test_calls_are_written_and_said_and_none_looks_ahead(flickref, finish):
    run = flickref("analyze", finish, *TABLE, *KITS, "--out", "whole")
    made = calls("whole")
    assert [(call["team"], call["verdict"]) for call in made if call["kind"] == "touch"] == [("home", "yes")] * 2
    shootable, goal = (call for call in made if call["kind"] != "touch")
    assert (shootable["kind"], shootable["verdict"]) == ("shootable", "yes")
    assert goal.items() >= {"kind": "goal", "verdict": "yes", "team": "home", "rule": "7.1.1"}.items()
    assert goal["t"] + FIRST_S == pytest.approx(14.86, abs=0.1)
    assert re.search(
        r"0:0\d\.\d  Shootable \(7\.1\.2\)\n(.*Touch.*\n)? 0:0\d\.\d  Goal for home \(7\.1\.1\)\n", run.out
    )
    for call in (shootable, goal):
        assert 0 <= call["decided"] - call["t"] < 0.8
        flickref("analyze", cut(finish, call["decided"], "cut.mp4"), *TABLE, *KITS, "--out", "cut")
        assert calls("cut") == [each for each in made if each["decided"] <= call["decided"]]


def test_bench_sets_the_stages_beside_decoding_alone(flickref, finish):
    run = flickref("bench", cut(finish, 1.0, "cut.mp4"), *TABLE, *KITS)
    assert "cut.mp4: 2304x1296, 56 frames" in run.out
    rows = {
        name: (float(ms), float(ratio)) for name, ms, ratio in re.findall(r"(\w[\w ]*?) +(\S+\d) +(\S+\d)\n", run.out)
    }
    (whole_ms, ratio), (alone_ms, _) = rows.pop("all stages"), rows.pop("decoding alone")
    assert rows.keys() >= {"decoding", "motion", "rules", "writing"}
    assert sum(ms for ms, _ in rows.values()) == pytest.approx(whole_ms, abs=0.1)
    assert ratio == pytest.approx(whole_ms / alone_ms, abs=0.05)


def test_bench_needs_a_video_of_a_pitch(flickref, moments, tmp_path):
    assert "bench needs a video" in flickref("bench", moments.kick_off).err
    assert flickref("bench", write_film(tmp_path / "blank.mp4", [marked()] * 3)).status == 4
    assert flickref("bench", "missing.mp4").status == 3
