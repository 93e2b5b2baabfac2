"""The results of the day, as lists and as spreadsheets."""

from __future__ import annotations

from collections.abc import Sequence

from rules.match.team.tie import DecidedBy, TieStage
from rules.values.calls import Card, Period
from rules.values.position import Team
from service.desk.server.replicas import MatchReplica
from service.desk.server.schedule import Fixture
from service.desk.server.schemas import DeskSheet, NamePair, TieView, score_record
from service.desk.server.tournament import Tournament
from service.desk.server.views import shoot_out_score, tie_view
from service.reports.spreadsheets import Cell, csv_bytes
from service.settings import Settings
from service.storage.schemas import ScoreRecord

GAME_COLUMNS = (
    "date round table home_team away_team home away home_goals away_goals sudden_death_goal home_shots away_shots "
    "winner status home_cards away_cards"
)
TIE_COLUMNS = (
    "date round tables home_team away_team home_games away_games home_goals away_goals winner decided_by status"
)


def sheets(tournament: Tournament) -> list[DeskSheet]:
    """Return the sheets of the pairings that were played, by round, and then of matches that tables set up."""
    found, paired = [], set()
    for fixture in tournament.schedule.fixtures.values():
        for number, pairing in sorted(fixture.pairings.items()):
            replica = tournament.replicas.of_pairing(number, pairing.id)
            paired.add(pairing.id)
            if number in fixture.by_hand or _begun(replica):
                sheet = _paired_sheet(fixture, number, replica)
                found.append(_as_team_game(tournament, fixture, number, sheet) if fixture.teams else sheet)
    others = (
        replica
        for replica in tournament.replicas.by_key.values()
        if replica.summary.pairing not in paired and _begun(replica)
    )
    return found + [
        sheet_of(replica) for replica in others if replica.summary.sheet.refereed or replica.summary.sheet.final
    ]


def sheet_of(replica: MatchReplica) -> DeskSheet:
    """Return the score sheet that a table sent, as for a match with no pairing."""
    goals = replica.summary.sheet.goals
    return {
        **replica.record["sheet"],  # type: ignore[typeddict-item]  # mypy asks for the optional `halves` too
        "id": replica.key,
        "table": replica.table,
        "shoot_out": shoot_out_score(replica),
        "golden_goal": next((goal.team for goal in goals if goal.period is Period.SUDDEN_DEATH), None),
        "round": None,
        "teams": None,
        "pairing": None,
        "by_hand": False,
    }


def ties(tournament: Tournament) -> list[TieView]:
    views = (tie_view(tournament, fixture) for fixture in tournament.schedule.fixtures.values() if fixture.teams)
    return [view for view in views if any(table["begun"] for table in view["tables"])]


def games_csv(results: Sequence[DeskSheet], settings: Settings) -> bytes:
    def row(sheet: DeskSheet) -> Sequence[Cell]:
        names: NamePair = {"home": sheet["home"] or "home", "away": sheet["away"] or "away"}
        status = "by_hand" if sheet["by_hand"] else "forfeit" if sheet["forfeited_by"] else "final"
        cards = [[each["card"] for each in sheet["cards"] if each["team"] == team] for team in Team]
        score = sheet.get("halves") or sheet["score"]
        winner = _leader(score) if sheet["teams"] and sheet["final"] else sheet["winner"]
        return (
            *(sheet["date"], sheet["round"], sheet["table"], *_both(sheet["teams"]), *_both(names), *_both(score)),
            *(_name(names, sheet["golden_goal"]), *_both(sheet["shoot_out"]), _name(names, winner)),
            status if sheet["final"] else "unfinished",
            *(" ".join(sorted(each, key=[*Card].index)) for each in cards),
        )

    return csv_bytes(GAME_COLUMNS, map(row, results), settings)


def ties_csv(results: Sequence[TieView], settings: Settings) -> bytes:
    def row(tie: TieView) -> Sequence[Cell]:
        tables = " + ".join(str(table["number"]) for table in tie["tables"])  # "1 2 3 4" could be read as a number
        figures = *_both(tie["teams"]), *_both(tie["games"]), *_both(tie["goals"])
        status = "final" if tie["stage"] is TieStage.OVER else "unfinished"
        return tie["date"], tie["round"], tables, *figures, _name(tie["teams"], tie["winner"]), tie["how"], status

    return csv_bytes(TIE_COLUMNS, map(row, results), settings)


def _both(pair: NamePair | ScoreRecord | None) -> tuple[Cell, Cell]:
    return (pair["home"], pair["away"]) if pair else (None, None)


def _name(names: NamePair, team: Team | None) -> str | None:
    return team and (names["home"] if team == Team.HOME else names["away"])


def _leader(score: ScoreRecord) -> Team | None:
    return None if score["home"] == score["away"] else Team.HOME if score["home"] > score["away"] else Team.AWAY


def _begun(replica: MatchReplica | None) -> bool:
    if replica is None:
        return False
    sheet = replica.summary.sheet
    return bool(sheet.final or sheet.goals or sheet.cards or replica.summary.game.period is not Period.WARM_UP)


def _paired_sheet(fixture: Fixture, number: int, replica: MatchReplica | None) -> DeskSheet:
    """Return a pairing's score sheet. A score that was given by hand replaces the table's, but keeps its cards."""
    pairing, score = fixture.pairings[number], fixture.by_hand.get(number)
    if score is None:
        assert replica
        return {
            **sheet_of(replica),
            "table": number,
            "round": pairing.round,
            "teams": fixture.teams,
            "pairing": pairing.id,
        }
    sheet: DeskSheet = {
        "id": pairing.id,
        "table": number,
        "date": pairing.date,
        "home": pairing.home,
        "away": pairing.away,
        "final": True,
        "score": score,
        "winner": _leader(score),
        "forfeited_by": None,
        "goals": [],
        "cards": [],
        "shots": [],
        "shoot_out": None,
        "golden_goal": None,
        "round": pairing.round,
        "teams": fixture.teams,
        "pairing": pairing.id,
        "by_hand": True,
    }
    if replica:
        sent = replica.record["sheet"]
        sheet |= {"id": replica.key, "date": sent["date"], "home": sent["home"], "away": sent["away"]}
        sheet |= {"refereed": sent["refereed"], "cards": sent["cards"]}
    return sheet


def _as_team_game(tournament: Tournament, fixture: Fixture, number: int, sheet: DeskSheet) -> DeskSheet:
    """Return the game as the team match counts it: its two halves, and a later goal only if that was the first."""
    halves, tie = score_record(tournament.game(fixture, number).goals), tournament.tie(fixture)
    sudden_death = tie.how is DecidedBy.SUDDEN_DEATH
    decided = sudden_death and any((goal.table, goal.team) == (number, tie.winner) for goal in tie.golden_goals)
    if sheet["golden_goal"] and sudden_death and not decided:
        goals = [goal for goal in sheet["goals"] if goal["period"] != Period.SUDDEN_DEATH]
        sheet = {**sheet, "score": halves, "goals": goals, "winner": _leader(halves)}
    return {**sheet, "halves": halves, "golden_goal": tie.winner if decided else None}
