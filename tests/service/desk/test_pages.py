"""The desk, the big screen and a tablet in Chromium."""

from playwright.sync_api import expect

from tests.service.desk.venue import end_period, until
from tests.service.web.table_bench import MARKUP


def test_an_organiser_and_a_referee_run_a_team_match(venue, page):
    desk = venue.desk(locked=True)
    tables = [venue.table(n) for n in range(4)]
    page.goto(f"{desk.url}/#key={desk.key}&role=organiser")
    page.locator("#empty button").click()
    (tablet := page.context.new_page()).goto(tables[0].url)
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
    page.get_by_role("button", name="Goal difference, sudden death").click()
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
