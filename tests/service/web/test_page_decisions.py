"""Giving decisions by hand and putting them right, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.rules.moves import Move
from tests.rules.positions import ball
from tests.service.web.shared_pages import SCREENS, cut, double_tap, resize, second_page, to_shoot_out
from tests.service.web.test_page import box_of, tap, until


def decided(table):
    return [each["type"] for each in table.state()["taps"]][1:]


def open_decisions(page):
    tap(page, "Controls")
    tap(page, "Undo or correct")
    return page.locator("#decisions li")


def test_a_double_tap_presses_neither_the_same_key_nor_the_one_that_appears(sized, match):
    page = sized
    double_tap(page, "nav [value=controls]")
    for menu, opened in (("penalise", ".keys.wide button"), ("award_restart", "[value=corner_flick]")):
        double_tap(page, f"[data-team=away] [value={menu}]")
        expect(page.locator(opened).first).to_be_visible()
        assert decided(match) == []
        tap(page, "Go back")
    double_tap(page, "[data-team=home] .primary")
    expect(page.locator("#score")).to_have_text("1–0")
    double_tap(page, "#undo")
    expect(page.locator("#toast")).to_contain_text("Undone: Goal · Rossi")
    double_tap(page, "#whistle")
    expect(page.locator("#whistle")).to_have_text("Play")
    assert decided(match) == ["award_goal", "undo", "stop"]


def test_back_free_flick_and_penalty_have_keys_and_a_restart_is_placed_by_a_tap(sized, match):
    page = sized
    match.show(ball(615, 200))  # out of play, so it says nothing of a free-flick's place
    tap(page, "Controls")
    tap(page, "Free-flick…", "[data-team=away]")
    expect(page.get_by_role("button", name="Give it")).to_be_disabled()
    page.locator("#panel .pitch").tap(trial=True)
    cloth = box_of(page, "#panel rect.cloth")
    page.touchscreen.tap(cloth["x"] + 0.4 * cloth["width"], cloth["y"] + 0.25 * cloth["height"])
    expect(page.locator(".incident.place")).to_have_count(1)
    assert cut(page, "#panel button") == []
    tap(page, "Give it")
    expect(page.locator(".side.away .possession")).to_have_text("Free-flick")
    x, y = match.state()["play"]["spot"]
    assert abs(x + 120) < 8 and abs(y - 200) < 8

    for key, told in (("Penalty", "Penalty-flick · Rossi"), ("Back", "Back · Rossi")):
        tap(page, "Controls")
        tap(page, key, "[data-team=home]")
        expect(page.locator("#toast")).to_have_text(told)

    tap(page, "Controls")
    tap(page, "Offence…", "[data-team=home]")
    keys = page.locator(".keys.wide button > span")
    expect(keys.first).to_contain_text("Foul")
    assert len({*keys.all_text_contents()}) == keys.count()
    page.get_by_role("searchbox").fill("back")
    expect(keys.first).to_contain_text(re.compile("block-flick.*back"))
    page.get_by_role("searchbox").fill("foul")
    keys.first.tap()
    expect(page.get_by_text("Tap the place on the pitch.")).to_be_visible()


def test_a_shot_is_corrected_in_place_and_an_undo_that_voids_others_asks_first(sized, match):
    page = sized
    to_shoot_out(match, "gmg")
    rows = open_decisions(page)
    miss = rows.filter(has_text="Shot missed")
    miss.get_by_role("button", name="Undo").tap()
    expect(page.get_by_role("alertdialog").locator("li")).to_have_text(["Shoot-out · Goal · Rossi: cancelled"])
    assert cut(page, "#question :is(p, li, button)") == []
    page.go_back()
    expect(page.get_by_role("alertdialog")).to_have_count(0)
    assert "undo" not in decided(match)

    miss.get_by_role("button", name="Correct…").tap()
    tap(page, "Goal", "#panel .content > .group")
    expect(page.locator(".side.away .shots")).to_have_text("✓")
    assert [shot["scored"] for shot in match.state()["shots"]] == [True] * 3
    rows = open_decisions(page)
    expect(rows.nth(1)).to_contain_text("Goal · BianchiShoot-out · Shot 2 · Corrected")

    rows.nth(1).get_by_role("button", name="Undo").tap()
    tap(page, "Go ahead")
    expect(rows.first).to_contain_text("No longer has any effect")
    expect(page.locator("#decisions .undone")).to_have_count(2)
    rows.nth(1).get_by_role("button", name="Redo").tap()
    expect(page.locator("#decisions .undone")).to_have_count(0)
    assert [shot["scored"] for shot in match.state()["shots"]] == [True] * 3


def test_a_goal_in_place_of_an_undone_miss_leaves_the_list_the_score_and_the_sheet_agreeing(sized, match):
    page = sized
    to_shoot_out(match, "gmg")
    open_decisions(page).filter(has_text="Shot missed").get_by_role("button", name="Undo").tap()
    tap(page, "Go ahead")
    expect(page.locator("#decisions .undone")).to_have_count(2)
    tap(page, "Decide")
    tap(page, "Goal", "#panel [data-team=away]")
    expect(page.locator(".side.away .shots")).to_have_text("✓")
    open_decisions(page)
    standing = page.locator("#decisions li:not(.undone) .text", has_text=re.compile("Goal|Shot"))
    expect(standing).to_have_text(["Goal · Bianchi", "Goal · Rossi"])
    expect(page.locator(".side.home .shots")).to_have_text("✓")
    expect(second_page(page, f"{match.url}/sheet").locator(".shots tbody tr")).to_have_text(["Rossi✓", "Bianchi✓"])


@pytest.mark.parametrize(
    ("half", "fate", "score"), [("First half", "cancelled", "0–0"), ("Second half", "moves to “First half”", "1–1")]
)
def test_undoing_the_start_of_a_half_says_what_becomes_of_its_goals(sized, match, half, fate, score):
    page = sized
    for step in ("end_period", "start_period") * (half == "Second half"):
        match.tap(step)
    for team in ("home", "away"):
        match.tap("award_goal", team=team)
    open_decisions(page).filter(has_text=f"Start period · {half}").get_by_role("button", name="Undo").tap()
    listed = [re.compile(rf"{half} 0:\d\d · Goal · {name}: {fate}") for name in ("Rossi", "Bianchi")]
    expect(page.get_by_role("alertdialog").locator("li")).to_have_text(listed)
    assert "undo" not in decided(match) and cut(page, "#question :is(p, li, button)") == []
    tap(page, "Go ahead")
    voided = ["Goal · Bianchi", "Goal · Rossi"] * (fate == "cancelled")
    expect(page.locator("#decisions .undone .text")).to_have_text([*voided, "Start period"])
    expect(page.locator("#score")).to_have_text(score)


def test_a_new_match_request_that_is_resent_leaves_another_devices_match_alone(sized, match):
    page, sent, before = sized, [], len(match.ask("GET", "/matches").json)

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        if len(sent) > 1:
            return route.continue_()
        match.ask("POST", "/matches", sent[0])
        match.new_match(home="Verdi", away="Neri")  # from another device, before this one tries again
        match.tap("start_period")
        match.tap("award_goal", team="away")
        return route.abort()

    tap(page, "Matches")
    tap(page, "New match")
    page.get_by_label("Home", exact=True).fill("Gialli")
    page.route("**/matches", lose_the_first_answer)
    with page.expect_response("**/matches") as resent:
        tap(page, "Set up this match")
    page.unroute("**/matches")
    assert (resent.value.ok, sent[1]) == (True, sent[0])
    expect(page.locator("#panel")).to_be_hidden()
    expect(page.locator("#scorebar")).to_contain_text(re.compile("First halfVerdi.*0–1.*Neri"))
    tap(page, "Matches")
    expect(page.locator("#matches li")).to_have_count(before + 2)
    expect(page.locator("#matches li").first).to_contain_text(re.compile("Verdi 0–1 Neri.*This match", re.IGNORECASE))
    expect(page.locator("#matches li").nth(1)).to_contain_text("Gialli 0–0")


def test_rows_have_times_and_a_card_and_the_cameras_goal_can_be_corrected(sized, match):
    page = sized
    match.tap("set_mode", mode="auto")
    match.play(move := Move(0).line_up())
    match.play(move.kick_off().shift(9, 370, 0).pass_(8, 400).play(9).cross(611, 0, goal=True))
    match.tap("set_clock", played_s=200)
    match.tap("book", team="away", card="yellow")
    rows = open_decisions(page)
    expect(rows.first).to_contain_text(re.compile(r"Card · Yellow · BianchiFirst half 3:\d\d"))
    assert cut(page, "#decisions li:first-child :is(.text, small, button)") == []
    rows.first.get_by_role("button", name="Correct…").tap()
    tap(page, "Orange")
    expect(page.locator(".side.away .card")).to_have_text(["O"])
    open_decisions(page).filter(has_text="Seen by the camera").get_by_role("button").tap()
    tap(page, "Other team")
    expect(page.locator("#score")).to_have_text("0–1")
    open_decisions(page).filter(has_text="Goal · Bianchi").get_by_role("button", name="Undo").tap()
    expect(page.locator("#score")).to_have_text("1–0")


def test_a_redone_goal_is_listed_once_and_a_corrected_name_reaches_earlier_calls(sized, match):
    page, spectator = sized, second_page(sized, f"{match.url}/watch")
    match.tap("award_goal", team="home")
    expect(page.locator("#score")).to_have_text("1–0")
    tap(page, "Undo")
    expect(spectator.locator("#calls li")).to_have_count(1)
    tap(page, "Redo", "#toast")
    tap(page, "Matches")
    tap(page, "Names…")
    for label, text in {"Home": "Russo", "Competition": "Coppa", "Round": "Final", "Referee": "Verdi"}.items():
        page.get_by_label(label, exact=True).fill(text)
    tap(page, "Save")
    for each in (page, spectator):
        expect(each.locator("#calls .text")).to_have_text(["Goal for Russo", "Start of the first half"])
    spectator.goto(f"{match.url}/sheet")
    expect(spectator.locator(".details dd")).to_have_text(["Coppa", "Final", "Verdi"])


def test_a_goal_after_full_time_asks_first_and_an_ended_match_is_resumed(sized, match):
    page, first = sized, match.state()["id"]
    match.tap("award_goal", team="away")
    match.new_match(home="Neri", draw="stands")
    for step in ("start_period", "end_period") * 2:
        match.tap(step)
    expect(page.locator("#period")).to_have_text("Full time")
    tap(page, "Controls")
    for answer, score in (("Go back", 0), ("Go ahead", 1)):
        tap(page, "Goal", "[data-team=home]")
        tap(page, answer, "#question")
        until(page, lambda score=score: match.state()["score"]["home"] == score)
    expect(page.locator("#panel")).to_be_hidden()
    tap(page, "Matches")
    page.locator("#matches li", has_text="Rossi 0–1 Bianchi").first.get_by_role("button", name="Resume").tap()
    expect(page.locator("#scorebar")).to_contain_text("First halfRossi")
    expect(page.locator("#calls .text").first).to_have_text("Goal for Bianchi")
    assert match.state()["id"] == first


def test_a_red_card_asks_first(sized, match):
    tap(sized, "Controls")
    tap(sized, "Cards…", "[data-team=home]")
    for answer, over in (("Go back", False), ("Go ahead", True)):
        tap(sized, "Red")
        expect(sized.locator("#question")).to_contain_text("A red card ends the match")
        tap(sized, answer, "#question")
        until(sized, lambda over=over: match.state()["over"] == over)


def test_the_browsers_back_closes_a_panel_and_errors_are_plain_and_clear_themselves(sized, match):
    page = sized
    for keys in (["Controls", "Cards…"], ["Alerts"]):
        for key in keys:
            tap(page, key)
        page.go_back()
        expect(page.locator("#panel")).to_be_hidden()
    for key in ("Controls", "Cards…", "Red"):
        tap(page, key)
    for cover in ("#question", "#panel"):
        expect(page.locator(cover)).to_be_visible()
        page.go_back()
        expect(page.locator(cover)).to_be_hidden()
    assert page.url == f"{match.url}/"

    tap(page, "Matches")
    tap(page, "New match")
    page.get_by_label("Minutes a half").fill("ten")
    tap(page, "Set up this match")
    expect(page.locator("#toast.bad")).to_contain_text("minutes")
    assert not re.search("_|Not understood", page.locator("#toast").text_content())
    page.get_by_label("Minutes a half").fill("10")
    tap(page, "Set up this match")
    expect(page.locator("#period")).to_have_text("Warm-up")
    expect(page.locator("#panel")).to_be_hidden()  # the answer has come too
    assert page.locator("#toast").is_hidden()


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
def test_an_error_that_is_left_alone_clears_itself(page, table, screen):
    resize(page, *SCREENS[screen])
    page.clock.install()
    page.goto(table.url)
    tap(page, "Controls")
    tap(page, "Play", "#panel")
    expect(page.locator("#toast.bad")).to_have_text("Play has not been stopped")
    page.clock.fast_forward(9000)
    assert page.locator("#toast").is_hidden()


def test_keys_left_open_from_one_match_decide_nothing_in_the_next(referee, match):
    page = referee
    match.tap("award_goal", team="home")
    open_decisions(page).filter(has_text="Goal").get_by_role("button", name="Correct…").tap()
    expect(page.locator(".corrected")).to_be_visible()
    second = match.new_match()
    expect(page.locator("#panel")).to_be_hidden()

    match.tap("start_period")
    expect(page.locator("#period")).to_have_text("First half")
    tap(page, "Undo")
    redo = page.locator("#toast button").element_handle()
    match.new_match(home="Neri")
    expect(page.locator("#scorebar")).to_contain_text("Neri")
    expect(page.locator(".tap-cover")).to_have_count(0)
    with page.expect_response("**/decisions") as sent:
        redo.dispatch_event("click")  # on a slow machine the toast has hidden itself by now
    assert second in sent.value.url and sent.value.json()["error"] == "other_match"
