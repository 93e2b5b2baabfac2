"""The log through kills, power cuts and a full disk."""

import itertools
import json
import multiprocessing
import random
import shutil
import socket
import sqlite3
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from types import SimpleNamespace

import pytest

from rules.values.terms import Terms
from service.capture.messages import CaptureConfig, CapturePhase, FrameReport
from service.cli import serving
from service.failures import Failure, WrongUsage
from service.storage.event_log import EventLog, LogRow
from service.storage.file_store import FileStore
from service.table import logged_match, timeline
from service.table.views import MatchDetails
from tests.rules.moves import Move
from tests.rules.positions import PITCH, home
from tests.service.web.table_bench import KITTED, Client, heard

ROUNDING_S = 0.01


class BusyCamera:
    """Stands in for the supervisor, and keeps the log busy with facts."""

    def __init__(self, config, receive, wants_picture):
        self.start = threading.Thread(target=self._play, args=(receive,), daemon=True).start
        self.restart = self.close = lambda: None

    def _play(self, receive):
        placed = Move(0, home(100)).carry(1, 100).facts[-1]
        while True:
            t = time.monotonic()
            receive(
                FrameReport(
                    CapturePhase.PLAYING, replace(placed.position, t=t), PITCH, facts=(replace(placed, t=t),), uptime=t
                )
            )
            time.sleep(0.01)


def serve(folder, listener):
    serving.Supervisor, serving.listen, serving.print_result = (
        BusyCamera,
        lambda host, port: listener,
        lambda line: None,
    )
    serving.serve_table(CaptureConfig(Path("camera"), KITTED), folder, "127.0.0.1", 0)


@pytest.mark.parametrize("kills", [10, pytest.param(50, marks=pytest.mark.slow)])
def test_every_acknowledged_decision_outlasts_kills_with_the_clock_right(tmp_path, kills):
    servers, chance = multiprocessing.get_context("forkserver"), random.Random(5)
    servers.set_forkserver_preload(["service.cli.serving", __name__])
    acknowledged, sent, began, in_doubt = [], 0, None, None
    for _ in range(kills + 1):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            table = Client(listener.getsockname()[1])
            (server := servers.Process(target=serve, args=(tmp_path, listener))).start()
        try:
            if began is None:
                match, before = table.new_match(half_minutes=60), time.monotonic()
                table.tap("start_period")
                began = before, time.monotonic()
            if in_doubt:  # a tablet sends again what was not answered
                assert table.tap("award_goal", in_doubt, team="home").status == 200
                acknowledged.append(in_doubt)
            asked = time.monotonic()
            table.tap("set_mode", mode=("assist", "auto")[table.state()["mode"] == "assist"])  # for a fresh status
            state = table.ask("GET", "/state").json
            assert (state["match"]["id"], state["match"]["score"]["home"]) == (match, len(acknowledged))
            played_s = state["status"]["clock"]["played_s"]
            assert asked - began[1] - ROUNDING_S <= played_s <= time.monotonic() - began[0] + ROUNDING_S
            threading.Timer(chance.uniform(0, 0.06), server.kill).start()
            with suppress(OSError, HTTPException, json.JSONDecodeError):
                while True:
                    in_doubt, sent = f"tap-{sent:08}", sent + 1
                    goal = {"tap": in_doubt, "type": "award_goal", "team": "home"}
                    assert table.ask("POST", f"/matches/{match}/decisions", goal).json["saved"]
                    acknowledged.append(in_doubt)
                    time.sleep(0.01)
        finally:
            server.kill()
            server.join()
    with closing(sqlite3.connect(tmp_path / "log.sqlite")) as log:
        assert log.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        taps = [tap for (tap,) in log.execute("SELECT tap FROM log WHERE tap LIKE 'tap-%' ORDER BY seq")]
    assert taps in (acknowledged, [*acknowledged, in_doubt]) and len(acknowledged) >= kills


