"""The pages in a real browser, with a scripted camera."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from rules.values.pitch import End
from rules.values.position import BlindSpot, Role
from service.capture.messages import CapturePhase, CloseUpRequest, PreviewPicture
from service.web.shell import PAGES
from tests.rules.moves import Move
from tests.rules.positions import away, ball, figure, home, without
from tests.service.web.table_bench import KITTED, MARKUP, camera_status, jpeg

SIZES = {"tablet": (1180, 820), "upright tablet": (820, 1180), "phone": (360, 560), "sideways phone": (844, 390)}
SHOOTABLE, GOAL, CLOSE, OUT, CHIME, TROUBLE = 1568, 784, 523, 880, 1047, 698  # the first note of each tone
NO_GOAL, TIME = 1175, 2093
SCREENS = (  # the keys that lead to each, and what then shows
    ("nav [value=controls]", "[data-team]"),
    ("nav [value=controls]", "[value=penalise]", ".keys.wide button"),
    ("nav [value=controls]", "[value=free_flick]", ".screen.cloth"),
    ("nav [value=controls]", "[value=decisions]", "#decisions"),
    ("nav [value=alerts]", "[data-alert]"),
    ("nav [value=setUp]", "#advice"),
    ("nav [value=setUp]", "[value=teams]", ".screen.cloth"),
    ("nav [value=setUp]", "[value=check]", "#spots"),
    ("nav [value=setUp]", "[value=device]", ".gauges div"),
    ("nav [value=setUp]", "[value=share]", ".qr"),
    ("nav [value=matches]", "#matches li"),
    ("nav [value=matches]", "#panel .primary", "#panel form"),
)
MISFITS = """() => [...document.querySelectorAll("button, input, a")].filter((each) => {
  const box = each.getBoundingClientRect();
  const shown = each.checkVisibility({ visibilityProperty: true });
  const scrolls = each.closest(".content, aside, #overview");
  const off = box.left < 0 || box.right > innerWidth || (!scrolls && box.bottom > innerHeight);
  const spills = each.tagName !== "INPUT" && each.scrollWidth > each.clientWidth + 2;
  return shown && (box.width < 47.9 || box.height < 47.9 || off || spills);
}).concat([...document.querySelectorAll("#lights :is(h2, strong), h1:has(+ .choice), .notice")].filter(
  (each) => each.scrollWidth > each.clientWidth,
)).map((each) => each.textContent || each.outerHTML)"""


def tap(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).first.tap()


def box_of(page, piece):
    """The pieces are redrawn all the time, so one is found and measured in a single step."""
    return page.evaluate("(piece) => document.querySelector(piece)?.getBoundingClientRect().toJSON()", piece)


def touch(page, piece):
    if box := box_of(page, piece):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def until(page, condition):
    """Playwright's own wait needs `eval`, which the pages forbid."""
    for _ in range(1200):
        if condition() if callable(condition) else page.evaluate(condition):
            return
        page.wait_for_timeout(50)
    raise AssertionError(condition)


def listen(page):
    """Turns the sound on, and waits until the words have been fetched."""
    tap(page, "Alerts")
    expect(page.locator("#sound-state")).to_have_text("This page may play sound.")
    until(page, f"decoded >= {len([*PAGES.glob('voice/en-*')])}")
    tap(page, "Alerts")


def sounds(page):
    heard = page.evaluate("heard.splice(0)")
    return heard[:1] + [each for each in heard[1:] if each == "word"]


