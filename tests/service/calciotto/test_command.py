"""`flickref calciotto`: its routes, what it keeps, and its page."""

import json
import random
import re
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import pytest
from playwright.sync_api import expect

from service.calciotto.app import create_app
from service.calciotto.session import GameSession
from service.failures import Failure
from service.settings import Settings
from service.web.access import Access
from service.web.server import listen, web_server
from tests.paths import ROOT
from tests.service.openapi_answers import undescribed
from tests.service.web.shared_pages import SCREENS, double_tap, resize
from tests.service.web.table_bench import MARKUP, Client

SAVED = Path(__file__).with_name("format-1.json").read_text()
SET_UP = {"length": 12, "width": 9}


class Player(Client):
    def post(self, path, **body):
        return self.ask("POST", path, {"tap": uuid.uuid4().hex, **body})

    def game(self, **headers):
        return self.ask("GET", "/game", **headers).json["game"]


@pytest.fixture
def serve(tmp_path):
    running = []

    def serve(access=None):
        listener = listen("127.0.0.1", 0)
        server = web_server(create_app(GameSession(tmp_path), Settings(), access, random.Random(1)))
        thread = threading.Thread(target=server.run, args=([listener],))
        running.append((server, thread))
        player = Player(listener.getsockname()[1])
        thread.start()
        return player

    yield serve
    for server, thread in running:
        server.should_exit = True
        thread.join()


def test_a_refusal_gives_its_reason_and_changes_nothing(serve, tmp_path):
    (kept := tmp_path / "game.json").write_text(SAVED)
    player = serve()
    before = player.game()
    for path, body, reason in [
        ("/moves", {"move": {"type": "place", "side": "home", "square": [13, 1]}}, "off_board"),
        ("/moves", {"move": {"type": "play", "side": "home", "card": ["base", "d"]}}, "one_a_turn"),
        ("/moves", {"move": {"type": "play", "side": "home", "card": ["expansion", "joker"]}}, "not_in_hand"),
        ("/moves", {"move": {"type": "roll", "dice": [7, 1, True]}}, "not_a_die"),
        ("/moves", {"move": {"type": "draw", "side": "both", "pack": "base"}}, "invalid"),
        ("/deal", {"set_up": SET_UP | {"base": ["a"]}}, "few_base_cards"),
        ("/deal", {"set_up": SET_UP | {"width": 3}}, "board_size"),
        ("/deal", {"set_up": SET_UP | {"length": 10**9}}, "invalid"),
        ("/deal", {"set_up": SET_UP | {"base": ["\ud800"] * 8}}, "invalid"),
        ("/deal", {"set_up": SET_UP | {"base": ["a" * 20_000]}}, "too_large"),
    ]:
        refused = player.post(path, **body)
        assert refused.status >= 400 and refused.json["error"] == reason
        assert refused.json["words"]["en"] != refused.json["words"]["it"]
    assert player.ask("POST", "/undo", {"tap": "a" * 8}, Origin="http://other.test").json["error"] == "wrong_origin"
    (tmp_path / ".draft").mkdir()  # so that nothing can be written
    assert player.post("/roll").json["error"] == "not_saved"
    assert (player.game(), kept.read_text()) == (before, SAVED)


def test_a_repeated_tap_counts_once_and_a_game_outlasts_the_program(serve):
    player = serve()
    assert player.game() is None and player.post("/roll").status == 404
    dealt = player.post("/deal", set_up=SET_UP).json["game"]
    rolled = player.post("/roll", tap="the-same").json
    assert player.post("/roll", tap="the-same").json == rolled
    again = serve()
    assert again.game() == rolled["game"] != dealt
    assert again.post("/undo").json["game"] == again.post("/undo").json["game"] == dealt


def test_the_openapi_page_describes_every_answer(serve):
    page = serve().ask("GET", "/openapi.json").json
    assert "/api/v1/moves" in page["paths"] and undescribed(page) == []


def test_a_game_of_format_1_opens_whole(tmp_path):
    (tmp_path / "game.json").write_text(SAVED)
    game = GameSession(tmp_path).game
    assert [[card.name for card in hand] for hand in game.hands.values()] == [["d", "f"], ["e"]]
    assert (game.turn, game.sweepers, game.allowance.points) == (2, {"home": (3,), "away": (2,)}, 13)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SAVED[:99], "damaged"),
        ("[]", "damaged"),
        (SAVED.replace("[12, 3]", "[6, 5]"), "damaged"),
        ('{"format": 2}', "later"),
    ],
)
def test_a_game_that_cannot_be_read_is_left_alone(tmp_path, text, words):
    (kept := tmp_path / "game.json").write_text(text)
    with pytest.raises(Failure, match=f"game.json is .*{words}"):
        GameSession(tmp_path)
    assert kept.read_text() == text


