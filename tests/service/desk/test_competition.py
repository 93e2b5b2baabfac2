"""A competition through the desk's API."""

import csv
import io
import random
import uuid

import pytest

from tests.service.desk.venue import until


def set_up(desk, count=None, **settings):
    """Begin a competition of `count` players, or change the present one."""
    before = (
        {"entries": [{"name": f"P{n + 1}"} for n in range(count)], "tables": 2} if count else view(desk)["settings"]
    )
    before.pop("id", None)
    return desk.do("PUT", "/competition", **{**before, "tap": uuid.uuid4().hex, **settings})


def view(desk):
    return desk.ask("GET", "/competition").json


def proposed(desk):
    now = view(desk)
    number = now["proposal"]["round"]
    matches = now["rounds"][number]["matches"]
    games = [
        {key: (matches[game["place"]] | game)[key] for key in ("place", "home", "away", "table", "referee")}
        for game in now["proposal"]["games"]
        if game["ready"]
    ]
    return {"round": number, "games": games}


def sent(desk):
    return [match for each in view(desk)["rounds"] for match in each["matches"] if match["pairing"]]


def score(desk, match, home, away, ask_first=False):
    return desk.do("PUT", f"/pairings/{match['pairing']}/score?ask_first={ask_first}", home=home, away=away)


def play(desk, waves=99):
    """Send waves, in each match of which the better seed wins."""
    for _ in range(waves):
        if view(desk)["proposal"]:
            assert desk.tap("/competition/waves", **proposed(desk)).status == 204
        for match in (each for each in sent(desk) if not each["score"]):
            score(desk, match, int(match["home"] < match["away"]), int(match["away"] < match["home"]))
        if view(desk)["current"] is None:
            return


def between(desk, *players):
    return next(match for match in sent(desk) if {match["home"], match["away"]} == {*players})


def reverse(desk, match, ask_first=False):
    return score(desk, match, match["score"]["away"], match["score"]["home"], ask_first)


def rows(desk, name):
    return [*csv.DictReader(io.StringIO(desk.ask("GET", f"/{name}.csv").data.decode("utf-8-sig")))]


def test_a_correction_that_affects_the_knock_out_says_so_and_it_can_be_paired_again(venue):
    desk = venue.desk()
    set_up(desk, 6, name="Cup", groups=2, qualifiers=2)
    play(desk)
    assert view(desk)["winner"] == 1
    assert {(row["competition"], row["group"]) for row in rows(desk, "matches")} == {
        ("Cup", "A"),
        ("Cup", "B"),
        ("Cup", ""),
    }
    assert score(desk, between(desk, 1, 2), 1, 1).json["error"] == "needs_winner"
    asked = reverse(desk, between(desk, 4, 5), ask_first=True).json
    assert (asked["error"], "P2 – P4." in asked["words"]["en"]) == ("changes_knock_out", True)
    reverse(desk, between(desk, 4, 5))
    assert [row["player"] for row in rows(desk, "standings")][:3] == ["P1", "P5", "P4"]
    assert ([each["outdated"] for each in sent(desk)[-3:]], view(desk)["winner"]) == ([False, True, False], 1)

    wrong = between(desk, 2, 4)
    desk.do("POST", "/competition/pair-again")
    assert [(game["home"], game["away"]) for game in proposed(desk)["games"]] == [(2, 5)]
    assert (len(sent(desk)), view(desk)["winner"]) == (7, None)  # the other semi-final stands
    assert desk.do("POST", f"/pairings/{wrong['pairing']}/restore").json["error"] == "not_restorable"
    play(desk)
    before = view(desk)
    desk.close()
    desk = venue.desk()
    assert (view(desk), before["winner"]) == (before, 1)
    desk.do("DELETE", "/competition")
    assert (desk.ask("GET", "/competition").status, len(rows(desk, "matches"))) == (404, 9)