def test_verdicts_come_with_margins_or_reasons(page, table):
    page.goto(table.url)
    table.show(ball(312.4), home(450, 200), away(440))
    expect(page.locator("#shootable")).to_contain_text("Too close0.4 ± 0.3 mm inside the area")
    expect(page.locator("#offside strong")).to_have_text("H1")
    expect(page.locator(".offside-line")).to_have_attribute("x1", "450")
    expect(page.locator(".distance-ring")).to_have_attribute("r", "101")
    for turned in (
        lambda h, a: h["y"] < a["y"] - 50,
        lambda h, a: h["x"] > a["x"] + 50,
        lambda h, a: h["y"] > a["y"] + 50,
    ):
        until(page, lambda turned=turned: turned(*(box_of(page, f".{t} .base") for t in ("home", "away"))))
        tap(page, "Turn")
    until(page, "document.querySelector('.pitch > g').getAttribute('transform') === 'rotate(270)'")

    touch(page, ".home .base")
    expect(page.locator("#panel")).to_contain_text("Offside positionYes10.0 ± 0.4 mm past the line")
    expect(page.locator(".close-up img")).to_have_js_property("naturalWidth", 800)
    assert [(type(each), each.condition, each.figure) for each in table.errands] == [(CloseUpRequest, "offside", 1)]
    tap(page, "Close")

    table.show(ball(0), home(450), away(440), blind_spots=(BlindSpot(500, 560, 0, 90),))
    expect(page.locator("#offside strong")).to_have_text("Cannot see")
    table.show(ball(630))
    expect(page.locator("#in_goal strong, #out strong")).to_have_text(["Yes", "–"])
    table.show(ball(0), pitch=without("shooting_lines", *End))
    expect(page.locator("#shootable")).to_contain_text("Cannot seeA line was not found")
    table.play(Move(0, home(-30, 0)).pass_(1, -400))
    expect(page.locator("#shootable")).to_contain_text("NoIn the attacker's own half")
    table.show(ball(400), phase=CapturePhase.INTERRUPTED)
    expect(page.get_by_role("alert")).to_contain_text("The picture has stopped")
    expect(page.locator("#shootable strong")).to_have_text("Cannot see")


def test_only_sure_calls_of_the_chosen_kinds_are_spoken(page, table):
    def play(move, words):
        table.play(move)
        expect(page.locator("#calls li").first).to_contain_text(words)
        return sounds(page)

    page.goto(table.url)
    expect(page.get_by_role("alert")).to_contain_text("Sound is off")
    listen(page)
    move = table.play(Move(200, home(170, 0), away(-300)))
    assert play(move.pass_(1, 400), "Shootable") == [SHOOTABLE, "word"]
    expect(page.locator(".side.home .pip.used")).to_have_count(1)
    assert play(move.shift(1, 370).play(1).cross(611, 0, goal=True), "Goal for home") == [GOAL, "word"]
    expect(page.locator("#score")).to_have_text("0–0")
    tap(page, "Dismiss")
    expect(page.locator("#calls li").first).to_contain_text("dismissed")

    buzzes = page.evaluate("buzzes")
    assert play(move.wait(5).lift().put(100, 399).play(1).roll((120, 300)).cross(150, 411), "Out") == []
    assert page.evaluate("buzzes") > buzzes
    assert play(move.wait(5).lift().put(400).play(1).cross(611, 0, goal=None), "referred") == [CLOSE]
    expect(page.locator("#call")).to_have_css("border-top-style", "dashed")

    tap(page, "Alerts")
    tap(page, "Sound", "[data-alert=out]")
    tap(page, "Off", "[data-alert=goal]")
    page.reload()
    listen(page)
    alert = (
        "async (kind) => (await import('/pages/web/views/alerts.js')).alertToCall("
        "{kind, verdict: 'yes', words: {en: ''}})"
    )
    assert [page.evaluate(alert, kind) or sounds(page) for kind in ("out", "goal", "foul")] == [[OUT, "word"], [], []]


def test_no_goal_and_the_end_of_a_half_are_said_aloud_by_default(page, table):
    page.goto(table.url)
    listen(page)
    table.play(Move(260, home(230, 0), away(-300)).play(1).roll(330, 400, 470, 540).cross(611, 0, goal=True))
    expect(page.locator("#calls li").first).to_contain_text("No goal")
    assert sounds(page) == [NO_GOAL, "word"]
    table.tap("start_period")
    table.tap("set_clock", played_s=899.5)
    expect(page.locator("#calls li").first).to_contain_text("End of the first half")
    assert sounds(page) == [TIME, "word"]


