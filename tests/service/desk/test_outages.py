"""Four table processes and `flickref desk` play a team match, while each part is killed and started again."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from socket import socket

import pytest

from tests.service.conftest import ROOT
from tests.service.desk.venue import TEAMS, DeskClient, end_period, free_port, until
from tests.service.web.table_bench import Client

AHEAD_S = (0, 86_400, 3_600, 7)  # so that neither of their clocks says which goal was first


class TableProcess(Client):
    def __init__(self, folder, ahead_s):
        self.folder, self._ahead_s = folder, ahead_s
        self.spawn()

    def spawn(self):
        command = [sys.executable, "-m", "tests.service.desk.table_process", self.folder, str(self._ahead_s)]
        self.process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ready(self):
        super().__init__(int(self.process.stdout.readline()))
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def logged(self, match, kind):
        with closing(sqlite3.connect(self.folder / "log.sqlite")) as log:
            bodies = log.execute("SELECT body FROM log WHERE match = ? AND kind = ? ORDER BY seq", (match, kind))
            return [json.loads(zlib.decompress(body) if isinstance(body, bytes) else body) for (body,) in bodies]


@pytest.fixture
def tables(tmp_path):
    started = [TableProcess(tmp_path / f"table-{n}", ahead_s) for n, ahead_s in enumerate(AHEAD_S)]
    yield started
    for table in started:
        table.kill()


def listens(port):
    with socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_team_match_outlasts_the_broker_a_table_and_the_desk(tables, launch, tmp_path):
    broker_port = free_port()
    process = launch("desk", "--broker-port", broker_port)
    desk = DeskClient(process.port)
    one, two, three, four = (desk.admit(table.ready()) for table in tables)
    desk.pair(1, 2, 3, 4, teams=TEAMS, draw="sudden_death", half_minutes=12)
    desk.start(tables)
    one.tap("award_goal", team="home")
    until(lambda: four.state("desk")["tie"]["games"] == {"home": 1, "away": 0})

    # The broker hangs, so that a goal goes into it and is lost with it.
    broker = int((tmp_path / "desk/mosquitto.pid").read_text())
    os.kill(broker, signal.SIGSTOP)
    assert two.tap("award_goal", team="away").status == 200
    os.kill(broker, signal.SIGKILL)
    assert two.tap("award_goal", team="away").status == one.tap("award_goal", team="home").status == 200
    until(lambda: four.state("desk")["tie"]["goals"] == {"home": 2, "away": 2})
    assert int((tmp_path / "desk/mosquitto.pid").read_text()) != broker
    end_period(*tables)
    desk.start(tables, "second_half")

    # The desk dies, and its broker with it. A goal is given, and another given and undone.
    process.kill()
    until(lambda: not listens(broker_port))
    three.tap("award_goal", team="home")
    three.tap("award_goal", team="away")
    four.tap("undo", entry=four.tap("award_goal", team="home").json["index"])
    end_period(*tables)
    process = launch("desk", "--broker-port", broker_port, port=desk.port)
    tie = desk.reaches("sudden_death_due")
    assert (tie["games"], tie["goals"]) == ({"home": 1, "away": 1}, {"home": 3, "away": 3})
    until(lambda: all(each["online"] for each in desk.views("table")))
    assert desk.tap(f"/ties/{tie['id']}/signals", type="sudden_death", home_kicks_off=[1, 4]).status == 204
    until(lambda: all(table.state()["period"] == "sudden_death" for table in tables))
    assert [table.state()["play"]["attacker"] for table in tables] == ["home", "away", "away", "home"]
    assert {table.state()["length_s"] for table in tables} == {600}

    # A table dies, and misses the goal that ends it all. It may have had an earlier one, so the result waits for it.
    three.kill()
    until(lambda: not desk.table(3)["online"])
    # Nor does another hear of it in time, and scores later, though a day earlier by its clocks.
    os.kill(broker := int((tmp_path / "desk/mosquitto.pid").read_text()), signal.SIGSTOP)
    two.tap("award_goal", team="away")
    time.sleep(1)
    too_late = one.tap("award_goal", team="home").json["index"]
    os.kill(broker, signal.SIGCONT)
    until(lambda: desk.tie()["ordered_by"] == "clock" and desk.tie()["awaited"] == [3])
    assert (desk.tie()["stage"], four.state()["clock_running"]) == ("confirming", False)
    three.spawn()
    three.ready()
    assert desk.reaches("over")["winner"] == "away"
    until(lambda: one.state("desk")["signal"]["whistle"] == "end")
    one.tap("undo", entry=too_late)  # which must not set that table playing again
    until(lambda: len(desk.tie()["golden_goals"]) == 1)
    tie = desk.reaches("over")
    assert (tie["winner"], tie["how"], [goal["table"] for goal in tie["golden_goals"]]) == ("away", "sudden_death", [2])
    until(lambda: all(table.state("desk")["tie"] == desk.tie() and table.state()["over"] for table in tables))

    def agrees():
        sheets = desk.ask("GET", "/matches").json
        assert [(sheet["table"], sheet["final"], *sheet["score"].values()) for sheet in sheets] == [
            (1, True, 2, 0),
            (2, True, 0, 2),  # its goal in sudden death is the team's
            (3, True, 1, 1),
            (4, True, 0, 0),
        ]
        for table, sheet in zip(tables, sheets, strict=True):
            match = table.state()["id"]
            logged = table.logged(match, "sheet")[-1]
            golden_goal = {"score": {"home": 0, "away": 3}} if sheet["golden_goal"] == "away" else {}
            assert {
                **sheet,
                **golden_goal,
                "source": logged["source"],
                "round": "Rovers – Città",
            }.items() >= logged.items()
            assert desk.ask("GET", f"/matches/{sheet['id']}/calls").json == table.logged(match, "call")

    agrees()
    process.terminate()
    assert "Traceback" not in process.communicate()[1]
    launch("desk", "--broker-port", free_port(), port=desk.port)  # where no table finds it: this is from its own log
    agrees()
    assert desk.tie()["winner"] == "away"
