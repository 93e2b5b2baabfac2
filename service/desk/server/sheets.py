"""One result: what its table sent, with its pairing's facts and the organiser's corrections laid over it.

The lists, the spreadsheets, the printed sheets, the big screen and the standings all read it, so they agree.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from rules.match.team.tie import DecidedBy, TieStage
from rules.tournament.matches import Result, TeamResult
from rules.values.calls import Period
from rules.values.position import Team
from rules.values.terms import Draw
from service.desk.protocol.messages import WirePairing
from service.desk.server.log_entries import CorrectionEntry, HandResult
from service.desk.server.replicas import MatchReplica
from service.desk.server.schedule import Corrections, Fixture, timestamp
from service.desk.server.schemas import Change, DeskSheet, HistoryItem, NamePair, ResultLine, Scoreline, score_record
from service.desk.server.sides import KnownNames
from service.desk.server.tournament import Tournament
from service.storage.schemas import ResultRecord
from service.table.declines import Declined
from service.table.outcome import leader, outcome_of


def sheet_of(replica: MatchReplica) -> DeskSheet:
    """Return the score sheet that a table sent, as for a match with no pairing."""
    return _unpaired_sheet(replica.key, {**replica.record["sheet"], "table": replica.table})


def _unpaired_sheet(id_: str, sent: ResultRecord) -> DeskSheet:
    return {
        "competition": None,
        "round": None,
        "referee": None,
        **sent,
        **outcome_of(sent),  # type: ignore[typeddict-item]  # mypy asks for the optional `halves` too
        "id": id_,
        "teams": None,
        "pairing": None,
        "group": None,
        "by_hand": False,
        "table_result": None,
    }


@dataclass(frozen=True)
class DeskResult:
    """A pairing, or a match that a table set up by itself. It is a snapshot, so make another after a change."""

    tournament: Tournament
    id: str  # the pairing's, or else the match's key
    table: int
    fixture: Fixture | None
    pairing: WirePairing | None
    replica: MatchReplica | None
    corrections: Corrections

    @classmethod
    def of(cls, tournament: Tournament, id_: str) -> DeskResult:
        schedule, replicas = tournament.schedule, tournament.replicas
        if fixture := schedule.fixture_of_pairing.get(id_):
            number = schedule.table_of_pairing[id_]
            pairing, replica = fixture.pairings[number], tournament.match_of(fixture, number)
            return cls(tournament, id_, number, fixture, pairing, replica, schedule.corrections(id_))
        if replica := replicas.by_key.get(id_):
            return cls(tournament, id_, replica.table, None, None, replica, schedule.corrections(id_))
        raise Declined("not_found")

    @property
    def for_a_team(self) -> bool:
        return bool(self.fixture and self.fixture.teams)

    @property
    def in_knock_out(self) -> bool:
        return bool(self.fixture and self.fixture.place and self.fixture.place.knock_out)

    @property
    def begun(self) -> bool:
        if self.corrections.by_hand or not self.replica:
            return self.corrections.by_hand is not None
        sheet = self.replica.summary.sheet
        return bool(sheet.final or sheet.goals or sheet.cards or self.replica.summary.game.period is not Period.WARM_UP)

    @property
    def swapped(self) -> bool:
        """Return whether the sheet has a competition's players the other way round, as their referee may put them."""
        return self.corrections.by_hand.swapped if self.corrections.by_hand else self._swapped_on_the_table

    @property
    def table_result(self) -> Result | None:
        """Return the table's own final result, with home and away as on the sheet. For a team, it is of the halves."""
        if not self.replica:
            return None
        if self.for_a_team:
            game = self.replica.summary.game
            return Result(game.home, game.away) if game.full_time else None
        result = _final_result(sheet_of(self.replica))
        return result and (result.reversed() if self._swapped_since_entered else result)

    @property
    def disputed(self) -> bool:
        """Return whether the table's result differs from the one by hand, and is not what the organiser overruled."""
        entered = self.corrections.by_hand
        return bool(entered and self.sheet["table_result"] and entered.overrules != self.table_result)

    def counted(self) -> Result | None:
        """Return the final result, with home and away as in the pairing."""
        result = _final_result(self.sheet)
        return result.reversed() if result and self.swapped else result

    @cached_property
    def sheet(self) -> DeskSheet:
        sheet = sheet_of(self.replica) if self.replica else self._blank_sheet()
        if (pairing := self.pairing) and self.fixture:
            sheet |= {"table": self.table, "round": pairing.round, "teams": self.fixture.teams, "pairing": pairing.id}
            sheet |= {"competition": pairing.competition or sheet["competition"], "group": pairing.group}
            sheet["referee"] = sheet["referee"] or pairing.referee
            if self.fixture.place:
                home, away = (pairing.away, pairing.home) if self.swapped else (pairing.home, pairing.away)
                sheet |= {"home": home, "away": away}
        if (names := self.corrections.names) and not (self.fixture and self.fixture.place):
            sheet |= {"home": names["home"], "away": names["away"]}
        if self.corrections.by_hand:
            sheet = self._by_hand(sheet, self.corrections.by_hand)
        return self._as_team_game(sheet, self.fixture) if self.fixture and self.fixture.teams else sheet

    def scoreline(self) -> Scoreline:
        sheet = self.sheet
        score = sheet["score"] if self.begun else None
        return {"home": sheet["home"], "away": sheet["away"], "score": score, "winner": sheet["winner"]}

    def line(self) -> ResultLine:
        return {**self.scoreline(), "teams": self.sheet["teams"], "draw": self.pairing.draw if self.pairing else None}

    def correction(
        self,
        change: Change,
        by_hand: HandResult | None = None,
        names: NamePair | None = None,
        teams: NamePair | None = None,
        draw: Draw | None = None,
        table_keeps_sides: bool = False,
    ) -> CorrectionEntry:
        """Return the log's entry for a change, with how the result stands before and after it."""
        history = HistoryItem(at=timestamp(), change=change, before=self.line(), after=None)
        entry = CorrectionEntry(result=self.id, history=history, by_hand=by_hand, names=names, teams=teams, draw=draw)
        entry.table_keeps_sides = table_keeps_sides
        with self.tournament.schedule.trying(entry):
            entry.history["after"] = DeskResult.of(self.tournament, self.id).line()
        return entry

    @property
    def _swapped_on_the_table(self) -> bool:
        if self.for_a_team or not (self.replica and self.fixture and (place := self.fixture.place)):
            return False
        home, away = (self.tournament.schedule.names_used[place.competition, each] for each in (place.home, place.away))
        return KnownNames.of(home, away).crossed_by(self.replica.summary.sheet.home, self.replica.summary.sheet.away)

    @property
    def _swapped_since_entered(self) -> bool:
        """Return whether the table has the players the other way round from the result by hand."""
        if not ((entered := self.corrections.by_hand) and self.replica):
            return False
        if entered.names and not self.corrections.names:
            sent = self.replica.summary.sheet
            return (sent.away, sent.home) == (entered.names["home"], entered.names["away"]) != (sent.home, sent.away)
        return entered.swapped != self._swapped_on_the_table

    def _blank_sheet(self) -> DeskSheet:
        assert self.pairing
        blank: ResultRecord = {
            "table": self.table,
            "date": self.pairing.date,
            "home": self.pairing.home,
            "away": self.pairing.away,
            "refereed": False,
            "final": False,
            "score": {"home": 0, "away": 0},
            "winner": None,
            "forfeited_by": None,
            "goals": [],
            "cards": [],
            "shots": [],
        }
        return _unpaired_sheet(self.id, blank)

    def _by_hand(self, sheet: DeskSheet, entered: HandResult) -> DeskSheet:
        """Return the sheet with the organiser's result in place of the table's. Its cards are kept."""
        ours = Result(**entered.score, shoot_out_winner=None if self.for_a_team else entered.shoot_out_winner)
        sheet = {**sheet, "final": True, "by_hand": True, "score": entered.score, "winner": ours.winner}
        sheet |= {"goals": [], "shots": [], "shoot_out": entered.shots, "shoot_out_winner": entered.shoot_out_winner}
        sheet |= {"golden_goal": entered.golden_goal, "forfeited_by": entered.forfeited_by}
        if self._swapped_since_entered:
            sheet["cards"] = [{**card, "team": Team(card["team"]).opponent} for card in sheet["cards"]]
            if entered.names:
                sheet |= {"home": entered.names["home"], "away": entered.names["away"]}
        if (theirs := self.table_result) and theirs != ours:
            sheet["table_result"] = {
                "home": sheet["home"],
                "away": sheet["away"],
                "score": {"home": theirs.home, "away": theirs.away},
                "winner": theirs.winner,
                "teams": None,
                "draw": None,
            }
        return sheet

    def _as_team_game(self, sheet: DeskSheet, fixture: Fixture) -> DeskSheet:
        """Return the game as the team match counts it: its two halves, and a later goal only if that was the first."""
        game, tie = self.tournament.game(fixture, self.table), self.tournament.tie(fixture)
        halves, sudden_death = score_record(game.goals), tie.how is DecidedBy.SUDDEN_DEATH
        decided = sudden_death and any((goal.table, goal.team) == (self.table, tie.winner) for goal in tie.golden_goals)
        goals = [goal for goal in sheet["goals"] if decided or goal["period"] != Period.SUDDEN_DEATH]
        sheet = {**sheet, "score": halves, "halves": halves, "goals": goals, "final": sheet["final"] or game.full_time}
        sheet |= {"winner": leader(halves) if sheet["final"] else None, "golden_goal": tie.winner if decided else None}
        return sheet


def counted_result(tournament: Tournament, fixture: Fixture) -> Result | TeamResult | None:
    """Return a fixture's final result, as the standings count it."""
    if not fixture.teams:
        return DeskResult.of(tournament, fixture.id).counted()
    tie = tournament.tie(fixture)
    games = tie.games[Team.HOME], tie.games[Team.AWAY]
    return (
        TeamResult(tie.goals[Team.HOME], tie.goals[Team.AWAY], games, tie.winner)
        if tie.stage is TieStage.OVER
        else None
    )


def _final_result(sheet: DeskSheet) -> Result | None:
    return Result(**sheet["score"], shoot_out_winner=sheet["shoot_out_winner"]) if sheet["final"] else None
