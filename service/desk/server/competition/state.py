"""Gives the rules of a competition the desk's entries and results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from rules.match.team.game import TABLES
from rules.tournament.competition import Competition, System, competition_state
from rules.tournament.matches import Entrant, ScheduledMatch, Slot
from rules.tournament.waves import TableAllocation, allocate_tables, choose_referees
from service.desk.protocol.messages import MOST_TABLES
from service.desk.server.competition.matching import cheapest_matching
from service.desk.server.competition.schemas import CompetitionPlan, ProposedWave, group_name, score_of
from service.desk.server.log_entries import DrawnRoundEntry, Walkover
from service.desk.server.schedule import Fixture
from service.desk.server.sheets import counted_result
from service.desk.server.tournament import Tournament
from service.settings.parsers import plain


def entrants_of(record: CompetitionPlan) -> list[Entrant]:
    return [Entrant(e["id"], e["club"] and plain(e["club"]), e["group"], e["withdrawn"]) for e in record["entries"]]


class DeskCompetition:
    """The competition as it stands at the moment when this is made."""

    def __init__(self, tournament: Tournament, record: CompetitionPlan) -> None:
        self._tournament, self.record, self.entrants = tournament, record, entrants_of(record)
        self.names = {entry["id"]: entry["name"] for entry in record["entries"]}
        self._ids = {plain(name): player for player, name in self.names.items()}
        self.fixtures: dict[Slot, Fixture] = {}
        self._sent: dict[Slot, ScheduledMatch] = {}
        for fixture in tournament.schedule.standing_fixtures():
            if (place := fixture.place) and place.competition == record["id"] and self._entered(place.home, place.away):
                result = counted_result(tournament, fixture)
                self.fixtures[place.slot] = fixture
                self._sent[place.slot] = ScheduledMatch(place.slot, place.home, place.away, result=result)
        reached = max((slot.round for slot in self._sent), default=-1)  # a round with no match left is drawn afresh
        drawn = tournament.schedule.drawn.items()
        self.drawn = {n: pairs for n, pairs in drawn if n <= reached and all(self._entered(*pair) for pair in pairs)}
        competition = Competition(
            system=record["system"],
            teams=record["teams"],
            entrants=self.entrants,
            groups=record["groups"],
            swiss_rounds=record["swiss_rounds"],
            qualifiers=record["qualifiers"],
            play_off=record["play_off"],
            sent=self._sent,
            drawn=self.drawn,
        )
        self.state, self.criteria = competition_state(competition, cheapest_matching), competition.criteria
        self.tables_each = TABLES if record["teams"] else 1  # for a match
        self.group_of = {row.player: group for group, rows in enumerate(self.state.standings) for row in rows}

    def match(self, slot: Slot) -> ScheduledMatch | None:
        return next((match for each in self.state.rounds for match in each if match.slot == slot), None)

    def outdated_fixtures(self) -> list[Fixture]:
        return [self.fixtures[match.slot] for match in self.state.outdated if match.sent]

    def walkovers(self) -> list[Walkover]:
        return [
            Walkover(
                competition=self.record["name"],
                round=match.slot.round + 1,
                group=self.group_name(match.group),
                names={"home": self.names[match.players[0]], "away": self.names[match.players[1]]},
                score={"home": match.result.home, "away": match.result.away},
                games=score_of(match.result) if self.record["teams"] else None,
            )
            for matches in self.state.rounds
            for match in matches
            if match.walkover and match.result
        ]

    def title(self, match: ScheduledMatch) -> str:
        return " – ".join(self.names[player] for player in match.players)

    def group_name(self, group: int | None) -> str | None:
        return None if group is None or self.record["system"] is not System.GROUPS else group_name(group)

    def entry_named(self, name: str | None) -> int | None:
        return self._ids.get(plain(name or ""))

    def entries_named(self, names: Iterable[str | None]) -> list[int]:
        return sorted({player for player in map(self.entry_named, names) if player is not None})

    def fix_pairs(self, number: int) -> None:
        """Log the pairs that a match of this round rests on, so that a later correction does not change them."""
        first = min(number, self.state.knock_out_from)
        if first not in self.drawn and (first == self.state.knock_out_from or self.record["system"] is System.SWISS):
            pairs = [(match.home, match.away) for match in self.state.rounds[first]]
            self._tournament.schedule.append(DrawnRoundEntry(round=first, pairs=pairs))

    def under_way(self) -> dict[int, tuple[int, ...]]:
        """Return the players and referee of each match that is on a table with no result yet, by table."""
        found = {}
        for number, fixture in self._tournament.schedule.current.items():
            if (
                fixture.place
                and self.fixtures.get(slot := fixture.place.slot) is fixture
                and not self._sent[slot].result
            ):
                referees = self.entries_named(each.referee for each in fixture.pairings.values())
                found[number] = (*self._sent[slot].players, *referees)
        return found

    def allocations(self, number: int) -> list[TableAllocation]:
        """Share a round out among the hall's tables: those that have joined, and then the lowest other numbers."""
        joined = self._tournament.schedule.is_joined
        tables = sorted(range(1, MOST_TABLES + 1), key=lambda table: not joined(table))[: self.record["tables"]]
        return allocate_tables(self.state.rounds[number], tables, self.tables_each)

    def proposal(self) -> ProposedWave | None:
        """Return the first wave of the current round that has matches still to send."""
        if (number := self.state.current_round) is None:
            return None
        allocations, under_way = self.allocations(number), self.under_way()
        if not (unsent := [each for each in allocations if not each.match.sent]):
            return None
        wave = [each for each in unsent if each.wave == unsent[0].wave]
        busy = {player for people in under_way.values() for player in people}
        referees = self._referees([each.match for each in wave], busy)
        return {
            "round": number,
            "wave": wave[0].wave + 1,
            "waves": allocations[-1].wave + 1,
            "games": [
                {
                    "place": match.slot.place,
                    "table": table,
                    "referee": None if referee is None else self.names[referee],
                    "ready": under_way.keys().isdisjoint(tables) and busy.isdisjoint(match.players),
                }
                for (match, _, tables), referee in zip(wave, referees, strict=True)
                for table in tables
            ],
        }

    def _entered(self, *players: int | None) -> bool:
        """Return whether the players are among the entries. A late one is not, if a damaged log has lost it."""
        return all(player is None or player in self.names for player in players)

    def _referees(self, wave: list[ScheduledMatch], busy: Collection[int]) -> list[int | None]:
        if not self.record["referees"]:
            return [None] * len(wave)
        served = (self.entry_named(fixture.terms.referee) for fixture in self.fixtures.values())
        duties = Counter(player for player in served if player is not None)
        return choose_referees(wave, self.entrants, self.group_of, busy, duties)


def competition_of(tournament: Tournament) -> DeskCompetition | None:
    record = tournament.schedule.competition
    return DeskCompetition(tournament, record) if record else None