def test_swiss_rounds_stand_once_begun_and_take_late_entries_and_withdrawals(venue):
    desk = venue.desk()
    set_up(desk, 7, system="swiss", swiss_rounds=3)
    play(desk, 3)
    second = view(desk)["rounds"][1]
    assert reverse(desk, sent(desk)[0], ask_first=True).json["error"] == "later_round_stands"
    reverse(desk, sent(desk)[0])
    assert view(desk)["rounds"][1] == second
    (waiting,) = proposed(desk)["games"]
    entries = [each | {"withdrawn": each["id"] == waiting["home"]} for each in view(desk)["settings"]["entries"]]
    assert set_up(desk, entries=entries[::-1]).json["error"] == "entries_fixed"
    assert set_up(desk, swiss_rounds=1).json["error"] == "system_fixed"
    assert set_up(desk, entries=[*entries, {"name": "Late"}]).status == 204
    assert [(row["home_goals"], row["away_goals"]) for row in rows(desk, "matches") if row["status"] == "walkover"] == [
        ("0", "5")
    ]
    third = {match[side] for match in view(desk)["rounds"][2]["matches"] for side in ("home", "away")}
    assert third == {None, *range(1, 9)} - {waiting["home"]}


def test_a_wave_is_sent_once_and_puts_nobody_on_two_tables(venue):
    desk = venue.desk()
    set_up(desk, 8, groups=2)
    first = proposed(desk)
    assert [desk.tap("/competition/waves", tap="the-same-tap", **first).status for _ in range(2)] == [204, 204]
    assert desk.tap("/competition/waves", **first).json["error"] == "proposal_changed"
    assert (view(desk)["proposal"]["wave"], proposed(desk)["games"]) == (2, [])
    matches = [match for match in view(desk)["rounds"][0]["matches"] if not match["pairing"]]
    games = [
        {key: match[key] for key in ("place", "home", "away")} | {"table": 3 + n} for n, match in enumerate(matches)
    ]
    assert desk.tap("/competition/waves", round=0, games=games).json["error"] == "two_tables"  # two are refereeing


def test_a_name_is_corrected_everywhere_and_a_club_moves_nobody(venue):
    desk = venue.desk()
    set_up(desk, 6, groups=2)
    play(desk, 2)
    match, groups = sent(desk)[0], view(desk)["groups"]
    path, away = f"/pairings/{match['pairing']}/names", f"P{match['away']}"
    assert desk.do("PUT", path, home="p1", away=away).json["error"] == "entered_twice"
    assert desk.do("PUT", path, home=away, away=f"P{match['home']}").json["error"] == "entries_swapped"
    desk.do("PUT", path, home="Niccolò", away=away)
    assert not any(f"P{match['home']}" in (row["home"], row["away"]) for row in rows(desk, "matches"))
    assert desk.ask("GET", f"/results/{match['pairing']}").json["history"][-1]["after"]["home"] == "Niccolò"
    entries = [each | {"club": "Forlì" if each["id"] in (2, 3) else None} for each in view(desk)["settings"]["entries"]]
    assert (set_up(desk, entries=entries).status, view(desk)["groups"]) == (204, groups)


def test_a_referee_who_swaps_home_and_away_does_not_swap_the_points(venue):
    desk, (table,) = venue.hall(1)
    set_up(desk, 2)
    desk.tap("/competition/waves", **proposed(desk))
    until(lambda: table.state()["names"]["home"] == "P1")
    table.ask("PUT", f"/matches/{table.state()['id']}/names", {"home": "P2", "away": "P1"})
    table.tap("forfeit", team="away")
    assert until(lambda: view(desk)["winner"]) == 2
    score(desk, sent(desk)[0], 0, 1)  # as the sheet has them
    assert (view(desk)["winner"], rows(desk, "matches")[0]["winner"]) == (1, "P1")


def test_a_result_by_hand_keeps_its_winner_when_the_table_later_swaps_the_names(venue):
    desk, (table,) = venue.hall(1)
    desk.tap("/rounds", games=[{"table": 1, "home": "Ada", "away": "Bea"}])
    until(lambda: table.state()["names"]["home"] == "Ada")
    path = f"/results/{desk.table(1)['pairing']}"
    score(desk, desk.table(1), 2, 0)
    table.ask("PUT", f"/matches/{table.state()['id']}/names", {"home": "Bea", "away": "Ada"})
    table.tap("forfeit", team="home")
    theirs = until(lambda: desk.ask("GET", path).json["sheet"]["table_result"])
    assert (theirs["home"], theirs["winner"]) == ("Ada", "home")
    assert [(row["home"], row["home_goals"], row["winner"]) for row in rows(desk, "matches")] == [("Ada", "2", "Ada")]