def test_how_much_is_called_is_chosen_for_a_new_match_and_changed_during_it(page, table):
    page.goto(table.url)
    page.locator("nav [value=matches]").tap()
    for name in ("New match", "Lines, goals and offside"):
        tap(page, name, "#panel")
    page.locator("#panel form .primary").tap()
    until(page, lambda: table.state()["scope"] == "lines")
    table.tap("start_period")
    move = table.play(Move(-200, home(-230, 0), away(300)))
    table.tap("set_possession", team="home")
    for x in (-160, -120, -80, -40):
        table.play(move.pass_(1, x))
    table.play(move.wait(3).pass_(1, 350))
    expect(page.locator("#calls li").first).to_contain_text("Shootable")
    expect(page.locator("#calls")).not_to_contain_text("Fourth")

    page.locator("nav [value=controls]").tap()
    tap(page, "Everything", "#panel")
    expect(page.locator("#subject")).to_contain_text("What to call · Everything")
    for x in (380, 400):
        table.play(move.pass_(1, x))
    expect(page.locator("#calls")).to_contain_text("Fourth")


def test_a_silent_socket_shows_within_three_seconds_and_each_missed_call_comes_once(page, table):
    silent, relayed = set(), []

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: silent or relayed.append(socket.send(message)))

    def told():
        return "Not connected" in page.get_by_role("alert").text_content()

    page.clock.install()
    page.route_web_socket(re.compile("/live"), relay)
    page.goto(table.url)
    table.tap("start_period")
    expect(page.locator("#calls li")).to_have_count(1)
    listen(page)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 600)  # from here, the page's time is the test's to give
    relayed.clear()
    # That jump starts a poll. Its late answer would end the silence, so wait until a socket has taken over.
    until(page, lambda: page.clock.run_for(100) or (len(relayed) > 1 and not told()))
    silent.add(True)
    page.route("**/live?*", lambda route: route.abort() if silent else route.continue_())
    table.play(move := Move(0).line_up())
    table.play(move.kick_off().shift(9, 370, 0).pass_(8, 400).play(9).cross(611, 0, goal=True))
    table.play(move.wait(10))
    buzzes = page.evaluate("buzzes")
    assert not told()
    page.clock.run_for(2900)
    assert (told(), page.locator("#calls li").count()) == (True, 1)
    assert (page.evaluate("buzzes") - buzzes, sounds(page)) == (1, [])

    silent.clear()
    until(page, lambda: page.clock.run_for(100) or not told())
    expect(page.locator("#call")).to_have_text("Earlier: Goal for home")
    assert page.evaluate("heard").count(CLOSE) == 2 and sounds(page) == [CLOSE]  # one tone, and no stale word
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # as on waking from sleep
    table.tap("book", team="away", card="yellow")
    page.clock.resume()
    expect(page.locator("#calls .text")).to_have_text([re.compile("ellow"), "Goal for home", re.compile("Start")])
    assert sounds(page) == []


def test_a_bounced_or_retried_tap_counts_once(page, table):
    sent = []

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        table.tap(**sent[-1]) and route.abort() if len(sent) == 1 else route.continue_()

    table.tap("start_period")
    page.goto(table.url)
    page.route("**/decisions", lose_the_first_answer)
    expect(page.locator("#whistle")).to_have_text("Stop")
    tap(page, "Controls")
    page.locator("[data-team=away] .primary").evaluate("(key) => [key.click(), key.click()]")
    expect(page.locator("#toast")).to_have_text("Goal · Away")
    assert (len(sent) > 1, len({each["tap"] for each in sent}), table.state()["score"]["away"]) == (True, 1, 1)
    tap(page, "Undo")
    expect(page.locator("#score")).to_have_text("0–0")
    tap(page, "Redo", "#toast")
    expect(page.locator("#score")).to_have_text("0–1")


