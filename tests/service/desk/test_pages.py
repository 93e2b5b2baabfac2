"""The desk, the big screen and a tablet in Chromium."""

import pytest
from playwright.sync_api import expect

from service.capture.messages import CapturePhase, FrameReport
from tests.service.desk import test_competition as competition
from tests.service.desk.venue import end_period, until
from tests.service.web.shared_pages import cut, second_page
from tests.service.web.table_bench import MARKUP


def test_an_organiser_and_a_referee_run_a_team_match(venue, page):
    desk = venue.desk(locked=True)
    tables = [venue.table(n) for n in range(4)]
    page.goto(f"{desk.url}/#key={desk.key}&role=organiser")
    page.locator("#empty button").click()
    tablet = second_page(page, tables[0].url)
    expect(tablet.locator("#whistle")).to_be_enabled()
    tablet.click("nav [value=setUp]")
    tablet.click("[value=desk]")
    tablet.fill("#desk-code", page.inner_text("#code").lower())
    tablet.keyboard.press("Enter")
    expect(tablet.locator("#desk-link")).to_contain_text("The desk is listening")
    tablet.keyboard.press("Escape")
    tables[0].number = 1
    for table in tables[1:]:
        desk.admit(table)

    rows = [f'{n};"{MARKUP}{n}";Niccolò {n};"{MARKUP}";Città' for n in range(1, 5)]
    text = "\r\n".join(["Semifinale;;;;", "Tavolo;Casa;Ospiti;Squadra casa;Squadra ospite", *rows])
    page.get_by_role("button", name="Pairings").click()
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")})
    page.get_by_role("button", name="Use this list").click()
    expect(page.get_by_role("button", name="Goal difference, sudden death")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Send to the tables").click()
    page.get_by_role("button", name="Start first half · 4 tables").click()
    until(lambda: all(table.state()["clock_running"] for table in tables))
    tables[1].tap("award_goal", team="away")
    expect(page.locator('[data-table="2"]')).to_contain_text("Goal for Niccolò 2")
    expect(tablet.locator("#tie-summary")).to_contain_text(f"{MARKUP}GD \N{MINUS SIGN}10–1CittàGD +1")

    tables[2].tap("award_goal", team="home")
    end_period(*tables)
    desk.start(tables, "second_half")
    end_period(*tables)
    tablet.get_by_role("button", name="Start on all four").click()
    until(lambda: all(table.state()["clock_running"] for table in tables))
    with desk.runtime.desk.locked():
        tables[1].tap("award_goal", team="home")
        tables[3].tap("award_goal", team="away")
    tablet.get_by_role("button", name="Decide", exact=True).click()
    tablet.get_by_role("button", name="Città, on table 4").click()
    expect(tablet.locator("#notices")).to_contain_text("Won by Città", use_inner_text=True)
    expect(page.locator(".stage")).to_have_text("Won by Città in sudden death, on table 4")

    tablet.goto(desk.url + page.locator(".tie a").get_attribute("href"))
    expect(tablet.locator("#result")).to_have_text(f"{MARKUP}1–1Città")
    tablet.goto(desk.url + page.get_by_role("link", name="Print the sheets").get_attribute("href"))
    expect(tablet.locator("main")).to_have_count(5)
    decider = tablet.locator("main").last
    expect(decider.locator("#result strong")).to_have_text("0–0")
    for words in ("Semifinale", f"Team match: {MARKUP} – Città", "Niccolò 4 then scored in sudden death"):
        expect(decider).to_contain_text(words)
    tablet.goto(f"{tables[3].url}/sheet")
    expect(tablet.locator("#result strong")).to_have_text("0–0")
    expect(tablet.locator(".note")).to_contain_text("Niccolò 4 then scored in the team match's sudden death")
    tablet.goto(tables[3].url)
    expect(tablet.locator("#scorebar")).to_contain_text("0–0Niccolò 4+1 for the team")
    tablet.click("nav [value=matches]")
    expect(tablet.locator("#matches li").first).to_contain_text("0–0 Niccolò 4")
    expect(tablet.locator("#matches li").first).to_contain_text("Niccolò 4 scored in the team match's sudden death")
    tablet.goto(f"{desk.url}/screen?lang=it")
    expect(tablet.locator(".stage")).to_have_text("Vince Città al supplementare, sul tavolo 4")
    assert page.locator("main img").count() == tablet.locator("main img").count() == 0

    desk.to_full_time(tables)
    tablet.goto(tables[0].url)
    expect(tablet.get_by_role("button", name="Start on all four")).to_be_visible()
    desk.close()
    tablet.get_by_role("button", name="Start sudden death").click()  # a table never waits for the desk
    until(lambda: tables[0].state()["period"] == "sudden_death")
    expect(page.locator("#notices")).to_contain_text("Not connected")


def load(page, data):
    page.get_by_role("button", name="Pairings").click()
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": data})


def test_with_no_websocket_an_organiser_names_the_columns_sends_and_types_a_shoot_out(venue, page):
    desk = venue.desk(locked=True)
    page.context.add_init_script("window.WebSocket = class { constructor() { throw new Error('refused'); } };")
    page.goto(desk.url)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("PIN").fill(desk.runtime.access.organiser.pin)
    page.keyboard.press("Enter")

    load(page, "4,Dvořák,Slavia,Łukasz,Legia\n6,Anna,Forli,dvořák,Slavia".encode("cp1250"))
    expect(page.get_by_role("alert").last).to_contain_text("“Dvoøák” may be misread")
    page.get_by_label("Encoding").select_option("cp1250")
    expect(page.get_by_role("alert").last).to_contain_text("which columns are the players")
    expect(page.locator(".cells")).to_contain_text("Łukasz")
    for number, meaning in ((1, "table"), (2, "home"), (4, "away")):
        page.get_by_label(f"Column {number}").select_option(meaning)
    expect(page.locator(".read li").first).to_have_text("Table 4: Dvořák – Łukasz")
    expect(page.locator(".findings")).to_contain_text("Dvořák appears twice")
    page.get_by_role("button", name="Use this list").click()
    page.get_by_role("button", name="Send to the tables").dblclick()
    expect(page.locator(".problem")).to_contain_text("dvořák appears twice")
    page.wait_for_timeout(700)  # for which a second tap is ignored
    page.get_by_role("button", name="Send anyway").click()

    page.click('[data-table="4"]')
    for team in ("home", "away"):
        page.fill(f".goals [name={team}]", "2")
    page.get_by_role("group", name="Winner of a shoot-out").get_by_role("button", name="Łukasz").click()
    page.get_by_role("button", name="Save the result").dblclick()
    expect(page.locator('[data-table="4"] .away')).to_have_text("Łukaszwon2")
    expect(page.locator("#summary")).not_to_contain_text("in trouble")
    assert [len(each["history"]) for each in desk.ask("GET", "/results").json] == [1, 0]

    load(page, "Table,Home,Away\n4,Dvořák,Łukasz".encode())
    page.get_by_role("button", name="Use this list").click()
    expect(page.locator("#panel")).to_contain_text("These pairings have been sent before")
    page.get_by_role("button", name="Send to the tables").click()
    expect(page.locator(".problem")).to_contain_text("Dvořák – Łukasz already has a result")
    page.go_back()
    expect(page.locator("#panel")).to_be_hidden()

    page.goto(desk.url + page.get_by_role("link", name="Print the sheets").get_attribute("href"))
    entered, blank = page.locator("main").first, page.locator("main").last
    for words in ("Winner: Łukasz", "Łukasz won the shoot-out", "entered at the desk"):
        expect(entered).to_contain_text(words)
    assert not any(words in entered.text_content() for words in ("half-time", "Goals", "None"))
    expect(blank.locator("#result")).to_have_text("Anna–dvořák")
    assert page.pdf().count(b"/Type /Page\n") == 2


def test_a_preview_waits_for_each_answer_and_takes_back_a_change_that_gets_none(venue, page):
    page.goto(venue.desk().url)
    load(page, b"Home,Away,Note\na,b,c")
    expect(page.locator(".read li")).to_have_text("Table 1: a – b")
    held = []
    page.route("**/previews/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/previews/*"):
        page.get_by_label("Column 3").select_option("home")
    expect(page.get_by_label("Column 1")).to_be_disabled()
    expect(page.get_by_role("button", name="Use this list")).to_be_disabled()
    until(lambda: page.wait_for_timeout(10) or held)
    held[0].abort()
    expect(page.get_by_label("Column 3")).to_have_value("")
    page.get_by_label("Column 3").select_option("away")
    expect(page.locator(".read li")).to_have_text("Table 1: a – c")


def test_a_loaded_round_is_played_in_waves_which_any_browser_can_send(venue, page):
    desk, _ = venue.hall(1)
    page.goto(desk.url)
    load(page, b"Home,Away\na,b\nc,d\ne,f\ng,h")
    page.get_by_role("button", name="Use this list").click()
    page.get_by_label("Tables in the hall").fill("2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send 2 of 4 to the tables").click()
    expect(page.locator("#summary")).to_contain_text("2 pairings wait for a table")
    page.evaluate("localStorage.clear()")
    page.goto(f"{desk.url}/screen?show=next")
    expect(page.locator("#rounds .players")).to_have_text(["ef", "gh"])
    page.goto(desk.url)
    page.get_by_role("button", name="2 pairings wait for a table").click()
    expect(page.get_by_role("button", name="Send 0 of 2 to the tables")).to_be_visible()  # table 1 has not yet begun

    def results():
        return desk.ask("GET", "/results").json

    desk.do("PUT", f"/pairings/{results()[1]['id']}/score", home=1, away=0)
    page.get_by_role("button", name="Send 1 of 2 to the tables").click()
    page.get_by_role("button", name="1 pairing waits for a table").click()
    desk.do("PUT", f"/pairings/{results()[0]['id']}/score", home=1, away=0)
    page.wait_for_timeout(700)  # for which a second tap is ignored
    page.get_by_role("button", name="Send to the tables").click()
    expect(page.locator("#summary")).not_to_contain_text("for a table")
    sent = [(each["sheet"]["table"], each["sheet"]["home"], each["sheet"]["round"]) for each in results()]
    assert sent == [(table, home, "Round 1") for table, home in ((1, "a"), (2, "c"), (2, "g"), (1, "e"))]


@pytest.mark.slow
def test_waiting_pairings_outlast_the_desk_follow_another_device_and_can_be_dropped(venue, page):
    first, *later = ({"table": 1, "home": home, "away": away} for home, away in ("ab", "cd", "ef", "gh"))
    desk = venue.desk()
    desk.tap("/rounds", name="Plate", half_minutes=10, games=[first], later=later)
    desk.close()
    page.goto((desk := venue.desk()).url)
    page.get_by_role("button", name="3 pairings wait for a table").click()
    expect(page.get_by_label("Minutes")).to_have_value("10")
    desk.tap("/rounds", name="plate", games=[later[0] | {"table": 2}])
    expect(page.locator(".pairings [name=home]")).to_have_count(2)
    page.get_by_role("button", name="Drop these pairings…").click()
    page.get_by_role("button", name="Drop these pairings", exact=True).press("Enter")
    expect(page.locator("#summary")).not_to_contain_text("for a table")
    assert [each["sheet"]["home"] for each in desk.ask("GET", "/results").json] == ["a", "c"]


@pytest.mark.slow
def test_a_round_of_the_same_name_does_not_change_the_terms_of_pairings_that_wait(venue, page):
    first, later = ({"table": 1, "home": home, "away": away} for home, away in ("ab", "cd"))
    desk = venue.desk()
    desk.tap("/rounds", name="Plate", half_minutes=7.5, games=[first], later=[later])
    page.goto(desk.url)
    page.get_by_role("button", name="1 pairing waits for a table").click()
    page.get_by_role("button", name="Clear").click()
    page.keyboard.press("Escape")
    load(page, b"Round,Table,Home,Away\nPlate,2,e,f")
    page.get_by_role("button", name="Use this list").click()
    page.get_by_role("button", name="Send to the tables").click()
    expect(page.locator(".problem")).to_contain_text("still has pairings that wait")
    page.get_by_label("Minutes").fill("7,5")
    page.wait_for_timeout(700)  # for which a second tap is ignored
    page.get_by_role("button", name="Send to the tables").click()
    expect(page.locator("#panel")).to_be_hidden()
    assert [each["sheet"]["home"] for each in desk.ask("GET", "/results").json] == ["a", "e"]
    expect(page.locator("#summary")).to_contain_text("1 pairing waits for a table")


def test_a_team_match_keeps_its_four_tables_until_it_is_over_and_the_next_wave_then_has_them(venue, page):
    desk = venue.desk()
    page.goto(desk.url)
    games = [f"h{n},a{n},{'A,B' if n < 4 else 'C,D'}" for n in range(8)]
    load(page, "\n".join(["Home,Away,Home team,Away team", *games]).encode())
    page.get_by_role("button", name="Use this list").click()
    page.get_by_label("Tables in the hall").fill("6")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send 4 of 8 to the tables").click()
    page.get_by_role("button", name="4 pairings wait for a table").click()
    for number in range(1, 5):
        competition.score(desk, desk.table(number), 0, 0)
    assert desk.tie()["stage"] == "shoot_out_due"
    assert desk.pair(1).json["error"] == "unfinished"
    page.wait_for_timeout(700)  # for which a second tap is ignored
    expect(page.get_by_role("button", name="Send 0 of 4 to the tables")).to_be_visible()
    desk.do("PUT", f"/pairings/{desk.table(1)['pairing']}/score", home=0, away=0, shoot_out_winner="away")
    page.get_by_role("button", name="Send to the tables").click()
    until(lambda: desk.tie()["teams"] == {"home": "C", "away": "D"})
    assert [(each["number"], each["home"]) for each in desk.tie()["tables"]] == [(n - 3, f"h{n}") for n in range(4, 8)]
    assert [(row["winner"], row["status"]) for row in competition.rows(desk, "ties")] == [("B", "final")]


def test_a_play_off_is_credited_only_to_those_who_took_part(venue, page):
    desk = venue.desk()
    competition.set_up(desk, 3)
    for _ in range(3):
        desk.tap("/competition/waves", **competition.proposed(desk))
        competition.score(desk, competition.sent(desk)[-1], 0, 0)
    page.goto(desk.url)
    page.get_by_role("button", name="Tournament", exact=True).click()
    page.get_by_role("button", name="Standings").click()
    page.get_by_role("row").filter(has_text="P3").get_by_role("button").click()
    until(lambda: competition.view(desk)["settings"]["play_off"])
    ranked = [(row["player"], row["ahead_by"]) for row in competition.rows(desk, "standings")]
    assert ranked == [("P1", "seed"), ("P3", "play_off"), ("P2", "")]


@pytest.mark.slow
def test_the_big_screen_cuts_no_name_and_a_table_with_no_camera_is_not_in_trouble(venue, page):
    desk, (table,) = venue.hall(1)
    table.session.receive(FrameReport(CapturePhase.CAMERA_LOST))
    names = ["Massimiliano Bolognino", "Pierfrancesco Mastrangelo", "Ada", "Bea"]
    competition.set_up(desk, 4, entries=[{"name": name} for name in names], groups=2, qualifiers=2)
    competition.play(desk, 1)
    page.goto(desk.url)
    expect(page.locator('[data-table="1"] .health')).to_have_text("No camera")
    expect(page.locator("#summary")).not_to_contain_text("in trouble")
    for kind in ("scores", "next", "standings", "bracket"):
        page.goto(f"{desk.url}/screen?show={kind}")
        expect(page.locator("#rounds")).to_contain_text("Mastrangelo")
        assert cut(page, "#rounds bdi") == [], kind
