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
    until(lambda: third.state("desk")["link"] == "online" and desk.table(1)["own_match"])
    assert (third.state()["names"]["home"], desk.ask("GET", "/matches").json[0]["score"]["home"]) == (None, 5)


def test_only_the_organiser_sends_and_starts_and_a_referee_takes_any_table(venue):
    desk, table = venue.desk(locked=True), venue.table(1, paired=True)
    assert table.ask("PUT", "/desk", {"code": desk.runtime.code}).status == 401
    table.link.join(desk.runtime.code, None)
    until(lambda: desk.table(1).get("online"))
    stranger, referee, pin = DeskClient(desk.port), DeskClient(desk.port), desk.runtime.access.referee.pin
    assert stranger.do("POST", "/pair", code=pin, role="organiser").status == 403
    assert stranger.do("POST", "/pair", code=desk.runtime.access.organiser.spaced_pin).json["role"] == "organiser"
    referee.key = referee.do("POST", "/pair", code=pin).json["key"]
    for who in (stranger, referee):
        tries = who.pair(1), who.tap("/start"), who.do("DELETE", "/tables/1"), who.do("GET", "/codes")
        more = who.do("PUT", "/pairings/any/score", home=1, away=0), who.do("POST", "/pairings")
        more += who.do("DELETE", "/pairings/any"), who.do("DELETE", "/competition"), who.do("POST", "/previews/entries")
        assert {each.json["error"] for each in (*tries, *more)} == {"not_organiser"}
    assert stranger.do("GET", "/tables/1/door").status == stranger.tap("/ties/any/signals", type="pause").status == 401
    assert (
        referee.do("GET", "/tables/1/door").json["address"] == f"http://127.0.0.1:{table.port}/#key={table.access.key}"
    )
    assert table.access.key.encode() not in stranger.ask("GET", "/state").data
    assert desk.pair(1).status == 204


def test_guessing_with_no_role_is_limited_for_both_pins(venue):
    desk = venue.desk(locked=True)
    stranger, access = DeskClient(desk.port), desk.runtime.access
    assert {stranger.do("POST", "/pair", code="1").json["error"] for _ in range(5)} == {"wrong_pin"}
    assert {stranger.do("POST", "/pair", code=each.pin).status for each in (access.referee, access.organiser)} == {429}


def test_a_table_that_has_left_is_known_to_have_until_it_joins_again(venue):
    desk, (table,) = venue.hall(1)
    table.ask("DELETE", "/desk")
    until(lambda: desk.table(1)["link"] == "left")
    desk.close()
    desk = venue.desk()
    assert desk.table(1)["link"] == "left"
    desk.admit(table)
    until(lambda: desk.table(1)["link"] == "joined")


def test_a_table_with_no_flickref_is_part_of_the_round(venue):
    desk = venue.desk()
    assert desk.pair(2, 5, name="1").status == 204
    assert (desk.table(5)["link"], desk.table(5)["result"]["home"]) == ("none", "Home 5")
    desk.do("PUT", f"/pairings/{desk.table(5)['pairing']}/score", home=1, away=2)
    assert desk.table(5)["result"]["winner"] == "away"
    assert desk.tap("/rounds", name="2", games=[{"table": 2, "home": "A", "away": "B"}]).json["error"] == "unfinished"
    desk.tap("/rounds", name="2", games=[{"table": 3, "home": "A", "away": "B"}])
    assert [each["number"] for each in desk.views("table")] == [2, 3]  # a result is awaited from table 2


def test_a_round_that_was_played_is_not_sent_again_unasked(venue):
    desk = venue.desk()

    def send(**terms):
        answer = desk.pair(1, **terms)
        if answer.status == 204:
            desk.do("PUT", f"/pairings/{desk.table(1)['pairing']}/score", home=1, away=0)
        return answer.status, [sheet["round"] for sheet in desk.ask("GET", "/matches").json]

    desk.pair(1, name="One")
    assert send(name="One", cut_short=True) == (204, ["One"])
    assert [each["deleted"] for each in desk.ask("GET", "/results").json] == [True, False]  # one was never begun
    assert send(name="one") == send(name="Two") == (409, ["One"])
    assert send(name="Again", repeats="replace") == (204, ["Again"])
    assert send(name="Return", repeats="keep") == (204, ["Again", "Return"])


