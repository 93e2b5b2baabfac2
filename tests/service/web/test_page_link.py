"""The pages when the network fails or refuses WebSockets, in a real browser."""

import time
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from service.capture.messages import PreviewPicture
from tests.rules.positions import ball
from tests.service.desk.venue import free_port
from tests.service.web.relay import Relay
from tests.service.web.shared_pages import SCREENS, resize, second_page
from tests.service.web.table_bench import jpeg
from tests.service.web.test_page import tap, until

REFUSALS = {
    "closes": "WebSocket = class { constructor() { setTimeout(() => this.onclose?.()) } close() {} }",
    "throws": "WebSocket = class { constructor() { throw new DOMException('', 'SecurityError') } }",
    "hangs": "WebSocket = class { close() {} }",
}
NOTE_RETURN = """() => new MutationObserver(() => document.body.matches('.lost') || (window.backAt ??= Date.now()))
  .observe(document.body, { attributes: true })"""


@pytest.mark.parametrize(
    "refusal", ["closes", *(pytest.param(each, marks=pytest.mark.slow) for each in [*REFUSALS][1:])]
)
def test_the_page_goes_live_by_polling_when_websockets_are_refused(sized, match, refusal):
    page = sized.context.new_page()
    page.set_viewport_size(sized.viewport_size)
    page.add_init_script(REFUSALS[refusal])
    page.goto(match.url)
    match.show(ball(400))
    expect(page.locator(".ball")).to_have_count(1)
    tap(page, "Controls")
    tap(page, "Goal", "[data-team=away]")
    expect(page.locator("#calls .text")).to_have_text(["Goal for Bianchi", "Start of the first half"])
    tap(page, "Camera")
    picture = page.locator("#stage .camera")
    until(page, lambda: match.session.receive(PreviewPicture(jpeg())) or picture.is_visible())
    assert page.locator("[data-notice=lost]").count() == 0


def test_keys_look_dead_in_an_outage_and_come_back(sized, match):
    with closing(Relay(match.port)) as network:
        page = second_page(sized, network.url)
        tap(page, "Controls")
        goal = page.locator("[data-team=home] .primary")
        network.down = True
        expect(page.locator("[data-notice=lost]")).to_be_visible()
        for key in (goal, page.locator("#whistle"), page.locator("#undo")):
            expect(key).to_have_css("opacity", "0.35")
        goal.tap(force=True)
        match.tap("award_goal", team="away")
        network.down = False
        expect(goal).to_have_css("opacity", "1")
        expect(page.locator("#score")).to_have_text("0–1")
        expect(page.locator("#calls li")).to_have_count(2)


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
def test_every_page_is_back_within_two_seconds_of_a_long_outage(browser, match, launch, screen):
    ports = match.port, launch("calciotto").port, launch("desk", "--broker-port", free_port()).port
    with ExitStack() as opened:
        network, calciotto, desk = (opened.enter_context(closing(Relay(port))) for port in ports)
        addresses = {route: network.url + route for route in ("/", "/watch", "/scoreboard")}
        others = {"calciotto": calciotto.url, "desk": desk.url, "screen": f"{desk.url}/screen"}
        pages = {name: browser.new_page() for name in addresses | others}
        for name, page in pages.items():
            resize(page, *SCREENS[screen])
            page.goto((addresses | others)[name])
            expect(page.locator(".name, form, #top h1").first).to_be_visible()
        network.down = calciotto.down = desk.down = True
        match.tap("award_goal", team="home")
        time.sleep(45)
        for page in pages.values():
            expect(page.locator("body.lost")).to_have_count(1)
            page.evaluate(NOTE_RETURN)
        network.down = calciotto.down = desk.down = False
        ended = time.time()
        time.sleep(2)  # with nothing asked of the browser, which would slow it
        for name, page in pages.items():
            expect(page.locator("body.lost")).to_have_count(0)
            print(name, back_s := page.evaluate("backAt") / 1000 - ended)
            assert back_s < 2 and (name in others or page.inner_text("#score") == "1–0")
            page.close()
