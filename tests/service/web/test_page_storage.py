"""What the referee sees when the disk is full, the log is damaged or replays run out of room, in a real browser."""

import resource
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from service.recording import replays
from service.recording.encoder import FootageEncoder
from service.storage.recent_rows import HEADER
from service.storage.sqlite_pages import PAGE
from tests.rules.moves import Move
from tests.rules.positions import home
from tests.service.table.test_losses import change, fill_the_disk
from tests.service.web.shared_pages import SCREENS, cut, resize
from tests.service.web.table_bench import KITTED, Client, wait_for
from tests.service.web.test_page import tap
from vision import Frame

pytestmark = pytest.mark.parametrize("screen", ["phone", pytest.param("tablet", marks=pytest.mark.slow)])
SPOILING = {
    "emptied": lambda log: log.write_bytes(b""),
    "a page zeroed": lambda log: log.write_bytes(log.read_bytes()[:PAGE] + bytes(PAGE) + log.read_bytes()[2 * PAGE :]),
    "a letter changed": lambda log: change(log, b"Rossi", b"Rosqi"),
}


@pytest.mark.parametrize(
    "damage",
    ["a page zeroed", *(pytest.param(each, marks=pytest.mark.slow) for each in ("emptied", "a letter changed"))],
)
def test_the_referee_is_told_what_a_damaged_log_has_lost_and_has_the_rest(page, start, tmp_path, screen, damage):
    table = start()
    table.new_match(home="Rossi", away="Neri")
    table.tap("start_period")
    table.tap("award_goal", team="away")
    table.close()
    SPOILING[damage](tmp_path / "data/log.sqlite")
    table = start()
    resize(page, *SCREENS[screen])
    page.goto(table.url)
    tap(page, "What was lost")
    expect(page.locator(".findings li")).to_have_text([table.ask("GET", "/losses").json[0]["words"]["en"]])
    expect(page.locator(".findings li")).to_contain_text("has been rebuilt")
    assert cut(page, ".notice.grave > *, .findings li, #panel .primary") == []
    tap(page, "Understood")
    expect(page.locator("[data-notice=log_damaged]")).to_have_count(0)
    tap(page, "Matches")
    expect(page.locator("#matches li").first).to_contain_text("Rossi 0–1 Neri")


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


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit a running process's files")
@pytest.mark.parametrize("second_copy", [True, pytest.param(False, marks=pytest.mark.slow)], ids=["kept", "lost"])
def test_sigterm_on_a_full_disk_keeps_the_waiting_goal_or_says_that_it_is_lost(page, launch, screen, second_copy):
    server = launch(*(no_camera := ("serve", "--source", "pi", "--wait")))
    table = Client(server.port)
    table.new_match(home="Rossi", away="Neri")
    table.tap("start_period")
    resize(page, *SCREENS[screen])
    page.goto(table.url)
    tap(page, "Goal", "#scorer [data-team=home]")
    expect(page.locator("#score")).to_have_text("1–0")

    # No file may be written past this size. A real disk lets log.recent be overwritten, unless it is failing too.
    limit = (server.home / "log.sqlite-wal").stat().st_size if second_copy else HEADER
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (limit, limit))
    tap(page, "Goal", "#scorer [data-team=away]")
    expect(page.locator("#score")).to_have_text("1–1")
    expect(page.locator("[data-notice=not_saved]")).to_be_visible()
    server.terminate()
    said = server.communicate(timeout=60)[1]
    assert ("wait in log.recent" if second_copy else "1 of the referee's decisions could not be saved") in said
    assert (server.returncode == 0, "Traceback" in said) == (second_copy, False)
    expect(page.locator("[data-notice=lost]")).to_be_visible()

    launch(*no_camera, port=server.port)
    expect(page.locator("[data-notice=lost], [data-notice=not_saved]")).to_have_count(0)
    if not second_copy:
        tap(page, "What was lost")
        expect(page.locator(".findings li")).to_contain_text("that were lost: 1. Check the result of: Rossi")
    expect(page.locator("#score")).to_have_text(f"1–{second_copy:d}")
    expect(page.locator("#calls [data-kind=goal]")).to_have_count(1 + second_copy)
    page.goto(f"{table.url}/sheet")
    expect(page.locator("#result")).to_have_text(f"Rossi1–{second_copy:d}Neri")


def test_replays_of_a_goal_and_a_dismissed_call_outlast_later_ones(page, start, screen, monkeypatch):
    monkeypatch.setattr(replays, "WAIT_S", 120)  # however slowly this machine films
    table, noise = start(replace(KITTED, replay_mb=1)), np.random.default_rng(1)
    camera, grey = FootageEncoder(table.session.receive), np.full((48, 64), 128, np.uint8)
    stored = table.session.folder / "replays"

    def film(move):
        """Plays a move that ends in a call, and films until its replay is stored. Four of them fill the megabyte."""
        table.play(move)
        for frame in range(-20, 15):
            camera.add(Frame(move.t + frame / 5, noise.integers(0, 256, (96, 128), np.uint8), grey, grey), None, None)
        camera.flush()
        number = table.state()["open"][-1]["number"]
        wait_for(lambda: any(stored.glob(f"*-{number}.json")))

    def out(move):
        film(move.wait(8).lift().put(100, 399).play(1).roll((120, 300)).cross(150, 411))

    resize(page, *SCREENS[screen])
    page.goto(table.url)
    move = table.play(Move(400, home(370, 0)))
    film(move.wait(5).play(1).cross(611, 0, goal=True))
    tap(page, "Accept")
    expect(page.locator("#score")).to_have_text("1–0")
    out(move.wait(3).line_up().kick_off())
    tap(page, "Dismiss")
    expect(page.locator("#calls li").first).to_contain_text("dismissed")
    for _ in range(4):
        out(move)
    table.new_match()  # so that no replay comes from memory

    tap(page, "Matches")
    page.locator("#matches li").nth(1).get_by_role("button", name="Calls").tap()
    goal, outs = (page.locator(f"#panel [data-kind={kind}] button") for kind in ("goal", "out"))
    for call in (goal, outs.first, outs.last):
        call.tap()
        expect(page.locator("video")).to_have_js_property("videoWidth", 128)
        tap(page, "Go back")
    outs.nth(1).tap()
    expect(page.locator(".replay")).to_contain_text("There is no replay of that moment")
