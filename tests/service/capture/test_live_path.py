"""`flickref serve` with a camera, from the sensor to the socket."""

import json
import os
import signal
import time
from contextlib import closing, suppress
from itertools import takewhile

import av
import pytest

from rules.match.flow.goals import OUT_OF_PLAY_KINDS
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.judge import Judge
from service.recording.encoder import FootageEncoder
from service.recording.match_recorder import MatchRecorder
from service.settings.address import Address, SourceKind
from service.sources.cameras.opening import open_camera
from service.sources.demo import SETTINGS
from service.sources.files.opening import open_file
from service.storage.event_log import EventLog
from service.storage.records import call_record
from tests.service.sources.servers import Mjpeg, Rtsp
from tests.service.web.table_bench import Client

OPTIONS = ["--pitch", "1180x760", "--camera-height", "1350", "--home", "pink", "--away", "blue"]
PATIENCE_S = 120
LINE_CALLS = ("shootable", "goal")
# Every wall clock of the server and its children starts in 1985, and leaps by a year, back and forth, each second.
WRONG_CLOCK = """
import time
time.time = lambda: 5e8 + (int(time.monotonic()) % 2) * 3e7
time.time_ns = lambda: int(time.time() * 1e9)
"""


class Viewer:
    def __init__(self, socket):
        self._socket, self.calls, self.status = socket, [], {}
        self.strained = self.film_strained = False

    def until(self, wanted):
        end = time.monotonic() + PATIENCE_S
        while time.monotonic() < end:
            message = json.loads(self._socket.recv(PATIENCE_S))
            self.calls += message["calls"] if message["type"] == "calls" else []
            if message["type"] == "status":
                self.status = message
                health = message["health"]
                self.strained |= bool(health["dropped_frames"] or health["shed"])
                self.strained |= message["phase"] in ("camera_lost", "interrupted")
                self.film_strained |= self.strained or bool(health["unfilmed_frames"])
                if wanted(message):
                    return message
        raise AssertionError(self.status)

    def phase(self, phase):
        return self.until(lambda status: status["phase"] == phase)


def gist(calls):
    return [(call["kind"], call["verdict"], call["team"]) for call in calls]


def analysed(flickref, video, out):
    assert flickref("analyze", video, *OPTIONS, "--no-report", "--out", out).status == 0
    return [*map(json.loads, (out / "calls.jsonl").read_text().splitlines())]


def same(calls, expected, kinds=None):
    calls, expected = ([call for call in each if not kinds or call["kind"] in kinds] for each in (calls, expected))
    shifts = [call["t"] - other["t"] for call, other in zip(calls, expected, strict=False)]
    return gist(calls) == gist(expected) and max(shifts) - min(shifts) < 0.15


def sure_ways_out(calls):
    return gist(call for call in calls if call["kind"] in OUT_OF_PLAY_KINDS and call["verdict"] in ("yes", "no"))


def recorded_s(folder):
    """How much has reached the card."""
    with suppress(StopIteration, av.FFmpegError), av.open(next(folder.glob("*.mp4"))) as video:
        return (video.duration or 0) / av.time_base
    return 0


def test_the_live_path_makes_the_same_calls_as_analyze_and_so_does_its_recording(
    rig, camera_clip, launch, flickref, tmp_path
):
    expected = analysed(flickref, camera_clip, tmp_path / "file")
    assert {*LINE_CALLS} <= {call["kind"] for call in expected}
    for attempt in range(3):
        rig.set(clip=camera_clip, playing=False)
        for old in (*tmp_path.glob("log.sqlite*"), *tmp_path.glob("recordings/*")):
            old.unlink()
        server = launch("serve", *OPTIONS, "--mode", "auto", "--record", "yes")
        with Client(server.port).socket() as socket:
            viewer = Viewer(socket)
            before = viewer.until(lambda status: status["health"]["fps"])
            rig.set(playing=True)
            viewer.until(lambda status, t=before["t"]: status["t"] > t + 7)
            # The film may lag behind the calls. Judging a shorter one would test the machine's speed.
            viewer.until(lambda _, viewer=viewer: viewer.film_strained or recorded_s(tmp_path / "recordings") > 8)
        os.killpg(server.pid, signal.SIGKILL)  # as the power is cut
        server.wait()
        videos = [*tmp_path.glob("recordings/*.mp4")] if recorded_s(tmp_path / "recordings") > 1 else []
        recorded = analysed(flickref, videos[0], tmp_path / f"recorded-{attempt}") if videos else []
        if same(viewer.calls, expected) and same(recorded, expected, LINE_CALLS):
            return
        for calls in (viewer.calls, recorded):
            assert sure_ways_out(calls) in ([], sure_ways_out(expected))  # however busy
        assert viewer.strained or same(viewer.calls, expected), (gist(expected), gist(viewer.calls))
        assert viewer.film_strained, (gist(expected), gist(recorded))
    pytest.skip("this machine is too busy to keep up with 56 frames a second")


