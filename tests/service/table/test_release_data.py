"""A data folder that release 3fc481d wrote opens whole. The folder's README says how it was made."""

import copy
import hashlib
import json
import shutil
from pathlib import Path

import pytest

from service.desk.table import membership
from tests.rules.positions import ball
from tests.service.web.table_bench import camera_status

RELEASE = Path(__file__).with_name("release-3fc481d")
WAS = json.loads((RELEASE / "answers.json").read_text())
KEY = {"Authorization": f"Bearer {WAS['key']}"}
PRESENT = WAS["state"]["match"]["id"]


@pytest.fixture(autouse=True)
def data(tmp_path):
    return shutil.copytree(RELEASE / "data", tmp_path / "data")


def as_in(was, now):
    """Return `now` without the fields that were added since."""
    if isinstance(was, dict) and isinstance(now, dict):
        return {name: as_in(was[name], now[name]) for name in was if name in now}
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return [*map(as_in, was, now)]
    return now


def test_sheets_calls_replays_and_files_are_answered_as_the_release_did_at_every_start(start):
    was = copy.deepcopy(WAS["json"])
    for call in was[f"/matches/{PRESENT}/calls"]:  # the teams were named after these calls, which now use the names
        for language, (home, away) in {"en": ("home", "away"), "it": ("casa", "ospiti")}.items():
            call["words"][language] = call["words"][language].replace(home, "Reds").replace(away, "Whites")
    for _ in range(2):
        table = start(paired=True)
        assert as_in(was, {route: table.ask("GET", route, **KEY).json for route in was}) == was
        files = {route: hashlib.sha256(table.ask("GET", route, **KEY).data).hexdigest() for route in WAS["sha256"]}
        assert files == WAS["sha256"]


def test_the_unfinished_match_is_as_it_was_left_and_goes_on(start):
    table = start()
    state, was = table.state(), WAS["state"]["match"]
    # Fields may be added. How sure possession is was never stored: today's rules work it out from the log.
    was = was | {"taps": [was["taps"][0] | {"period": "first_half"}, *was["taps"][1:]]}  # the period that it started
    assert as_in(was, state) == was | {"play": was["play"] | {"sure": state["play"]["sure"]}}
    assert table.state("status")["clock"]["played_s"] == WAS["played_s"]
    assert table.tap("award_goal", "tap-of-the-goal", team="home").json["repeated"]
    assert table.state()["score"] == {"home": 0, "away": 1}
    table.tap("undo", entry=next(tap["index"] for tap in table.state()["taps"] if tap["type"] == "correct"))
    assert start().ask("GET", f"/matches/{PRESENT}").json["score"] == {"home": 1, "away": 0}


def test_the_set_up_and_the_teams_colours_are_kept(start):
    table, was = start(), WAS["state"]["set_up"]
    settings = table.session.config().settings
    assert [[*settings.home], [*settings.away]] == WAS["colours"]
    table.show(ball(0))
    status = camera_status()
    status.table.update(was["table"])
    table.session.receive(status)
    assert (table.state("set_up")["given"], table.state("set_up")["check"]) == (was["given"], was["check"])
    assert was["check"]["spots"]["centre"]["error"] == 0.5


def test_a_paired_tablet_the_pin_and_the_desk_s_account_still_hold(start, data):
    table = start(paired=True)
    assert not table.ask("GET", "/table").json["referee"]
    assert table.ask("GET", "/table", Cookie=f"{WAS['cookie']}={WAS['key']}").json["referee"]
    assert table.ask("POST", "/pair", {"code": WAS["pin"]}).json == {"key": WAS["key"]}
    assert membership.load(data).model_dump(mode="json") == json.loads((data / "desk.json").read_text())