def test_a_restart_loses_no_time_however_long_the_machine_pauses(tmp_path, monkeypatch):
    looks = itertools.count(1000.0)  # a whole second passes between any two looks at the clock
    for module in (logged_match, timeline):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: next(looks)))
        monkeypatch.setattr(module, "boot", lambda: "one boot")
    with closing(EventLog(tmp_path)) as event_log:
        match, lags = (
            logged_match.LoggedMatch.begin(event_log, KITTED, Terms(), MatchDetails("camera", 1, "2026-01-01"), None),
            set(),
        )
        for name in "abc":
            t, uptime = match.timeline.reading()
            lags.add(uptime - t)
            match.rename(name, None)
            match = logged_match.LoggedMatch(event_log, KITTED, event_log.rows(match.id))
    assert len(lags) == 1


def test_after_a_power_cut_the_clock_goes_on_from_where_it_was_and_says_so(start, monkeypatch):
    table = start()
    table.tap("start_period")
    table.tap("set_clock", played_s=200)
    table.close()
    monkeypatch.setattr(logged_match, "boot", lambda: "another boot")
    for module in (logged_match, timeline):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 500))
    table = start()
    status = table.state("status")
    assert (status["troubles"], 200 <= status["clock"]["played_s"] < 300) == (["clock_unsure"], True)
    table.tap("set_clock", played_s=240)
    assert table.state("status")["troubles"] == []


def test_a_match_goes_on_when_the_log_is_full_and_is_saved_once_there_is_room(start):
    table = start()
    table.tap("start_period")
    log = table.session.event_log
    with log._lock:
        log._db.execute("PRAGMA max_page_count = 1")  # SQLite's own "disk is full"
    saved = [table.tap("award_goal", team="home").json["saved"] for _ in range(20)]
    assert (saved[-1], table.state()["score"]["home"], table.state("status")["troubles"]) == (False, 20, ["not_saved"])
    with log._lock:
        log._db.execute("PRAGMA max_page_count = 100000")
    with table.socket() as listening:
        heard(listening, "status", lambda status: not status["troubles"])
    assert start().state()["score"]["home"] == 20


def test_the_log_cannot_be_changed_shared_or_opened_by_an_earlier_release(tmp_path):
    with closing(EventLog(tmp_path)) as event_log:
        event_log.append([LogRow("m", "call", {"text": "é" * 2000})])
        assert event_log.rows("m")[0].body == {"text": "é" * 2000}
        with pytest.raises(WrongUsage, match="another flickref"):
            EventLog(tmp_path)
    with closing(sqlite3.connect(tmp_path / "log.sqlite", isolation_level=None)) as log:
        for change in ("DELETE FROM log", "UPDATE log SET t = 1"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                log.execute(change)
        log.execute("PRAGMA user_version = 2")
    with pytest.raises(Failure, match="later flickref"):
        EventLog(tmp_path)


def test_a_log_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "log.sqlite").write_text("results\n" * 100)
    with pytest.raises(Failure, match=r"log\.sqlite: file is not a database"):
        EventLog(tmp_path)
    assert (tmp_path / "log.sqlite").read_text() == "results\n" * 100


def test_the_oldest_replays_make_way_across_restarts(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10**10))
    for name in "cba":
        FileStore(tmp_path, 25).put(name, name.encode() * 10)
    assert [FileStore(tmp_path, 25).get(name) for name in "cba"] == [None, b"b" * 10, b"a" * 10]
    assert len([*tmp_path.iterdir()]) == 2


@pytest.mark.parametrize("stage", [0, 1], ids=["in play", "over"])
def test_a_match_of_format_1_keeps_its_score_and_calls_though_today_s_rules_differ(tmp_path, start, stage):
    """Its one goal was hit in from the rebound of a save, which is now a back."""
    stored = json.loads(Path(__file__).with_name("match-format-1.json").read_text())
    was = stored["stages"][stage]
    with closing(EventLog(tmp_path / "data")) as event_log:
        event_log.append(LogRow(*row) for row in stored["rows"][: was["rows"]])
    match = was["sheet"]["id"]
    for _ in range(2):
        table = start()
        assert (table.state()["id"], table.state()["score"]) == (match, {"home": 1, "away": 0})
        assert table.ask("GET", f"/matches/{match}/calls").json == was["calls"]
        assert was["sheet"].items() <= table.ask("GET", f"/matches/{match}").json.items()
    assert table.tap("book", team="away", card="yellow").status == 200
    sheet = table.ask("GET", f"/matches/{match}").json
    assert (sheet["goals"], sheet["final"]) == (was["sheet"]["goals"], was["sheet"]["final"])
