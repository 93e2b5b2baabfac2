"""In Chromium, 24 players go from a spreadsheet through groups and a knock-out to a winner."""

import os
import signal

from playwright.sync_api import expect

from tests.service.desk.test_competition import rows, sent, view
from tests.service.desk.test_spreadsheets import workbook
from tests.service.desk.venue import DeskClient, end_period, free_port, until

SURNAMES = "Rossi Smith Dvořák Müller Petit García Bianchi Jones Peeters Nowak Silva Papas"
PLAYERS = [f"{first} {surname}" for first in ("Anna", "Niccolò") for surname in SURNAMES.split()]
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def better(names):
    return min(("home", "away"), key=lambda team: PLAYERS.index(names[team]))


def type_score(page, winner):
    page.fill(".goals [name=home]", "2" if winner == "home" else "0")
    page.fill(".goals [name=away]", "2" if winner == "away" else "0")
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name).first.press("Enter")


def send_wave(page, desk):
    """Send what the desk proposes, and return the matches by table."""
    expect(page.locator("#next-up .primary")).to_be_visible()
    press(page, "Next:")
    press(page, "Send to the tables")
    expect(page.locator("#panel")).to_be_hidden()
    return {n: desk.table(n)["result"] for match in sent(desk) if not match["score"] for n in match["tables"]}


def play_on(table, names):
    until(lambda: table.state()["names"]["home"] == names["home"] and table.state()["period"] == "warm_up")
    table.tap("start_period")
    table.tap("award_goal", team=better(names))
    end_period(table)
    table.tap("start_period")
    end_period(table)


def type_results(page, wave):
    for number in wave.keys() - {1, 2}:
        page.locator(f'[data-table="{number}"]').press("Enter")
        type_score(page, better(wave[number]))
        expect(page.locator("#panel")).to_be_hidden()


def play_wave(page, desk, tables):
    wave = send_wave(page, desk)
    for table in tables:
        if table.number in wave:
            play_on(table, wave[table.number])
    type_results(page, wave)


def test_24_players_with_two_real_tables_a_correction_and_a_killed_desk(venue, launch, page):
    command, port = ("desk", "--broker-port", free_port()), free_port()
    process, desk = launch(*command, port=port), DeskClient(port)
    tables = [desk.admit(venue.table(n)) for n in range(2)]
    page.goto(desk.url)
    page.locator("#top").wait_for()
    page.evaluate("document.body.dataset.repeats = ''")  # or keys pressed at this speed would be taken for double taps
    press(page, "Tournament")
    page.get_by_label("Competition").fill("Winter Cup")
    listed = [[name, f"Club {n % 5}", n + 1] for n, name in enumerate(PLAYERS)]
    data = workbook(Entries=[["Winter Cup"], [], ["Giocatore", "Club", "Ranking"], *sorted(listed)])
    page.set_input_files("[type=file]", {"name": "entries.xlsx", "mimeType": XLSX, "buffer": data})
    press(page, "Use this list")
    expect(page.get_by_label("Tables in the hall")).to_have_value("8")
    press(page, "Set up the tournament")
    expect(page.locator(".standings")).to_have_count(6)
    page.keyboard.press("Escape")

    for _ in range(2):  # twelve matches on eight tables are two waves
        play_wave(page, desk, tables)
    wave = send_wave(page, desk)
    until(lambda: all(table.state()["names"]["home"] == wave[table.number]["home"] for table in tables))
    os.killpg(process.pid, signal.SIGKILL)
    expect(page.locator("#notices")).to_contain_text("Not connected")
    for table in tables:
        play_on(table, wave[table.number])
    launch(*command, port=port)
    expect(page.locator("#notices")).to_be_empty()
    type_results(page, wave)
    for _ in range(3):
        play_wave(page, desk, tables)

    # A first-round result from a real table was the wrong way round. With the knock-out begun, that changes it.
    play_wave(page, desk, tables)
    early = rows(desk, "matches")[1]
    press(page, "Results")
    page.locator("#results li", has_text=early["home"]).filter(has_text=early["away"]).last.get_by_role("button").press(
        "Enter"
    )
    page.fill(".goals [name=home]", "0" if better(early) == "home" else "9")
    page.fill(".goals [name=away]", "0" if better(early) == "away" else "9")
    page.keyboard.press("Enter")
    expect(page.locator(".problem .notice")).to_contain_text("changes who should be in these knock-out matches")
    press(page, "Change it anyway")
    press(page, "A correction affects the knock-out")
    press(page, "Pair again")
    expect(page.locator(".outdated")).to_have_count(0)
    page.keyboard.press("Escape")
    upset = next(
        row for row in rows(desk, "standings") if row["player"] == early["away" if better(early) == "home" else "home"]
    )
    assert (upset["position"], upset["won"]) == ("2", "2")

    while view(desk)["winner"] is None:
        play_wave(page, desk, tables)
        until(lambda: all(match["score"] for match in sent(desk)))
    expect(page.locator("#next-up")).to_contain_text("Won by Anna Rossi")
    results = rows(desk, "matches")
    assert [sum(row["group"] == group for row in results) for group in (*"ABCDEF", "")] == [6] * 6 + [11]
    assert {row["status"] for row in results if row["table"] == "1"} == {"final"}
    assert all(row["referee"] not in ("", row["home"], row["away"]) for row in results)
    page.goto(f"{desk.url}/screen?show=bracket")
    expect(page.locator(".bracket section").last).to_contain_text("FinalAnna Rossi1")
    page.goto(f"{desk.url}/screen?show=standings")
    expect(page.locator(".standings .through")).to_have_count(12)
