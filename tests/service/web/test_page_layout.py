"""What the pages show, and that it fits, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from service.capture.messages import CapturePhase
from tests.rules.moves import Move
from tests.rules.positions import away, ball, home
from tests.service.web.shared_pages import cut, resize, second_page, to_shoot_out
from tests.service.web.test_page import tap

SIZES = [(1180, 820), (820, 1180), (390, 720), (360, 560)]
ALWAYS_WHOLE = "#lights > :not([hidden]) :is(h2, strong), #shootable p, .name bdi, #subject > *"
OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll("#stage :is(.name, .end, .ball)")].map(
    (each) => [each.textContent || "ball", each.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const pairs = boxes.flatMap((a, n) => boxes.slice(n + 1).map((b) => [a, b]));
  return pairs.filter(([[, a], [, b]]) => meet(a, b)).map(([[a], [b]]) => [a, b]);
}"""


def assert_whole(page, selector):
    for size in SIZES:
        resize(page, *size)
        assert cut(page, selector) == [], size


@pytest.mark.parametrize("language", ["en", pytest.param("it", marks=pytest.mark.slow)])
def test_nothing_is_cut_under_a_notice_with_a_call_waiting_or_a_piece_to_put_back(referee, match, language):
    page, names = referee, {"home": "Massimiliano Bolognino", "away": "Pierfrancesco Mastrangelo"}
    match.ask("PUT", f"/matches/{match.state()['id']}/names", names)
    page.goto(f"{match.url}/?lang={language}")
    match.tap("set_possession", team="home")
    move = match.play(Move(200, home(170, 0), away(-300)).pass_(1, 400))
    expect(page.locator("[data-notice=sound]")).to_be_visible()
    expect(page.locator("#shootable")).to_have_attribute("data-verdict", "yes")
    assert_whole(page, f"{ALWAYS_WHOLE}, .notice:first-child > *, #calls li:first-child .text")

    match.play(move.shift(1, 370).play(1).cross(611, 0, goal=True))
    expect(page.locator("#accept")).to_be_enabled()
    assert_whole(page, f"{ALWAYS_WHOLE}, #calls li:first-child .text, #answers button")

    match.tap("dismiss", call=match.state()["open"][-1]["id"])
    match.tap("award_restart", restart="free_flick", team="home", near=[100, 50])
    match.show(ball(112, 50))
    expect(page.locator(".magnifier")).to_be_visible()
    assert_whole(page, f"{ALWAYS_WHOLE}, #guide :is(h2, li), #calls li:first-child time")


def test_labels_cover_neither_each_other_nor_the_ball(referee, match):
    page = referee
    match.tap("set_possession", team="home")
    tap(page, "Distance")
    for x, y in ((420, 0), (560, 370)):
        crowd = [away(x - 25 * (n % 3) - 24, y - 24 * (n // 3) + 12, number=11 + n) for n in range(6)]
        match.show(ball(x, y), *crowd, home(x + 25, y), home(x + 25, y - 24, number=2))
        expect(page.locator(f"#stage [transform='translate({x} {-y})']")).to_have_count(1)
        for size in SIZES:
            resize(page, *size)
            assert (page.locator("#stage .name").count(), page.evaluate(OVERLAPS)) == (8, []), size
        tap(page, "Turn")
    for key in ("Turn", "Turn", "Distance"):
        tap(page, key)


def test_the_offside_light_is_for_the_attacker_only(sized, match):
    page = sized
    match.show(ball(0), home(450, 200), away(440), *(away(-200, 30 * n, number=20 + n) for n in range(9)))
    for attacker, answer, halos in (("home", "H1", 1), ("away", "Nobody", 0)):
        match.tap("set_possession", team=attacker)
        expect(page.locator("#offside strong")).to_have_text(answer)
        expect(page.locator(".offside-yes")).to_have_count(halos)


def test_every_page_names_a_shoot_outs_winner(sized, match):
    page, told = sized, "Winner: Bianchi, after a shoot-out of 0–3"
    to_shoot_out(match, "mgmgmg")
    expect(page.locator(".notice.good")).to_contain_text(told)
    assert cut(page, ".notice.good > *, .winner, .shots") == []
    tap(page, "Matches")
    expect(page.locator("#matches li").first).to_contain_text(told)
    other = second_page(page, f"{match.url}/watch")
    expect(other.locator(".notice.good")).to_have_text(told)
    other.goto(f"{match.url}/scoreboard")
    expect(other.locator(".side.away .winner")).to_be_visible()
    assert cut(other, ".name bdi, .winner") == []
    other.goto(f"{match.url}/sheet")
    expect(other.locator("#outcome")).to_have_text(told)
    expect(other.locator(".shots tbody tr")).to_have_text(["Rossi✗✗✗", "Bianchi✓✓✓"])


@pytest.mark.parametrize("goals_each", [pytest.param(4, marks=pytest.mark.slow), 15])
def test_a_long_sheet_prints_on_one_page(referee, match, goals_each):
    long = "Associazione Sportiva Dilettantistica Subbuteo Club Rossoblu"
    names = dict.fromkeys(("home", "away", "competition", "round", "referee"), long)
    match.ask("PUT", f"/matches/{match.state()['id']}/names", names)
    for team in ("home", "away"):
        for _ in range(goals_each):
            match.tap("award_goal", team=team)
        for card in ("warning", "yellow"):
            match.tap("book", team=team, card=card)
    to_shoot_out(match, "gg" * 11 + "gm")
    sheet = second_page(referee, f"{match.url}/sheet")
    expect(sheet.locator(".list tbody tr")).to_have_count(2 * goals_each + 4)
    assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format="A4"))) == 1
    assert sheet.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_spectators_see_no_technical_warning(sized, match):
    match.show(ball(0))
    spectator = second_page(sized, f"{match.url}/watch")
    expect(spectator.locator(".ball")).to_have_count(1)
    match.show(ball(0), phase=CapturePhase.CAMERA_LOST, warnings=("The cable is loose",))
    expect(sized.locator("[data-notice=camera_lost]")).to_be_visible()
    expect(spectator.locator("body.stale")).to_have_count(1)
    assert not re.search("amera|picture|cable", spectator.locator("body").inner_text())


def test_a_browser_older_than_safari_16_is_told_so(referee, match):
    assert referee.locator("#old-browser").count() == 0
    old = referee.context.new_page()
    old.add_init_script("CSS.supports = (feature) => feature !== 'container-type'")
    old.route("**/referee.js", lambda route: route.abort())  # such a browser may not run the modules at all
    old.goto(match.url)
    expect(old.get_by_role("alert")).to_contain_text(re.compile("needs Safari 16.*richiede Safari 16", re.DOTALL))


def test_a_goal_is_drawn_as_measured(referee):
    boxes = referee.evaluate("""async () => {
      const script = new URL("views/markings.js", document.querySelector("script[type=module]").src);
      const { markings, USUAL_PITCH } = await import(script);
      return markings({ ...USUAL_PITCH, goals: { left: null, right: { middle: 5, width: 130, depth: 42 } } })
        .filter((part) => part.matches(".goal"))
        .map((goal) => ["x", "y", "width", "height"].map((name) => Number(goal.getAttribute(name))));
    }""")
    assert boxes == [[-660, -62.5, 60, 125], [600, -70, 42, 130]]
