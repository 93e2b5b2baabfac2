"""The pages at a table with no camera or with a PIN, in a real browser."""

import pytest
from playwright.sync_api import expect

from service.capture.messages import CapturePhase, FrameReport, PreviewPicture
from service.sources.cameras.opening import OTHER_SOURCES
from tests.rules.positions import ball
from tests.service.web.shared_pages import SCREENS, cut, double_tap, resize, second_page, to_shoot_out
from tests.service.web.table_bench import jpeg
from tests.service.web.test_page import tap, until

pytestmark = pytest.mark.parametrize("screen", ["phone", pytest.param("tablet", marks=pytest.mark.slow)])


def test_with_no_camera_the_page_is_a_scorers(page, table, screen):
    table.new_match(draw="shoot_out")
    table.session.receive(FrameReport(CapturePhase.CAMERA_LOST, warnings=(f"no camera found. {OTHER_SOURCES}",)))
    table.tap("start_period")
    resize(page, *SCREENS[screen])
    page.goto(table.url)
    goal = page.locator("#scorer [data-team=home] .primary")
    expect(goal).to_be_visible()
    assert goal.bounding_box()["height"] > 80 and cut(page, "#scorer :is(section, footer) > :is(button, a)") == []
    assert page.locator(".light:visible, .notice.grave, .flagged, #accept:visible").count() == 0
    tap(page, "No camera…")
    expect(page.locator("#advice li").last).to_have_text("no camera found")
    tap(page, "Close")
    double_tap(page, "#scorer [data-team=home] .primary")
    tap(page, "Cards…", "#scorer [data-team=away]")
    tap(page, "Yellow")
    expect(page.locator(".side.away .card")).to_have_text("Y")
    expect(page.locator("#score")).to_have_text("1–0")

    table.tap("award_goal", team="away")
    to_shoot_out(table, "g")
    tap(page, "Shot missed", "#scorer .due[data-team=away]")
    expect(page.locator(".shots")).to_have_text(["✓", "✗"])
    assert cut(page, "#scorer section > button") == []
    spectator = second_page(page, f"{table.url}/watch")
    expect(spectator.locator("#score")).to_have_text("1–1")
    assert spectator.locator(".notice, #stage:visible").count() == 0
    spectator.close()

    table.show(ball(0))  # a camera is plugged in
    expect(page.locator("#shootable")).to_be_visible()
    expect(goal).to_be_hidden()


@pytest.mark.slow
def test_spectators_get_the_picture_only_while_the_referee_shares_it(browser, page, start, screen):
    table = start(paired=True)
    table.show(ball(0))
    resize(page, *SCREENS[screen])
    page.goto(f"{table.url}/#key={table.access.key}")
    with browser.new_context(viewport=page.viewport_size, has_touch=True) as unpaired:
        (spectator := unpaired.new_page()).goto(f"{table.url}/watch")
        expect(spectator.locator(".ball")).to_have_count(1)
        assert spectator.locator("button, img").count() == 0
        expect(page.locator("[data-notice=sound]")).to_be_visible()
        for key in ("Set-up", "Share", "Spectators too"):
            tap(page, key)
        tap(spectator, "Camera")
        until(spectator, lambda: table.session.receive(PreviewPicture(jpeg())) or spectator.is_visible(".camera"))
        tap(page, "Only the referee")
        expect(spectator.locator("button, img")).to_have_count(0)
