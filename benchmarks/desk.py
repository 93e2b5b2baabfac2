"""How soon a call is on the desk's page, and how much memory the desk takes, with a hall of simulated tables.

    python -m benchmarks.desk [--tables 64] [--seconds 60] [--every 2] [--teams] [--picture desk.png]

It runs `flickref desk` with its own Mosquitto, and its page in Chromium. The tables share this process. Each has a real
log, match engine and link, and no camera: its referee gives a goal or a warning every so many seconds, at random. A
delay runs from before that tap to the frame in which the page draws the call, or a later one of the same table.
Needs Linux, the `test` extra and idle cores.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from fastapi import FastAPI
from playwright.sync_api import expect, sync_playwright

from service.capture.messages import CaptureConfig, CapturePhase, CaptureReply, CaptureRequest, FrameReport
from service.desk.table.link import DeskLink
from service.settings import Settings
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession

SETTLE_S = 3
NOTE_CALLS = """window.drawn = [];
new MutationObserver((changes) => {
  for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node.dataset?.call))
    drawn.push([Number(node.closest("[data-table]").dataset.table), Number(node.dataset.call), Date.now() / 1000]);
}).observe(document.body, { childList: true, subtree: true });"""


class TimedDecision(NamedTuple):
    table: int
    call: int
    tapped: float
    logged: float


class IdleCapture:
    def ask(self, capture_request: CaptureRequest) -> CaptureReply:
        return CaptureReply()

    def change_teams(self) -> None:
        pass

    def restart(self) -> None:
        pass


def post(port: int, path: str, **body: object) -> None:
    with closing(HTTPConnection("127.0.0.1", port)) as link:
        sent = json.dumps({"tap": uuid.uuid4().hex, **body})
        link.request("POST", f"/api/v1{path}", sent, {"Content-Type": "application/json"})
        response = link.getresponse()
        assert response.status < 300, response.read()


def referee(number: int, session: TableSession, every_s: float, until: float, decisions: list[TimedDecision]) -> None:
    chance, taps = random.Random(number), RefereeActions(session, IdleCapture())
    while (wait_s := chance.expovariate(1 / every_s)) < until - time.monotonic():
        time.sleep(wait_s)
        decision = {"type": "award_goal"} if chance.random() < 0.2 else {"type": "book", "card": "warning"}
        tapped = time.time()
        taps.decide(session.logged_match.id, uuid.uuid4().hex, decision | {"team": chance.choice(("home", "away"))})
        decisions.append(TimedDecision(number, len(session.logged_match.calls), tapped, time.time()))


def peak_mb(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def processor_s(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def start_desk(folder: Path, opened: ExitStack) -> tuple[int, int, str]:
    """Its process id, its port and its code."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        broker_port = probe.getsockname()[1]
    command = [sys.executable, "-m", "service", "desk", "--port", "0", "--broker-port", str(broker_port)]
    home = os.environ | {"FLICKREF_HOME": str(folder)}
    # Linux shares the processor between sessions, and a real desk does not share one with its tables' threads.
    desk = subprocess.Popen(command, env=home, stdout=subprocess.PIPE, text=True, start_new_session=True)
    opened.enter_context(desk)
    opened.callback(desk.terminate)
    assert desk.stdout
    return desk.pid, int(re.findall(r":(\d+)/", desk.stdout.readline())[0]), desk.stdout.readline().split()[-1]


def start_table(folder: Path, code: str, opened: ExitStack) -> TableSession:
    session = opened.enter_context(closing(TableSession(CaptureConfig(Path("simulated"), Settings()), folder)))
    opened.enter_context(closing(DeskLink(FastAPI(), session, IdleCapture(), None, 8000))).join(code, None)
    return session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--every", type=float, default=2, help="mean seconds between one table's calls")
    parser.add_argument(
        "--teams", action="store_true", help="play team matches, so that each call concerns four tables"
    )
    parser.add_argument("--picture", type=Path, help="save the page at the end")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the desk is ended too
    with ExitStack() as opened:
        folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        pid, port, code = start_desk(folder, opened)
        tables = {n: start_table(folder / str(n), code, opened) for n in range(1, given.tables + 1)}
        chromium = opened.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"http://127.0.0.1:{port}/")

        games = [{"table": n, "home": f"Player {2 * n - 1}", "away": f"Player {2 * n}"} for n in tables]
        for n, game in enumerate(games if given.teams else ()):
            game |= {"home_team": f"Team {n // 4 * 2 + 1}", "away_team": f"Team {n // 4 * 2 + 2}"}
        post(port, "/rounds", name="Round 1", games=games)
        expect(page.locator(".state", has_text="Ready")).to_have_count(len(tables), timeout=60_000)
        asked = time.monotonic()
        post(port, "/start")
        expect(page.locator(".state", has_text="First half")).to_have_count(len(tables), timeout=60_000)
        starts = []
        for session in tables.values():
            session.receive(FrameReport(CapturePhase.STILL))
            starts.append(session.event_log.rows(session.logged_match.id, "call")[0].uptime - asked)

        page.evaluate(NOTE_CALLS)
        decisions: list[TimedDecision] = []
        until, used_s = time.monotonic() + given.seconds, processor_s(pid)
        referees = [
            threading.Thread(target=referee, args=(*each, given.every, until, decisions)) for each in tables.items()
        ]
        for thread in referees:
            thread.start()
        while time.monotonic() < until + SETTLE_S:
            for session in tables.values():  # from one thread, since a thread each would starve the referees'
                session.tick()
                time.sleep(2 / len(tables))
        for thread in referees:
            thread.join()
        drawn, share = page.evaluate("drawn"), (processor_s(pid) - used_s) / given.seconds
        memory = peak_mb(pid), peak_mb(int((folder / "desk/mosquitto.pid").read_text()))
        if given.picture:
            page.screenshot(path=given.picture)

    delays = [
        1000 * (min((at for on, call, at in drawn if on == table and call >= number), default=float("inf")) - tapped)
        for table, number, tapped, _ in decisions
    ]
    cuts = statistics.quantiles(delays, n=100)
    print(f"{len(tables)} tables, {len(decisions)} calls, {delays.count(float('inf'))} never shown")
    print(f"Tap to page: median {cuts[49]:.0f} ms, 95th percentile {cuts[94]:.0f} ms, worst {max(delays):.0f} ms")
    logging = statistics.quantiles([1000 * (each.logged - each.tapped) for each in decisions], n=100)
    print(f"Of which the table's rules and log: median {logging[49]:.0f} ms, 95th percentile {logging[94]:.0f} ms")
    print(f"The round started on all tables within {1000 * (max(starts) - min(starts)):.0f} ms of each other")
    print("Peak memory: desk {:.0f} MB, broker {:.0f} MB".format(*memory))
    print(f"The desk used {share:.0%} of one core. The machine's load average was {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
