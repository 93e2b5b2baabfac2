"""What the broker lets a table do, and what the desk makes of bad messages."""

import json
import queue
from contextlib import ExitStack, closing

import pytest

from service.desk.protocol import messages
from service.desk.protocol.messages import LARGEST_PAYLOAD, LogMessage
from service.desk.protocol.mqtt_client import Account, MqttClient
from service.desk.server import forms
from service.desk.server.replicas import MatchReplicas
from service.desk.table.exporter import ExportedMatch
from service.storage.event_log import EventLog
from tests.service.desk.venue import until

FAULTY = messages.device_of("faulty")


@pytest.fixture
def dial():
    """Connects to the desk's broker. Its `heard` is a queue of topics and payloads."""
    with ExitStack() as lines:

        def dial(desk, user, password):
            heard = queue.Queue()
            account = Account("127.0.0.1", desk.plan.port, user, password)
            line = lines.enter_context(closing(MqttClient(account, "#", lambda *got: heard.put(got[:2]), lambda: None)))
            line.open()
            until(lambda: line.up or line.refused)
            line.heard, line.raw = heard, line._client.publish
            return line

        yield dial


def second_table(desk, dial):
    return dial(desk, "table-2", desk.runtime.join(forms.JoinForm(pin="", secret="faulty", number=2)).password)


def test_a_table_may_use_only_its_own_topics(venue, dial):
    desk, (table,) = venue.hall(1)
    assert dial(desk, "table-1", "a-guess").refused
    second = second_table(desk, dial)
    second.raw("flickref/tables/table-1/state", b"not its own")
    second.raw("flickref/desk/table-1/orders", messages.written({"device": None, "run": "x", "beat": 0}))
    second.raw("flickref/tables/table-2/state", b"its own")
    until(lambda: desk.table(2)["dropped"]["count"] == 1)
    desk.pair(1)
    desk.start([table])
    assert desk.table(1)["dropped"]["count"] == 0
    assert {topic for topic, _ in second.heard.queue} == {"flickref/desk/table-2/orders"}
    desk.do("DELETE", "/tables/2")
    until(lambda: second.refused)
    assert table.link._connection._line.connections == 1


def test_bad_messages_are_dropped_and_logged_and_harm_no_other_table(venue, dial):
    desk, (table,) = venue.hall(1)
    reader = dial(desk, "reader", (venue.folder / "desk/reader-password").read_text().strip())
    desk.pair(1)
    desk.start([table])
    table.tap("award_goal", team="home")
    until(lambda: any(topic.endswith("log") and b'"goal"' in payload for topic, payload in [*reader.heard.queue]))
    good = {topic.rpartition("/")[2]: {**json.loads(text), "device": FAULTY} for topic, text in [*reader.heard.queue]}
    assert good.keys() == {"state", "log"}  # and not the presence, which has the table's key
    state, log, second = good["state"], good["log"], second_table(desk, dial)
    long_goal = {"golden_goals": [{"id": "x" * 60_000, "team": "home", "counted": True}]}
    bad = [
        ("log", {**log, "summary": {**log["summary"], "game": long_goal}}, "summary.game"),
        ("state", b"\xff\xfe", "not JSON"),
        ("state", b"", "not JSON"),
        ("state", b"[" * 30_000, "not JSON"),
        ("state", [1], "not an object"),
        ("state", {**state, "format": 2}, "wrong version: it has format 2"),
        ("state", {**state, "padding": "x" * LARGEST_PAYLOAD}, "oversized"),
        ("state", {**state, "score": {"home": "1", "away": 0}}, "score.home"),
        ("state", {**state, "clock": {**state["clock"], "played_s": float("nan")}}, "not JSON"),
        ("state", {**state, "home": "\ud800"}, "not JSON"),
        ("log", {**log, "calls": [{"number": 1}]}, "calls.0.kind"),
        ("log", {**log, "match": "../1"}, "match"),
        ("presence", {"format": 1, "device": FAULTY, "online": True, "address": "javascript:1"}, "address"),
        ("gossip", state, "no such topic"),
    ]
    for leaf, message, _ in bad:
        second.raw(f"flickref/tables/table-2/{leaf}", message if isinstance(message, bytes) else json.dumps(message))
    until(lambda: desk.table(2)["dropped"]["count"] == len(bad))
    lines = (venue.folder / "desk/desk.log").read_text().splitlines()
    assert [why in line and "table-2" in line for (_, _, why), line in zip(bad, lines, strict=True)] == [True] * len(
        bad
    )

    # It claims the other's match and pairing, says one thing twice, and then something older.
    summary = {**log["summary"], "sheet": {**log["summary"]["sheet"], "score": {"home": 9, "away": 9}}}
    second.raw("flickref/tables/table-2/log", json.dumps({**log, "summary": summary}))
    for seq, goals in ((5, 2), (5, 3), (4, 4)):
        told = {**state, "seq": seq, "score": {"home": goals, "away": 0}, "a_later_field": 1}
        second.raw("flickref/tables/table-2/state", json.dumps(told))
    second.raw("flickref/tables/table-2/state", b"the last")
    until(lambda: desk.table(2)["dropped"]["count"] == len(bad) + 1)
    assert desk.table(2)["score"]["home"] == 2

    second.raw("flickref/tables/table-2/state", b"x" * 5 * LARGEST_PAYLOAD)  # the broker itself hangs up on this
    until(lambda: not desk.table(2)["online"] or second.connections > 1)
    table.tap("award_goal", team="home")
    until(lambda: desk.table(1)["score"] == desk.ask("GET", "/matches").json[0]["score"] == {"home": 2, "away": 0})
    assert desk.table(1)["dropped"]["count"] == 0


