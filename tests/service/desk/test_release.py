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
from service.desk.server.schemas import DeskSheet, DeskState, TieView
from service.storage.schemas import IssuedCall
from tests.service.openapi_answers import undescribed

RELEASE = Path(__file__).with_name("release-3fc481d")
THEN = json.loads((RELEASE / "answers.json").read_text("utf-8"))


@pytest.fixture
def desk(venue):
    shutil.copytree(RELEASE / "desk", venue.folder / "desk")
    return venue.desk()


def test_the_folder_gives_the_same_results_views_pins_and_passwords(desk):
    answers = {path: desk.ask("GET", path) for path in THEN["answers"]}
    assert {path: each.data.decode() if ".csv" in path else each.json for path, each in answers.items()} == (
        THEN["answers"]
    )
    assert (desk.views("table"), desk.views("tie")) == (THEN["table"], THEN["tie"])
    access = desk.runtime.access
    assert [access.organiser.pin, access.referee.pin, access.tables.pin] == THEN["pins"]
    joined = desk.runtime.join(forms.JoinForm(pin="", secret="failed6", number=6))
    assert joined.model_dump() == THEN["welcome"] | {"broker_port": desk.plan.port}


def test_the_openapi_page_describes_every_answer(desk):
    assert undescribed(desk.ask("GET", "/openapi.json").json) == []


def test_answers_have_the_described_fields_and_no_others(venue, desk):
    desk.admit(venue.table("live"))
    match = desk.ask("GET", "/matches").json[0]["id"]
    described = {
        "/state": DeskState,
        "/matches": list[DeskSheet],
        f"/matches/{match}/calls": list[IssuedCall],
        f"/ties/{desk.tie()['id']}": TieView,
    }
    for path, schema in described.items():
        answer, adapter = desk.ask("GET", path), TypeAdapter(schema)
        assert answer.json and json.loads(adapter.dump_json(adapter.validate_json(answer.data))) == answer.json
