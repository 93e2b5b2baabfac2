"""A competition whose entries are teams."""

from playwright.sync_api import expect

from tests.service.desk.test_competition import between, proposed, rows, sent, set_up, view
from tests.service.desk.test_whole_tournament import press, type_score
from tests.service.desk.venue import until


def games_of(desk, match):
    return [f"/pairings/{each['pairing']}" for each in desk.ask("GET", f"/ties/{match['tie']}").json["tables"]]


def play_wave(desk):
    """Send a wave. The better seed wins three games 1-0 and loses the fourth 0-5."""
    assert desk.tap("/competition/waves", **proposed(desk)).status == 204
    for match in (each for each in sent(desk) if not each["score"]):
        better, worse = ("home", "away") if match["home"] < match["away"] else ("away", "home")
        for path, (ours, theirs) in zip(games_of(desk, match), [(1, 0)] * 3 + [(0, 5)], strict=True):
            desk.do("PUT", f"{path}/score", **{better: ours, worse: theirs})


def test_teams_go_through_groups_and_a_knock_out_and_a_corrected_game_reaches_both(venue):
    desk = venue.desk()
    assert set_up(desk, 6, teams=True, tables=3).json["error"] == "four_tables"
    set_up(desk, 6, name="Cup", teams=True, groups=2, qualifiers=1, tables=9)
    wave = proposed(desk)
    assert [game["table"] for game in wave["games"]] == [*range(1, 9)]
    assert desk.tap("/competition/waves", round=0, games=wave["games"][:3]).json["error"] == "not_four"
    twice = [{**game, "home_player": "Ada"} if game["table"] < 3 else game for game in wave["games"]]
    assert desk.tap("/competition/waves", round=0, games=twice).json["error"] == "two_tables"
    for _ in range(3):
        play_wave(desk)
    top = rows(desk, "standings")[0]
    assert [top[key] for key in ("team", "points", "games_for", "games_against", "goal_difference")] == [
        *("P1", "6", "6", "2", "-4")
    ]

    desk.tap("/competition/waves", **proposed(desk))
    final = games_of(desk, between(desk, 1, 2))
    for path in final:
        desk.do("PUT", f"{path}/score", home=0, away=0)
    assert view(desk)["winner"] is None
    desk.do("PUT", f"{final[0]}/score", home=0, away=0, golden_goal="away")
    assert view(desk)["winner"] == 2

    early = between(desk, 1, 4)
    first, second, *_ = games_of(desk, early)
    upset = {"home": 9, "away": 0} if early["home"] == 4 else {"home": 0, "away": 9}
    assert desk.do("PUT", f"{first}/score?ask_first=true", **upset).json["error"] == "changes_knock_out"
    desk.do("PUT", f"{first}/score", **upset)
    desk.do("POST", "/competition/pair-again")
    assert {(game["home"], game["away"]) for game in proposed(desk)["games"]} == {(2, 4)}
    desk.do(
        "PUT",
        f"{second}/names",
        home="Ada",
        away="Bea",
        **{f"{'home' if early['home'] == 4 else 'away'}_team": "Forlì"},
    )
    before = view(desk), rows(desk, "ties"), rows(desk, "matches")
    assert [row["team"] for row in rows(desk, "standings")][:2] == ["Forlì", "P1"]
    assert [row["group"] for row in before[1] if "Forlì" in (row["home_team"], row["away_team"])] == ["A", "A"]
    assert sum((row["home"], row["away"]) == ("Ada", "Bea") for row in before[2]) == 1
    desk.close()
    desk = venue.desk()
    assert (view(desk), rows(desk, "ties"), rows(desk, "matches")) == before


def test_a_team_that_withdraws_loses_all_four_games(venue):
    desk = venue.desk()
    set_up(desk, 2, teams=True, tables=4, entries=[{"name": "Rovers", "withdrawn": True}, {"name": "City"}])
    (row,) = rows(desk, "ties")
    assert [row[key] for key in ("away_team", "away_games", "away_goals", "status")] == ["City", "4", "20", "walkover"]
    assert (rows(desk, "matches"), view(desk)["winner"]) == ([], 2)


def test_an_organiser_loads_teams_types_a_line_up_and_has_a_winner(venue, page):
    desk, (table,) = venue.hall(1)
    page.goto(desk.url)
    page.locator("#top").wait_for()
    page.evaluate("document.body.dataset.repeats = ''")  # or keys pressed at this speed would be taken for double taps
    press(page, "Tournament")
    press(page, "Team matches")
    page.set_input_files("[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Squadra\nRovers\nCity"})
    press(page, "Use this list")
    expect(page.locator("#panel")).to_contain_text("2 teams")
    press(page, "Set up the tournament")
    expect(page.locator(".standings")).to_contain_text("Games")
    press(page, "Next:")
    page.get_by_label("Rovers (1)").fill("Ada")
    press(page, "Send to the tables")
    until(lambda: table.state()["names"] == {"home": "Ada", "away": "City (1)"})
    table.tap("forfeit", team="away")
    press(page, "1 result awaited")
    until(lambda: desk.table(1)["final"])
    press(page.locator("#panel"), "Enter")
    for left in (3, 2, 1):
        expect(page.locator("#results").get_by_role("button", name="Enter")).to_have_count(left)
        press(page.locator("#results"), "Enter")
        type_score(page, "away")
    expect(page.locator("#next-up")).to_contain_text("Won by City")
    page.goto(f"{desk.url}/screen?show=standings")
    expect(page.locator(".standings td.games")).to_have_text(["3–1", "1–3"])
