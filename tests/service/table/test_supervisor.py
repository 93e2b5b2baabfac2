"""The two processes: restarts, stalls and a clean end."""

import io
import json
import multiprocessing
import os
import queue
import re
import signal
import time

import pytest
from PIL import Image
from websockets.sync.client import connect

from rules.values.facts import Roll
from service.capture.messages import CaptureConfig, CapturePhase, FrameReport
from service.capture.outbox import BACKLOG, MAX_KEPT_SEGMENTS
from service.recording.segments import VideoSegment
from service.sources.demo import SETTINGS
from service.table import supervisor as supervision
from tests.rules.positions import ball
from tests.service.films import marked
from tests.service.web.table_bench import Client, heard

PATIENCE_S = 60


def post_to_nobody(to_server, from_server, done):
    from service.capture.outbox import Outbox

    outbox = Outbox(to_server, from_server)
    for number in range(20_000):
        facts = (Roll(t=number, place=ball(0).outline),) if number % 500 == 7 else ()
        phase = CapturePhase.SEARCHING if number == 9_000 else CapturePhase.PLAYING
        outbox.post(FrameReport(phase, warnings=("x" * 2000,), dropped_frames=number, facts=facts))
        if number % 100 == 0:
            outbox.post(VideoSegment((2, 2), (number,), (b"",), ()))
    done.send(True)
    time.sleep(PATIENCE_S)


def test_a_server_that_reads_nothing_cannot_stall_capture_and_loses_no_fact_or_recent_footage():
    fork = multiprocessing.get_context("fork")
    (from_capture, to_server), (from_server, _to_capture), (is_done, done) = (fork.Pipe(False) for _ in range(3))
    process = fork.Process(target=post_to_nobody, args=(to_server, from_server, done))
    process.start()
    try:
        assert is_done.poll(PATIENCE_S)
        reports, runs = [from_capture.recv()], []
        while reports[-1].dropped_frames < 19_999:
            message = from_capture.recv()
            (runs if isinstance(message, VideoSegment) else reports).append(message)
        assert [run.times[0] for run in runs[-MAX_KEPT_SEGMENTS:]] == list(range(0, 20_000, 100))[-MAX_KEPT_SEGMENTS:]
        assert len(runs) < 3 * MAX_KEPT_SEGMENTS
        assert len(reports) < 4 * BACKLOG
        assert [fact.t for report in reports for fact in report.facts] == list(range(7, 20_000, 500))
        assert [report.phase for report in reports].count(CapturePhase.SEARCHING) == 1
    finally:
        process.kill()
        process.join()


def post_what_cannot_be_sent(to_server, from_server):
    from service.capture.outbox import Outbox

    outbox = Outbox(to_server, from_server)
    outbox.post(FrameReport(CapturePhase.SEARCHING, warnings=(lambda: "not picklable",)))
    outbox.post(FrameReport(CapturePhase.PLAYING))
    request = outbox.requests.get()
    outbox.post(FrameReport(CapturePhase.PLAYING, warnings=(request,), side_error=outbox.errors.recent))
    time.sleep(PATIENCE_S)


def test_a_message_that_cannot_be_sent_or_read_is_shown_as_an_error_and_stops_no_later_one():
    fork = multiprocessing.get_context("fork")
    (from_capture, to_server), (from_server, to_capture) = (fork.Pipe(False) for _ in range(2))
    process = fork.Process(target=post_what_cannot_be_sent, args=(to_server, from_server))
    process.start()
    try:
        assert from_capture.poll(PATIENCE_S)
        assert from_capture.recv().phase is CapturePhase.PLAYING
        to_capture.send_bytes(b"not a pickle")
        to_capture.send("a request")
        assert from_capture.poll(PATIENCE_S)
        report = from_capture.recv()
        assert (report.warnings, report.side_error) == (("a request",), True)
    finally:
        process.kill()
        process.join()


