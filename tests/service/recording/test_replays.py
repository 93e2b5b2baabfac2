"""Footage, from frames to a replay."""

import base64
import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import av
import numpy as np
import pytest

from service.recording import replays
from service.recording.encoder import FootageEncoder
from service.recording.segments import VideoSegment
from service.storage.file_store import KEPT, RESERVE_BYTES
from tests.rules.moves import Move
from tests.rules.positions import home
from tests.service.web.table_bench import heard, wait_for
from vision import Frame


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However slowly this machine films, a replay waits for its footage."""
    monkeypatch.setattr(replays, "WAIT_S", 120)


def film(table, times):
    """Each frame is as bright as its number."""
    camera, chroma = FootageEncoder(table.session.receive), np.full((48, 64), 128, np.uint8)
    for number, t in enumerate(times):
        camera.add(Frame(t, np.full((96, 128), number % 200, np.uint8), chroma, chroma), None, None)
    camera.flush()


def goal_at(table, t):
    move = table.play(Move(400, home(370, 0)))
    table.play(move.wait(t - move.t - 0.06).play(1).cross(611, 0, goal=True))
    return f"/matches/{table.state()['id']}/calls/{table.state()['open'][0]['number']}"


def test_a_replay_has_every_frame_at_its_true_time_and_outlasts_a_restart(start):
    table = start()
    call = goal_at(table, 6)
    times = [n / 20 + 0.3 * (n > 100) for n in range(190)]  # with a gap, as when frames are dropped
    film(table, times)
    wait_for(lambda: any((table.session.folder / "replays").glob("0*")))
    replay = start().ask("GET", f"{call}/replay").json
    with av.open(io.BytesIO(base64.b64decode(replay["video"]))) as video:
        frames = [(frame.time, round(frame.to_ndarray()[:96].mean())) for frame in video.decode(video=0)]
    first = frames[0][1]
    assert [level for _, level in frames] == pytest.approx(range(first, first + len(frames)), abs=1)
    assert [t for t, _ in frames] == pytest.approx(replay["times"], abs=1e-3)
    assert max(np.diff(replay["times"])) == pytest.approx(0.35, abs=1e-3)
    assert 4 <= replay["moment"] < 4.6 and 1.9 < replay["times"][-1] - replay["moment"] < 2.6


def test_the_last_ten_seconds_come_from_a_bounded_ring(table):
    assert table.ask("GET", "/replay").json["error"] == "no_replay"
    table.play(Move(0))
    film(table, [n / 10 for n in range(600)])
    assert 10 <= table.ask("GET", "/replay").json["times"][-1] < 11
    assert sum(len(run.times) for run in table.session.replays._ring) < 220


def test_footage_that_cannot_be_cut_costs_only_its_replay(table):
    call = goal_at(table, 1)
    table.session.receive(VideoSegment((128, 96), (1.0, 4.0), (b"no", b"video"), (None, None)))
    table.session.flush()
    assert table.ask("GET", f"{call}/replay").json["error"] == "no_replay"


@pytest.mark.parametrize("fault", ["nearly full", "no room for this one", "a write fails"])
def test_a_full_disk_stops_replays_with_a_warning_and_the_match_goes_on(table, monkeypatch, fault):
    folder = table.session.folder / "replays"
    disk = SimpleNamespace(free={"nearly full": 10**6, "no room for this one": RESERVE_BYTES + 10}.get(fault))
    if disk.free:
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: disk)
    else:
        folder.mkdir(exist_ok=True)
        (folder / ".draft").symlink_to("/dev/full")
    call = goal_at(table, 1)
    film(table, [n / 10 for n in range(40)])
    with table.socket() as socket:
        heard(socket, "status", lambda status: status["troubles"] == ["disk_full"])
    assert not [*folder.iterdir()]
    assert table.tap("accept", call=table.state()["open"][0]["id"]).json["saved"]
    assert table.state()["score"]["home"] == 1
    assert table.ask("GET", f"{call}/replay").status == 200  # still in memory
    if disk.free:
        assert table.ask("PUT", f"{call}/wrong", {"answer": "no_goal"}).json["error"] == "disk_full"
        disk.free = 10**10
        wait_for(lambda: not table.state("status")["troubles"])


def test_a_replay_that_is_asked_for_at_once_still_shows_the_moment(table):
    call = goal_at(table, 3)
    film(table, [n / 10 for n in range(28)])
    with ThreadPoolExecutor() as tablet:
        asking = tablet.submit(table.ask, "GET", f"{call}/replay")
        wait_for(lambda: table.session.replays._lock._waiters or asking.done())
        film(table, [n / 10 for n in range(28, 40)])
        replay = asking.result().json
    assert replay["times"][-1] >= replay["moment"] + replays.SOON_S


def test_the_replays_of_a_goal_and_of_a_call_that_is_looked_at_again_are_marked_to_be_kept(table):
    def kept():
        return [path.name[8] == KEPT for path in sorted((table.session.folder / "replays").glob("0*"))]

    goal_at(table, 1)
    table.tap("award_back", team="away")
    film(table, [n / 10 for n in range(200)])
    wait_for(lambda: len([*(table.session.folder / "replays").glob("0*")]) == 2)
    assert kept() == [True, False]
    back = table.ask("GET", f"/matches/{table.state()['id']}/calls").json[-1]["number"]
    assert table.ask("GET", f"/matches/{table.state()['id']}/calls/{back}/replay").status == 200
    wait_for(lambda: kept() == [True, True])
