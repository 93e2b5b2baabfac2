"""Putting mistakes right through the API: what is asked first, and what every view then says."""

from types import SimpleNamespace

import pytest

from service.table import referee_actions
from tests.rules.moves import Move
from tests.rules.positions import home
from tests.service.web.table_bench import heard


def sheet(table, match=None):
    return table.ask("GET", f"/matches/{match or table.state()['id']}").json


def standing_calls(table, match=None):
    calls = table.ask("GET", f"/matches/{match or table.state()['id']}/calls").json
    return [call for call in calls if call["fate"] != "withdrawn" and call["kind"] in ("goal", "miss", "card", "back")]


def words(table, match=None):
    return [call["words"]["en"] for call in standing_calls(table, match)]


@pytest.fixture
def playing(start):
    table = start()
    table.new_match(home="Rovers", away="United")
    table.kick_off = table.tap("start_period").json["index"]
    return table


@pytest.fixture
def shooting(start):
    """A shoot-out after a goal, a miss and a goal."""
    table = start()
    table.new_match(draw="shoot_out")
    table.tap("start_period", period="shoot_out")
    shots = (("award_goal", "home"), ("missed", "away"), ("award_goal", "home"))
    table.shots = [table.tap(kind, team=team).json["index"] for kind, team in shots]
    return table


@pytest.fixture
def uptime(monkeypatch):
    """The clock by which a double tap is told from two taps."""
    clock = SimpleNamespace(s=100.0)
    monkeypatch.setattr(referee_actions, "time", SimpleNamespace(monotonic=lambda: clock.s))
    return clock


def test_an_undo_that_would_void_a_later_shot_asks_first_and_then_lists_it_as_void(shooting):
    before = shooting.state()
    asked = shooting.tap("undo", entry=shooting.shots[1])
    assert (asked.status, asked.json["error"], shooting.state()) == (409, "would_void", before)
    [voided] = asked.json["voids"]
    assert (voided["index"], voided["period"], voided["decision"]["team"]) == (shooting.shots[2], "shoot_out", "home")

    assert shooting.tap("undo", entry=shooting.shots[1], confirm=asked.json["confirm"]).status == 200
    shooting.tap("award_goal", team="away")
    assert [tap["index"] for tap in shooting.state()["taps"] if tap["void"]] == [shooting.shots[2]]
    assert sheet(shooting)["shoot_out"] == {"home": 1, "away": 1}
    assert words(shooting) == ["Goal for home", "Goal for away"]


def test_consent_covers_only_what_was_listed(playing):
    playing.tap("award_goal", team="home")
    confirm = playing.tap("undo", entry=playing.kick_off).json["confirm"]
    playing.tap("award_goal", team="away")  # from another device
    assert len(playing.tap("undo", entry=playing.kick_off, confirm=confirm).json["voids"]) == 2
    assert playing.state()["score"] == {"home": 1, "away": 1}


def test_a_miss_is_corrected_in_place_and_the_winner_is_named(shooting):
    shooting.tap("correct", entry=shooting.shots[1], instead={"type": "award_goal", "team": "away"})
    row = next(tap for tap in shooting.state()["taps"] if tap["index"] == shooting.shots[1])
    assert (row["stands_as"]["type"], sheet(shooting)["shoot_out"]) == ("award_goal", {"home": 2, "away": 1})
    while shooter := shooting.state()["shooter"]:
        shooting.tap("award_goal" if shooter == "home" else "missed", team=shooter)
    assert (shooting.state()["winner"], sheet(shooting)["winner"]) == ("home", "home")


def test_the_camera_s_goal_is_named_among_what_an_undo_would_void(playing):
    playing.play(playing.play(Move(400, home(370, 0))).wait(1).play(1).cross(611, 0, goal=True))
    playing.tap("accept", call=playing.state()["open"][0]["id"])
    goal, accepted = playing.tap("undo", entry=playing.kick_off).json["voids"]
    assert (goal["words"]["en"].startswith("Goal for Rovers"), accepted["decision"]["type"]) == (True, "accept")


def test_a_program_is_not_asked_where_the_sheet_loses_nothing(playing):
    stop = playing.tap("stop").json["index"]
    playing.tap("play")
    assert playing.tap("undo", entry=stop, interactive=True).json["error"] == "would_void"
    assert playing.tap("undo", entry=stop).status == 200


