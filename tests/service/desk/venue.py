"""A desk with a real Mosquitto, and tables whose cameras are scripts. All of it is on loopback."""

import threading
import time
import uuid
from socket import create_server

from service.desk.server.app import create_app
from service.desk.server.runtime import BrokerConfig, DeskRuntime
from service.desk.table.link import DeskLink
from service.settings import Settings
from service.web.server import web_server
from tests.service.web.table_bench import Bench, Client

PATIENCE_S = 60
TEAMS = {"home_team": "Rovers", "away_team": "Città"}


def free_port():
    with create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return found


class DeskClient(Client):
    key = ""

    def do(self, method, path, **body):
        return self.ask(method, path, body or None, Authorization=f"Bearer {self.key}")

    def tap(self, path, **body):
        return self.do("POST", path, **{"tap": uuid.uuid4().hex, **body})

    def views(self, kind):
        return [each[kind] for each in self.ask("GET", "/state").json["changed"] if kind in each]

    def table(self, number):
        return next((each for each in self.views("table") if each["number"] == number), {})

    def tie(self):
        return self.views("tie")[-1]

    def reaches(self, stage):
        return until(lambda: (tie := self.tie())["stage"] == stage and tie)

    def admit(self, table, **more):
        answer = table.ask("PUT", "/desk", {"code": self.do("GET", "/codes").json["tables"], **more})
        assert answer.status == 200, answer.json
        table.number = answer.json["number"]
        until(lambda: self.table(table.number)["online"])
        return table

    def pair(self, *numbers, teams=None, **terms):
        games = [{"table": n, "home": f"Home {n}", "away": f"Away {n}", **(teams or {})} for n in numbers]
        return self.tap("/rounds", games=games, **terms)

    def start(self, tables, period="first_half"):
        until(lambda: all(self.table(table.number)["awaits"] == period for table in tables))
        assert self.tap("/start", period=period).status == 200
        until(lambda: all(table.state()["period"] == period for table in tables))

    def to_full_time(self, tables, *goals, draw="sudden_death"):
        """A team match. Each goal is a table and a team."""
        assert self.pair(*(table.number for table in tables), teams=TEAMS, draw=draw, half_minutes=12).status == 204
        self.start(tables)
        for table, team in goals:
            table.tap("award_goal", team=team)
        end_period(*tables)
        self.start(tables, "second_half")
        end_period(*tables)


def end_period(*tables):
    for table in tables:
        assert [table.tap("end_period").status for _ in range(2)] == [200, 200]  # the second ends the wait for a shot


class DeskBench(DeskClient):
    def __init__(self, folder, locked=False, plan=None, port=0):
        self._listener = create_server(("127.0.0.1", port))
        super().__init__(self._listener.getsockname()[1])
        self.plan = plan or BrokerConfig("127.0.0.1", free_port(), managed=True)
        self.runtime = DeskRuntime(folder, f"http://127.0.0.1:{self.port}/", self.plan, locked)
        self.key = self.runtime.access.organiser.key
        self._server = web_server(create_app(self.runtime, Settings()))
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],))
        self._thread.start()

    def close(self):
        if self._thread.is_alive():
            self._server.should_exit = True
            self._thread.join()
            self._listener.close()
            self.runtime.close()


class TableBench(Bench):
    def __init__(self, folder, *details, **options):
        super().__init__(folder, *details, **options)
        camera = type("Camera", (), {"restart": lambda _: None})()
        self.link = DeskLink(self._server.config.app, self.session, camera, self.access, self.port)

    def close(self):
        self.link.close()
        super().close()
