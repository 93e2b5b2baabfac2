"""The pages at a table with no camera, with a PIN, or with a damaged log, in a real browser."""

import pytest
from playwright.sync_api import expect

from service.capture.messages import CapturePhase, FrameReport, PreviewPicture
from service.sources.cameras.opening import OTHER_SOURCES
from tests.rules.positions import ball
from tests.service.table.test_losses import fill_the_disk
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


@pytest.mark.slow
def test_the_referee_is_told_what_a_damaged_log_has_lost(page, start, tmp_path, screen):
    table = start()
    table.new_match(home="Rossi")
    table.close()
    (tmp_path / "data/log.sqlite").write_bytes(b"")
    table = start()
    resize(page, *SCREENS[screen])
    page.goto(table.url)
    tap(page, "What was lost")
    expect(page.locator(".findings li")).to_have_text([table.ask("GET", "/losses").json[0]["words"]["en"]])
    assert cut(page, ".notice.grave > *, .findings li, #panel .primary") == []
    tap(page, "Understood")
    expect(page.locator("[data-notice=log_damaged]")).to_have_count(0)


@pytest.mark.slow
def test_on_a_full_disk_the_referee_is_warned_and_a_past_sheet_has_every_goal(page, table, screen):
    table.new_match(home="Rossi", away="Neri")
    table.tap("start_period")
    fill_the_disk(table)
    for team in ("home", "away", "away"):
        table.tap("award_goal", team=team)
    past = table.state()["id"]
    table.new_match()
    resize(page, *SCREENS[screen])
    page.goto(table.url)
    expect(page.locator("[data-notice=not_saved]")).to_be_visible()
    assert cut(page, "[data-notice=not_saved]") == []
    page.goto(f"{table.url}/sheet?match={past}")
    expect(page.locator("#result")).to_have_text("Rossi1–2Neri")
