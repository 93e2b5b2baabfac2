"""The results of the day, as lists and as spreadsheets."""

from __future__ import annotations

from collections.abc import Sequence

from rules.match.team.tie import TieStage
from rules.values.calls import Card
from rules.values.position import Team
from service.desk.server.competition.state import competition_of
from service.desk.server.log_entries import Walkover
from service.desk.server.schemas import DeskSheet, NamePair, ResultView, TieView
from service.desk.server.sheets import DeskResult
from service.desk.server.tournament import Tournament
from service.desk.server.views import tie_view
from service.reports.spreadsheets import Cell, csv_bytes
from service.settings import Settings
from service.storage.schemas import ScoreRecord
from service.table.outcome import leader

GAME_COLUMNS = (
    "date round table home_team away_team home away home_goals away_goals sudden_death_goal home_shots away_shots "
    "winner status home_cards away_cards competition group referee shoot_out_winner"
)
TIE_COLUMNS = (
    "date round tables home_team away_team home_games away_games home_goals away_goals winner decided_by status "
    "competition group"
)


def all_results(tournament: Tournament) -> list[DeskResult]:
    """Return every pairing, by round, and then the matches that tables set up and began."""
    fixtures, paired = tournament.schedule.fixtures.values(), tournament.schedule.fixture_of_pairing
    found = [DeskResult.of(tournament, each.id) for fixture in fixtures for _, each in sorted(fixture.pairings.items())]
    others = (
        DeskResult.of(tournament, key)
        for key, replica in tournament.replicas.by_key.items()
        if replica.summary.pairing not in paired and (replica.summary.sheet.refereed or replica.summary.sheet.final)
    )
    return found + [result for result in others if result.begun]


def result_of_match(tournament: Tournament, id_: str) -> DeskResult:
    """Return the result with this id. The key of a match that stands for a pairing gives the pairing's result."""
    replica = tournament.replicas.by_key.get(id_)
    if replica and (pairing := replica.summary.pairing) and pairing in tournament.schedule.fixture_of_pairing:
        result = DeskResult.of(tournament, pairing)
        if result.replica and result.replica.key == replica.key:
            return result
    return DeskResult.of(tournament, id_)


def sheets(tournament: Tournament) -> list[DeskSheet]:
    return [result.sheet for result in all_results(tournament) if result.begun and not result.corrections.deleted]


def disputed(tournament: Tournament) -> list[str]:
    """Return the ids of the results by hand for which the table has since sent a different one."""
    known = tournament.schedule.fixture_of_pairing.keys() | tournament.replicas.by_key.keys()  # unless the log lost it
    entered = (DeskResult.of(tournament, id_) for id_ in tournament.schedule.entered_by_hand() if id_ in known)
    return [result.id for result in entered if result.disputed]


def result_view(result: DeskResult) -> ResultView:
    place = result.fixture.place if result.fixture else None
    return {
        "id": result.id,
        "sheet": result.sheet,
        "begun": result.begun,
        "deleted": result.corrections.deleted,
        "disputed": result.disputed,
        "tie": result.pairing.tie if result.pairing else None,
        "draw": result.pairing.draw if result.pairing else None,
        "knock_out": result.in_knock_out,
        "in_competition": place is not None,
        "history": [*result.corrections.history],
    }


def ties(tournament: Tournament) -> list[TieView]:
    views = (tie_view(tournament, fixture) for fixture in tournament.schedule.standing_fixtures() if fixture.teams)
    return [view for view in views if any(table["begun"] for table in view["tables"])]


def games_csv(tournament: Tournament, settings: Settings) -> bytes:
    def row(sheet: DeskSheet) -> Sequence[Cell]:
        names: NamePair = {"home": sheet["home"] or "home", "away": sheet["away"] or "away"}
        status = "forfeit" if sheet["forfeited_by"] else "by_hand" if sheet["by_hand"] else "final"
        cards = [[each["card"] for each in sheet["cards"] if each["team"] == team] for team in Team]
        return (
            *(
                sheet["date"],
                sheet["round"],
                sheet["table"],
                *_both(sheet["teams"]),
                *_both(names),
                *_both(sheet["score"]),
            ),
            *(_name(names, sheet["golden_goal"]), *_both(sheet["shoot_out"]), _name(names, sheet["winner"])),
            status if sheet["final"] else "unfinished",
            *(" ".join(sorted(each, key=[*Card].index)) for each in cards),
            *(sheet["competition"], sheet["group"], sheet["referee"], _name(names, sheet["shoot_out_winner"])),
        )

    walkovers = (_walkover_row(each, GAME_COLUMNS) for each in _walkovers(tournament) if not each.games)
    return csv_bytes(GAME_COLUMNS, [*map(row, sheets(tournament)), *walkovers], settings)


def ties_csv(tournament: Tournament, settings: Settings) -> bytes:
    def row(tie: TieView) -> Sequence[Cell]:
        tables = " + ".join(str(table["number"]) for table in tie["tables"])  # "1 2 3 4" could be read as a number
        figures = *_both(tie["teams"]), *_both(tie["games"]), *_both(tie["goals"])
        outcome = (
            _name(tie["teams"], tie["winner"]),
            tie["how"],
            "final" if tie["stage"] is TieStage.OVER else "unfinished",
        )
        return tie["date"], tie["round"], tables, *figures, *outcome, tie["competition"], tie["group"]

    walkovers = (_walkover_row(each, TIE_COLUMNS) for each in _walkovers(tournament) if each.games)
    return csv_bytes(TIE_COLUMNS, [*map(row, ties(tournament)), *walkovers], settings)


def _walkovers(tournament: Tournament) -> list[Walkover]:
    """Return the walkovers of the competitions that are closed, and then those of the present one."""
    competition = competition_of(tournament)
    return [*tournament.schedule.walkovers, *(competition.walkovers() if competition else ())]


def _walkover_row(walkover: Walkover, columns: str) -> Sequence[Cell]:
    cells: dict[str, Cell] = {"competition": walkover.competition, "round": walkover.round, "group": walkover.group}
    cells |= {"status": "walkover", "winner": _name(walkover.names, leader(walkover.score))}
    names = "_team" if walkover.games else ""
    for suffix, pair in ((names, walkover.names), ("_goals", walkover.score), ("_games", walkover.games)):
        cells[f"home{suffix}"], cells[f"away{suffix}"] = _both(pair)
    return [*map(cells.get, columns.split())]


def _both(pair: NamePair | ScoreRecord | None) -> tuple[Cell, Cell]:
    return (pair["home"], pair["away"]) if pair else (None, None)


def _name(names: NamePair, team: Team | None) -> str | None:
    return team and (names["home"] if team == Team.HOME else names["away"])
