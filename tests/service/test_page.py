"""The live page in a real browser."""

import os
import shutil
import signal
import threading
from dataclasses import replace
from pathlib import Path
from socket import create_server

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from rules.values.pitch import End
from rules.values.position import BlindSpot, Position
from service.live.board import Board
from service.live.messages import Phase, Programme, Report
from service.settings import Settings
from service.web.app import create_app
from tests.rules.moves import Move
from tests.rules.positions import PITCH, away, ball, home, without

HOST = "table.test"  # not localhost, which browsers trust more than they will a real table
SIZES = {"tablet": (1180, 820), "upright tablet": (820, 1180), "phone": (360, 740), "sideways phone": (844, 390)}
MARKUP = "<img src=x>&amp;"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
        )


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: HOST in request.url or faults.append(request.url))
    page.on("response", lambda response: response.status < 400 or faults.append(response.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def show(page):
    """Opens the page on a server of its own, and returns a function that puts a position on it."""
    board = Board(Programme(Path(f"{MARKUP}.mp4"), Settings(home=(200, 0, 0), away=(255, 255, 255))))
    server = uvicorn.Server(uvicorn.Config(create_app(board), log_level="warning", lifespan="off"))

    def put(the_ball, *figures, pitch=PITCH, warnings=(), phase=Phase.PLAYING, dropped=0, facts=(), **more):
        board.receive(Report(phase, replace(Position(1.0, the_ball, figures), **more), pitch, warnings, dropped, facts))

    with create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            page.goto(f"http://{HOST}:{listener.getsockname()[1]}/")
            yield put
        finally:
            server.should_exit = True
            thread.join()


def test_the_demo_plays_from_kick_off_to_goal_and_starts_again(page, launch):
    page.goto(f"http://{HOST}:{launch('demo').port}/")
    assert page.evaluate("isSecureContext") is False
    expect(page.get_by_text("Synthetic clip")).to_be_visible()
    expect(page.locator("#shootable strong")).to_have_text("No")
    expect(page.locator(".figure.field.home circle.base")).to_have_count(10)
    expect(page.locator(".figure.field.away rect.base")).to_have_count(10)
    page.get_by_role("button", name="Camera").click()
    expect(page.locator("#camera")).to_have_js_property("naturalWidth", 1152)
    expect(page.locator("#camera")).not_to_have_attribute("src", page.locator("#camera").get_attribute("src"))
    page.get_by_role("button", name="Camera").click()
    expect(page.locator("#camera")).to_be_hidden()
    expect(page.locator("#shootable strong")).to_have_text("Yes")
    expect(page.get_by_role("status")).to_have_text("Goal for home")
    expect(page.locator("#calls .text")).to_have_text(["Goal for home", "Shootable"])
    expect(page.locator("#in_goal strong")).to_have_text("Yes")
    expect(page.locator("#calls li")).to_have_count(0)
    expect(page.locator("#shootable strong")).to_have_text("No")


def test_a_silent_server_shows_as_stale_until_it_is_back(page, launch, moments):
    server = launch("serve", "--source", moments.shootable)
    page.goto(f"http://{HOST}:{server.port}/")
    expect(page.locator("#shootable strong")).to_have_text("Yes")
    os.kill(server.pid, signal.SIGSTOP)  # its sockets stay open, as after a tablet's sleep
    expect(page.get_by_role("alert")).to_contain_text("Not connected")
    expect(page.locator("body")).to_have_class("stale")
    os.kill(server.pid, signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    server.terminate()
    server.wait()
    expect(page.get_by_role("alert")).to_contain_text("Not connected")
    launch("serve", "--source", moments.kick_off, port=server.port)
    expect(page.locator("#shootable strong")).to_have_text("No")
    expect(page.locator("body")).not_to_have_class("stale")


def test_verdicts_come_with_margins_or_reasons(page, show):
    show(ball(312.4), home(450, 200), away(440))
    expect(page.locator("#shootable")).to_contain_text("Too close0.4 ± 0.3 mm inside the area")
    expect(page.locator("#offside")).to_contain_text("H1: 10.0 ± 0.4 mm past the line")
    expect(page.locator(".offside-line")).to_have_attribute("x1", "450")
    expect(page.locator(".distance-ring")).to_have_attribute("r", "101")
    home_box, away_box = (page.locator(f".{team} .base").bounding_box() for team in ("home", "away"))
    assert home_box["y"] < away_box["y"]  # +y is up
    page.mouse.click(away_box["x"], away_box["y"])
    expect(page.locator("#chosen")).to_contain_text("A11Offside position: no.")

    show(ball(0), home(450), away(440), blind_spots=(BlindSpot(500, 560, 0, 90),))
    expect(page.locator("#offside")).to_contain_text("Cannot seeA defender may be hidden")
    show(ball(0), home(100, seen=False), away(440))
    expect(page.locator("#offside")).to_contain_text("Nobody in sightHidden: H1")
    show(ball(0), pitch=without("shooting_lines", *End))
    expect(page.locator("#shootable")).to_contain_text("Cannot seeA line was not found")
    expect(page.locator(".paint.missing")).to_have_count(2)
    show(None, home(0))
    expect(page.locator("#in_goal")).to_contain_text("Cannot seeThe ball is not in sight")
    show(None, phase=Phase.INTERRUPTED)
    expect(page.get_by_role("alert")).to_contain_text("The picture has stopped")


def test_each_call_is_shown_once_and_a_referred_one_stands_apart(page, show):
    banner, rows = page.get_by_role("status"), page.locator("#calls li")
    expect(page.locator("#phase")).to_have_text("Starting")
    show(ball(0), facts=Move(400, home(370, 0)).play(1).cross(611, 0, goal=True).facts)
    expect(banner).to_have_text("Goal for home")
    expect(rows).to_have_count(1)
    expect(banner).to_be_hidden()

    redial = "document.dispatchEvent(new Event('visibilitychange'))"  # as on waking from sleep
    page.evaluate(redial)
    show(ball(0), dropped=3)
    expect(page.locator("#dropped")).to_have_text("3 frames dropped")
    assert (banner.is_visible(), rows.count()) == (False, 1)

    page.evaluate(redial)
    show(ball(0), facts=Move(100, home(70, 0)).put(100).play(1).cross(150, 411, across=False).facts)
    expect(banner).to_contain_text("Out, flick-in to away? Check")
    expect(banner).to_have_css("border-top-style", "dashed")
    assert ["Referred" in text for text in rows.all_inner_texts()] == [True, False]

    page.reload()
    expect(rows).to_have_count(2)
    assert not banner.is_visible()


def test_names_and_warnings_stay_text(page, show):
    show(ball(0), warnings=(MARKUP,))
    expect(page.locator("#warnings li")).to_have_text(MARKUP)
    expect(page.locator("#source")).to_have_text(f"{MARKUP}.mp4")


def test_every_verdict_is_on_the_screen_at_each_size(page, show):
    show(ball(312.4), home(450, 200), away(440, 0))
    expect(page.locator("#offside strong")).to_have_text("H1")
    for name, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        for part in ("#pitch", "#shootable", "#distance strong", "#show-camera"):
            box = page.locator(part).bounding_box()
            assert box["x"] + box["width"] <= width and box["y"] + box["height"] <= height, (name, part)
        assert page.locator("#show-camera").bounding_box()["height"] >= 48
