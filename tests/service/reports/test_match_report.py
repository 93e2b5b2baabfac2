"""report.html in a real browser, opened from disk, and the videos and spreadsheets beside it."""

import csv
import io
import re
import shutil

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from rules.values.calls import Kind
from service.reports import match_page
from service.reports.match_record import read_match
from service.reports.page_files import PageFiles
from service.reports.report_files import current_review
from service.reports.review import Review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.spreadsheets import write_calls
from service.reports.statistics_table import TimeWindow, statistics
from service.reports.words import Words
from service.settings import Settings
from service.storage.evidence import open_evidence
from tests.service.attack import AWAY_NAME, HOME_NAME, OPTIONS, SECONDS
from tests.service.films import calls
from tests.service.reports.matches import HOME, MATCH, RELEASE, made, record_of, reviewed, shifted
from tests.service.web.shared_pages import SCREENS, double_tap, resize, second_page


def page_of(match, media=()):
    return match_page.match_page(match, PageFiles(dict(media)))


def report_at(folder, calls=MATCH, review=None):
    (path := folder / "report.html").write_text(page_of(reviewed(calls, review)), encoding="utf-8")
    return path


def rule(page, card, ruling):
    page.click(f"#{card} button[value={ruling}]")


def rows_shown(page):
    rows = page.locator("#window-0 [data-row]").all()
    return {row.get_attribute("data-row"): tuple(row.locator("td").all_text_contents()) for row in rows}


def saved_copy(page, path):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(path)
    return path


@pytest.fixture
def read(browser):
    """Each reader has a browser of their own, with no network. A page `beside` another is a second window."""
    faults, pages = [], []

    def open_page(path, beside=None, **how):
        pages.append(page := second_page(beside, "about:blank") if beside else browser.new_page(offline=True, **how))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("data:", "blob:", path.as_uri())) or faults.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


def test_the_report_shows_the_match_and_plays_its_goal(read, attack):
    page = read(attack.results / "report.html", viewport={"width": 360, "height": 740})
    assert page.title() == f"{HOME_NAME} v {AWAY_NAME}: 1-0"
    expect(page.locator("#away-name")).to_have_text(AWAY_NAME)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expected = {"possession": ("100%", "0%"), "shots": ("1", "0"), "flicks": ("2", "0"), "accuracy": ("100%", "\u2013")}
    assert rows_shown(page).items() >= expected.items()
    assert page.locator(".team.home .heat").count() > 0
    shot = page.locator(".shot[data-outcome=goal]")
    assert [float(shot.get_attribute(name)) for name in ("cx", "cy")] == pytest.approx([370, -30], abs=3)
    expect(page.locator(".grade")).to_contain_text("Good.")

    page.click("label[for=show-all]")
    assert page.locator("#cards .call:has(img)").count() == len(calls(attack.results))
    goal = page.locator(".call[data-kind=goal]")
    goal.scroll_into_view_if_needed()
    expect(goal).to_contain_text(
        re.compile(r"mm clear over the goal line.*Shot from 5[78] mm inside.*Rule 7\.1\.1.*whole ball", re.S)
    )
    expect(goal.locator(".scene img")).to_have_js_property("naturalWidth", 540)
    if not page.evaluate("document.createElement('video').canPlayType('video/mp4; codecs=avc1.64001f')"):
        pytest.skip("this build of Chromium has no H.264")
    goal.locator(".scene summary").click()
    expect(goal.locator("video")).to_have_js_property("videoWidth", 540, timeout=60_000)
    expect(goal.locator("video")).not_to_have_js_property("currentTime", 0, timeout=60_000)


def test_a_reader_settles_the_score_and_passes_it_on(read, tmp_path):
    page = read(report_at(tmp_path))
    assert (page.title(), page.is_visible("#unsaved")) == ("Home v Away: 2-1, one to review", False)
    rule(page, "call-5", "goal")
    assert (page.inner_text("#score"), page.is_visible("#open")) == ("2\u20132", False)
    expect(page.locator("#unsaved")).to_contain_text("This file, and anyone you send it to, lacks them")
    rule(page, "call-0", "no_goal")
    rule(page, "call-3", "goal")
    rule(page, "call-6", "overruled")
    assert [page.inner_text(f"#call-{n} h3") for n in (0, 3)] == ["No goal", "Goal for home"]
    assert [page.is_visible(f".shot[data-card=call-{n}]") for n in (0, 3)] == [False, True]
    page.once("dialog", lambda dialog: dialog.accept("<b>Hand</b> on the ball"))
    page.click("#call-2 [name=note]")
    page.click("#add")
    page.select_option("select", "away")
    for time in ("11:00", "7", "2:30.9"):  # only the last is a time in this recording
        page.fill("[name=time]", time)
        page.press("[name=time]", "Enter")
    assert page.locator(".scorers.away li").all_inner_texts() == ["2:30", "3:20", "8:20"]
    page.reload()
    assert (page.title(), page.inner_text("#amended")) == ("Home v Away: 2-3", "six changes by a reader")

    copy = saved_copy(page, tmp_path / "copy.html")
    assert read(copy, java_script_enabled=False).inner_text("#score") == "2\u20133"
    friend = read(copy)
    assert (friend.inner_text("#call-2 .note"), friend.is_visible("#reset")) == ("<b>Hand</b> on the ball", False)
    friend.click("[data-added] [name=remove]")
    assert friend.title() == "Home v Away: 2-2"
    friend.once("dialog", lambda dialog: dialog.accept())
    friend.click("#reset")
    expect(friend).to_have_title("Home v Away: 2-3")

    # Beside the results, the copy becomes their review, and gives the figures that the browser showed.
    match = ReviewedMatch(record_of(MATCH), current_review(tmp_path, record_of(MATCH))[0], Words("en"))
    assert rows_shown(page) == {row.name: (row.home, row.away) for row in statistics(match, TimeWindow(0))}
    assert (match.title, rows_shown(page)["corners"]) == ("Home v Away: 2-3", ("0", "0"))


