"""Team matches through a real broker."""

from service.desk.server import forms
from service.desk.table import exporter as chronicle
from tests.rules.moves import Move
from tests.rules.positions import away, home
from tests.service.desk.test_competition import rows
from tests.service.desk.venue import TEAMS, end_period, until


def running(tables):
    return [table.state()["clock_running"] for table in tables]


def to_sudden_death(venue):
    desk, tables = venue.hall(4)
    desk.to_full_time(tables)
    desk.reaches("sudden_death_due")
    tables[2].tap("start_period", period="sudden_death")  # one referee starts it, and the rest follow
    until(lambda: all(running(tables)))
    return desk, tables


def seen_to_score(table, team):
    side = 1 if (table.state()["home_end"] == "left") == (team == "home") else -1
    shooter = (home if team == "home" else away)(370 * side, 0)
    table.play(Move(400 * side, shooter).play(shooter.id).cross(611 * side, 0, goal=True))
    (goal,) = (call for call in table.state()["open"] if call["kind"] == "goal")
    return lambda: table.tap("accept", call=goal["id"])


def test_all_four_pause_and_resume_together_and_stop_for_a_red_card(venue):
    desk, tables = venue.hall(4)
    desk.pair(1, 2, 3, 4, teams=TEAMS)
    desk.start(tables)
    tables[0].tap("stop")
    until(lambda: not desk.table(1)["clock"]["running"])
    assert running(tables) == [False, True, True, True]  # an ordinary stoppage is that table's own
    tables[0].tap("stop", suspend=True)
    until(lambda: not any(running(tables)) and tables[3].state("desk")["tie"]["paused"])
    tables[3].tap("play")
    until(lambda: all(running(tables)))
    desk.tap(f"/ties/{desk.tie()['id']}/signals", type="pause")
    until(lambda: not any(running(tables)))
    desk.tap(f"/ties/{desk.tie()['id']}/signals", type="resume")
    until(lambda: all(running(tables)))

    tables[0].tap("award_goal", team="home")
    card = tables[1].tap("book", team="home", card="red").json["index"]
    tie = desk.reaches("over")
    assert (tie["games"], tie["winner"], tie["how"]) == ({"home": 0, "away": 4}, "away", "red_card")
    assert [card["card"] for card in desk.ask("GET", f"/ties/{tie['id']}").json["tables"][1]["cards"]] == ["red"]
    until(lambda: not any(running(tables)))
    tables[1].tap("undo", entry=card)
    until(lambda: all(each["suspended"] for each in desk.views("table")))
    assert desk.tie()["games"] == {"home": 1, "away": 0}


def test_goals_too_close_go_to_the_referees_and_play_goes_on_to_a_shoot_out(venue, monkeypatch):
    monkeypatch.setattr(chronicle, "TAPPED_S", 0.0)
    desk, tables = to_sudden_death(venue)
    tables[0].tap("award_goal", team="home")
    desk.reaches("over")
    tables[1].tap("award_goal", team="away")  # its referee says that it was in before the signal
    until(lambda: all(desk.runtime.desk.tournament.tables[number].goal_intervals for number in (1, 2)))
    tie = desk.reaches("referred")
    until(lambda: not any(running(tables)) and tables[3].state("desk")["tie"]["stage"] == "referred")
    verdict = {"tie": tie["id"], "goals": [goal["key"] for goal in tie["golden_goals"]], "first": None}
    stale = desk.do("PUT", f"/ties/{tie['id']}/verdict", goals=verdict["goals"][:1], first="home")
    assert stale.json["error"] == "other_goals"
    assert tables[3].ask("POST", "/desk/verdict", verdict).status == 204
    until(lambda: all(each["suspended"] for each in desk.views("table")))
    assert [table.state()["golden_goal"] for table in tables] == [None] * 4
    tables[1].tap("play")
    until(lambda: all(running(tables)))
    end_period(*tables)
    desk.reaches("shoot_out_due")
    desk.tap(f"/ties/{tie['id']}/signals", type="shoot_out", table=3, home="Home 1", away="Away 4")
    desk.reaches("shoot_out")
    assert [table.state()["period"] == "shoot_out" for table in tables] == [False, False, True, False]
    for _ in range(3):
        tables[2].tap("missed", team="home")
        tables[2].tap("award_goal", team="away")
    tie = desk.reaches("over")
    assert (tie["winner"], tie["how"], tie["shooters"]["away"]) == ("away", "shoot_out", "Away 4")
    assert ",1 + 2 + 3 + 4,Rovers,Città,0,0,0,0,Città,shoot_out,final" in desk.ask("GET", "/ties.csv").data.decode()


