"""A desk's folder that release 3fc481d wrote opens whole, and the answers are as the OpenAPI page describes them.

The folder and answers.json come from running that release with four scripted tables. They played a team match through
sudden death, a referees' ruling and a shoot-out. A sixth table was removed, and a second round has one game under way
and one scored by hand. The files that a desk writes afresh at each start are left out.
"""

import json
import shutil
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from service.desk.server import forms
from service.desk.server.schemas import DeskSheet, DeskState, ResultView, TieView
from service.storage.schemas import IssuedCall
from tests.service.openapi_answers import undescribed

RELEASE = Path(__file__).with_name("release-3fc481d")
THEN = json.loads((RELEASE / "answers.json").read_text("utf-8"))
# That release's sheet gave a drawn game to the team that won the shoot-out on its table, while its CSV file did not.
THEN["answers"]["/matches"][2]["winner"] = None


@pytest.fixture
def desk(venue):
    shutil.copytree(RELEASE / "desk", venue.folder / "desk")
    return venue.desk()


def as_then(now, then):
    """Return an answer without the fields, or a CSV file's last columns, that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_then(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(then, list) and isinstance(now, list):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    if isinstance(then, str) and isinstance(now, bytes):
        separator = ";" if ";" in then.splitlines()[0] else ","
        width = len(then.splitlines()[0].split(separator))
        return "".join(separator.join(line.split(separator)[:width]) + "\r\n" for line in now.decode().splitlines())
    return now


def test_the_folder_gives_the_same_results_views_pins_and_passwords(desk):
    answers = {path: desk.ask("GET", path) for path in THEN["answers"]}
    now = {"answers": {path: each.data if ".csv" in path else each.json for path, each in answers.items()}}
    now |= {"table": desk.views("table"), "tie": desk.views("tie")}
    assert as_then(now, THEN) == {key: THEN[key] for key in now}
    access = desk.runtime.access
    assert [access.organiser.pin, access.referee.pin, access.tables.pin] == THEN["pins"]
    joined = desk.runtime.join(forms.JoinForm(pin="", secret="failed6", number=6))
    assert joined.model_dump() == THEN["welcome"] | {"broker_port": desk.plan.port}


def test_its_result_by_hand_can_be_corrected_and_keeps_its_history(desk):
    (entered,) = (each for each in desk.ask("GET", "/results").json if each["sheet"]["by_hand"])
    assert desk.do("PUT", f"/pairings/{entered['id']}/score", home=9, away=8).status == 204
    history = desk.ask("GET", f"/results/{entered['id']}").json["history"]
    assert [each["after"]["score"] for each in history[-2:]] == [entered["sheet"]["score"], {"home": 9, "away": 8}]


def test_the_openapi_page_describes_every_answer(desk):
    assert undescribed(desk.ask("GET", "/openapi.json").json) == []


def test_answers_have_the_described_fields_and_no_others(venue, desk):
    desk.admit(venue.table("live"))
    match = desk.ask("GET", "/matches").json[0]["id"]
    described = {
        "/state": DeskState,
        "/matches": list[DeskSheet],
        "/results": list[ResultView],
        f"/matches/{match}/calls": list[IssuedCall],
        f"/ties/{desk.tie()['id']}": TieView,
    }
    for path, schema in described.items():
        answer, adapter = desk.ask("GET", path), TypeAdapter(schema)
        assert answer.json and json.loads(adapter.dump_json(adapter.validate_json(answer.data))) == answer.json
