"""After any mix of decisions, undos, corrections, retries and restarts, every view of a match says the same."""

import random
from collections import Counter
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from service.capture.messages import CapturePhase, FrameReport
from service.table import logged_match, referee_actions, timeline
from service.table.session import TableSession
from tests.rules.moves import Move
from tests.rules.positions import PITCH, home

TEAMS = ("home", "away")


class Spectator:
    """Keeps the list of calls as /watch does: from each message once, through restarts of the table."""

    def __init__(self):
        self.calls, self.query = [], {"match": "", "after": 0, "edition": 0}

    def look(self, table):
        polled = table.ask("GET", f"/live?topics=match,calls&{urlencode(self.query)}").json["messages"]
        self.match, calls, _ = polled
        self.calls = [*([] if calls["afresh"] else self.calls), *calls["calls"]]
        self.query = {"match": calls["match"], "after": calls["last"], "edition": calls["edition"]}


class Evening:
    """Two devices that tap at random, and send old requests again."""

    def __init__(self, start, seed, uptime):
        self.start, self.table, self.chance, self.uptime = start, start(), random.Random(seed), uptime
        self.spectator, self.sent, self.past = Spectator(), [], {}
        self.match = self.table.state()
        self.new_match()

    def send(self, path, **body):
        body = {"tap": f"tap-{self.chance.getrandbits(48):012x}", "interactive": True, **body}
        answer = self.table.ask("POST", path, body)
        if answer.status == 409 and "confirm" in answer.json:
            assert self.table.state() == self.match
            if self.chance.random() < 0.3:
                return None
            voids, body = [each["index"] for each in answer.json["voids"]], body | {"confirm": answer.json["confirm"]}
            answer = self.table.ask("POST", path, body)
            assert answer.status == 200
        else:
            voids = []
        assert answer.status in (200, 409), answer.json
        if answer.status == 409:
            assert self.table.state() == self.match
            return None
        self.sent.append((path, body, answer.json))
        return voids

    def any_decision(self):
        chance = self.chance
        team = self.match["shooter"] or chance.choice(TEAMS)
        shots = [{"type": "missed", "team": team}] * 5 * (self.match["period"] == "shoot_out")
        return chance.choice(
            [
                *[{"type": "award_goal", "team": team}] * 4,
                *shots,
                {"type": "book", "team": team, "card": chance.choice(["warning", "yellow", "yellow", "orange", "red"])},
                {"type": "set_clock", "played_s": chance.randrange(600)},
                {"type": chance.choice(["stop", "play", "swap_ends"])},
                {"type": "award_back", "team": team},
                {"type": "penalise", "team": team, "rule": chance.choice(["5.3.1", "7.1.3"])},
            ]
        )

    def tap(self, **decision):
        return self.send(f"/matches/{self.match['id']}/decisions", **decision)

    def decide(self):
        self.tap(**self.any_decision())

    def move_on(self):
        if self.match["clock_running"] or not (self.match["next_period"] or self.match["over"]):
            self.tap(type="end_period")
        else:
            self.tap(type="start_period", period="shoot_out" if self.match["over"] else None)

    def amend(self):
        if not (before := self.decisions()):
            return
        target = self.chance.choice(before[-8:])
        if target["type"] in ("undo", "correct") or target["undone_by"] or self.chance.random() < 0.5:
            voids = self.tap(type="undo", entry=target["undone_by"] or target["index"])
        else:
            voids = self.tap(type="correct", entry=target["index"], instead=self.any_decision())
        while "entry" in target:
            target = next((each for each in before if each["index"] == target["entry"]), {"index": target["entry"]})
        pairs = zip(before, self.decisions(), strict=False)
        newly_void = {now["index"] for was, now in pairs if now["void"] and not was["void"]}
        assert {index for index in newly_void if index > target["index"]} <= set(voids or ()), "nobody was asked"

    def camera_goal(self):
        move = Move(400, home(370, 0)).wait(self.uptime.s).play(1).cross(611, 0, goal=True)
        self.uptime.s = move.t
        report = FrameReport(CapturePhase.PLAYING, move.position, PITCH, facts=tuple(move.facts), uptime=move.t)
        self.table.session.receive(report)

    def answer(self):
        if self.match["open"]:
            call = self.chance.choice(self.match["open"][:3])
            if call["kind"] == "goal" and call["entry"] and self.chance.random() < 0.2:
                self.tap(type="correct", entry=call["entry"], instead={"type": "award_goal", "team": "away"})
            else:
                self.tap(type=self.chance.choice(call["answers"]), call=call["id"])

    def retry(self):
        path, body, first = self.chance.choice(self.sent)
        again = self.table.ask("POST", path, body)
        assert (again.status, again.json) == (200, first | ({"repeated": True} if "repeated" in first else {}))
        assert self.table.state() == self.match

    def rename(self):
        names = {team: f"{team.title()} {self.chance.randrange(100, 999)}" for team in TEAMS}
        assert self.table.ask("PUT", f"/matches/{self.match['id']}/names", names).status == 204

    def set_aside(self):
        self.past[self.match["id"]] = self.sheet_and_calls(self.match["id"])

    def new_match(self):
        self.set_aside()
        self.send(
            "/matches", home="Home 000", away="Away 000", draw="shoot_out", mode=self.chance.choice(["auto", None])
        )

    def resume(self):
        self.set_aside()
        match = self.chance.choice([*self.past])
        if match != self.match["id"]:
            self.send(f"/matches/{match}/resume")
            assert self.sheet_and_calls(match) == self.past[match]

    def restart(self):
        was = self.sheet_and_calls(self.match["id"])
        self.table = self.start()
        assert (self.table.state()["id"], self.sheet_and_calls(self.match["id"])) == (self.match["id"], was)

    def decisions(self):
        return self.table.ask("GET", f"/matches/{self.match['id']}/decisions").json

    def sheet_and_calls(self, match):
        sheet = self.table.ask("GET", f"/matches/{match}").json
        return sheet | {"resumable": None, "refereed": None}, self.table.ask("GET", f"/matches/{match}/calls").json

    def check(self):
        self.uptime.s += self.chance.choice([0.3, 1, 20])
        self.table.session.tick()
        self.spectator.look(self.table)
        match = self.match = self.spectator.match
        sheet, calls = self.sheet_and_calls(match["id"])
        assert [match[name] for name in ("score", "shots", "shoot_out", "winner")] == [
            sheet[name] for name in ("score", "shots", "shoot_out", "winner")
        ]
        assert match["names"] == {team: sheet[team] for team in TEAMS}

        def listed(calls):
            kept = (call for call in calls if call["kind"] not in ("touch", "possession"))
            return [{name: value for name, value in call.items() if name != "fate"} for call in kept]

        assert listed(self.spectator.calls) == listed(calls)
        assert match["withdrawn"] == [call["number"] for call in calls if call["fate"] == "withdrawn"]

        waiting = {call["id"] for call in match["open"] if call["waiting"]}
        standing = [
            call for call in calls if call["fate"] not in ("withdrawn", "dismiss") and call["id"] not in waiting
        ]
        goals = [call for call in standing if call["kind"] == "goal" and call["period"] != "shoot_out"]
        cards = [call for call in standing if call["kind"] == "card"]
        for on_the_list, on_the_sheet in ((goals, sheet["goals"]), (cards, sheet["cards"])):
            assert len(on_the_list) == len(on_the_sheet)
            for call, line in zip(*(sorted(each, key=_order) for each in (on_the_list, on_the_sheet)), strict=True):
                assert _order(call)[:3] == _order(line)[:3] and abs(call["played_s"] - line["played_s"]) < 0.3
                assert (match["names"][call["team"]] or call["team"]) in call["words"]["en"]
        if not sheet["forfeited_by"]:
            assert sheet["score"] == {team: sum(goal["team"] == team for goal in goals) for team in TEAMS}
        scorers = Counter(call["team"] for call in standing if call["kind"] == "goal" and call["period"] == "shoot_out")
        shots = {call["id"] for call in match["open"]}  # a miss that is dismissed, and not taken again, has scored
        scorers.update(c["team"] for c in calls if (c["kind"], c["fate"]) == ("miss", "dismiss") and c["id"] in shots)
        assert scorers == Counter(shot["team"] for shot in sheet["shots"] if shot["scored"])

        in_force = [tap for tap in self.decisions() if tap["undone_by"] is None and not tap["void"]]
        rows = [tap["stands_as"] or tap for tap in in_force]
        booked = Counter((row["team"], row["card"]) for row in rows if row["type"] == "book")
        assert booked == Counter((card["team"], card["card"]) for card in sheet["cards"])
        missed = Counter(row["team"] for row in rows if row["type"] == "missed")
        assert missed <= Counter(shot["team"] for shot in sheet["shots"] if not shot["scored"])
        given = Counter(row["team"] for row in rows if row["type"] == "award_goal")
        assert given <= Counter(goal["team"] for goal in sheet["goals"]) + scorers


def _order(line):
    return line["team"], line["period"], line.get("card"), line["played_s"]


STEPS = {
    Evening.decide: 30,
    Evening.move_on: 16,
    Evening.amend: 25,
    Evening.camera_goal: 4,
    Evening.answer: 6,
    Evening.retry: 8,
    Evening.rename: 3,
    Evening.new_match: 2,
    Evening.resume: 2,
    Evening.restart: 2,
}


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))])
def test_the_referee_the_spectator_the_call_list_and_the_sheet_agree(start, monkeypatch, seed):
    uptime = SimpleNamespace(s=100.0)  # time passes only between steps, so that a seed always gives the same run
    for module in (logged_match, referee_actions, timeline):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: uptime.s))
    monkeypatch.setattr(TableSession, "start", lambda session: None)
    evening = Evening(start, seed, uptime)
    evening.check()
    evening.tap(type="start_period", period="shoot_out" if seed % 2 else None)
    evening.check()
    for step in evening.chance.choices([*STEPS], [*STEPS.values()], k=120):
        step(evening)
        evening.check()
    for match, was in evening.past.items():
        assert match == evening.match["id"] or evening.sheet_and_calls(match) == was
    assert len(evening.sent) > 20