def test_a_match_is_refereed_by_hand_in_italian_and_names_stay_text(page, start):
    def control(*names, within="#panel"):
        tap(page, "Comandi")
        for name in names:
            tap(page, name, within)
            within = "#panel"
        expect(page.locator("#panel")).to_be_hidden()

    table = start(replace(KITTED, language="it", table_number=7))
    page.goto(table.url)
    expect(page.locator("#where")).to_have_text("Tavolo 7")
    tap(page, "Partite")
    tap(page, "Nuova partita")
    page.get_by_label("Casa").fill(MARKUP)
    tap(page, "Prepara questa partita")
    expect(page.locator(".side.home .name")).to_have_text(MARKUP)
    tap(page, "Inizia primo tempo")
    tap(page, "Comandi")
    tap(page, "Regola orologio…")
    page.get_by_label("Minuti giocati").fill("9")
    tap(page, "Regola orologio")
    expect(page.locator("#clock")).to_contain_text("9:")
    expect(page.locator("#panel")).to_be_hidden()
    control("Gol", within="[data-team=home]")
    table.show(ball(611, 300))
    control("Ripresa…", "Calcio d'angolo…", "Assegna", within="[data-team=away]")
    expect(page.locator(".side.away .possession")).to_have_text("Calcio d'angolo")
    control("Infrazione…", re.compile("^1.1.2 Miniatura accompagnata"), within="[data-team=away]")
    control("Cartellini…", "Giallo", within="[data-team=away]")
    expect(page.locator(".side.away .card")).to_have_text("G")
    control("Ritiro…", "Ritiro", within="[data-team=away]")
    expect(page.locator("#calls")).to_contain_text(f"Gol per {MARKUP}")

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Referto").tap()
    expect(opened.value.locator("#outcome")).to_have_text(f"Vincitore: {MARKUP}, a tavolino")
    expect(opened.value.locator(".signature")).to_have_text([MARKUP, "Ospiti", "Arbitro"])
    for route in ("watch", "scoreboard"):
        page.goto(f"{table.url}/{route}?lang=en")
        expect(page.locator("#scorebar")).to_contain_text(f"Full time{MARKUP}5–0")
        assert page.locator("button, input, img").count() == 0
    assert (
        page.evaluate("[document.body, document.documentElement].map((e) => getComputedStyle(e).backgroundColor)")
        == ["rgba(0, 0, 0, 0)"] * 2
    )


def test_outlines_turn_green_and_distance_and_keepers_wait_to_be_asked(page, table):
    page.goto(table.url)
    keeper = figure(22, None, 480, role=Role.KEEPER, keeps=End.RIGHT)
    table.show(ball(0), away(50, 0), keeper, home(200, lying=True))
    expect(page.locator("#guide li")).to_have_count(1)
    assert not page.locator("#distance").is_visible()
    tap(page, "Distance")
    expect(page.locator("#distance")).to_contain_text("A11: 61 ± 0.4 mm too near")
    expect(page.locator("#guide li")).to_have_count(2)

    table.tap("start_period")
    table.tap("award_restart", restart="free_flick", team="home", near=[100, 50])
    table.show(ball(112, 50))
    expect(page.locator("#guide")).to_contain_text("Ball: 12 mm to go ←")
    expect(page.locator(".magnifier .piece")).to_have_attribute("cx", "12")
    table.show(ball(104, 47))
    expect(page.locator("#guide")).to_contain_text("Ball: 5.0 mm to go ↖")
    tap(page, "Turn")
    expect(page.locator("#guide")).to_contain_text("Ball: 5.0 mm to go ↗")
    table.show(ball(101.5, 50))
    expect(page.locator(".target.there")).to_have_count(1)
    expect(page.locator(".magnifier .there")).to_be_visible()
    expect(page.locator("#guide h2")).to_have_text("All in place")


