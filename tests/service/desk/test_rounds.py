"""Joining, pairings, roles and results."""

import csv
import io
import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.desk.protocol.join_code import LETTERS, Invitation, decode_invitation, encode_invitation
from service.desk.server import broker, forms
from service.desk.server.runtime import BrokerConfig
from service.desk.table import exporter as chronicle
from service.sources.demo import CLIP
from tests.service.conftest import ROOT
from tests.service.desk.venue import TEAMS, DeskClient, end_period, free_port, until
from tests.service.web.table_bench import Client


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.ip_addresses(v=4), st.integers(1, 65535), st.integers(0, 10**8 - 1), st.integers(0, 15), st.integers(1, 30))
def test_a_code_reads_back_however_it_is_typed_and_a_slip_is_refused(address, port, pin, place, slip):
    code = encode_invitation(invitation := Invitation(str(address), port, f"{pin:08}"))
    assert decode_invitation(code) == decode_invitation(code.lower().replace("-", " ").replace("0", "o")) == invitation
    letters = [*code.lower().replace("-", "")]
    letters[place] = LETTERS[(LETTERS.index(letters[place]) % 31 + slip) % 31]
    assert decode_invitation("".join(letters)) is None


def test_tables_get_numbers_and_keep_them(venue):
    desk, (one, two) = venue.hall(2)
    assert (one.number, two.number, two.state()["table"], two.ask("GET", "/table").json["number"]) == (1, 2, 2, 2)
    third, code = venue.table("third"), desk.runtime.code
    wrong = encode_invitation(decode_invitation(code)._replace(pin="00000000"))
    tries = [{"code": code, "number": 2}, {"code": code[:-1]}, {"code": wrong}]
    errors = [third.ask("PUT", "/desk", body).json["error"] for body in tries]
    assert errors == ["number_taken", "bad_code", "old_code"]
    assert desk.admit(third, number=12).number == desk.admit(third).number == 12
    two.close()
    until(lambda: not desk.table(2)["online"])
    venue.table(1)
    until(lambda: desk.table(2)["online"])
    desk.close()
    assert one.ask("PUT", "/desk", {"code": code}).json["error"] == "no_desk"
    assert one.tap("start_period").status == 200


def test_a_new_table_takes_over_a_removed_one_s_unfinished_pairing(venue):
    desk, (old,) = venue.hall(1)
    desk.pair(1)
    until(lambda: old.state()["names"]["home"] == "Home 1")
    assert desk.do("DELETE", "/tables/1").status == 204
    until(lambda: old.state("desk")["link"] is None)
    new = desk.admit(venue.table("new"))
    desk.start([new])
    new.tap("award_goal", team="home")
    until(lambda: [sheet["score"]["home"] for sheet in desk.ask("GET", "/matches").json] == [1])

    new.tap("forfeit", team="away")  # but a result is never played again
    until(lambda: desk.table(1)["final"])
    desk.do("DELETE", "/tables/1")
    third = desk.admit(venue.table("third"))
    until(lambda: third.state("desk")["link"] == "online" and desk.table(1)["round"] is None)
    assert (third.state()["names"]["home"], desk.ask("GET", "/matches").json[0]["score"]["home"]) == (None, 5)


def test_only_the_organiser_sends_and_starts_and_a_referee_takes_any_table(venue):
    desk, table = venue.desk(locked=True), venue.table(1, paired=True)
    assert table.ask("PUT", "/desk", {"code": desk.runtime.code}).status == 401
    table.link.join(desk.runtime.code, None)
    until(lambda: desk.table(1).get("online"))
    stranger, referee, pin = DeskClient(desk.port), DeskClient(desk.port), desk.runtime.access.referee.pin
    assert stranger.do("POST", "/pair", code=pin, role="organiser").status == 403
    referee.key = referee.do("POST", "/pair", code=pin, role="referee").json["key"]
    for who in (stranger, referee):
        tries = who.pair(1), who.tap("/start"), who.do("DELETE", "/tables/1"), who.do("GET", "/codes")
        more = who.do("PUT", "/pairings/any/score", home=1, away=0), who.do("POST", "/pairings")
        assert {each.json["error"] for each in (*tries, *more)} == {"not_organiser"}
    assert stranger.do("GET", "/tables/1/door").status == stranger.tap("/ties/any/signals", type="pause").status == 401
    assert (
        referee.do("GET", "/tables/1/door").json["address"] == f"http://127.0.0.1:{table.port}/#key={table.access.key}"
    )
    assert table.access.key.encode() not in stranger.ask("GET", "/state").data
    assert desk.pair(1).status == 204


def test_a_pairing_never_cuts_a_match_short_unasked(venue):
    desk, (table,) = venue.hall(1)
    assert [desk.pair(*numbers).json["error"] for numbers in ((1, 1), (2,))] == ["table_twice", "no_table"]
    assert (desk.pair(1, teams=TEAMS).json["error"], desk.tap("/start").json["error"]) == ("not_four", "none_ready")
    desk.pair(1, tap="the-same-tap", half_minutes="10", draw="shoot_out")
    desk.start([table])
    first = table.state()
    assert (first["half_s"], first["draw"]) == (600, "shoot_out")
    until(lambda: desk.table(1)["period"] == "first_half")
    assert (desk.pair(1, tap="the-same-tap").status, desk.pair(1).json["error"]) == (204, "unfinished")
    assert table.state()["id"] == first["id"]
    desk.pair(1, cut_short=True)
    until(lambda: table.state()["id"] != first["id"])