def test_a_match_that_has_not_begun_does_not_lose_its_table_unasked(venue):
    desk, _ = venue.hall(1)
    set_up(desk, 4, tables=1, referees=False)
    desk.tap("/competition/waves", **proposed(desk))
    game = {key: view(desk)["rounds"][0]["matches"][1][key] for key in ("place", "home", "away")} | {"table": 1}
    assert desk.tap("/competition/waves", round=0, games=[game]).json["error"] == "unfinished"
    assert desk.tap("/rounds", games=[{"table": 1, "home": "A", "away": "B"}]).json["error"] == "unfinished"
    score(desk, sent(desk)[0], 1, 0)
    assert desk.tap("/competition/waves", round=0, games=[game]).status == 204


def test_a_set_up_that_cannot_be_played_is_refused(venue):
    desk = venue.desk()
    tries = {
        "entry_count": {"entries": [{"name": "A"}]},
        "entered_twice": {"entries": [{"name": "A"}, {"name": "a"}]},
        "no_such_group": {"entries": [{"name": "A", "group": 1}, {"name": "B"}]},
        "group_size": {"groups": 3},
        "qualifier_count": {"groups": 2, "qualifiers": 3},
    }
    assert [set_up(desk, 5, **settings).json["error"] for settings in tries.values()] == [*tries]


@pytest.mark.parametrize(("seed", "system"), [(0, "groups"), (1, "swiss"), (2, "knock_out")])
def test_after_any_mix_of_results_corrections_and_deletions_the_standings_equal_the_exported_results(
    venue, seed, system
):
    desk, chance = venue.desk(), random.Random(seed)
    set_up(desk, 7, system=system, groups=2, qualifiers=2, swiss_rounds=2, tables=3)
    for _ in range(30):
        now, step = view(desk), chance.random()
        if now["proposal"] and (wave := proposed(desk))["games"]:
            assert desk.tap("/competition/waves", **wave).status == 204
        matches = sent(desk)
        names = {each["id"]: each["name"] for each in now["settings"]["entries"]}
        on_tables = [match for match in matches if not match["score"]]
        people = [name for m in on_tables for name in (names[m["home"]], names[m["away"]], m["referee"]) if name]
        assert len(people) == len({*people})
        if step < 0.15:
            desk.do("DELETE", f"/pairings/{chance.choice(matches)['pairing']}")
        elif step < 0.3:
            desk.do("POST", "/competition/pair-again")
        else:
            score(desk, chance.choice(on_tables if on_tables and step < 0.85 else matches), *chance.sample(range(4), 2))
        counted = [row for row in rows(desk, "matches") if not view(desk)["rounds"][int(row["round"]) - 1]["knock_out"]]
        for row in rows(desk, "standings"):
            goals = [
                int(each[f"{side}_goals"])
                for each in counted
                for side in ("home", "away")
                if each[side] == row["player"]
            ]
            wins = sum(each["winner"] == row["player"] for each in counted) + int(row["byes"])
            assert (len(goals), sum(goals), 3 * wins) == (int(row["played"]), int(row["goals_for"]), int(row["points"]))
    play(desk)
    assert view(desk)["winner"]


def test_walkovers_outlast_their_competition_and_a_restart(venue):
    desk = venue.desk()
    entries = [{"name": "Ada"}, {"name": "Bea", "withdrawn": True}]
    set_up(desk, 2, name="Cup", entries=entries)
    (cup,) = rows(desk, "matches")
    assert (cup["competition"], cup["status"], cup["winner"]) == ("Cup", "walkover", "Ada")
    for _ in range(2):
        desk.do("DELETE", "/competition")
    assert rows(desk, "matches") == [cup]
    set_up(desk, 2, name="Plate", entries=entries)
    desk.close()
    assert rows(venue.desk(), "matches") == [cup, cup | {"competition": "Plate"}]
