"""report.html in a real browser, opened from disk, and the videos and spreadsheets beside it."""

import csv
import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import av
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from rules.values.calls import Call, Kind, Query, Restart
from rules.values.position import Outline, Team
from service.reports import match_page
from service.reports.call_evidence import CallEvidence
from service.reports.frame_history import AssessedFrame
from service.reports.score import goal_candidates, score_words
from service.reports.spreadsheets import write_calls
from service.reports.statistics import MatchStatistics
from service.settings import Settings
from service.sources.stretches import RecordingSpan
from tests.rules.positions import ball, judged
from tests.service.attack import AWAY_NAME, HOME_NAME, SECONDS
from tests.service.films import calls
from tests.service.reports.test_reports import CLOTH, TABLE
from vision.frame import Frame

HOME, AWAY = Team


def made(t, kind, team, query=None, x=611.0):
    call = Call(t=t, kind=kind, rule="7.1.1", place=Outline(x, 0, 11), team=team, query=query)
    call = replace(call, restart=Restart.GOAL_FLICK, taker=AWAY)
    return CallEvidence(call, HOME if x > 0 else AWAY, TABLE, t, None, (), close_up=bytes(1000))


MATCH = [
    made(60, Kind.GOAL, HOME),
    made(100, Kind.TOUCH, AWAY),
    made(200, Kind.GOAL, AWAY, x=-611),
    made(300, Kind.NO_GOAL, HOME),
    made(400, Kind.GOAL, HOME),
    made(500, Kind.GOAL, AWAY, Query.LINE, x=-611),
]


def candidates(all_evidence, warm_up_until=None):
    counted = {each.call.id for each in all_evidence if each.call.kind is Kind.GOAL and not each.call.query}
    return goal_candidates(all_evidence, counted, warm_up_until)


def page_of(all_evidence):
    collector = SimpleNamespace(
        all_evidence=all_evidence,
        candidates=candidates(all_evidence),
        clearest_frame=AssessedFrame(Frame.from_rgb(CLOTH), TABLE, judged(ball(0))),
        warm_up_until=None,
        counts=MatchStatistics(),
        usual_sigma_mm=0.4,
        colours={},
    )
    return match_page.match_page(RecordingSpan("a.mp4", 0, 600, [], []), collector, {}, Settings())


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


@pytest.fixture
def read(browser):
    """Each reader has a browser of their own, with no network."""
    faults, pages = [], []

    def open_page(path, **how):
        pages.append(page := browser.new_page(offline=True, **how))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("data:", "blob:", path.as_uri())) or faults.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def test_the_report_shows_the_match_and_plays_its_goal(read, attack):
    page = read(attack.results / "report.html", viewport={"width": 360, "height": 740})
    assert page.title() == f"{HOME_NAME} v {AWAY_NAME}: 1-0"
    expect(page.locator("#away-name")).to_have_text(AWAY_NAME)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    cells = page.locator("tr:has(.bar) > *").all_text_contents()
    rows = {label: (home, away) for home, label, away in zip(cells[::3], cells[1::3], cells[2::3], strict=True)}
    expected = {"Possession": ("100%", "0%"), "Shots": ("1", "0"), "Flicks": ("2", "0"), "Accuracy": ("100%", "\u2013")}
    assert rows.items() >= expected.items()
    shot = page.locator(".shot[data-outcome=goal]")
    assert [float(shot.get_attribute(name)) for name in ("cx", "cy")] == pytest.approx([370, -30], abs=3)
    expect(page.locator(".grade")).to_contain_text("Good.")

    page.click("label[for=show-all]")
    assert page.locator(".call:has(img)").count() == len(calls(attack.results))
    goal = page.locator(".call[data-kind=goal]")
    goal.scroll_into_view_if_needed()
    expect(goal).to_contain_text(
        re.compile(r"Rule 7\.1\.1.*mm clear over the goal line.*Shot from 5[78] mm inside", re.S)
    )
    expect(goal.locator(".scene img")).to_have_js_property("naturalWidth", 540)
    if not page.evaluate("document.createElement('video').canPlayType('video/mp4; codecs=avc1.64001f')"):
        pytest.skip("this build of Chromium has no H.264")
    goal.locator("summary").click()
    expect(goal.locator("video")).to_have_js_property("videoWidth", 540, timeout=60_000)
    expect(goal.locator("video")).not_to_have_js_property("currentTime", 0, timeout=60_000)


def test_a_reader_settles_the_score_and_passes_it_on(read, tmp_path):
    (path := tmp_path / "report.html").write_text(page_of(MATCH), encoding="utf-8")
    page = read(path)
    assert page.title() == "Home v Away: 2-1, one to review"
    page.click("#call-5 button[value=counted]")
    assert (page.inner_text("#score"), page.is_visible("#open")) == ("2\u20132", False)
    page.click("#call-0 button[value=dismissed]")
    page.click("#call-3 button[value=counted]")
    page.click("#add")
    page.select_option("select", "away")
    for time in ("11:00", "7", "2:30"):  # only the last is a time in this recording
        page.fill("[name=time]", time)
        page.press("[name=time]", "Enter")
    assert page.locator(".scorers.away li").all_inner_texts() == ["2:30", "3:20", "8:20"]
    page.reload()
    assert (page.title(), page.inner_text("#amended")) == ("Home v Away: 2-3", "four changes by a reader")

    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(copy := tmp_path / "copy.html")
    assert read(copy, java_script_enabled=False).inner_text("#score") == "2\u20133"
    other = read(copy)
    other.click("[data-added] button")
    assert other.title() == "Home v Away: 2-2"
    page.click("#reset")
    assert page.title() == "Home v Away: 2-1, one to review"


def test_the_report_reads_without_scripts(read, tmp_path):
    (path := tmp_path / "report.html").write_text(page_of(MATCH), encoding="utf-8")
    page = read(path, java_script_enabled=False)
    assert [page.inner_text("#score"), page.inner_text("#open")] == ["2\u20131", "one to review"]
    assert (page.locator(".call:visible").count(), page.locator("button:visible").count()) == (5, 0)
    page.click("label[for=show-all]")
    assert page.locator(".call:visible").count() == 6


def test_goals_keep_their_pictures_when_room_runs_out(monkeypatch):
    monkeypatch.setattr(match_page, "MOST_MEDIA_BYTES", 5000)
    cards = page_of(MATCH).split("<article")[1:-1]
    assert ["<img" in card.partition("</article>")[0] for card in cards] == [True, False, True, True, True, True]
    assert "1 of the lesser calls" in page_of(MATCH)


def test_what_is_open_in_a_score():
    assert score_words(candidates(MATCH, warm_up_until=70).values()) == "1-1, two to review"
    maybe = made(550, Kind.OUT, AWAY, Query.GOAL_MOUTH)
    assert candidates([maybe])[0].team is HOME
    assert score_words(candidates([maybe]).values()) == "0-0, one to review"
    assert score_words(candidates([maybe, made(550, Kind.GOAL, HOME)]).values()) == "1-0"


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
    write_calls(tmp_path / "a.csv", [(made(1.5, Kind.GOAL, HOME, x=-611.25).call, None)], Settings(decimal_comma=True))
    [row] = rows_of(tmp_path / "a.csv", delimiter=";")
    assert (row["t_s"], row["x_mm"], row["y_mm"]) == ("1,5", "-611,25", "0")
