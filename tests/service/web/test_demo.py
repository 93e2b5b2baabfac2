"""The real command on the demo clip, in a real browser, from the kick-off to the score sheet."""

import json
import re
import shlex
import zipfile

import pytest
from playwright.sync_api import expect

from service.cli import main
from tests.service.web.table_bench import Client
from tests.service.web.test_page import tap, touch, until


def test_the_demo_is_refereed_through_to_the_score_sheet(page, launch, flickref, tmp_path):
    table = Client(launch("demo", module="tests.service.web.patient").port)
    table.tap("set_mode", mode="assist")  # and now that it has a referee, the match outlasts the clip
    page.goto(table.url)
    assert page.evaluate("isSecureContext") is False
    expect(page.get_by_text("Synthetic clip")).to_be_visible()
    expect(page.locator("#shootable strong")).to_have_text("No")
    expect(page.locator(".figure.field.home circle.base")).to_have_count(10)
    expect(page.locator(".figure.field.away rect.base")).to_have_count(10)
    expect(page.locator("#period")).to_have_text("First half")
    expect(page.locator("#subject")).to_contain_text("Goal for Pink", timeout=240_000)
    expect(page.locator("#calls .text")).to_have_text(["Goal for Pink", "Shootable", re.compile("first half")])
    tap(page, "Accept")
    expect(page.locator("#score")).to_have_text("1–0")
    tap(page, "Controls")
    tap(page, "Suspend")  # so that the clip's next playing counts for nothing

    expect(page.locator("#panel")).to_be_hidden()

    def magnified():  # the clip may be starting again, or a hand may be over the ball
        page.keyboard.press("Escape")
        touch(page, ".ball")
        until(page, lambda: not page.get_by_text("One moment").count())
        return page.locator(".close-up img").count()

    until(page, magnified)
    expect(page.locator(".close-up img")).to_have_js_property("naturalWidth", 640)
    expect(page.locator("#panel")).to_contain_text(re.compile(r"\d\s±\s\d\.\d\smm"))
    tap(page, "Close")
    tap(page, "Camera")
    expect(page.locator("#stage .camera")).to_have_js_property("naturalWidth", 1152)
    tap(page, "Camera")

    page.locator("#calls button").first.tap()
    expect(page.locator("video")).to_have_js_property("videoWidth", 1152)
    expect(page.locator("video")).to_have_js_property("playbackRate", 0.25)
    expect(page.locator(".caution")).to_contain_text("may look further out")
    tap(page, "The moment")
    expect(page.locator("output")).to_contain_text(re.compile(r"\+0\.0\d s"))
    frame = int(page.get_by_role("slider").input_value())
    tap(page, "One frame back")
    expect(page.get_by_role("slider")).to_have_value(str(frame - 1))
    expect(page.locator(".crop")).to_have_js_property("naturalWidth", 160)

    tap(page, "This call was wrong")
    tap(page, "No goal")
    tap(page, "Save clip and answer")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").tap()
    with zipfile.ZipFile(download.value.path()) as bundle:
        bundle.extractall(tmp_path)
    assert len([*tmp_path.glob("crops/*.jpg")]) > 10
    assert main(["analyze", str(tmp_path / "clip.trace"), "--out", str(tmp_path / "traced")]) == 0
    assert '"kind":"goal"' in (tmp_path / "traced/calls.jsonl").read_text()

    for period in ("Half-time", "Full time"):
        tap(page, "Controls")
        tap(page, "End period")
        expect(page.locator("#period")).to_have_text(period)
        if period == "Half-time":
            tap(page, "Start second half")
            expect(page.locator("#period")).to_have_text("Second half")
            table.tap("stop", suspend=True)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Score sheet").tap()
    sheet = opened.value
    expect(sheet.locator("#result")).to_have_text("Pink1–0Blue")
    expect(sheet.locator("#outcome")).to_have_text("Winner: Pink")
    expect(sheet.locator("#half-time")).to_have_text("At half-time 1–0")
    expect(sheet.locator("tbody tr")).to_have_text([re.compile(r"First half\d:\d\dPink1–0")])
    assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format="A4"))) == 1

    wrong = json.loads((tmp_path / "call.json").read_text())
    command = re.search("flickref (analyze .*)", (tmp_path / "README.txt").read_text())[1]
    assert flickref(*shlex.split(command), "--no-report", "--out", "again").status == 0
    again = map(json.loads, (tmp_path / "again" / "calls.jsonl").read_text().splitlines())
    (goal,) = (call for call in again if call["kind"] == "goal")
    assert (wrong["answer"], goal["team"], goal["t"]) == ("no_goal", "home", pytest.approx(wrong["t_in_clip"], abs=0.1))