def test_only_a_person_is_asked_before_a_goal_moves_to_another_half(playing):
    playing.tap("end_period")
    second_half = playing.tap("start_period").json["index"]
    playing.tap("award_goal", team="home")
    [moved] = playing.tap("undo", entry=second_half, interactive=True).json["voids"]
    assert (moved["period"], moved["moved_to"]) == ("second_half", "first_half")
    assert playing.tap("undo", entry=second_half).status == 200


def test_starting_the_first_half_asks_before_it_wipes_out_goals(start):
    table = start()
    table.tap("award_goal", team="home")
    confirm = table.tap("start_period", interactive=True).json["confirm"]
    table.tap("start_period", interactive=True, confirm=confirm)
    assert (table.state()["taps"][0]["void"], table.state()["score"]["home"], words(table)) == (True, 0, [])


def test_a_goal_that_is_undone_and_redone_is_listed_once(playing, start):
    undo = playing.tap("undo", entry=playing.tap("award_goal", team="home").json["index"]).json["index"]
    assert words(playing) == []
    table = start()
    assert [tap["period"] for tap in table.state()["taps"]] == ["first_half", "first_half", None]
    table.tap("undo", entry=undo)
    assert (words(table), table.state()["withdrawn"]) == (["Goal for Rovers"], [])


def test_a_corrected_card_and_a_corrected_clock_reach_the_list_of_calls(playing):
    clock = playing.tap("set_clock", played_s=100).json["index"]
    card = playing.tap("book", team="away", card="yellow").json["index"]
    playing.tap("correct", entry=card, instead={"type": "book", "team": "away", "card": "orange"})
    playing.tap("correct", entry=clock, instead={"type": "set_clock", "played_s": 500})
    match, row = playing.state()["id"], next(tap for tap in playing.state()["taps"] if tap["index"] == card)
    playing.new_match()
    [call], [line] = standing_calls(playing, match), sheet(playing, match)["cards"]
    assert (call["card"], line["card"]) == ("orange", "orange")
    assert call["played_s"] == line["played_s"] == row["played_s"] >= 500


def test_a_corrected_name_reaches_earlier_calls_on_every_screen(playing):
    match = playing.state()["id"]
    playing.tap("book", team="home", card="yellow")
    with playing.socket("?edition=0") as page, playing.socket() as program:
        heard(page, "calls"), heard(program, "calls")
        playing.ask("PUT", f"/matches/{match}/names", {"home": "Wanderers", "away": "United"})
        again = heard(page, "calls")
        assert again["afresh"] and again["calls"][-1]["words"]["en"] == "Conduct: yellow card for Wanderers"
        playing.tap("award_goal", team="home")
        assert [call["kind"] for call in heard(program, "calls")["calls"]] == ["goal"]  # it is told of no call twice
    playing.new_match()
    assert words(playing, match) == ["Conduct: yellow card for Wanderers", "Goal for Wanderers"]


def test_requests_that_are_resent_after_another_new_match_change_nothing(start):
    table = start()
    first = table.ask("POST", "/matches", {"tap": "first-device"}).json["id"]
    begun = table.tap("start_period", "its-kick-off").json
    second = table.new_match()
    table = start()
    assert table.ask("POST", "/matches", {"tap": "first-device"}).json["id"] == first
    again = table.ask("POST", f"/matches/{first}/decisions", {"tap": "its-kick-off", "type": "start_period"})
    assert again.json == begun | {"repeated": True}
    assert [each["id"] for each in table.ask("GET", "/matches").json] == [second, first]


def test_a_match_that_new_match_ended_is_resumed_once_and_stays_so(playing, start):
    match = playing.state()["id"]
    playing.tap("award_goal", team="away")
    mistake = playing.new_match()
    assert (sheet(playing, match)["resumable"], sheet(playing)["resumable"]) == (True, False)
    assert playing.ask("POST", f"/matches/{match}/resume", {"tap": "resume-it"}).json == {"id": match, "saved": True}
    assert playing.state("status")["troubles"] == ["clock_unsure"]
    table = start()
    table.tap("award_goal", team="away")
    assert (table.state()["id"], words(table)) == (match, ["Goal for United"] * 2)
    table.ask("POST", f"/matches/{mistake}/resume", {"tap": "and-back-again"})
    table.ask("POST", f"/matches/{match}/resume", {"tap": "resume-it"})
    assert table.state()["id"] == mistake
    assert table.ask("POST", "/matches/nothing/resume", {"tap": "resume-nothing"}).status == 404


