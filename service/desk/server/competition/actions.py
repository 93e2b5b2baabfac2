"""What the organiser can do with the competition: set it up, send its waves, and pair it again after a correction."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from rules.match.team.game import TABLES
from rules.tournament.competition import System
from rules.tournament.groups import deal_groups
from rules.tournament.matches import ScheduledMatch, Slot
from rules.values.terms import Draw
from service.desk.protocol.messages import WirePairing
from service.desk.refusals import Refusal
from service.desk.server.actions import check_tables, match_to_replace
from service.desk.server.competition import forms
from service.desk.server.competition.schemas import CompetitionPlan, EntryRecord, group_name
from service.desk.server.competition.state import DeskCompetition, competition_of, entrants_of
from service.desk.server.coordinator import Coordinator
from service.desk.server.log_entries import CompetitionEntry, CompetitionPlace, DrawnRoundEntry, PairedGame, RoundEntry
from service.desk.server.schedule import teams_title, timestamp
from service.desk.server.schemas import Change, NamePair
from service.desk.server.sheets import DeskResult
from service.desk.server.tournament import Tournament
from service.settings.parsers import LONGEST_NAME, plain
from service.table.declines import Declined


def require_competition(tournament: Tournament) -> DeskCompetition:
    if competition := competition_of(tournament):
        return competition
    raise Declined("not_found")


class CompetitionActions:
    """Each method raises Declined if it cannot be carried out."""

    def __init__(self, desk: Coordinator) -> None:
        self._desk = desk

    def set_up(self, form: forms.CompetitionForm) -> None:
        """Begin a competition, or change the present one."""
        with self._desk.locked() as tournament:
            if form.tap in tournament.schedule.taps:
                return
            before = competition_of(tournament)
            record = _record(form, before)
            if before and before.fixtures:
                _keep_what_was_played(record, before)
            _check_record(record)
            tournament.schedule.append(CompetitionEntry(competition=record, at=timestamp()), form.tap)

    def close(self) -> None:
        """Put the competition away, so that another can begin. Its results stay, with its walkovers."""
        with self._desk.locked() as tournament:
            if competition := competition_of(tournament):
                walkovers = competition.walkovers()
                tournament.schedule.append(CompetitionEntry(competition=None, at=timestamp(), walkovers=walkovers))

    def send_wave(self, form: forms.WaveForm) -> None:
        with self._desk.locked() as tournament:
            if form.tap in tournament.schedule.taps:
                return
            competition = require_competition(tournament)
            by_place = {game.place: [each for each in form.games if each.place == game.place] for game in form.games}
            matches = [(_unsent_match(competition, form.round, games), games) for games in by_place.values()]
            check_tables(tournament, [game.table for game in form.games], form.cut_short)
            _check_people(competition, by_place.values())
            paired = [each for match in matches for each in _paired_games(tournament, competition, form, *match)]
            competition.fix_pairs(form.round)
            tournament.schedule.append(RoundEntry(paired), form.tap)

    def pair_again(self) -> None:
        """Draw the knock-out as the results now give it, and delete its matches that no longer follow."""
        with self._desk.locked() as tournament:
            competition = require_competition(tournament)
            if (due := competition.state.draw_due) and competition.state.outdated:
                tournament.schedule.append(DrawnRoundEntry(round=competition.state.knock_out_from, pairs=[*due]))
            while outdated := (competition := require_competition(tournament)).outdated_fixtures():
                for fixture in outdated:
                    tournament.schedule.append(DeskResult.of(tournament, fixture.terms.id).correction(Change.DELETED))


def _record(form: forms.CompetitionForm, before: DeskCompetition | None) -> CompetitionPlan:
    most = forms.MOST_SWISS_ENTRIES if form.system is System.SWISS else forms.MOST_ENTRIES
    if not 2 <= len(form.entries) <= most:
        raise Refusal("entry_count", most)
    unused = set(before.names if before else ())
    new_ids, entries = count(max(unused, default=0) + 1), []
    for each in form.entries:
        id_ = each.id if each.id is not None and each.id in unused else next(new_ids)
        unused.discard(id_)
        entries.append(EntryRecord(id=id_, name=each.name, club=each.club, group=each.group, withdrawn=each.withdrawn))
    return {
        "id": before.record["id"] if before else secrets.token_hex(8),
        "name": form.name,
        "system": form.system,
        "teams": form.teams,
        "entries": entries,
        "groups": form.groups,
        "swiss_rounds": form.swiss_rounds,
        "qualifiers": form.qualifiers,
        "tables": form.tables,
        "half_minutes": float(form.half_minutes),
        "draw": Draw(form.draw),
        "referees": form.referees,
        "play_off": form.play_off,
    }


def _keep_what_was_played(record: CompetitionPlan, before: DeskCompetition) -> None:
    """Refuse a change that would alter matches already sent, and fix each entry in its group, whatever its club."""
    was, ids = before.record, [entry["id"] for entry in record["entries"]]
    reached = max(slot.round for slot in before.fixtures)
    in_knock_out = reached >= before.state.knock_out_from
    may_enter_late = was["system"] is System.SWISS and not in_knock_out
    if (ids[: len(before.names)] if may_enter_late else ids) != [*before.names]:
        raise Refusal("entries_fixed")
    same_stages = (record["qualifiers"], record["swiss_rounds"]) == (was["qualifiers"], was["swiss_rounds"])
    rounds_kept = same_stages if in_knock_out else was["system"] is not System.SWISS or record["swiss_rounds"] > reached
    same_system = (record["system"], record["teams"], record["groups"]) == (was["system"], was["teams"], was["groups"])
    if not (same_system and rounds_kept):
        raise Refusal("system_fixed")
    if was["system"] is System.GROUPS:
        for entry in record["entries"]:
            entry["group"] = before.group_of[entry["id"]]


def _check_record(record: CompetitionPlan) -> None:
    entries, system = record["entries"], record["system"]
    names = Counter(plain(entry["name"]) for entry in entries)
    if twice := next((entry["name"] for entry in entries if names[plain(entry["name"])] > 1), None):
        raise Refusal("entered_twice", twice)
    if record["teams"] and record["tables"] < TABLES:
        raise Refusal("four_tables")
    sizes = [len(entries)]
    if system is System.GROUPS:
        if stray := next((entry for entry in entries if (entry["group"] or 0) >= record["groups"]), None):
            raise Refusal("no_such_group", stray["name"], group_name(record["groups"] - 1))
        sizes = [*map(len, deal_groups(entrants_of(record), record["groups"]))]
        if not 2 <= min(sizes) <= max(sizes) <= forms.MOST_IN_A_GROUP:
            raise Refusal("group_size", forms.MOST_IN_A_GROUP)
    if system is not System.KNOCK_OUT and (record["qualifiers"] > min(sizes) or record["qualifiers"] * len(sizes) == 1):
        raise Refusal("qualifier_count", min(sizes))


def _unsent_match(competition: DeskCompetition, number: int, games: Sequence[forms.WaveGameForm]) -> ScheduledMatch:
    match = competition.match(Slot(number, games[0].place))
    if not match or match.sent or not match.needs_table or any(match.players != (g.home, g.away) for g in games):
        raise Refusal("proposal_changed")
    if len(games) != competition.tables_each:
        names = [competition.names[player] for player in match.players]
        raise (
            Refusal("not_four", *names, len(games)) if competition.record["teams"] else Refusal("two_tables", names[0])
        )
    return match


def _check_people(competition: DeskCompetition, matches: Collection[Sequence[forms.WaveGameForm]]) -> None:
    """Refuse a wave that would put a player or a referee in two matches."""
    tables = competition.under_way()
    for games in matches:
        people = (games[0].home, games[0].away, *competition.entries_named(game.referee for game in games))
        tables |= {game.table: people for game in games}
    for player, times in Counter(player for people in {*tables.values()} for player in people).items():
        if times > 1:
            raise Refusal("two_tables", competition.names[player])
    line_ups = [name for games in matches for game in games for name in (game.home_player, game.away_player) if name]
    if twice := next((name for name in line_ups if [*map(plain, line_ups)].count(plain(name)) > 1), None):
        raise Refusal("two_tables", twice)


def _paired_games(
    tournament: Tournament,
    competition: DeskCompetition,
    wave: forms.WaveForm,
    match: ScheduledMatch,
    games: Sequence[forms.WaveGameForm],
) -> Iterator[PairedGame]:
    """Yield a match's pairing, or a team match's four."""
    record, knock_out = competition.record, wave.round >= competition.state.knock_out_from
    home, away = match.players
    place = CompetitionPlace(competition=record["id"], slot=match.slot, home=home, away=away, knock_out=knock_out)
    names = NamePair(home=competition.names[home], away=competition.names[away])
    teams, tie = (names, secrets.token_hex(8)) if record["teams"] else (None, None)
    for number, game in enumerate(games, 1):
        pairing = WirePairing(
            id=secrets.token_hex(8),
            round=wave.name or str(wave.round + 1),
            home=game.home_player or _unnamed_player(names["home"], number) if teams else names["home"],
            away=game.away_player or _unnamed_player(names["away"], number) if teams else names["away"],
            half_minutes=record["half_minutes"],
            draw=record["draw"] if knock_out else Draw.STANDS,
            date=wave.date.isoformat(),
            tie=tie,
            replaces=match_to_replace(tournament, game.table),
            competition=record["name"],
            group=competition.group_name(match.group),
            teams=teams_title(teams),
            referee=game.referee,
        )
        yield PairedGame(table=game.table, pairing=pairing, teams=teams, place=place)


def _unnamed_player(team: str, number: int) -> str:
    return f"{team[: LONGEST_NAME - 4]} ({number})"