@pytest.mark.parametrize("screen", ["phone", pytest.param("tablet", marks=pytest.mark.slow)])
def test_a_double_tap_acts_once_even_if_another_key_moves_under_it(read, tmp_path, screen):
    page = read(report_at(tmp_path), has_touch=True)
    resize(page, *SCREENS[screen])
    double_tap(page, "#call-5 button[value=goal]")  # a second press would take the ruling back
    for time in ("9:00", "9:10"):
        double_tap(page, "#add")
        page.fill("[name=time]", time)
        double_tap(page, "#adding button:not([type=reset])")
        assert page.is_hidden("#adding")
    assert page.title() == "Home v Away: 4-2"
    page.locator("[data-added]").first.evaluate("(card) => card.scrollIntoView({ block: 'center' })")
    double_tap(page, "[data-added] [name=remove]")  # the next goal's key takes its place
    double_tap(page, "#swap")
    assert page.title() == "Home v Away: 2-3"


def test_changes_in_two_tabs_add_up_and_outlast_a_new_analysis(read, tmp_path):
    first = read(path := report_at(tmp_path))
    second = read(path, beside=first)
    rule(first, "call-5", "goal")
    rule(second, "call-0", "no_goal")
    expect(first).to_have_title("Home v Away: 1-2")
    report_at(tmp_path, shifted(MATCH))
    second.reload()
    assert second.title() == "Home v Away: 1-2"


def test_a_goal_that_was_added_in_a_browser_counts_once_when_a_new_analysis_finds_it(read, tmp_path):
    page = read(report_at(tmp_path, MATCH[2:3]))
    for time in ("1:01.5", "3:21"):  # the second is beside a goal that the reader can see, and so is another
        page.press("#add", "Enter")  # two clicks this close together would be a double tap
        page.fill("[name=time]", time)
        page.press("[name=time]", "Enter")
    page.once("dialog", lambda dialog: dialog.accept("Chip"))
    page.click("#added-6150 [name=note]")
    assert page.title() == "Home v Away: 2-1"
    saved_copy(page, tmp_path / "copy.html")
    report_at(tmp_path, MATCH[:3])
    page.reload()
    assert (page.title(), page.inner_text("#call-0 .note")) == ("Home v Away: 2-1", "Chip")
    match = reviewed(MATCH[:3], current_review(tmp_path, record_of(MATCH[:3]))[0])
    assert (match.title, match.calls[0].note) == ("Home v Away: 2-1", "Chip")


def test_a_reader_swaps_the_teams_with_no_server(read, tmp_path):
    Image.new("RGB", (8, 6)).save(picture := io.BytesIO(), "WEBP")
    (path := tmp_path / "report.html").write_text(
        page_of(reviewed(MATCH), {"call-0.webp": picture.getvalue()}), "utf-8"
    )
    page = read(path)
    rule(page, "call-5", "goal")
    rule(page, "call-2", "no_goal")
    page.click("#swap")
    rule(page, "call-3", "goal")
    page.reload()
    assert (page.title(), page.inner_text("#call-0 h3")) == ("Home v Away: 1-3", "Goal for away")
    copy = saved_copy(page, tmp_path / "copy.html")
    assert read(copy, java_script_enabled=False).inner_text("#score") == "1\u20133"
    assert copy.read_text("utf-8").count("data:image/webp") == 1
    (friend := read(copy)).click("#swap")
    assert friend.title() == "Home v Away: 3-1"
    friend.locator("#call-0").scroll_into_view_if_needed()
    expect(friend.locator("#call-0 img")).to_have_js_property("naturalWidth", 8)

    match = reviewed(MATCH, current_review(tmp_path, record_of(MATCH))[0])
    assert rows_shown(page) == {row.name: (row.home, row.away) for row in statistics(match, TimeWindow(0))}
    assert match.title == "Home v Away: 1-3"


