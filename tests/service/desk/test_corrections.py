"""What is undone, renumbered or joined again, and what the desk then has."""

from rules.match.team.first_goal import RECALLED_S
from tests.service.desk.test_team_matches import running, to_sudden_death
from tests.service.desk.venue import end_period, until


def skip(table, seconds):
    with table.session.locked():
        table.session.logged_match.timeline._t += seconds


def test_a_winning_goal_that_is_undone_late_costs_no_table_its_time(venue):
    desk, tables = to_sudden_death(venue)
    skip(tables[0], 540)
    goal = tables[0].tap("award_goal", team="home").json["index"]
    desk.reaches("over")
    skip(tables[0], 90)  # the referees talk it over
    tables[0].tap("undo", entry=goal)
    until(lambda: all(each["suspended"] for each in desk.views("table")))
    assert desk.tie()["stage"] == "sudden_death"
    assert 540 <= desk.table(1)["clock"]["played_s"] < 600
    tables[2].tap("play")
    until(lambda: all(running(tables)))


def results(desk):
    return [(sheet["table"], sheet["round"], sheet["golden_goal"]) for sheet in desk.ask("GET", "/matches").json]


def win_in_sudden_death(table):
    for _ in range(2):
        table.tap("start_period")
        end_period(table)
    table.tap("start_period")
    table.tap("stop")
    table.tap("award_goal", team="away")


def test_a_result_stays_whole_when_its_table_moves_on_and_is_renumbered(venue):
    desk, (table,) = venue.hall(1)
    desk.pair(1, name="One", draw="sudden_death")
    until(lambda: table.state()["names"]["home"])
    win_in_sudden_death(table)
    until(lambda: results(desk) == [(1, "One", "away")])
    (when,) = until(lambda: desk.runtime.desk.tournament.tables[1].state.goal_times).values()
    assert when.slack_s == RECALLED_S  # it was given during a stoppage, so the tap does not say when it was scored
    desk.admit(table, number=5)
    desk.pair(5)
    until(lambda: desk.table(5)["awaits"] and not desk.table(5)["catching_up"])
    assert results(desk) == [(1, "One", "away")]
    desk.close()
    assert results(venue.desk()) == [(1, "One", "away")]


def test_leaving_and_joining_again_loses_no_match(venue):
    desk, (table,) = venue.hall(1)
    table.ask("DELETE", "/desk")
    table.new_match(home="A", away="B", draw="sudden_death")
    win_in_sudden_death(table)
    table.new_match()
    desk.admit(table)
    until(lambda: results(desk) == [(1, None, "away")])


def test_the_code_does_not_give_another_table_s_account(venue):
    desk, _ = venue.hall(1)
    device = until(lambda: desk.table(1)["match"]).partition(".")[0]  # which anyone may read
    answer = desk.do("POST", "/tables", pin=desk.runtime.access.tables.pin, number=1, secret=device)
    assert answer.json["error"] == "number_taken"


def result(desk, pairing):
    return desk.ask("GET", f"/results/{pairing}").json


def test_any_result_or_name_is_corrected_or_deleted_with_a_history(venue):
    desk = venue.desk()
    desk.pair(1, name="One")
    path = f"/pairings/{(pairing := desk.table(1)['pairing'])}"
    desk.do("PUT", f"{path}/score", home=2, away=0)
    desk.tap("/rounds", name="Two", games=[{"table": 1, "home": "Home 1", "away": "Another"}])
    assert desk.do("PUT", f"{path}/score?ask_first=true", home=3, away=0).status == 204
    level = {"home": 1, "away": 1, "shots": {"home": 2, "away": 4}}
    assert "(Two)" in desk.do("PUT", f"{path}/score?ask_first=true", **level).json["words"]["en"]
    assert result(desk, pairing)["sheet"]["score"] == {"home": 3, "away": 0}
    for _ in range(2):  # a request that is sent again changes nothing more
        desk.do("PUT", f"{path}/score", **level)
    desk.do("PUT", f"{path}/names", home="Home 1", away="Éric")
    assert "Home 1,Éric,1,1,,2,4,Éric,by_hand" in desk.ask("GET", "/matches.csv").data.decode()
    desk.do("DELETE", path)
    assert desk.ask("GET", "/matches").json == []
    desk.do("POST", f"{path}/restore")
    before = result(desk, pairing)
    assert [each["change"] for each in before["history"]] == ["score", "score", "score", "names", "deleted", "restored"]
    assert (before["history"][2]["before"]["score"]["home"], before["history"][2]["after"]["winner"]) == (3, "away")
    desk.close()
    assert result(venue.desk(), pairing) == before


def test_a_result_that_cannot_be_is_refused(venue):
    desk = venue.desk()
    desk.pair(1)
    tries = {
        "not_level": {"home": 1, "away": 0, "shoot_out_winner": "home"},
        "shots_disagree": {"home": 1, "away": 1, "shoot_out_winner": "home", "shots": {"home": 1, "away": 2}},
        "not_by_one": {"home": 2, "away": 0, "golden_goal": "home"},
        "forfeit_wins": {"home": 5, "away": 0, "forfeited_by": "home"},
    }
    path = f"/pairings/{desk.table(1)['pairing']}/score"
    assert [desk.do("PUT", path, **body).json["error"] for body in tries.values()] == [*tries]


def test_a_table_that_returns_with_another_score_is_shown_to_differ(venue):
    desk, (table,) = venue.hall(1)
    desk.pair(1)
    desk.start([table])
    path = f"/pairings/{(pairing := desk.table(1)['pairing'])}"
    table.tap("award_goal", team="home")
    desk.do("PUT", f"{path}/names", home="Rossi", away="Away 1")
    desk.do("PUT", f"{path}/draw", draw="shoot_out")
    until(lambda: (table.state()["names"]["home"], table.state()["draw"]) == ("Rossi", "shoot_out"))
    until(lambda: "Goal for Rossi" in (desk.table(1)["call"] or {}).get("words", {}).get("en", ""))
    desk.do("PUT", f"{path}/score", home=0, away=1)
    table.tap("forfeit", team="away")

    def disputed():
        return next(each["disputed"] for each in desk.ask("GET", "/state").json["changed"] if each["type"] == "desk")

    until(lambda: disputed() == [pairing])
    desk.do("PUT", f"{path}/score", home=0, away=1)  # the organiser keeps theirs
    assert (disputed(), result(desk, pairing)["sheet"]["table_result"]["score"]) == ([], {"home": 5, "away": 0})
    desk.do("DELETE", f"{path}/score")
    assert result(desk, pairing)["sheet"]["winner"] == "home"

    own = table.new_match(home="A", away="B")  # a match with no pairing is corrected likewise
    table.tap("forfeit", team="away")
    (key,) = until(lambda: [sheet["id"] for sheet in desk.ask("GET", "/matches").json if own in sheet["id"]])
    desk.do("PUT", f"/pairings/{key}/score", home=2, away=2)
    assert desk.ask("GET", f"/matches/{key}").json["score"] == {"home": 2, "away": 2}
