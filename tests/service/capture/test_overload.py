"""Heat, load, power and the watchdog."""

import socket
import threading
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from rules.values.position import Position
from service.capture import reader
from service.capture.load_shedding import LoadShedder
from service.capture.messages import CapturePhase, CaptureStats, FrameReport, Shed
from service.failures import CameraLost
from service.storage.records import compact
from service.system import gauges
from service.system.watchdog import STUCK_S, Watchdog
from service.table import health
from tests.rules.positions import PITCH
from vision import Frame

ORDER = [*Shed]


class Load:
    def __init__(self):
        self.heat, self.now, self.dropped, self.unfilmed = 50, 0.0, 0, 0
        self.shedder = LoadShedder(lambda: self.heat)

    def run(self, seconds, lag_s=0.01, drops=False, unfilmed=0, steady=True):
        """How many things were shed, at each change."""
        seen = [self.shedder.capture_stats.shed]
        for _ in range(round(64 * seconds)):
            self.now, self.dropped = self.now + 1 / 64, self.dropped + drops
            self.unfilmed += unfilmed
            self.shedder.update(self.now, lag_s, self.dropped, self.unfilmed, steady)
            seen += [self.shedder.capture_stats.shed] * (self.shedder.capture_stats.shed != seen[-1])
        assert all([*shed] == ORDER[: len(shed)] for shed in seen)
        return [len(shed) for shed in seen]


def test_under_load_film_goes_before_analysis_and_comes_back_slowly():
    load = Load()
    assert load.run(3) == load.run(0.3, lag_s=0.3) == load.run(3) == [0]  # one slow moment, as at a shot
    assert load.run(3, lag_s=0.9, drops=True, steady=False) == load.run(3) == [0]  # a refit
    assert load.run(5, lag_s=0.2) == [0, 1, 2, 3]
    assert load.run(2, lag_s=0.4, drops=True) == [3, 4]
    assert load.shedder.capture_stats == CaptureStats(64, 400, tuple(ORDER), "load")
    assert (load.run(9), load.run(25)) == ([4, 3], [3, 2, 1, 0])


def test_a_film_that_cannot_keep_up_is_halved_but_never_stopped_for_it():
    load = Load()
    assert load.run(0.125, unfilmed=1) == load.run(3) == [0]  # a shot
    assert load.run(3, unfilmed=1, steady=False) == load.run(3) == [0]
    assert load.run(20, unfilmed=0.3) == [0, 1, 2]
    assert load.shedder.capture_stats.shed_for == "load"
    assert load.run(25) == [2, 1, 0]
    assert (load.run(5, lag_s=0.2)[-1], load.run(2, unfilmed=0.3)) == (3, [3])


def test_heat_sheds_in_the_same_order_and_does_not_dither():
    load, levels = Load(), []
    for load.heat in (75, 76, 74, 80, 83, 80, 78, 74, 72):
        levels.append(load.run(2)[-1])
        assert load.shedder.capture_stats.shed_for == ("heat" if levels[-1] else None)
    assert levels == [0, 1, 1, 2, 3, 3, 2, 1, 0]


