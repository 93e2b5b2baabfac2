"""What a reader gets with no socket, and who may see the camera's picture."""

from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed

from service.capture.messages import CapturePhase, FrameReport, PreviewPicture
from service.web import pictures
from tests.rules.positions import ball
from tests.service.web.table_bench import heard, jpeg, wait_for


def test_polling_gives_the_socket_s_messages_and_then_only_what_changes(start):
    table = start()
    table.tap("award_goal", team="home")
    first = table.ask("GET", "/live?edition=0").json
    polled = {message["type"]: message for message in first["messages"]}
    with table.socket() as socket:
        assert heard(socket, "match") == polled["match"]
        assert heard(socket, "calls")["calls"] == polled["calls"]["calls"]
    calls = polled["calls"]
    query = {"match": calls["match"], "after": calls["last"], "edition": calls["edition"], "cursor": first["cursor"]}
    later = table.ask("GET", f"/live?{urlencode(query)}").json
    assert {message["type"] for message in later["messages"]} <= {"status", "guide"}
    table.tap("award_goal", team="away")
    match, calls, *_ = table.ask("GET", f"/live?{urlencode(query | {'cursor': later['cursor']})}").json["messages"]
    assert (match["score"]["away"], calls["afresh"], [call["team"] for call in calls["calls"]]) == (1, False, ["away"])


def test_the_picture_is_the_referee_s_unless_they_share_it_for_a_match(start, monkeypatch):
    monkeypatch.setattr(pictures, "PICTURE_WAIT_S", 0.01)
    table = start(paired=True)
    key = {"Authorization": f"Bearer {table.access.key}"}
    table.session.receive(PreviewPicture(picture := jpeg()))
    assert (table.ask("GET", "/picture").status, table.ask("GET", "/picture", **key).data) == (401, picture)
    with table.socket(route="picture") as socket, pytest.raises(ConnectionClosed, match="1008"):
        socket.recv(60)
    assert table.ask("PUT", "/picture/sharing", {"shared": True}).status == 401

    table.ask("PUT", "/picture/sharing", {"shared": True}, **key)
    assert (table.ask("GET", "/picture").data, table.state("status")["picture_shared"]) == (picture, True)
    with table.socket(route="picture") as socket:
        assert socket.recv(60) == picture
        table.ask("POST", "/matches", {"tap": "the-next-match"}, **key)
        table.session.receive(PreviewPicture(jpeg()))
        socket.send("next")
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(60)
    assert (table.ask("GET", "/picture").status, table.state("status")["picture_shared"]) == (401, False)


@pytest.mark.parametrize("ending", ["full time", "restart"])
def test_sharing_does_not_outlast_the_match_or_the_program(start, ending):
    table = start()
    match = table.new_match(draw="stands")
    table.ask("PUT", "/picture/sharing", {"shared": True})
    for step in ("start_period", "end_period", "start_period"):
        table.tap(step)
    assert table.session.picture_shared
    if ending == "restart":
        table = start(paired=True)
        assert table.ask("GET", "/picture").status == 401
    else:
        table.tap("end_period")
        wait_for(lambda: table.state()["over"])  # a shot on its way is judged first
    assert (table.state()["id"], table.session.picture_shared) == (match, False)
    wait_for(lambda: not table.state("status")["picture_shared"])


def test_a_table_has_no_camera_only_until_one_is_found(start):
    table, lost = start(), FrameReport(CapturePhase.CAMERA_LOST, warnings=("no camera",))
    table.session.receive(lost)
    assert table.state("status")["no_camera"]
    table.show(ball(0))
    table.session.receive(lost)
    assert not table.state("status")["no_camera"]