def test_the_goal_that_was_scored_first_wins_though_it_was_accepted_last(venue):
    desk, tables = to_sudden_death(venue)
    accept_first = seen_to_score(tables[0], "home")
    scored = tables[1].session.logged_match.timeline.now()
    until(lambda: tables[1].session.logged_match.timeline.now() > scored + 2.5)
    seen_to_score(tables[1], "away")()
    until(lambda: desk.tie()["stage"] == "confirming" and desk.tie()["awaited"] == [1])
    accept_first()
    tie = desk.reaches("over")
    assert (tie["winner"], tie["ordered_by"]) == ("home", "clock")
    rows = desk.ask("GET", "/matches.csv").data.decode()
    assert ("Home 1,Away 1,0,0,Home 1,,,,final" in rows, "Home 2,Away 2,0,0,,,,,final" in rows) == (True, True)
    second = desk.ask("GET", "/matches").json[1]
    assert (second["winner"], second["goals"], second["score"]["away"], desk.table(2)["golden_goal"]) == (
        None,
        [],
        0,
        None,
    )
    for each in (*tables, desk):
        each.close()
    assert venue.desk().tie()["winner"] == "home"  # with no table left to give the times


def test_a_result_by_hand_stands_in_for_a_table_that_has_failed(venue):
    desk, tables = venue.hall(3)
    desk.runtime.join(forms.JoinForm(pin="", secret="failed", number=4))
    desk.pair(1, 2, 3, 4, teams=TEAMS)
    desk.start(tables)
    end_period(*tables)
    desk.start(tables, "second_half")
    end_period(*tables)
    until(lambda: desk.tie()["awaited"] == [4])
    score = f"/pairings/{desk.table(4)['pairing']}/score"
    desk.do("PUT", score, home=0, away=2)
    assert desk.tie()["winner"] == "away"
    assert "Home 4,Away 4,0,2,,,,Away 4,by_hand" in desk.ask("GET", "/matches.csv").data.decode()
    desk.do("DELETE", score)
    assert desk.tie()["stage"] == "halves"


def test_the_golden_goal_s_game_has_one_score_and_saving_it_changes_nothing_unasked(venue):
    desk, tables = venue.hall(4)
    desk.to_full_time(tables, (tables[0], "away"), (tables[1], "home"), draw="stands")
    assert desk.reaches("over")["winner"] is None
    path = f"/pairings/{desk.table(1)['pairing']}"
    assert desk.do("PUT", f"{path}/draw?ask_first=true", draw="sudden_death").json["error"] == "reopens_team_match"
    desk.do("PUT", f"{path}/draw", draw="sudden_death")
    desk.tap(f"/ties/{desk.reaches('sudden_death_due')['id']}/signals", type="sudden_death")
    until(lambda: all(running(tables)))
    tables[0].tap("award_goal", team="home")
    assert desk.reaches("over")["winner"] == "home"

    for _ in range(2):
        sheet = desk.ask("GET", "/matches").json[0]
        for each in (sheet, tables[0].state(), tables[0].ask("GET", "/matches").json[0]):
            assert (each["score"], each["winner"], each["golden_goal"]) == ({"home": 0, "away": 1}, "away", "home")
        assert "Home 1,Away 1,0,1,Home 1,,,Away 1," in desk.ask("GET", "/matches.csv").data.decode()
        assert desk.do("PUT", f"{path}/score?ask_first=true", **sheet["score"]).status == 204
        assert (desk.tie()["winner"], desk.tie()["how"]) == ("home", "sudden_death")
    tries = [{"home": 0, "away": 2}, {"home": 0, "away": 1, "golden_goal": None}]
    answers = [desk.do("PUT", f"{path}/score?ask_first=true", **body).json["error"] for body in tries]
    assert (answers, desk.tie()["winner"]) == (["changes_team_winner", "reopens_team_match"], "home")


def test_a_shoot_out_on_the_table_of_a_lost_game_is_won_by_who_won_it(venue):
    desk, (table,) = venue.hall(1)
    desk.pair(1, 2, 3, 4, teams=TEAMS, draw="shoot_out")
    desk.start([table])
    table.tap("award_goal", team="away")
    end_period(table)
    desk.start([table], "second_half")
    end_period(table)
    for number in (2, 3, 4):
        desk.do("PUT", f"/pairings/{desk.table(number)['pairing']}/score", home=int(number == 2), away=0)
    desk.tap(f"/ties/{desk.reaches('shoot_out_due')['id']}/signals", type="shoot_out", table=1)
    desk.reaches("shoot_out")
    for _ in range(3):
        table.tap("award_goal", team="home")
        table.tap("missed", team="away")
    assert desk.reaches("over")["winner"] == "home"
    for each in (table.state(), *(where.ask("GET", "/matches").json[0] for where in (table, desk))):
        assert (each["winner"], each["shoot_out_winner"]) == ("away", "home")