def test_frames_that_never_came_are_counted_and_silence_is_a_lost_camera(monkeypatch):
    monkeypatch.setattr(reader, "CAMERA_TIMEOUT_S", 0.5)
    plane, hung = np.zeros((2, 2), np.uint8), threading.Event()

    def frames():
        yield from (Frame(n / 56, plane, plane, plane) for n in range(40) if n not in (20, 30, 31))
        hung.wait()

    taken, camera = [], reader.FrameReader(frames(), live=True)
    with pytest.raises(CameraLost):
        taken.extend(camera)
    hung.set()
    assert (len(taken), camera.dropped) == (37, 3)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """Sets what a Pi's gauges read."""
    zone, command = tmp_path / "class/thermal/thermal_zone0", tmp_path / "vcgencmd"
    zone.mkdir(parents=True)
    monkeypatch.setattr(gauges, "SYSTEM", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")

    def read(degrees, throttled, kind="cpu-thermal"):
        (zone / "type").write_text(f"{kind}\n")
        (zone / "temp").write_text(f"{1000 * degrees:.0f}\n")
        command.write_text(f"#!/bin/sh\necho {throttled}\n")
        command.chmod(0o755)

    return read


def test_gauges(pi, tmp_path):
    for bits, power in {
        "0x0": (False, False),
        "0x50000": (False, True),
        "0x50005": (True, True),
        "0x80008": (False, False),
    }.items():
        pi(61.5, f"throttled={bits}")
        assert (gauges.temperature_c(), gauges.power()) == (61.5, power)
    pi(95, "cannot open the device", kind="acpitz")
    assert (gauges.temperature_c(), gauges.power()) == (None, None)
    (monitor := tmp_path / "class/hwmon/hwmon2").mkdir(parents=True)
    (monitor / "name").write_text("rpi_volt\n"), (monitor / "in0_lcrit_alarm").write_text("1\n")
    assert gauges.power() == (True, True)


def test_the_page_shows_the_devices_state_and_a_lost_camera(pi, start, page, monkeypatch):
    monkeypatch.setattr(health, "READ_EVERY_S", 0.1)
    pi(83, "throttled=0x50005")
    table = start()
    capture_stats = CaptureStats(55.8, 12, tuple(ORDER[:3]), "heat")
    table.session.match_recorder.lost_frames = 28
    report = FrameReport(
        CapturePhase.PLAYING,
        Position(0, None, ()),
        PITCH,
        dropped_frames=7,
        capture_stats=capture_stats,
        unfilmed_frames=3,
    )
    table.session.receive(report)
    page.goto(table.url)
    for notice in ("under_voltage", "hot", "shedding"):
        expect(page.locator(f"[data-notice={notice}]")).to_be_visible()
    page.locator("nav [value=setUp]").click()
    page.locator("[value=device]").click()
    shown = {"fps": "56", "dropped": "7", "unfilmed": "31", "temperature": "83 °C", "power": "Too low", "disk": "B"}
    for gauge, value in shown.items():
        expect(page.locator(f"[data-gauge={gauge}] dd")).to_contain_text(value)
    expect(page.locator("#shed")).to_contain_text("Replay and recording are paused.The cause is heat.")
    table.session.receive(FrameReport(CapturePhase.CAMERA_LOST))
    expect(page.locator("[data-notice=camera_lost]")).to_contain_text("Camera lost")


def test_the_watchdog_is_fed_only_while_every_part_gets_on(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("w") / "notify"
    monkeypatch.setenv("NOTIFY_SOCKET", str(path))
    monkeypatch.setenv("WATCHDOG_USEC", "20000000")
    now, stuck_at = 0.0, float("inf")
    watchdog, told = Watchdog([lambda: now, lambda: min(now, stuck_at)], lambda: now), {}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(path))
        systemd.setblocking(False)
        for now in range(60):
            stuck_at = 12 if now >= 12 else stuck_at
            watchdog.tick()
            with pytest.raises(BlockingIOError):
                while True:
                    told[now] = systemd.recv(99)
    assert told == {0: b"READY=1"} | dict.fromkeys(range(5, 12 + int(STUCK_S), 5), b"WATCHDOG=1")


def test_a_session_that_is_stuck_shows_no_progress(start):
    session = start().session
    with session.locked():
        held_at = time.monotonic()
        time.sleep(0.4)
        assert session.ticked_at <= held_at
    while session.ticked_at <= held_at:
        assert time.monotonic() - held_at < 60
        time.sleep(0.05)


def test_numpys_numbers_and_truth_values_cannot_stop_a_table():
    assert (
        compact({"waiting": np.float64(1) > 0, "id": np.int64(3), "t": np.float32(0.5)})
        == '{"waiting":true,"id":3,"t":0.5}'
    )
