"""One table and one browser window for a whole module of tests, each of which gets a new match."""

import pytest
from playwright.sync_api import expect

from service.web.shell import serve_page_files
from tests.service.web.table_bench import Bench

SCREENS = {"tablet": (1180, 820), "phone": (360, 560)}
# Returns the text of whatever is cut, by its own box, by a box round it or by the screen, or lies under something else.
CUT = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
  if (!each.checkVisibility({ visibilityProperty: true })) return true;
  const text = document.createRange();
  text.selectNodeContents(each);
  const box = text.getBoundingClientRect(), slack = 0.3 * parseFloat(getComputedStyle(each).fontSize);
  const outside = (frame) => box.left < frame.left - 1 || box.right > frame.right + 1
    || box.top < frame.top - slack || box.bottom > frame.bottom + slack;
  const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let around = each; around; around = around.parentElement)
    if (getComputedStyle(around).overflow !== "visible" || around.matches("button, .light, .side"))
      frames.push(around.getBoundingClientRect());
  const top = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const covered = top.find((other) => !other.matches(".tap-cover"));
  return box.width > 0 && (frames.some(outside) || !(each.contains(covered) || covered.contains(each)));
}).map((each) => each.textContent)"""


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("async () => { for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame) }")


def cut(page, selector):
    assert page.locator(selector).count(), selector
    return page.evaluate(CUT, selector)


def double_tap(page, key):
    """Taps twice, 0.15 s apart by the page's clock, however slow this machine is."""
    key = page.locator(key).first
    key.tap(trial=True)
    box = key.bounding_box()
    page.evaluate("""() => {
      const later = window.setTimeout;
      window.setTimeout = (action, ms) => ms === 500 ? held.push(action) : later(action, ms);
      window.held = [];
      window.release = () => { window.setTimeout = later; held.forEach((action) => action()); };
    }""")
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(150)
    page.evaluate("release()")


@pytest.fixture(scope="module")
def shared_table(tmp_path_factory):
    table = Bench(tmp_path_factory.mktemp("table"))
    serve_page_files(table._server.config.app, "desk")  # as the desk link would
    yield table
    table.close()
    assert table.session.failure is None


@pytest.fixture(scope="module")
def shared_page(browser, shared_table):
    context, faults = browser.new_context(has_touch=True), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(error.error))
    page = context.new_page()
    page.faults = faults
    yield page
    context.close()


@pytest.fixture
def match(shared_table):
    """The shared table, in the first half of a new match between Rossi and Bianchi."""
    shared_table.new_match(home="Rossi", away="Bianchi", draw="shoot_out")
    shared_table.tap("start_period")
    return shared_table


@pytest.fixture
def referee(shared_page, match):
    """The referee's page on that match, on a phone."""
    page = shared_page
    page.set_viewport_size(dict(zip(("width", "height"), SCREENS["phone"], strict=True)))
    if page.url != f"{match.url}/":
        page.goto(match.url)
    page.keyboard.press("Escape")
    expect(page.locator("#calls li")).to_have_count(1)
    expect(page.locator("#period")).to_have_text("First half")
    yield page
    page.unroute_all(behavior="ignoreErrors")
    for other in page.context.pages[1:]:
        other.close()
    faults, page.faults[:] = [*page.faults], []
    assert not faults


@pytest.fixture(params=["phone", pytest.param("tablet", marks=pytest.mark.slow)])
def sized(request, referee):
    """The referee's page, at each size in turn."""
    resize(referee, *SCREENS[request.param])
    return referee


def second_page(page, address):
    """Opens another window. With a tab, the one behind would be drawn once a second, and each tap would wait for it."""
    with page.context.expect_page() as opened:
        page.evaluate("void open('about:blank', '', 'popup,noopener')")
    other = opened.value
    other.set_viewport_size(page.viewport_size)
    other.goto(address)
    return other


def to_shoot_out(table, shots=""):
    """Ends both halves level. `shots` has a letter for each shot from home's first: g for a goal, m for a miss."""
    for step in ("end_period", "start_period", "end_period", "start_period"):
        assert table.tap(step).status == 200
    for n, shot in enumerate(shots):
        assert table.tap({"g": "award_goal", "m": "missed"}[shot], team=("home", "away")[n % 2]).status == 200
