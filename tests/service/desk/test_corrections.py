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