def test_new_match_on_the_tablet_keeps_an_unfinished_pairing_and_a_finished_one_s_result(venue):
    desk, (table,) = venue.hall(1)
    game = {"table": 1, "home": "Rossi", "away": "Smith", "referee": "Neri"}
    desk.tap("/rounds", name="Final", competition="Cup", draw="shoot_out", games=[game])
    desk.start([table])
    table.tap("award_goal", team="away")
    table.new_match(half_minutes=10, draw="stands")  # a false start
    assert [table.state()[key] for key in ("names", "half_s", "draw")] == [
        {"home": "Rossi", "away": "Smith"},
        600,
        "shoot_out",
    ]
    assert [table.ask("GET", "/matches").json[0][key] for key in ("competition", "round", "referee")] == [
        "Cup",
        "Final",
        "Neri",
    ]
    desk.start([table])

    table.new_match(home="A friendly")
    until(lambda: table.state("desk")["waiting"] and desk.table(1)["own_match"])
    table.ask("POST", "/desk/pairing")
    desk.start([table])
    table.tap("forfeit", team="away")
    until(lambda: desk.table(1)["final"])
    table.new_match()
    shown = until(lambda: (view := desk.table(1))["own_match"] and view)
    assert (shown["round"], shown["result"]["score"], table.state("desk")["waiting"]) == (
        "Final",
        {"home": 5, "away": 0},
        None,
    )
    desk.close()
    assert [(sheet["home"], sheet["winner"]) for sheet in venue.desk().ask("GET", "/matches").json] == [
        ("Rossi", "home")
    ]


def test_a_pairing_never_cuts_a_match_short_unasked(venue):
    desk, (table,) = venue.hall(1)
    assert desk.pair(1, 1).json["error"] == "table_twice"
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
    friendly = table.new_match(home="Another friendly")
    table.close()
    table = venue.table(0)
    until(lambda: table.state("desk")["link"] == "online")
    assert table.state()["id"] == friendly  # a pairing is begun unasked only once
    assert table.state("desk")["waiting"]["home"] == "Home 1"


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
    health, status = {"fps": 55.8, "temperature_c": 83.0, "under_voltage": True}, table.session._views.status
    table.session._views.status = lambda match: status(match) | {"phase": "camera_lost", "health": health}
    told = until(lambda: (told := desk.table(1)["health"])["device"] == health and told)
    assert told["phase"] == "camera_lost"


def test_a_broker_that_is_not_the_desk_s_needs_only_its_two_files(venue):
    desk = venue.desk(plan=BrokerConfig("127.0.0.1", port := free_port(), managed=False))
    assert desk.ask("GET", "/state").json["changed"] == [
        {"type": "desk", "broker": "down", "saved": True, "disputed": [], "waiting": [], "losses": []}
    ]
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


def test_a_mosquitto_with_plug_ins_for_the_accounts_is_told_to_use_them(tmp_path):
    program = str(tmp_path / "sbin/mosquitto")
    assert broker.account_options(program) == "password_file passwords\nacl_file acl"
    (plug_ins := tmp_path / "lib/aarch64-linux-gnu/mosquitto").mkdir(parents=True)
    for name in ("password", "acl"):
        (plug_ins / f"mosquitto_{name}_file.so").touch()
    assert broker.account_options(program).splitlines() == [
        f"global_plugin {plug_ins}/mosquitto_password_file.so",
        "plugin_opt_password_file passwords",
        f"global_plugin {plug_ins}/mosquitto_acl_file.so",
        "plugin_opt_acl_file acl",
    ]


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
