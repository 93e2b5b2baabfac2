"""The match through the API, with a scripted camera or none."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.values import stored
from rules.values.events import Decision
from service.capture.messages import CapturePhase, FrameReport
from service.table.publisher import StatePublisher
from service.table.timeline import Timeline
from service.web.shell import PAGES
from service.web.sockets import Subscribers
from tests.paths import ROOT
from tests.rules.moves import Move
from tests.rules.positions import away, ball, home
from tests.service.web.table_bench import MARKUP, heard


def shot(**doubts):
    return Move(400, home(370, 0)).play(1).cross(611, 0, **{"goal": True, **doubts})


def test_a_whole_match_with_no_camera_gives_a_sheet_that_outlasts_the_next_match(start):
    table = start()
    match = table.new_match(home=MARKUP, half_minutes="12", date="2026-05-17")
    table.tap("start_period")
    table.tap("set_clock", played_s=300)
    table.tap("award_goal", team="away")
    table.tap("book", team="home", card="yellow")
    assert not table.ask("GET", f"/matches/{match}").json["final"]
    for type in ("end_period", "end_period", "start_period", "end_period", "end_period"):
        assert table.tap(type).status == 200
    table.new_match()

    current, sheet = start().ask("GET", "/matches").json
    assert (current["score"], current["final"]) == ({"home": 0, "away": 0}, False)
    assert sheet.items() >= {"id": match, "final": True, "winner": "away", "home": MARKUP, "date": "2026-05-17"}.items()
    assert [(goal["team"], goal["period"], 300 <= goal["played_s"] < 360) for goal in sheet["goals"]] == [
        ("away", "first_half", True)
    ]
    assert {call["by_hand"] for call in start().ask("GET", f"/matches/{match}/calls").json} == {True}
    assert [card["card"] for card in sheet["cards"]] == ["yellow"]


def test_time_runs_out_with_no_camera(table):
    table.new_match(half_minutes=1)
    table.tap("start_period")
    table.tap("set_clock", played_s=59.8)
    with table.socket() as socket:
        heard(socket, "calls", lambda message: ("time", False) in [(c["kind"], c["by_hand"]) for c in message["calls"]])
        assert heard(socket, "status", lambda message: not message["clock"]["running"])["clock"]["played_s"] == 60


def test_a_repeated_tap_counts_once_even_after_a_restart(start):
    table = start()
    begun = [table.ask("POST", "/matches", {"tap": "same-new-match"}).json["id"] for _ in range(2)]
    table.tap("start_period")
    answers = [table.tap("award_goal", "the-same-tap", team="home").json for _ in range(2)]
    table = start()
    answers.append(table.tap("award_goal", "the-same-tap", team="home").json)
    assert {*begun, table.ask("POST", "/matches", {"tap": "same-new-match"}).json["id"]} == {table.state()["id"]}
    assert [answer["repeated"] for answer in answers] == [False, True, True]
    assert len({answer["index"] for answer in answers}) == 1
    assert table.state()["score"] == {"home": 1, "away": 0}


def test_a_goal_waits_for_the_referee_and_every_answer_can_be_taken_back(table):
    table.play(shot())
    (goal,) = table.state()["open"]
    assert (goal["waiting"], goal["words"], table.state()["score"]["home"]) == (
        True,
        {"en": "Goal for home", "it": "Gol per casa"},
        0,
    )
    accepted = table.tap("accept", call=goal["id"]).json["index"]
    assert (table.state()["score"]["home"], table.state()["answered"]) == (1, {goal["id"]: "accept"})
    assert table.tap("accept", call=goal["id"]).json["error"] == "already_applied"  # as from a second tablet
    undone = table.tap("undo", entry=accepted).json["index"]
    assert (table.state()["score"]["home"], table.state()["answered"]) == (0, {})
    table.tap("undo", entry=undone)
    assert table.state()["score"]["home"] == 1


def test_a_corrected_goal_changes_sides_and_its_call_is_withdrawn(table):
    table.tap("start_period")
    given = table.tap("award_goal", team="home").json["index"]
    table.tap("correct", entry=given, instead={"type": "award_goal", "team": "away"})
    calls = table.ask("GET", f"/matches/{table.state()['id']}/calls").json
    assert table.state()["score"] == {"home": 0, "away": 1}
    assert [calls[number - 1]["text"] for number in table.state()["withdrawn"]] == ["Goal for home"]


def test_a_past_match_says_what_became_of_each_call(start):
    table = start()
    table.play(shot())
    table.tap("dismiss", call=table.state()["open"][0]["id"])
    table.tap("undo", entry=table.tap("award_goal", team="away").json["index"])
    table.tap("award_goal", team="home")
    calls = f"/matches/{table.state()['id']}/calls"
    now = table.ask("GET", calls).json
    assert [call["fate"] for call in now if call["kind"] == "goal"] == ["dismiss", "withdrawn", None]
    table.new_match()
    assert start().ask("GET", calls).json == now


def test_the_first_tap_dates_a_match_that_nobody_set_up(table):
    table.tap("start_period", date="2031-05-17")
    table.tap("stop", date="2031-05-18")
    assert table.ask("GET", "/matches").json[0]["date"] == "2031-05-17"


@pytest.mark.parametrize(
    ("decision", "status", "words"),
    [
        ({"type": "award_goal"}, 422, "team is missing"),
        ({"type": "award_goal", "team": "visitors"}, 422, "must be one of home, away"),
        ({"type": "set_clock", "played_s": float("nan")}, 422, "finite number"),
        ({"type": "tick"}, 422, "not a referee's decision"),
        ({"type": "\ud800"}, 422, "type"),
        ({"type": "correct", "entry": 0, "instead": 5}, 422, "instead"),
        ({"type": "undo", "entry": 99}, 409, ""),
        ({"type": "play"}, 409, ""),
        ({"type": "ask_distance"}, 409, "cannot see"),
        ({"type": "stop", "tap": "x"}, 422, "tap"),
    ],
)
def test_a_senseless_decision_is_declined_in_words_and_changes_nothing(table, decision, status, words):
    before = table.state()
    answer = table.ask("POST", f"/matches/{before['id']}/decisions", {"tap": "12345678", **decision})
    assert (answer.status, table.state()) == (status, before)
    assert words in answer.json.get("detail", answer.json["words"]["en"]) and answer.json["words"]["it"]
    if answer.status == 422:  # the field is for programmers
        assert answer.json["words"]["en"] in (
            "That request was not understood",
            "Give the time played in minutes and seconds",
        )


def test_a_tap_meant_for_the_last_match_does_not_count_in_this_one(table):
    last = table.state()["id"]
    table.new_match()
    answer = table.ask("POST", f"/matches/{last}/decisions", {"tap": "12345678", "type": "start_period"})
    assert (answer.json["error"], table.state()["period"]) == ("other_match", "warm_up")


def test_a_socket_that_returns_gets_just_what_it_missed(table):
    table.tap("start_period")
    with table.socket() as socket:
        first = heard(socket, "calls")
    for card in ("warning", "yellow"):
        table.tap("book", team="home", card=card)
    with table.socket(f"?match={first['match']}&after={first['last']}") as socket:
        missed = heard(socket, "calls")
        assert (missed["afresh"], [call["number"] for call in missed["calls"]]) == (False, [2, 3])
        match = table.new_match()
        assert heard(socket, "calls").items() >= {"match": match, "afresh": True, "calls": []}.items()


def test_the_referee_is_told_before_the_crowd():
    async def wake(rates):
        async def viewer(rate):
            with subscribers.subscribe(rate) as changed:
                await changed.wait()
                told.append(rate)

        publisher, told = StatePublisher(), []
        subscribers = Subscribers(publisher, pictures=False)
        viewers = asyncio.gather(*map(viewer, rates))
        await asyncio.sleep(0)
        publisher.publish("match", [], 0, urgent=True)
        await viewers
        return told

    with ThreadPoolExecutor() as apart:  # from the loop that Playwright may have left on this thread
        assert apart.submit(asyncio.run, wake([10] * 20 + [25, 4])).result() == [25] + [10] * 20 + [4]


def test_a_restarted_camera_keeps_a_refereed_match_and_its_time(table):
    def restart_camera():
        for phase in (CapturePhase.INTERRUPTED, CapturePhase.SEARCHING):
            table.session.receive(FrameReport(phase))

    table.play(shot().wait(100))
    played = table.state()["id"]
    restart_camera()
    assert table.state()["id"] != played  # nobody refereed it, so the file plays as a new match

    table.play(shot().wait(100))
    table.tap("accept", call=table.state()["open"][0]["id"])
    table.play(Move(0).wait(200))
    before = table.session.logged_match.now()
    restart_camera()
    table.play(Move(0, home(-30, 0)).put(100).play(1).cross(150, 411))
    *_, out = table.ask("GET", f"/matches/{table.state()['id']}/calls").json
    assert (table.state()["score"]["home"], out["kind"]) == (1, "out")
    assert abs(out["t"] - before) < 30 < before


def test_time_follows_the_frames_and_goes_on_through_a_stall(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: uptime)
    monkeypatch.setattr(time, "time", lambda: pytest.fail("the wall clock was read"))
    uptime = 1000.0
    timeline, told = Timeline(50.0), []
    # A file that plays slow; one that is held for 10 s; and a report that a stalled server reads 20 s late.
    for frame_t, made_at, read_at in ((7, 1000, 1000), (7.5, 1001, 1001), (7.5, 1011, 1011), (8, 1011.5, 1031.5)):
        uptime = read_at
        timeline.follow(frame_t, made_at)
        told.append(timeline.now())
    monkeypatch.undo()
    assert told == [50, 50.5, 60.5, 81]


def test_an_idle_table_does_not_grow_its_log(table):
    table.new_match()
    still = Move(0, away(300))
    for _ in range(100):
        table.play(still.wait(1))
    assert table.session.logged_match.entry_count < 5


def test_a_piece_turns_green_within_two_millimetres_and_stays_so(table):
    table.new_match()
    greens = []
    for place in (ball(30), ball(2.3), ball(1.9), ball(2.3), ball(2.3, seen=False), ball(4)):
        table.show(place)
        table.session.tick()
        greens += [each["there"] for each in table.state("guide")["places"]]
    assert greens == [False, False, True, True, True, False]


def test_the_pages_have_a_control_for_every_decision_and_the_api_is_documented(table):
    scripts = "".join(path.read_text() for path in PAGES.rglob("*.js") if path.parent.name != "words")
    manual = (ROOT / "docs" / "api.md").read_text()
    decisions = [name for name, kind in stored.TYPES.items() if issubclass(kind, Decision)] + ["undo", "correct"]
    assert [name for name in decisions if f'"{name}"' not in scripts or f"`{name}`" not in manual] == []
    routes = table.ask("GET", "/openapi.json").json["paths"]
    listed = [f"`{method.upper()} {path.removeprefix('/api/v1')}`" for path in routes for method in routes[path]]
    assert [route for route in listed if route not in manual] == []