def test_a_table_drops_bad_orders(venue, dial, caplog):
    desk, (table,) = venue.hall(1)
    desk.runtime.desk._mqtt._client.publish("flickref/desk/table-1/orders", json.dumps({"format": 9, "device": None}))
    until(lambda: "Dropped a message from the desk: wrong version" in caplog.text)
    half_a_tie = messages.written({"device": None, "run": "x", "beat": 0, "tie": {"stage": "halves"}})
    desk.runtime.desk._mqtt._client.publish("flickref/desk/table-1/orders", half_a_tie)
    until(lambda: "Dropped a message from the desk: malformed: 'tie" in caplog.text)
    desk.pair(1)
    desk.start([table])


SHEET = {"date": "2026-05-17", "home": None, "away": None, "refereed": True, "final": False, "winner": None}
SHEET |= {"score": {"home": 0, "away": 0}, "forfeited_by": None, "goals": [], "cards": [], "shots": []}


def story(*words):
    told = ExportedMatch({"pairing": None, "sheet": SHEET, "game": {}})
    told.extend(
        {"number": n, "kind": "out", "verdict": "yes", "words": {"en": w, "it": w}} for n, w in enumerate(words)
    )
    return told


@pytest.mark.parametrize("after_the_cut", ["ab", "abX", "aXYZW", "abcde", ""])
def test_the_copy_follows_a_log_whose_end_a_power_cut_took(tmp_path, after_the_cut):
    with closing(EventLog(tmp_path)) as event_log:
        replicas = MatchReplicas(event_log)

        def tell(told, after, base):
            record = {"device": "pi", "run": "r", "seq": 0, "match": "m", **told.part(after, base)}
            replicas.apply(1, *messages.read(LogMessage, messages.written(record)))

        before, now = story(*"abcd"), story(*after_the_cut)
        for after in (0, 2, 0, 3):  # repeats count once
            tell(before, after, before.chain[after])
        assert replicas.calls("pi.m") == before.calls
        want = replicas.log_request("pi", {"m": now.digest})
        tell(now, want.after, want.base)
        assert (replicas.calls("pi.m"), MatchReplicas(event_log).log_request("pi", {"m": now.digest})) == (
            now.calls,
            None,
        )