@pytest.mark.parametrize("decision", [{"type": "award_goal"}, {"type": "book", "card": "red"}])
def test_after_full_time_a_person_is_asked_and_a_program_is_not(playing, decision):
    for kind in ("end_period", "end_period", "start_period", "end_period", "end_period"):
        playing.tap(kind)
    asked = playing.tap(**decision, team="home", interactive=True).json
    assert (asked["error"], playing.state()["score"]) == ("after_full_time", {"home": 0, "away": 0})
    done = playing.tap(**decision, team="home", interactive=True, confirm=asked["confirm"])
    assert playing.state()["winner"]
    playing.tap("undo", entry=done.json["index"])
    assert playing.tap(**decision, team="home").status == 200


def test_a_double_tap_counts_once_even_if_its_second_half_is_resent(playing, start, uptime):
    first = playing.tap("award_goal", team="home", interactive=True).json
    uptime.s += 0.3
    assert playing.tap("award_goal", "second-tap", team="home", interactive=True).json == first | {"repeated": True}
    uptime.s += 1
    playing.tap("award_goal", team="home", interactive=True)
    playing.tap("award_goal", team="home")  # a program means what it sends
    table = start()
    assert table.tap("award_goal", "second-tap", team="home", interactive=True).json["repeated"]
    assert table.state()["score"]["home"] == 3
    assert table.new_match(interactive=True) == table.new_match(interactive=True)


def test_a_back_needs_no_clause_and_a_free_flick_is_never_put_on_a_line_unasked(playing):
    playing.tap("award_restart", restart="corner_flick", team="home", near=[600, 400])
    playing.tap("award_restart", restart="free_flick", team="away")
    assert playing.state()["play"]["spot"] == [0, 0]
    playing.tap("award_restart", restart="free_flick", team="away", near=[120, -80])
    assert playing.state()["play"]["spot"] == [120, -80]
    playing.tap("award_restart", restart="goal_flick", team="away")
    playing.tap("penalise", team="away", rule="5.3.1")
    assert playing.state()["play"]["restart"] == "free_flick"  # and not a penalty, for where the goal-flick was due
    for team, name in (("away", "United"), ("home", "Rovers")):
        playing.tap("award_back", team=team)
        assert (playing.state()["play"]["attacker"], words(playing)[-1]) == (team, f"Back for {name}")


def test_every_offence_has_its_own_name_and_its_sanction(start):
    offences = {each["rule"]: each for each in start().ask("GET", "/offences").json}
    for language in ("en", "it"):
        assert len({each["words"][language] for each in offences.values()}) == len(offences)
    assert (offences["6.2.7"]["sanction"]["en"], offences["6.2.7"]["needs_place"]) == ("back", False)
    assert offences["5.3.1"]["needs_place"]
    assert not any("{" in text for each in offences.values() for text in each["sanction"].values())


def test_the_sheet_has_the_competition_round_and_referee(start):
    table = start()
    match = table.new_match(competition="Spring Cup", round="Final")
    table.ask("PUT", f"/matches/{match}/names", {"referee": "N. Rossi", "round": None})
    table = start()
    for view in (table.state(), sheet(table)):
        assert [view[name] for name in ("competition", "round", "referee")] == ["Spring Cup", None, "N. Rossi"]
    refused = table.ask("PUT", f"/matches/{match}/names", {"referee": "x" * 61}).json
    assert refused["words"]["en"] == "A name has 1 to 60 printable characters"


def test_advantage_in_a_break_does_not_count_a_ball_that_was_knocked_into_the_goal(playing):
    playing.tap("end_period"), playing.tap("end_period")
    playing.play(playing.play(Move(400, home(370, 0))).wait(1).play(1).cross(611, 0, goal=True))
    assert playing.tap("penalise", team="away", rule="5.3.1", advantage=True).status == 200
    assert playing.state()["score"] == {"home": 0, "away": 0}


def test_a_resume_that_another_device_got_in_before_never_ends_a_later_match(playing):
    resume = "POST", f"/matches/{playing.state()['id']}/resume", {"tap": "resume-late"}
    assert playing.ask(*resume).status == 200
    later = playing.new_match()
    assert (playing.ask(*resume).status, playing.state()["id"]) == (200, later)
