"""How a competition stands. It is worked out afresh from the results, so a correction needs no code of its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import zip_longest

from rules.match.team.game import TABLES
from rules.tournament.groups import deal_groups, round_robin
from rules.tournament.knock_out import Qualifier, bracket_order, first_round, qualifiers
from rules.tournament.matches import Entrant, Pair, Result, ScheduledMatch, Slot, TeamResult
from rules.tournament.standings import (
    GROUP_CRITERIA,
    SWISS_CRITERIA,
    TEAM_GROUP_CRITERIA,
    TEAM_SWISS_CRITERIA,
    Criterion,
    StandingsRow,
    standings,
)
from rules.tournament.swiss import Matching, swiss_round

WALKOVER_GOALS = 5  # 3.1.2


class System(StrEnum):
    GROUPS = "groups"
    SWISS = "swiss"
    KNOCK_OUT = "knock_out"


@dataclass(frozen=True, kw_only=True)
class Competition:
    system: System
    entrants: Sequence[Entrant]
    teams: bool = False  # each match is four games
    groups: int = 1
    swiss_rounds: int = 0
    qualifiers: int = 0  # for the knock-out, from each group or from the Swiss rounds. With 0 there is none
    play_off: Sequence[int] = ()  # the organiser's order for players whom no tie-break parts
    sent: Mapping[Slot, ScheduledMatch] = field(default_factory=dict)
    # The pairs of each Swiss round, and of the knock-out's first, once it has begun. A correction does not change them.
    drawn: Mapping[int, Sequence[Pair]] = field(default_factory=dict)

    @property
    def criteria(self) -> Sequence[Criterion]:
        if self.system is System.SWISS:
            return TEAM_SWISS_CRITERIA if self.teams else SWISS_CRITERIA
        return TEAM_GROUP_CRITERIA if self.teams else GROUP_CRITERIA


@dataclass
class CompetitionState:
    rounds: list[list[ScheduledMatch]] = field(default_factory=list)  # a Swiss round is empty until it can be paired
    standings: list[list[StandingsRow]] = field(default_factory=list)  # for each group
    knock_out_from: int = 0  # the number of rounds before it
    draw_due: Sequence[Pair] | None = None  # the knock-out's first round, as the standings now give it
    outdated: list[ScheduledMatch] = field(default_factory=list)  # knock-out matches that the results no longer give

    def is_decided(self, match: ScheduledMatch) -> bool:
        if match.slot.round >= self.knock_out_from:
            return match.winner is not None
        return match.result is not None or not match.needs_table

    @property
    def current_round(self) -> int | None:
        """Return the first round that is not complete, or None when the competition is over."""
        return next((n for n, each in enumerate(self.rounds) if not (each and all(map(self.is_decided, each)))), None)

    @property
    def winner(self) -> int | None:
        if self.current_round is not None:
            return None
        if len(self.rounds) > self.knock_out_from:
            return self.rounds[-1][0].winner
        return self.standings[0][0].player if len(self.standings) == 1 else None


def competition_state(competition: Competition, matching: Matching) -> CompetitionState:
    state = CompetitionState()
    if competition.system is System.GROUPS:
        _add_groups(state, competition)
    elif competition.system is System.SWISS:
        _add_swiss_rounds(state, competition, matching)
    state.knock_out_from = len(state.rounds)
    if competition.qualifiers or competition.system is System.KNOCK_OUT:
        _add_knock_out(state, competition)
    return state


def _withdrawn(competition: Competition) -> set[int]:
    return {each.id for each in competition.entrants if each.withdrawn}


def _match(competition: Competition, slot: Slot, pair: Pair, group: int | None = None) -> ScheduledMatch:
    """Return the match as it was sent, or else as it is due."""
    if sent := competition.sent.get(slot):
        return replace(sent, group=group, sent=True)
    match = ScheduledMatch(slot, *pair, group, bye=None in pair)
    home_left, away_left = (player in _withdrawn(competition) for player in pair)
    if match.bye or not (home_left or away_left):
        return match
    result = None if home_left and away_left else _walkover(away_left, home_left, competition.teams)
    return replace(match, result=result, walkover=True)


def _walkover(home_wins: bool, away_wins: bool, teams: bool) -> Result | TeamResult:
    game = Result(WALKOVER_GOALS * home_wins, WALKOVER_GOALS * away_wins)
    games = TABLES * home_wins, TABLES * away_wins
    return TeamResult(TABLES * game.home, TABLES * game.away, games, game.winner) if teams else game


def _add_groups(state: CompetitionState, competition: Competition) -> None:
    groups = deal_groups(competition.entrants, competition.groups)
    for number, by_group in enumerate(zip_longest(*map(round_robin, groups), fillvalue=())):
        pairs = [(pair, group) for group, some in enumerate(by_group) for pair in some]
        state.rounds.append([_match(competition, Slot(number, n), *each) for n, each in enumerate(pairs)])
    for group, players in enumerate(groups):
        matches = [match for each in state.rounds for match in each if match.group == group]
        state.standings.append(standings(players, matches, competition.criteria, competition.play_off))


def _add_swiss_rounds(state: CompetitionState, competition: Competition, matching: Matching) -> None:
    players, withdrawn = [each.id for each in competition.entrants], _withdrawn(competition)
    matches: list[ScheduledMatch] = []
    byes: list[int] = []
    for number in range(competition.swiss_rounds):
        pairs = competition.drawn.get(number, ())
        if not pairs and all(state.rounds) and all(each.result or not each.needs_table for each in matches):
            ranked = standings(players, matches, competition.criteria, competition.play_off, byes)
            playing = [row for row in ranked if row.player not in withdrawn]
            pairs = swiss_round(playing, matches, competition.swiss_rounds - number - 1, matching)
        state.rounds.append([_match(competition, Slot(number, n), pair) for n, pair in enumerate(pairs)])
        matches += state.rounds[-1]
        if number in competition.drawn:  # a bye in a round that is only proposed scores nothing yet
            byes += [match.players[0] for match in state.rounds[-1] if match.bye]
    state.standings.append(standings(players, matches, competition.criteria, competition.play_off, byes))


def _qualified(state: CompetitionState, competition: Competition) -> list[Qualifier]:
    """Return who goes into the knock-out. A player who withdrew before it was drawn makes way for the next."""
    drawn = {player for pair in competition.drawn.get(state.knock_out_from, ()) for player in pair}
    out, seeding = _withdrawn(competition) - drawn, [each.id for each in competition.entrants]
    if competition.system is System.KNOCK_OUT:
        return [Qualifier(player, n, n) for n, player in enumerate(seeding) if player not in out]
    groups = [[row for row in rows if row.player not in out] for rows in state.standings]
    return qualifiers(groups, competition.qualifiers, seeding)


def _add_knock_out(state: CompetitionState, competition: Competition) -> None:
    number, qualified = state.knock_out_from, _qualified(state, competition)
    state.draw_due = first_round(qualified) if state.current_round is None else None
    if pairs := competition.drawn.get(number) or state.draw_due:
        matches = [_match(competition, Slot(number, n), pair) for n, pair in enumerate(pairs)]
        due = state.draw_due or pairs
        state.outdated += [
            match for match, pair in zip_longest(matches, due) if match and (match.home, match.away) != pair
        ]
    else:
        matches = [ScheduledMatch(Slot(number, n), None, None) for n in range(len(bracket_order(len(qualified))) // 2)]
    state.rounds.append(matches)
    while len(matches) > 1:
        number, winners, matches = number + 1, [match.winner for match in matches], []
        for place, pair in enumerate(zip(winners[::2], winners[1::2], strict=True)):
            matches.append(replace(_match(competition, Slot(number, place), pair), bye=False))
            if (matches[-1].home, matches[-1].away) != pair:
                state.outdated.append(matches[-1])
        state.rounds.append(matches)
