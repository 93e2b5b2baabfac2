"""No double tap acts twice, whichever key its second half lands on."""

from types import SimpleNamespace

from service.calciotto import app
from tests.service.calciotto.test_command import SET_UP, serve  # noqa: F401


def test_a_tap_on_a_game_that_has_since_changed_or_straight_after_the_same_one_does_nothing(serve, monkeypatch):  # noqa: F811
    clock = SimpleNamespace(s=100.0)
    monkeypatch.setattr(app, "time", SimpleNamespace(monotonic=lambda: clock.s))
    player, turn = serve(), {"type": "next_turn"}
    dealt = player.post("/deal", set_up=SET_UP).json
    moved = player.post("/moves", move=turn, seen=dealt["revision"]).json
    assert moved["revision"] != dealt["revision"]
    assert player.post("/undo", seen=dealt["revision"]).json == moved
    assert player.post("/moves", move=turn, seen=moved["revision"]).json == moved
    assert serve().post("/moves", move=turn, seen=dealt["revision"]).json == moved  # even after a restart
    clock.s += 1
    assert player.post("/moves", move=turn, seen=moved["revision"]).json["revision"] != moved["revision"]