def test_with_a_pin_nobody_else_sees_or_plays_a_hand(serve, tmp_path):
    (tmp_path / "game.json").write_text(SAVED)
    player = serve(access := Access(tmp_path))
    assert player.game() is None and player.post("/roll").status == 401
    assert player.ask("POST", "/pair", {"code": "wrong"}).status == 403
    cookie = player.ask("POST", "/pair", {"code": access.pin}).headers["Set-Cookie"].split(";")[0]
    assert player.game(Cookie=cookie)["turn"] == 2


def test_the_command_loads_no_camera_or_vision_code():
    script = """
import sys, uvicorn
from service.cli import main
uvicorn.Server.run = lambda *_: print(*sys.modules)
main(["calciotto", "--port", "0"])
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())
    assert "service.calciotto.app" in loaded
    assert not loaded & {"av", "calibration", "cv2", "numpy", "onnxruntime", "service.sources.cameras", "vision"}


@pytest.mark.parametrize("screen", ["phone", pytest.param("tablet", marks=pytest.mark.slow)])
def test_two_players_at_the_page(launch, page, tmp_path, screen):
    def tap(*names):
        for name in names:
            page.get_by_role("button", name=re.compile(rf"^{name}(?!\d)")).first.tap()

    def marked(kind):
        return page.locator(f".square.{kind}").evaluate_all("(all) => all.map((each) => each.ariaLabel)")

    (tmp_path / "calciotto").mkdir()
    known = json.loads(SAVED) | {"moves": []}  # home holds Palla fuori, and away Tiro ad effetto
    (tmp_path / "calciotto/game.json").write_text(json.dumps(known))
    resize(page, *SCREENS[screen])
    page.goto(Client(launch("calciotto").port).url)
    status, notice = page.locator("#status"), page.locator("#notice")

    tap("Away", "E6", "Show hand", "Palla fuori", "Play")
    expect(notice).to_have_text("The carrier is more than 2 squares from every edge")
    expect(page.locator("#home small")).to_have_text("5 cards")
    tap("C12")
    expect(status).to_contain_text("Corner for Home")
    assert (marked("spot"), marked("path")) == (["A12"], [*(f"{row}10" for row in "CDEFGHI"), "B11"])
    tap("Play")
    expect(status).to_contain_text("The ball is out")
    tap("A12", "Away")
    expect(notice).to_have_text("The ball is out: roll for the restart first")
    expect(page.locator("#board [aria-pressed=true]")).to_have_text("Home")
    double_tap(page, "[data-key=roll]")  # a second roll would be an ordinary one, and wipe the restart
    expect(page.locator("#roll")).to_contain_text("points")
    first, second, sign = page.locator(".die").all_inner_texts()
    expect(page.locator("#roll")).to_contain_text(f"= {int(first) + int(second) + 6} points")
    assert bool(marked("path")) == (sign == "+")

    tap("Next turn", "Away", "E4")
    page.locator("#away button").tap()
    tap("Tiro ad effetto", "E2")
    expect(page.locator(".square.path")).to_have_count(3)
    tap("Play")
    expect(page.locator("#dice")).to_contain_text("Away: Tiro ad effetto")
    assert marked("path") == ["F1", "E2", "F2", "E3"]

    tap("New game")
    page.locator("textarea").fill(f"{MARKUP}\n" * 9)
    tap("IT", "Distribuisci", "Mostra le carte")
    expect(page.locator(".card.base")).to_have_text([MARKUP] * 4)
    tap("Pesca base")
    expect(page.locator("#home h3 small")).to_have_text("6 carte")
    tap("Convoca un libero")
    for card in page.locator(".card").all()[:3]:
        card.tap()
    page.get_by_label("Numero cerchiato").fill("2")
    tap("Fai entrare", "A3")
    expect(status).to_contain_text("Casa +2")
    page.reload()
    expect(page.locator("#home h3 small")).to_have_text("3 carte · 1 libero")