def test_a_team_match_with_no_flickref_is_decided_by_hand(venue):
    desk = venue.desk()
    desk.pair(1, 2, 3, 4, teams=TEAMS, draw="sudden_death")
    paths = [f"/pairings/{each['pairing']}" for each in desk.tie()["tables"]]
    for path in paths:
        desk.do("PUT", f"{path}/score", home=1, away=1)
    assert desk.tie()["winner"] is None
    for said, how in (("golden_goal", "sudden_death"), ("shoot_out_winner", "shoot_out")):
        desk.do("PUT", f"{paths[2]}/score", home=1, away=1, **{"golden_goal": None, said: "away"})
        assert (desk.tie()["winner"], desk.tie()["how"]) == ("away", how)
    desk.do("PUT", f"{paths[0]}/names", home="A", away="B", away_team="Forlì")
    assert desk.tie()["teams"] == {"home": "Rovers", "away": "Forlì"}
    desk.do("DELETE", paths[1])
    assert desk.ask("GET", "/ties").json == desk.ask("GET", "/matches").json == desk.views("table") == []


def test_a_referee_who_swaps_home_and_away_does_not_give_the_game_to_the_other_team(venue):
    desk, (table,) = venue.hall(1)
    desk.pair(1, 2, 3, 4, teams=TEAMS, draw="sudden_death")
    desk.start([table])
    table.ask("PUT", f"/matches/{table.state()['id']}/names", {"home": "away 1", "away": "Home 1"})
    table.tap("award_goal", team="home")
    table.tap("book", team="away", card="yellow")
    path = f"/ties/{desk.tie()['id']}"
    assert [card["team"] for card in until(lambda: desk.ask("GET", path).json["tables"][0]["cards"])] == ["home"]
    assert desk.ask("GET", path).json["games"] == {"home": 0, "away": 1}
    until(lambda: (desk.table(1)["home"], desk.table(1)["score"]) == ("Home 1", {"home": 0, "away": 1}))
    desk.do("PUT", f"/pairings/{desk.table(1)['pairing']}/names", home="Ada", away="Bea")
    (row,) = rows(desk, "matches")
    assert [row[key] for key in ("away_team", "away", "away_goals", "home_cards")] == ["Città", "Bea", "1", "yellow"]

    for number in (2, 3, 4):
        desk.do("PUT", f"/pairings/{desk.table(number)['pairing']}/score", home=int(number == 2), away=0)
    end_period(table)
    desk.start([table], "second_half")
    end_period(table)
    desk.reaches("sudden_death_due")
    desk.tap(f"{path}/signals", type="sudden_death", home_kicks_off=[1, 2])
    until(lambda: table.state()["period"] == "sudden_death")
    with desk.runtime.desk.locked() as tournament:  # Ada kicks off, and is this table's away
        assert tournament.cue(tournament.schedule.current[1], 1).signal.home_kicks_off == (2,)
    table.tap("award_goal", team="away")
    assert desk.reaches("over")["winner"] == "home"
    assert rows(desk, "matches")[0]["sudden_death_goal"] == "Ada"


def test_players_whom_the_desk_swaps_change_teams_and_keep_their_goals(venue):
    desk, (table,) = venue.hall(1)
    desk.pair(1, 2, 3, 4, teams=TEAMS, draw="stands")
    first, second, *others = (f"/pairings/{each['pairing']}" for each in desk.tie()["tables"])

    def games():
        return [(row["home"], row["home_goals"], row["away_goals"], row["away"]) for row in rows(desk, "matches")]

    until(lambda: desk.table(1)["awaits"])
    desk.do("PUT", f"{first}/names", home="Away 1", away="Home 1")
    until(lambda: table.state()["names"]["home"] == "Away 1")  # before the kick-off, the table follows
    desk.start([table])
    table.tap("award_goal", team="home")
    until(lambda: games() == [("Away 1", "1", "0", "Home 1")])
    desk.do("PUT", f"{first}/names", home="Home 1", away="Away 1")
    desk.do("PUT", f"{first}/names", home="Ada", away="Bea")
    assert games() == [("Ada", "0", "1", "Bea")]
    until(lambda: table.state()["names"] == {"home": "Bea", "away": "Ada"})
    table.tap("award_goal", team="home")
    until(lambda: games() == [("Ada", "0", "2", "Bea")])

    for path, goals in zip((first, second, *others), (0, 3, 0, 0), strict=True):
        desk.do("PUT", f"{path}/score", home=goals, away=0)
    swap = {"home": "Away 2", "away": "Home 2"}
    assert desk.do("PUT", f"{second}/names?ask_first=true", **swap).json["error"] == "changes_team_winner"
    teams = {"home": "Home 2", "away": "Away 2", "home_team": TEAMS["away_team"], "away_team": TEAMS["home_team"]}
    assert desk.do("PUT", f"{second}/names?ask_first=true", **teams).json["error"] == "changes_team_winner"
    for _ in range(2):  # a request that is sent again does not swap them back
        desk.do("PUT", f"{second}/names", **swap)
    desk.close()
    desk = venue.desk()
    assert (games()[1], desk.tie()["winner"]) == (("Away 2", "0", "3", "Home 2"), "away")