def test_corrections_made_with_release_3fc481d_still_show(read, flickref, attack, tmp_path):
    shutil.copytree(RELEASE, out := tmp_path / "out")
    assert read(out / "report-reviewed.html").title() == "Home v Away: 0-1"
    page = read(out / "report.html")
    page.click("#add")  # this one stays in the browser
    page.fill("[name=time]", "0:02")
    page.press("[name=time]", "Enter")
    assert flickref("analyze", attack.film, *OPTIONS, "--out", out).status == 0
    assert read(out / "report.html", java_script_enabled=False).title() == "Home v Away: 0-1"
    page.reload()
    assert (page.title(), page.is_visible("#unsaved")) == ("Home v Away: 1-1", True)
    assert [(row["verdict"], row["review"]) for row in rows_of(out / "calls.csv") if row["kind"] == "goal"] == [
        ("yes", "added"),
        ("no", "no_goal"),
    ]


def test_evidence_of_format_1_opens():
    with open_evidence(RELEASE.with_name("evidence-format-1.zip")) as evidence:
        match = ReviewedMatch(read_match(evidence), Review(), Words("it"))
    assert "Gol per" in page_of(match)
    assert (match.goals[HOME], len(match.record.flicks)) == (1, 2)


def test_the_report_reads_without_scripts(read, tmp_path):
    page = read(report_at(tmp_path), java_script_enabled=False)
    assert [page.inner_text("#score"), page.inner_text("#open")] == ["2\u20131", "one to review"]
    assert (page.locator(".call:visible").count(), page.locator("button:visible").count()) == (6, 0)
    page.click("label[for=show-all]")
    assert page.locator(".call:visible").count() == 7
    page.click("label[for=half-2]")
    assert page.locator(".window:visible [data-row=goals] td").all_inner_texts() == ["1", "0"]


def test_goals_keep_their_pictures_when_room_runs_out(monkeypatch):
    monkeypatch.setattr(match_page, "MOST_MEDIA_BYTES", 5000)
    page = page_of(reviewed(MATCH[:6]), {f"call-{number}-close.webp": bytes(1000) for number in range(6)})
    cards = page.partition("<template")[0].split("<article")[1:]
    assert ["<img" in card.partition("</article>")[0] for card in cards] == [True, False, True, True, True, True]
    assert "1 of the lesser calls" in page


@pytest.mark.parametrize(("name", "seconds"), [("annotated.mp4", SECONDS), ("highlights.mp4", SECONDS + 3)])
def test_videos_are_of_the_kind_that_phones_play_and_show_the_goal(attack, name, seconds):
    data = (attack.results / name).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(str(attack.results / name)) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.name, stream.pix_fmt) == ("h264", "yuv420p")
        assert container.duration / av.time_base == pytest.approx(seconds, abs=0.2)
        banners = {frame.time: frame.to_ndarray(format="rgb24")[-60:] for frame in container.decode(stream)}
    green = {
        t for t, rows in banners.items() if (np.abs(rows - np.array([74, 222, 128])).max(axis=2) < 12).sum() > 3000
    }
    assert 1.4 <= min(green) < 1.8


def rows_of(path, **how):
    assert path.read_bytes().startswith(b"\xef\xbb\xbft_s")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **how))


def test_spreadsheets_hold_the_calls_and_the_moves(attack):
    rows, goal = rows_of(attack.results / "calls.csv"), calls(attack.results)[-1]
    assert len(rows) == len(calls(attack.results))
    assert (rows[-1]["team_name"], rows[-1]["rule"]) == ("'=1+1;'@Città", "Rule 7.1.1")
    assert [float(rows[-1][name]) for name in ("t_s", "y_mm")] == pytest.approx([goal["t"], goal["y"]], abs=0.01)
    assert float(rows[-1]["margin_mm"]) == pytest.approx(16, abs=4)
    moves = rows_of(attack.results / "positions.csv")
    last = [row for row in moves if row["piece"] == "ball"][-1]
    assert (float(last["x_mm"]), last["in_goal"]) == (pytest.approx(624, abs=3), "yes")
    assert sum(row["t_s"] == "0" and row["piece"] == "field" for row in moves) == 20
    assert len(moves) < 400


def test_a_spreadsheet_with_decimal_commas(tmp_path):
    write_calls(tmp_path / "a.csv", reviewed([made(1.5, Kind.GOAL, HOME, x=-611.25)]), Settings(decimal_comma=True))
    [row] = rows_of(tmp_path / "a.csv", delimiter=";")
    assert (row["t_s"], row["x_mm"], row["y_mm"]) == ("1,5", "-611,25", "0")
