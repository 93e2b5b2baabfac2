"""The results of the day, as lists and as spreadsheets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.match.team.tie import DecidedBy
from rules.values.calls import Card, Period
from rules.values.position import Team
from service.desk.server.replicas import MatchReplica
from service.desk.server.schedule import Fixture
from service.desk.server.tournament import Hall
from service.desk.server.views import shots_of, tie_view
from service.reports.spreadsheets import Cell, CsvWriter
from service.settings import Settings
from service.storage.records import Record

GAME_COLUMNS = (
    "date round table home_team away_team home away home_goals away_goals sudden_death_goal home_shots away_shots "
    "winner status home_cards away_cards"
)
TIE_COLUMNS = (
    "date round tables home_team away_team home_games away_games home_goals away_goals winner decided_by status"
)
NO_EVENTS: Record = {"forfeited_by": None, "goals": [], "cards": [], "shots": []}


def sheets(hall: Hall) -> list[Record]:
    """The pairings that were played, by round, and then the matches that tables set up themselves."""
    found, paired = [], set()
    for bout in hall.schedule.bouts.values():
        for number, pairing in sorted(bout.pairings.items()):
            copy = hall.ledger.of_pairing(number, pairing.id)
            paired.add(pairing.id)
            if number in bout.by_hand or _begun(copy):
                sheet = _paired_sheet(bout, number, copy)
                found.append(_for_the_team(hall, bout, number, sheet) if bout.teams else sheet)
    others = (copy for copy in hall.ledger.copies.values() if copy.summary.pairing not in paired and _begun(copy))
    return found + [sheet_of(copy) for copy in others if copy.summary.sheet.refereed or copy.summary.sheet.final]


def sheet_of(copy: MatchReplica) -> Record:
    golden_goal = next((goal.team for goal in copy.summary.sheet.goals if goal.period is Period.SUDDEN_DEATH), None)
    more = {"id": copy.key, "table": copy.table, "shoot_out": shots_of(copy), "golden_goal": golden_goal}
    return {**copy.record["sheet"], **more, "round": None, "teams": None, "pairing": None, "by_hand": False}


def ties(hall: Hall) -> list[Record]:
    views = (tie_view(hall, bout) for bout in hall.schedule.bouts.values() if bout.teams)
    return [view for view in views if any(table["begun"] for table in view["tables"])]


def games_csv(results: Sequence[Record], settings: Settings) -> bytes:
    def row(sheet: Record) -> Sequence[Cell]:
        teams, shots = sheet["teams"] or {}, sheet["shoot_out"] or {}
        names: Record = {team: sheet[team] or team.value for team in Team}
        status = "by_hand" if sheet["by_hand"] else "forfeit" if sheet["forfeited_by"] else "final"
        cards = [[each["card"] for each in sheet["cards"] if each["team"] == team] for team in Team]
        score: Record = sheet.get("halves") or sheet["score"]
        winner = _leader(score) if teams and sheet["final"] else sheet["winner"]
        return (
            *(sheet["date"], sheet["round"], sheet["table"], *map(teams.get, Team), *names.values()),
            *(*map(score.get, Team), names.get(sheet["golden_goal"]), *map(shots.get, Team), names.get(winner or "")),
            status if sheet["final"] else "unfinished",
            *(" ".join(sorted(each, key=[*Card].index)) for each in cards),
        )

    return _csv(GAME_COLUMNS, map(row, results), settings)


def ties_csv(results: Sequence[Record], settings: Settings) -> bytes:
    def row(tie: Record) -> Sequence[Cell]:
        tables = " + ".join(str(table["number"]) for table in tie["tables"])  # "1 2 3 4" could be read as a number
        figures = (tie[each][team] for each in ("teams", "games", "goals") for team in Team)
        status = "final" if tie["stage"] == "over" else "unfinished"
        return tie["date"], tie["round"], tables, *figures, tie["teams"].get(tie["winner"]), tie["how"], status

    return _csv(TIE_COLUMNS, map(row, results), settings)


def _leader(score: Record) -> Team | None:
    return next((team for team in Team if score[team] > score[team.opponent]), None)


def _begun(copy: MatchReplica | None) -> bool:
    if copy is None:
        return False
    sheet = copy.summary.sheet
    return bool(sheet.final or sheet.goals or sheet.cards or copy.summary.game.period is not Period.WARM_UP)


def _paired_sheet(bout: Fixture, number: int, copy: MatchReplica | None) -> Record:
    pairing, score = bout.pairings[number], bout.by_hand.get(number)
    sheet = sheet_of(copy) if copy else pairing.model_dump(include={"id", "date", "home", "away"}) | NO_EVENTS
    sheet |= {
        "table": number,
        "round": pairing.round,
        "teams": bout.teams,
        "pairing": pairing.id,
        "by_hand": bool(score),
    }
    if score:
        sheet |= {**NO_EVENTS, "cards": sheet["cards"], "score": score, "final": True, "winner": _leader(score)}
        sheet["shoot_out"] = sheet["golden_goal"] = None
    return sheet


def _for_the_team(hall: Hall, bout: Fixture, number: int, sheet: Record) -> Record:
    """The game as the team match counts it: its two halves, and a later goal only if that was the first."""
    game, now = hall.game(bout, number), hall.tie(bout)
    decided = now.how is DecidedBy.SUDDEN_DEATH and (number, now.winner) in [goal[1:] for goal in now.golden_goals]
    halves: Record = {team: game.goals(team) for team in Team}
    if sheet["golden_goal"] and now.how is DecidedBy.SUDDEN_DEATH and not decided:
        goals = [goal for goal in sheet["goals"] if goal["period"] != Period.SUDDEN_DEATH]
        sheet = sheet | {"score": halves, "goals": goals, "winner": _leader(halves)}
    return sheet | {"halves": halves, "golden_goal": now.winner if decided else None}


def _csv(columns: str, rows: Iterable[Sequence[Cell]], settings: Settings) -> bytes:
    with TemporaryDirectory(prefix="flickref-") as folder:
        with closing(CsvWriter(path := Path(folder, "results.csv"), columns, settings)) as sheet:
            for row in rows:
                sheet.add(row)
        return path.read_bytes()
