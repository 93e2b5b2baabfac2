"""The two processes: restarts, stalls and a clean end."""

import json
import multiprocessing
import os
import queue
import signal
import subprocess
import sys
import time

import pytest
from PIL import Image
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from rules.values.facts import Roll
from service.demo import SETTINGS
from service.live import supervisor as supervision
from service.live.messages import Phase, Programme, Report
from service.live.outbox import BACKLOG
from tests.rules.positions import ball
from tests.service.films import marked

PATIENCE_S = 60


def post_to_nobody(to_server, from_server, done):
    from service.live.outbox import Outbox

    outbox = Outbox(to_server, from_server)
    for number in range(20_000):
        facts = (Roll(t=number, place=ball(0).outline),) if number % 500 == 7 else ()
        phase = Phase.SEARCHING if number == 9_000 else Phase.PLAYING
        outbox.post(Report(phase, warnings=("x" * 2000,), dropped_frames=number, facts=facts))
    done.send(True)
    time.sleep(PATIENCE_S)


def test_a_server_that_reads_nothing_cannot_stall_capture_and_loses_no_fact():
    fork = multiprocessing.get_context("fork")
    (from_capture, to_server), (from_server, _to_capture), (is_done, done) = (fork.Pipe(False) for _ in range(3))
    process = fork.Process(target=post_to_nobody, args=(to_server, from_server, done))
    process.start()
    try:
        assert is_done.poll(PATIENCE_S)
        reports = [from_capture.recv()]
        while reports[-1].dropped_frames < 19_999:
            reports.append(from_capture.recv())
        assert len(reports) < 4 * BACKLOG
        assert [fact.t for report in reports for fact in report.facts] == list(range(7, 20_000, 500))
        assert [report.phase for report in reports].count(Phase.SEARCHING) == 1
    finally:
        process.kill()
        process.join()


def test_a_capture_process_that_dies_or_hangs_is_replaced(moments, monkeypatch):
    monkeypatch.setattr(supervision, "HUNG_S", 2.0)
    messages = queue.Queue()
    supervisor = supervision.Supervisor(Programme(moments.kick_off, SETTINGS), messages.put, lambda: False)

    def reach(phase):
        while (message := messages.get(timeout=PATIENCE_S)).phase is not phase:
            pass
        return message

    supervisor.start()
    try:
        pids = []
        for harm in (signal.SIGSTOP, signal.SIGKILL):
            assert reach(Phase.STILL).position.ball
            pids.append(supervisor.pid)
            os.kill(supervisor.pid, harm)
            reach(Phase.INTERRUPTED)
        reach(Phase.SEARCHING)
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
    with connect(f"ws://127.0.0.1:{server.port}/api/v1/live", proxy=None) as socket:
        assert status_of(socket, "searching")["status"]["synthetic"]
        stop(server.pid)
        # The pipes close only when every process that inherited them has gone.
        assert server.communicate(timeout=PATIENCE_S) == ("", "")
    assert server.returncode == status


def test_a_photo_is_served_to_our_own_page_only(launch, moments):
    server = launch("serve", "--source", moments.shootable)
    address = f"127.0.0.1:{server.port}"
    with connect(f"ws://{address}/api/v1/live", origin=f"http://{address}", proxy=None) as socket:
        latest = status_of(socket, "still")
        assert latest["position"]["ball"]["shootable"]["verdict"] == "yes"
        assert latest["pitch"]["shooting_lines"]["right"]
        assert json.loads(socket.recv(PATIENCE_S)) == latest["status"]  # the heartbeat
    for route in ("live", "picture"):
        with (
            pytest.raises(InvalidStatus, match="403"),
            connect(f"ws://{address}/api/v1/{route}", origin="http://elsewhere.test", proxy=None),
        ):
            pass


def test_serve_ends_when_its_file_has_no_pitch(tmp_path):
    Image.fromarray(marked(640, 480)).save(tmp_path / "blank.png")
    command = [sys.executable, "-m", "service", "serve", "--source", tmp_path / "blank.png", "--port", "0"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert (run.returncode, len(run.stderr.splitlines())) == (4, 1)
    assert "no pitch found" in run.stderr
