"""The library in a phone's browser, on a host name that is not secure."""

import csv
import datetime
import io
import json
import os
import re
import signal
from dataclasses import replace

import av
import pytest
from PIL import Image
from playwright.sync_api import expect

from rules.conditions.assessment import assess
from rules.values.ends import Ends, EndsFrom
from rules.values.pitch import End
from rules.values.position import Outline
from service.reports.dispute import DisputeBuilder
from service.reports.page_files import PageFiles
from service.reports.photo_page import photo_page
from service.reports.words import Words
from service.settings import Settings
from tests.rules.positions import away, ball, home, judged
from tests.service.films import marked
from tests.service.library.phones import LibraryClient, analysed
from tests.service.reports.matches import AWAY, BLUE, HOME, MATCH, RED, record_of
from tests.service.reports.test_reports import CLOTH, TABLE
from tests.service.web.shared_pages import second_page

HEADLINE = ".view:visible .headline"


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == 360


def saved(page, selector):
    with page.expect_download() as download:
        page.locator(selector).first.tap()
    return download.value.path().read_bytes()


def seconds(video):
    with av.open(io.BytesIO(video)) as container:
        return max(frame.time for frame in container.decode(video=0))


def test_a_close_photo_gets_its_verdict(open_library, phone, moments, tmp_path):
    library = open_library(paired=True)
    phone.goto(f"{library.url}/library#key={library.mounted.access.players.key}")
    assert phone.evaluate("isSecureContext") is False
    Image.fromarray(marked(320, 240)).save(tmp_path / "wall.jpg")
    phone.set_input_files("#take-photo", tmp_path / "wall.jpg")
    expect(phone.locator("#photo-status")).to_contain_text("Stand beside the table")
    assert (fits(phone), library.stored()) == (True, [])

    with Image.open(moments.shootable) as whole:
        whole.crop((whole.width // 2, 0, whole.width, whole.height)).save(tmp_path / "one end.jpg", quality=95)
    phone.set_input_files("#take-photo", tmp_path / "one end.jpg")
    expect(phone.locator(HEADLINE)).to_have_count(1)  # every view shows until the page's script has run
    expect(phone.locator(HEADLINE)).to_contain_text(re.compile(r"^Shootable[^?].* mm inside the shooting line"))
    expect(phone.locator(f"{HEADLINE} img")).to_have_js_property("naturalWidth", 400)
    expect(phone.locator(f"{HEADLINE} img")).to_be_in_viewport(ratio=1)
    assert (phone.locator(".answer:visible").count(), fits(phone)) == (1, True)
    phone.locator(".piece[aria-label^=Blue]").first.tap(force=True)
    expect(phone.locator(".answer:visible h1")).to_have_text([re.compile("^Blue: ")] * 2)
    phone.tap("a[lang=it]")
    expect(phone.locator(f"html[lang=it] {HEADLINE}")).to_have_count(1)
    expect(phone.locator(f"{HEADLINE} h1")).to_have_text("Tirabile")


def test_one_tap_says_which_is_the_ball_and_one_who_attacks_which_way(browser):
    scene = judged(ball(100), home(450), away(420), *(away(-400, 30 * n, number=40 + n) for n in range(9)))
    position = replace(scene.position, rival_balls=(Outline(-150, 200, 11, 0.3),))
    assessment = assess(position, TABLE.pitch, Ends(End.LEFT, EndsFrom.GUESSED), Settings().readings)
    dispute = DisputeBuilder(CLOTH, TABLE, assessment, Settings(away_name="<i>United"))
    record = json.loads(json.dumps(dispute.record("a.jpg", {HOME: RED, AWAY: BLUE}, [])))
    page = browser.new_page()
    page.set_content(photo_page(record, PageFiles(dispute.media), Words("en")))
    expect(page.locator(HEADLINE)).to_contain_text("More than one piece could be the ball")
    page.click(".view:visible [name=ball][value='0']")
    expect(page.locator(".view:visible .question").last).to_contain_text("which way does Red attack")
    page.click(".view:visible [name=way][value=right]")
    expect(page.locator(HEADLINE)).to_contain_text(re.compile(r"Red: offside position30\.0 ± .* past the defender"))
    page.click(".piece[aria-label^='<i>United']")
    expect(page.locator(HEADLINE)).to_contain_text(re.compile("<i>United: onside.*Another figure is in an offside"))
    page.click(".view:visible [name=way][value=left]")
    expect(page.locator(HEADLINE)).to_contain_text("<i>United: ")
    page.close()


def test_a_video_gets_through_a_cut_and_a_kill_to_a_corrected_report(launch, phone, attack):
    def serve(port=0):
        return launch("serve", "--source", "pi", "--wait", port=port)

    def kill(server):
        os.kill(server.pid, signal.SIGKILL)  # the server alone: its job must end by itself
        server.wait()

    # Padding makes it three chunks long.
    data = attack.film.read_bytes()
    data += (size := max(5_000_000 - len(data), 8)).to_bytes(4, "big") + b"free" + bytes(size - 8)
    server, chunks = serve(), []
    library = LibraryClient(server.port)

    def cut_after_the_first(route):
        chunks.append(route.request.url)
        return route.continue_() if route.request.url.endswith("offset=0&lang=en") else route.abort()

    phone.route("**/file?*", cut_after_the_first)
    phone.goto(f"{library.url}/library")
    phone.tap("summary >> nth=0")
    phone.fill("[name=home]", "Rovers")
    phone.fill("[name=away]", "</title>United")
    phone.set_input_files("#choose-video", {"name": "final.mp4", "mimeType": "video/mp4", "buffer": data})
    while len(chunks) < 3:
        phone.wait_for_timeout(20)
    kill(server)
    expect(phone.locator("#entries")).to_contain_text("It goes on when the connection is back")
    phone.unroute("**/file?*")
    server = serve(server.port)
    expect(phone.locator("#entries")).to_contain_text("Judging")
    [entry] = library.call("GET", "/entries").json["entries"]
    assert (server.home / "library/items" / entry["id"] / "upload").read_bytes() == data
    kill(server)
    serve(server.port)
    phone.tap("#entries li a")

    goal = phone.locator("#cards [data-team]").first
    expect(phone.locator("#highlights")).to_be_visible()
    with_the_goal = seconds(saved(phone, "#highlights"))
    goal_clip = seconds(saved(phone, "#cards [data-team] a[download]"))
    goal.locator("button[value=no_goal]").tap()
    expect(phone.locator("#score")).to_have_text("0\u20130")
    expect(phone.locator("#highlights")).to_be_hidden()  # the ones that show that goal are no longer offered
    phone.tap("#add")
    phone.select_option("select", "away")
    phone.fill("#adding [name=time]", "0:00.9")
    phone.press("#adding [name=time]", "Enter")
    expect(phone.locator("#score")).to_have_text("0\u20131")
    phone.tap("#swap")
    expect(phone).to_have_title("Rovers v </title>United: 1-0")
    assert fits(phone)

    rows = csv.DictReader(saved(phone, "a[href*='calls.csv']").decode("utf-8-sig").splitlines())
    counted = [(row["t_s"], row["team_name"]) for row in rows if (row["kind"], row["verdict"]) == ("goal", "yes")]
    assert counted == [("0.9", "Rovers")]
    assert b"United: 1-0</title>" in saved(phone, "a[href*='report.html']")
    expect(phone.locator("#highlights")).to_be_visible()
    # The one chapter is now the added goal's, which ends at 1.9 s. The other's ran to the end, at 2.2 s.
    assert seconds(saved(phone, "#highlights")) == pytest.approx(with_the_goal - 0.3, abs=0.15)
    assert seconds(saved(phone, "[data-added] a[download]")) == pytest.approx(goal_clip - 0.3, abs=0.15)


def test_two_phones_review_one_match_and_the_club_night_follows(open_library, phone, tmp_path):
    library, day = open_library(period_running=True), datetime.date(2026, 5, 1)
    first = analysed(tmp_path / "a", record_of(MATCH, by_colour=True), library.folder, day)
    analysed(tmp_path / "b", record_of(MATCH[:1], names={HOME: "Bea", AWAY: "anna"}), library.folder, day)
    phone.goto(f"{library.url}/library/{first}?lang=it")
    other = second_page(phone, phone.url)
    expect(phone).to_have_title("Rosso - Blu: 2-1, 1 da rivedere")
    other.click("#call-5 button[value=goal]")
    expect(other).to_have_title("Rosso - Blu: 2-2")
    phone.tap("label[for=show-all]")
    phone.tap("#call-1 button[value=overruled]")
    expect(phone.locator("#call-1 h3")).to_have_text("Chiamata annullata: Tocco di Blu")
    phone.tap("#facts summary")
    phone.fill("[name=home]", "Anna")
    phone.fill("[name=away]", "Carlo")
    phone.tap("#stating button")
    expect(phone).to_have_title("Anna - Carlo: 2-2")
    expect(phone.locator("#show-all")).to_be_checked()
    phone.tap(".back")
    phone.tap("text=La serata")
    expect(phone.locator(".match")).to_have_count(2)
    rows = [row.lower().split() for row in phone.locator("#players tr").all_inner_texts()[1:]]
    assert [(row[0], row[1], row[-1]) for row in rows] == [("bea", "1", "3"), ("carlo", "1", "1"), ("anna", "2", "1")]
    assert fits(phone)