def test_a_capture_process_that_dies_or_hangs_is_replaced(moments, monkeypatch):
    monkeypatch.setattr(supervision, "HUNG_S", 2.0)
    messages = queue.Queue()
    supervisor = supervision.Supervisor(lambda: CaptureConfig(moments.kick_off, SETTINGS), messages.put, lambda: False)

    def reach(phase):
        while getattr(message := messages.get(timeout=PATIENCE_S), "phase", None) is not phase:
            pass
        return message

    supervisor.start()
    try:
        pids = []
        for harm in (signal.SIGSTOP, signal.SIGKILL):
            assert reach(CapturePhase.STILL).position.ball
            pids.append(supervisor.pid)
            os.kill(supervisor.pid, harm)
            reach(CapturePhase.INTERRUPTED)
        reach(CapturePhase.SEARCHING)
        assert len({*pids, supervisor.pid}) == 3
    finally:
        supervisor.close()
    assert not multiprocessing.active_children()


def status_of(socket, phase):
    latest = {}
    while latest.get("status", {}).get("phase") != phase:
        message = json.loads(socket.recv(PATIENCE_S))
        latest[message["type"]] = message
    return latest


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda pid: os.killpg(pid, signal.SIGINT), 0),  # as Ctrl-C does
        (lambda pid: os.kill(pid, signal.SIGTERM), 0),
        (lambda pid: os.kill(pid, signal.SIGKILL), -signal.SIGKILL),
    ],
    ids=["ctrl-c", "term", "kill"],
)
def test_stopping_is_quiet_and_leaves_no_process_behind(launch, stop, status):
    server = launch("demo")
    assert "/library" in server.stdout.readline()
    with connect(f"ws://127.0.0.1:{server.port}/api/v1/live", proxy=None) as socket:
        assert status_of(socket, "searching")["status"]["synthetic"]
        stop(server.pid)
        # The pipes close only when every process that inherited them has gone.
        assert server.communicate(timeout=PATIENCE_S) == ("", "")
    assert server.returncode == status


def test_a_tapped_base_renames_both_teams_of_a_photo(launch, moments):
    def teams(position):
        return {each["id"]: each["team"] for each in position["figures"] if each["role"] == "field"}

    table = Client(launch("serve", "--source", moments.shootable, "--replay-mb", 0).port)
    with table.socket() as socket:
        before = heard(socket, "position")
        assert before["ball"]["shootable"]["verdict"] == "yes"
        figure = next(number for number, team in teams(before).items() if team == "home")
        assert table.ask("POST", "/set-up/claim", {"tap": "12345678", "figure": figure, "team": "away"}).status == 204
        after = heard(socket, "position", lambda position: teams(position)[figure] == "away")
    assert all(team != teams(before)[number] for number, team in teams(after).items())


def test_with_no_pitch_the_picture_is_shown_and_the_match_can_still_be_kept(launch, tmp_path):
    Image.fromarray(marked(640, 480)).save(tmp_path / "blank.png")
    server = launch("serve", "--source", tmp_path / "blank.png", "--pair")
    table, pin = Client(server.port), re.search(r"PIN is (.*)", server.stdout.readline())[1]
    key = {"Authorization": "Bearer " + table.ask("POST", "/pair", {"code": pin}).json["key"]}
    with table.socket() as socket, table.socket(route="picture", additional_headers=key) as pictures:
        assert "no pitch found" in status_of(socket, "no_pitch")["status"]["warnings"][0]
        assert Image.open(io.BytesIO(pictures.recv(PATIENCE_S))).size == (640, 480)
        assert table.tap("start_period").status == 401
        assert table.ask("PATCH", "/set-up", {"corners": "9,9,600,9,600,400,9,400"}, **key).status == 204
        status_of(socket, "searching")
        (tmp_path / "blank.png").unlink()  # as if the camera were unplugged
        table.ask("POST", "/matches", {"tap": "12345678"}, **key)
        heard(socket, "status", lambda status: "cannot read" in str(status["warnings"]))
    assert server.poll() is None