def test_given_all_the_time_that_they_need_the_frames_and_their_recording_make_the_same_calls(
    rig, camera_clip, flickref, tmp_path
):
    rig.set(clip=camera_clip, lockstep=True)
    source, judge, calls = open_camera(Address(SourceKind.PI), SETTINGS), Judge(SETTINGS), []
    processor, match_recorder = FrameProcessor(source, SETTINGS), MatchRecorder(tmp_path, on=True)
    film = FootageEncoder(lambda run: match_recorder.add(run, 0, "abcd", in_play=True))
    with closing(source.frames):
        for frame in takewhile(lambda frame: frame.t < 6, source.frames):
            judge.judge(position := processor.process(frame), processor.table.pitch)
            film.add(frame, processor.table, position.ball)
            calls += judge.calls(processor.take_facts(), processor.table.pitch)
            rig.set(playing=frame.t > 0.5)
    match_recorder.close()
    expected = analysed(flickref, camera_clip, tmp_path / "file")
    assert same([call_record(call, call.t) for call in calls], expected)
    assert same(
        analysed(flickref, match_recorder.folder / "0001-abcd.mp4", tmp_path / "recorded"), expected, LINE_CALLS
    )


def logged(server):
    server.terminate()
    server.wait()
    with closing(EventLog(server.home)) as event_log:
        return [row.body["type"] for row in event_log.rows(event_log.newest("terms").match, "entry")]


def score_and_lose(server, harm, mend, reason):
    """The match must outlast a camera that goes and comes back."""
    table = Client(server.port)
    with table.socket() as socket:
        viewer = Viewer(socket)
        viewer.phase("playing")
        match = table.state()["id"]
        assert table.tap("start_period").status == table.tap("award_goal", team="home").status == 200
        before, began = viewer.until(lambda status: status["clock"]["running"]), time.monotonic()
        harm()
        lost = viewer.phase("camera_lost")
        assert reason in lost["warnings"][0]
        assert table.tap("award_goal", team="away").status == 200
        mend()
        after = viewer.until(lambda status: status["phase"] == "playing" and status["health"]["fps"])
        passed_s = time.monotonic() - began
    assert (table.state()["id"], table.state()["score"]) == (match, {"home": 1, "away": 1})
    assert after["clock"]["played_s"] - before["clock"]["played_s"] == pytest.approx(passed_s, abs=2)
    assert "hunter2" not in json.dumps([before, lost, after])
    assert not [call for call in viewer.calls if not call["by_hand"]]
    assert logged(server).count("blackout") >= 1


def test_a_stalled_camera_that_will_not_even_stop_comes_back_on_a_pi_whose_clock_leaps(
    rig, camera_clip, launch, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text(WRONG_CLOCK)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}")
    rig.set(clip=camera_clip)
    score_and_lose(
        launch("serve", "--source", "pi", *OPTIONS, "--replay-mb", 0),
        lambda: rig.set(silent=True, stop_hangs=True),
        lambda: rig.set(silent=False),
        "stopped sending",
    )


@pytest.mark.parametrize("kind", [Rtsp, pytest.param(Mjpeg, marks=pytest.mark.slow)])
def test_a_stream_that_is_cut_and_restarted_comes_back(camera_clip, launch, kind):
    with closing(open_file(camera_clip, SETTINGS).frames) as frames:
        camera = kind(next(frames).rgb()[::2, ::2].copy())
    address = f"{kind.scheme}://ref:hunter2@127.0.0.1:{camera.port}/"
    try:
        server = launch("serve", "--source", address, *OPTIONS, "--replay-mb", 0)
        score_and_lose(server, camera.cut, lambda: (time.sleep(2), camera.start()), "stopped")
    finally:
        camera.cut()


def test_with_no_camera_it_says_what_to_do_or_waits_for_one(rig, launch, flickref):
    rig.set(model=None)
    done = flickref("serve", "--source", "pi", "--port", 0)
    assert (done.status, "check both ends of its cable" in done.err) == (3, True)
    with Client(launch("serve", "--source", "pi", "--wait").port).socket() as socket:
        viewer = Viewer(socket)
        viewer.phase("camera_lost")
        rig.set(model="imx296")
        assert "no pitch found" in viewer.phase("no_pitch")["warnings"][0]