def test_a_match_that_the_desk_has_not_heard_of_waits_for_its_referee(venue):
    desk, (table,) = venue.hall(1)
    with desk.runtime.desk.locked():
        own = table.new_match(home="A friendly")
        table.tap("start_period")
        game = {"table": 1, "home": "Home 1", "away": "Away 1"}
        desk.runtime.actions.send_round(forms.RoundForm(tap="a-new-round", games=[game]))
    until(lambda: table.state("desk")["waiting"])
    assert (table.state()["id"], desk.table(1)["waiting"]["home"]) == (own, "Home 1")
    table.ask("POST", "/desk/pairing")
    assert table.state()["names"]["home"] == "Home 1"
    friendly = table.new_match()
    table.close()
    table = venue.table(0)
    until(lambda: table.state("desk")["link"] == "online")
    assert (table.state()["id"], table.state("desk")["waiting"]) == (friendly, None)  # a pairing is taken once


def test_whole_matches_played_with_no_desk_are_caught_up(venue, monkeypatch):
    monkeypatch.setattr(chronicle, "BATCH_BYTES", 1500)
    table = venue.table(1)
    table.new_match(home="Before it joined")
    table.tap("forfeit", team="home")
    table.new_match()
    desk = venue.desk()
    desk.admit(table)
    desk.close()
    played = []
    for name, goals in (("=1+1", 12), ("Niccolò", 2)):
        played.append(table.new_match(home=name, away="B"))
        table.tap("start_period")
        for _ in range(goals):
            table.tap("award_goal", team="home")
        end_period(table)
        table.tap("start_period")
        end_period(table)
    table.new_match()
    desk = venue.desk(plan=desk.plan)
    until(lambda: desk.table(1)["online"] and not desk.table(1)["catching_up"])
    sheets = desk.ask("GET", "/matches").json
    assert {sheet["id"].partition(".")[2] for sheet in sheets} == set(played)
    for sheet in sheets:
        theirs = table.ask("GET", f"/matches/{sheet['id'].partition('.')[2]}/calls").json
        assert desk.ask("GET", f"/matches/{sheet['id']}/calls").json == [
            {key: call[key] for key in call if key != "fate"} for call in theirs
        ]
    text = desk.ask("GET", "/matches.csv?semicolons=true").data.decode("utf-8-sig")
    rows = {
        (row["winner"], row["home_goals"], row["status"]) for row in csv.DictReader(io.StringIO(text), delimiter=";")
    }
    assert rows == {("'=1+1", "12", "final"), ("Niccolò", "2", "final")}


def test_a_table_s_health_is_passed_on(venue):
    desk, (table,) = venue.hall(1)
    health, status = {"fps": 55.8, "temperature_c": 83.0, "under_voltage": True}, table.session._status
    table.session._status = lambda: status() | {"phase": "camera_lost", "health": health}
    told = until(lambda: (told := desk.table(1)["health"])["device"] == health and told)
    assert told["phase"] == "camera_lost"


def test_a_broker_that_is_not_the_desk_s_needs_only_its_two_files(venue):
    desk = venue.desk(plan=BrokerConfig("127.0.0.1", port := free_port(), managed=False))
    assert desk.ask("GET", "/state").json["changed"] == [{"type": "desk", "broker": "down", "saved": True}]
    text = (ROOT / "deploy/mosquitto.conf").read_text().replace("/etc/mosquitto/flickref", "desk")
    (venue.folder / "own.conf").write_text(text.replace("1883", f"{port} 127.0.0.1") + "user root\n")
    with subprocess.Popen([broker.find_mosquitto(), "-c", "own.conf"], cwd=venue.folder) as process:
        try:
            old = desk.admit(venue.table("old"))
            desk.do("DELETE", "/tables/1")
            until(lambda: old.state("desk")["link"] is None)
            desk.pair(desk.admit(new := venue.table("new")).number)
            desk.start([new])
        finally:
            process.kill()


def test_serve_joins_a_desk_and_takes_a_pairing(venue, launch):
    desk = venue.desk()
    table = desk.admit(Client(launch("serve", "--source", CLIP, "--table-number", 7).port))
    desk.pair(7)
    desk.start([table])


def test_a_damaged_file_does_not_stop_a_table(venue, caplog):
    (venue.folder / "table-1").mkdir()
    (venue.folder / "table-1/desk.json").write_text(json.dumps({"format": 2}))
    assert venue.table(1).state("desk")["link"] is None
    assert "Join the desk again" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [((), 1, "apt install mosquitto"), (("--broker", "a b:0"), 2, "--broker takes"), (("--host", "::1"), 2, "IPv4")],
)
def test_the_command_says_what_is_wrong(flickref, monkeypatch, tmp_path, arguments, status, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(broker, "EXTRA_PATHS", ())
    result = flickref("desk", "--port", 0, *arguments)
    assert (result.status, words in result.err) == (status, True)
