"""The two processes: pace, restarts, stalls and a clean end."""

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

from service.demo import SETTINGS
from service.live import supervisor as supervision
from service.live.messages import Phase, Programme, Report
from service.live.outbox import BACKLOG
from service.live.pacing import Pacer
from tests.service.films import marked

PATIENCE_S = 60


def play(cost_s, skip_cost_s=0.0, frames=500):
    """When each frame of a 50 fps file is looked at, on a make-believe clock."""
    now = [0.0]
    pacer = Pacer(lambda: now[0], lambda seconds: now.__setitem__(0, now[0] + seconds))
    looked = {}
    for number in range(frames):
        now[0] += skip_cost_s
        if pacer.admit(number / 50):
            looked[number / 50] = now[0]
            now[0] += cost_s(number)
    assert pacer.dropped == frames - len(looked)
    return looked


def test_a_file_plays_at_its_own_pace():
    looked = play(lambda number: 0.004)
    assert list(looked.values()) == pytest.approx([number / 50 for number in range(500)])


def test_a_slow_moment_is_caught_up_without_losing_a_frame():
    looked = play(lambda number: 0.2 if number == 10 else 0.004)
    assert (len(looked), looked[9.0]) == (500, pytest.approx(9))


def test_a_slow_machine_skips_frames_and_keeps_the_pace():
    looked = play(lambda number: 0.05)
    assert 150 < len(looked) < 250
    assert max(at - t for t, at in looked.items()) < 0.35


def test_frames_are_still_looked_at_when_decoding_alone_is_too_slow():
    assert len(play(lambda number: 0.01, skip_cost_s=0.03)) > 80


def post_to_nobody(to_server, from_server, done):
    from service.live.outbox import Outbox

    outbox = Outbox(to_server, from_server)
    for number in range(20_000):
        outbox.post(Report(Phase.PLAYING, warnings=("x" * 2000,), dropped_frames=number))
    done.send(True)
    time.sleep(PATIENCE_S)


def test_a_server_that_reads_nothing_cannot_stall_capture():
    fork = multiprocessing.get_context("fork")
    (from_capture, to_server), (from_server, _to_capture), (is_done, done) = (fork.Pipe(False) for _ in range(3))
    process = fork.Process(target=post_to_nobody, args=(to_server, from_server, done))
    process.start()
    try:
        assert is_done.poll(PATIENCE_S)
        numbers = [-1]
        while numbers[-1] < 19_999:
            numbers.append(from_capture.recv().dropped_frames)
        assert len(numbers) < 4 * BACKLOG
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