def test_a_watcher_becomes_the_referee_by_pin_or_by_qr_code(page, start):
    table = start(paired=True)
    page.goto(table.url)
    tap(page, "Start first half")
    for pin, seen in (("123", "#toast.bad"), (table.access.pin, "#panel[hidden]")):
        page.get_by_label("PIN").fill(pin)
        tap(page, "Pair", "#panel")
        expect(page.locator(seen)).to_be_attached()
    tap(page, "Start first half")
    expect(page.locator("#period")).to_have_text("First half")

    page.context.clear_cookies()
    page.goto("about:blank")
    page.goto(f"{table.url}/#key={table.access.key}")
    expect(page.get_by_role("alert")).to_contain_text("Sound is off")
    assert "key" not in page.url
    tap(page, "Stop")
    expect(page.locator("#clock-note")).to_have_text("stopped")

    tap(page, "Set-up")
    tap(page, "Share")
    expect(page.locator(".qr")).to_have_count(1)  # only the spectators', until the other is asked for
    assert table.access.pin[:4] + " " not in page.locator("#panel").inner_text()
    tap(page, "Show code and PIN")
    expect(page.locator(".pin")).to_contain_text(table.access.pin[4:])


def test_corners_are_dragged_and_advice_is_plain(page, table):
    table.show(ball(0), warnings=(MARKUP,))
    table.session.receive(camera_status(advice=("flicker",)))
    table.session.receive(PreviewPicture(jpeg()))
    page.goto(table.url)
    page.locator("nav .flagged").tap()
    expect(page.locator("#advice .bad")).to_have_text([re.compile("The lamps flicker"), MARKUP])
    tap(page, "Drag the corners")
    first, second = (page.locator(".handle circle").nth(n).bounding_box() for n in (0, 1))
    page.mouse.move(first["x"] + 20, first["y"] + 20)
    page.mouse.down()
    page.mouse.move(first["x"] + 20 + (second["x"] - first["x"]) / 4, first["y"] + 20)
    page.mouse.up()
    tap(page, "Use these corners")
    expect(page.locator("#toast")).to_have_text("Saved")
    (x, y), *others = table.session.config().settings.corners_px
    assert (abs(x - 500) < 4, y, others[0], table.restarts) == (True, 100, (1400, 100), 1)


def test_every_screen_fits_at_each_size_with_targets_of_48_pixels(page, start):
    def measure(*screen):
        for name, (width, height) in SIZES.items():
            page.set_viewport_size({"width": width, "height": height})
            misfits[language, screen, name] = page.evaluate(MISFITS)

    table = start(replace(KITTED, home_name="Associazione Sportiva Dilettantistica Rossa", away_name="W" * 60))
    table.play(Move(0).kick_off().shift(9, 370, 0).pass_(8, 400).play(9).cross(611, 0, goal=True))
    misfits = {}
    for language in ("en", "it"):
        page.goto(f"{table.url}/?lang={language}")
        expect(page.locator("#accept")).to_be_enabled()
        measure()
        page.locator("#tools button").first.tap()
        expect(page.locator(".upright")).to_have_count(int(language == "en"))
        measure("turned")
        for screen in SCREENS:
            page.keyboard.press("Escape")
            for key in screen[:-1]:
                page.locator(key).first.tap()
            expect(page.locator(screen[-1]).first).to_be_visible()
            measure(*screen)
        table.show(ball(0), phase=CapturePhase.INTERRUPTED)
        page.keyboard.press("Escape")
        expect(page.locator("#shootable")).to_have_attribute("data-verdict", "unseen")
        measure("no picture")
        table.show(ball(0))
    assert {where: found for where, found in misfits.items() if found} == {}
