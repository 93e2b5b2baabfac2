"""/api/v1/openapi.json describes every answer, and real answers fit their descriptions."""

import json
import uuid
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from service.desk.table.link import DeskLink, JoinedDesk
from service.recording.encoder import FootageEncoder
from service.recording.match_recorder import RecordingView
from service.storage.schemas import ReplayRecord
from service.table import schemas
from service.web import schemas as web
from tests.rules.moves import Move
from tests.rules.positions import ball, home
from tests.service.web.table_bench import KITTED, camera_status, heard, wait_for
from vision import Frame

TYPES = {**vars(schemas), **vars(web), **{kind.__name__: kind for kind in (JoinedDesk, RecordingView, ReplayRecord)}}
FILES = {
    "GET /picture": "image/jpeg",
    "POST /close-up": "image/jpeg",
    "GET /matches/{match}/calls/{number}/wrong": "application/zip",
    "GET /recordings/{name}": "video/mp4",
}


@pytest.fixture
def table(start, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "log.sqlite").touch()  # so that there is a loss to report
    table = start(replace(KITTED, record=True))
    with closing(DeskLink(table._server.config.app, table.session, None, None, table.port)):
        yield table


def responses(table):
    paths = table.ask("GET", "/openapi.json").json["paths"]
    return {
        f"{method.upper()} {path.removeprefix('/api/v1')}": operation["responses"]
        for path in paths
        for method, operation in paths[path].items()
    }


def described_type(response):
    """The type whose schema the description refers to. An answer with no named schema has none."""
    schema = response["content"]["application/json"]["schema"]
    kind = TYPES[schema.get("items", schema)["$ref"].rpartition("/")[2]]
    return list[kind] if "items" in schema else kind


def assert_fits(kind, answer):
    """Validation drops a field that is not described, so the answer must also come back whole."""
    adapter = TypeAdapter(kind)
    assert adapter.dump_python(adapter.validate_json(json.dumps(answer), strict=True), mode="json") == answer


def test_every_route_describes_its_answer_and_its_refusals(table):
    for route, described in responses(table).items():
        assert described.keys() in ({"200", "4XX"}, {"204", "4XX"}), route
        assert described_type(described["4XX"]) is web.ErrorView
        if route in FILES:
            assert [*described["200"]["content"]] == [FILES[route]]
        elif "200" in described:
            assert described_type(described["200"]), route


def test_real_answers_fit_their_descriptions(table):
    described, answered = responses(table), set()

    def check(route, body=None, **values):
        method, path = route.split()
        answer = table.ask(method, path.format(**values), body)
        assert_fits(described_type(described[route]["200"]), answer.json)
        assert answer.status == 200 and answer.json
        answered.add(route)
        return answer.json

    match = check("POST /matches", {"tap": uuid.uuid4().hex, "home": "Rovers"})["id"]
    table.show(ball(30), home(100), home(-200, seen=False))
    table.session.receive(camera_status())
    table.session.tick()
    assert check("GET /state")["guide"]["places"]

    check("POST /matches/{match}/decisions", {"tap": uuid.uuid4().hex, "type": "start_period"}, match=match)
    table.play(table.play(Move(400, home(370, 0))).wait(1).play(1).cross(611, 0, goal=True))
    goal = table.state()["open"][0]
    encoder, grey = FootageEncoder(table.session.receive), np.full((48, 64), 128, np.uint8)
    for number in range(16):
        encoder.add(Frame(number / 4, np.zeros((96, 128), np.uint8), grey, grey), None, None)
    encoder.flush()
    wait_for(table.session.match_recorder.recordings)
    table.tap("accept", call=goal["id"])
    table.tap("book", team="away", card="yellow")
    table.tap("undo", entry=table.tap("set_ends", home="left").json["index"])
    check("POST /pair", {"code": ""})
    for route in described:
        if route.startswith("GET") and route not in FILES:
            check(route, match=match, number=goal["number"])
    assert check("GET /state").keys() == schemas.NewestMessages.__annotations__.keys()
    with table.socket(f"?match={match}") as socket:
        calls = heard(socket, "calls")
    assert_fits(schemas.CallsView, {name: value for name, value in calls.items() if name != "type"})
    assert_fits(web.ErrorView, table.ask("POST", "/matches", {}).json)
    assert_fits(web.ErrorView, table.tap("undo", entry=table.state()["taps"][0]["index"]).json)
    check("POST /matches/{match}/resume", {"tap": uuid.uuid4().hex}, match=match)
    # Joining needs a desk and a broker, so the desk's own tests ask for that answer.
    assert {route for route in described if "200" in described[route]} - answered == {*FILES, "PUT /desk"}
