"""What the pages ask, announce and warn of, in a real browser."""

import ast
import inspect
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from calibration.fit import warnings
from service.capture.messages import CapturePhase
from tests.rules.moves import Move
from tests.rules.positions import away, ball, home
from tests.service.web.shared_pages import second_page
from tests.service.web.table_bench import KITTED, MID_PLAY
from tests.service.web.test_page import CHIME, TROUBLE, listen, sounds, tap, until
from vision.estimator import KITS_WARNING
from vision.scale import mistyped_warning


def test_turning_sound_on_says_no_verdict_and_the_page_asks_once_a_day_whether_it_was_heard(page, table):
    page.goto(table.url)
    page.evaluate("window.made = 0; AudioContext = class extends AudioContext { number = ++made }; 0")
    page.get_by_text("Turn on sound").dispatch_event("touchend")
    assert page.evaluate("made") == 0  # or the notice could change before the click came
    tap(page, "Turn on sound")
    expect(page.get_by_role("alert")).to_contain_text("set auto-lock to Never")
    tap(page, "Chime")
    until(page, "heard.length")
    assert sounds(page) == [CHIME]
    tap(page, "I hear it")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Sound is off")
    listen(page)
    expect(page.locator("#notices")).to_be_empty()


@pytest.mark.parametrize("phase", [CapturePhase.INTERRUPTED, CapturePhase.CAMERA_LOST])
def test_a_picture_that_stops_in_play_can_be_heard(page, table, phase):
    table.tap("start_period")
    table.show(ball(0))
    page.goto(table.url)
    listen(page)
    tap(page, "Alerts")
    tap(page, "Sound", "[data-alert=trouble]")
    table.show(ball(0), phase=phase)
    expect(page.locator(f"[data-notice={phase}]")).to_be_visible()  # over an open panel too
    assert sounds(page) == [TROUBLE]


def test_goal_does_not_wait_for_the_word_shootable(page, table):
    starts = """async (kinds) => {
      const { playSound } = await import("/pages/web/lib/sound.js");
      const [times, start] = [[], AudioBufferSourceNode.prototype.start];
      AudioBufferSourceNode.prototype.start = (when) => times.push(when);
      kinds.forEach((kind) => playSound(kind));
      AudioBufferSourceNode.prototype.start = start;
      return times;
    }"""
    page.goto(table.url)
    listen(page)
    _, first_goal, shootable, goal, offside = page.evaluate(starts, ["goal", "goal", "shootable", "goal", "offside"])
    goal_tone_s, shootable_tone_s = 0.49, 0.11
    assert abs((goal - goal_tone_s) - (shootable - shootable_tone_s)) < 0.001 < shootable - first_goal
    assert offside > goal + 0.4


def test_guessed_ends_are_confirmed_or_swapped_with_one_tap(page, start):
    for answer, home_end in (("Yes", "left"), ("Swap ends", "right")):
        table = start(replace(KITTED, home=None, away=None))
        table.new_match()
        table.play(Move(400, *MID_PLAY))
        page.goto(table.url)
        expect(page.locator("[data-notice=ends_guessed]")).to_contain_text("Does ● Home defend the goal ←?")
        expect(page.locator("#shootable")).to_contain_text("if that goal is the one attacked")
        tap(page, answer, "[data-notice=ends_guessed]")
        expect(page.locator("[data-notice=ends_guessed]")).to_have_count(0)
        assert (table.state()["home_end"], table.state()["ends_from"]) == (home_end, "given")


def test_a_referred_goal_has_no_green_light_and_spectators_hear_of_it_once_it_is_given(page, table):
    table.tap("start_period")
    spectator = second_page(page, f"{table.url}/watch")
    expect(spectator.locator("#calls li")).to_have_count(1)
    page.goto(table.url)
    table.play(Move(400, home(370, 0)).play(1).cross(611, 0, goal=None))
    expect(page.locator("#subject strong")).to_have_text("Goal for home?")
    expect(page.locator("#shootable")).to_contain_text("The ball may be out of play")
    expect(spectator.locator(".ball")).to_have_count(1)
    assert (spectator.locator("#call").text_content(), spectator.locator("#calls li").count()) == ("", 1)
    tap(page, "Accept")
    expect(spectator.locator("#call")).to_have_text("Goal for home")
    expect(spectator.locator("#calls .text").first).to_have_text("Goal for home")


def test_an_offence_that_waits_marks_its_place_and_its_offender(page, table):
    table.play(Move(0, home(-60, 0), away(-30, 0)).flick(1).knock(1, 11).strike(1))
    page.goto(table.url)
    expect(page.locator("#subject")).to_contain_text("Foul")
    expect(page.locator(".accused")).to_have_attribute("data-id", "1")
    expect(page.locator(".incident")).to_have_count(1)
    tap(page, "Dismiss")
    expect(page.locator(".accused, .incident")).to_have_count(0)


def test_a_tap_that_goes_unanswered_says_so(page, table):
    held = []
    page.goto(table.url)
    page.route("**/decisions", lambda route: held.append(route))
    tap(page, "Start first half")
    expect(page.locator("#toast")).to_have_text("Sending…")
    page.unroute("**/decisions")
    expect(page.locator("#period")).to_have_text("First half")
    expect(page.locator("#toast")).to_be_hidden()


def test_every_warning_of_the_calibration_is_reworded_for_the_tablet(page, table):
    def sample(part):
        fillings = {"kind": "goal line", "_signed(end)": "negative", "_signed(side)": "positive"}
        return part.value if isinstance(part, ast.Constant) else fillings.get(ast.unparse(part.value), "12")

    told = [node.value for node in ast.walk(ast.parse(inspect.getsource(warnings))) if isinstance(node, ast.Yield)]
    texts = [KITS_WARNING, warnings.PART_IN_VIEW, mistyped_warning(0.07, []), mistyped_warning(-0.07, [])]
    texts += ["".join(map(sample, getattr(each, "values", [each]))) for each in told]
    reword = "async (texts) => texts.map((await import('/pages/web/lib/calibration-warnings.js')).warningText)"
    page.goto(f"{table.url}/?lang=it")
    assert len(texts) > 10 and not {*texts} & {*page.evaluate(reword, texts)}
    page = page.context.new_page()  # leaving the first while it loads would fail its requests
    page.goto(f"{table.url}/?lang=en")
    assert [text for text in page.evaluate(reword, texts) if "--" in text or "tive " in text] == []
