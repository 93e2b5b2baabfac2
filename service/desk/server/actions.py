"""What the organiser and the referees can ask of the desk."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Sequence

from rules.match.team import signals
from rules.match.team.game import TABLES
from rules.match.team.signals import Signal, Whistle
from rules.values.calls import Period
from rules.values.refusals import Reason, Refused
from service.desk.protocol.messages import MOST_TABLES, WirePairing
from service.desk.refusals import Refusal
from service.desk.server import forms
from service.desk.server.coordinator import Coordinator
from service.desk.server.log_entries import PairedGame, RoundEntry, SeatEntry, ShootersEntry, WaitingEntry
from service.desk.server.schedule import Fixture, teams_title
from service.desk.server.schemas import Change, NamePair, Shooters, StartReply
from service.desk.server.sheets import DeskResult, counted_result
from service.desk.server.tournament import Tournament
from service.settings.parsers import plain
from service.table.declines import Declined


class DeskActions:
    """Carries out requests. Each method raises Declined if it cannot.

    `change_password` is called after a table is removed, so that it can no longer use its number's account.
    """

    def __init__(self, desk: Coordinator, change_password: Callable[[], None]) -> None:
        self._desk, self._change_password = desk, change_password

    def assign_number(self, form: forms.JoinForm) -> int:
        """Give a joining table the number that it asks for, or its present one, its usual one, or the first free."""
        with self._desk.locked() as tournament:
            devices = tournament.schedule.devices
            previous = next((number for number, device in devices.items() if device == form.device), None)
            free = [number for number in range(1, MOST_TABLES + 1) if number not in devices]
            number = form.number or previous or (form.usual if form.usual in free else min(free, default=None))
            if number is None:
                raise Refusal("hall_full", MOST_TABLES)
            if number != previous:
                if number in devices:
                    raise Refusal("number_taken", number)
                if previous:
                    self._remove(tournament, previous)
                tournament.schedule.append(SeatEntry(table=number, device=form.device))
            return number

    def remove(self, number: int) -> None:
        """Remove a table. Its results are kept, and so is its pairing, for a table that takes its place."""
        with self._desk.locked() as tournament:
            if number in tournament.schedule.devices:
                self._remove(tournament, number)

    def table_address(self, number: int) -> str:
        """Return the address of a table's page, with the key that pairs its referee."""
        with self._desk.locked(changing=False) as tournament:
            if number not in tournament.schedule.devices:
                raise Refusal("no_table", number)
            presence = tournament.tables[number].presence
            if not (presence and presence.address and presence.port):
                raise Refusal("table_away", number)
            address = presence.address.compressed.partition("%")[0]
            host = f"[{address}]" if ":" in address else address
            return f"http://{host}:{presence.port}/" + (f"#key={presence.key}" if presence.key else "")

    def send_round(self, form: forms.RoundForm) -> None:
        with self._desk.locked() as tournament:
            if form.tap in tournament.schedule.taps:
                return
            _check_teams(form.games)
            _check_teams(form.later or [])
            superseded = _superseded(tournament, form)
            check_tables(tournament, [game.table for game in form.games], form.cut_short)
            ties = {(game.home_team, game.away_team): secrets.token_hex(8) for game in form.games}
            games = []
            for game in form.games:
                home, away = game.home_team, game.away_team
                teams = NamePair(home=home, away=away) if home and away else None
                pairing = WirePairing(
                    id=secrets.token_hex(8),
                    round=form.name or "",
                    home=game.home,
                    away=game.away,
                    half_minutes=float(form.half_minutes),
                    draw=form.draw,
                    date=form.date.isoformat(),
                    tie=ties[game.home_team, game.away_team] if game.home_team else None,
                    replaces=match_to_replace(tournament, game.table),
                    competition=form.competition,
                    group=game.group,
                    teams=teams_title(teams),
                    referee=game.referee,
                )
                games.append(PairedGame(table=game.table, pairing=pairing, teams=teams))
            if form.later is not None:  # this wave is logged with them, so that a stop between the two loses no game
                tournament.schedule.append(_waiting_entry(form, [*form.games, *form.later]))
            tournament.schedule.append(RoundEntry(games), form.tap)
            for fixture in superseded:
                tournament.schedule.append(DeskResult.of(tournament, fixture.terms.id).correction(Change.DELETED))

    def drop_waiting(self, name: str) -> None:
        """Give up the games of a round that wait for a table."""
        with self._desk.locked() as tournament:
            if waiting := tournament.schedule.waiting.get(plain(name)):
                tournament.schedule.append(WaitingEntry({**waiting, "games": []}))

    def start(self, form: forms.StartForm) -> StartReply:
        """Signal the start of a half to the tables that are waiting for it."""
        with self._desk.locked() as tournament:
            if form.tap in tournament.schedule.taps:
                return {"repeated": True}
            period, current = Period(form.period), tournament.schedule.current
            asked = [
                number for number in sorted(tournament.schedule.devices) if form.tables is None or number in form.tables
            ]
            if not any(tournament.awaits(number) is period for number in asked):
                raise Refusal("none_ready")
            # A table that is a moment behind with its pairing, or about to reconnect, gets the signal too.
            late = [
                n for n in asked if n in current and period is Period.FIRST_HALF and _not_begun(tournament, current[n])
            ]
            fixtures = {current[n].id: current[n] for n in asked if tournament.awaits(n) is period or n in late}
            tournament.schedule.give_signal([*fixtures.values()], Signal(Whistle.START, period), form.tap)
            return {"repeated": False}

    def signal(self, tie: str, form: forms.SignalForm) -> None:
        """Give a team match the signal that a referee asks for."""
        with self._desk.locked() as tournament:
            fixture = team_match(tournament, tie)
            if form.tap in tournament.schedule.taps:
                return
            standing, open_tables = (
                tournament.tie(fixture),
                [n for n in fixture.pairings if not tournament.game(fixture, n).closed],
            )
            try:
                if form.type == "sudden_death":
                    signal = signals.sudden_death(standing, fixture.pairings, form.home_kicks_off)
                elif form.type == "shoot_out":
                    signal = signals.shoot_out(standing, open_tables, form.table or 0)
                    shooters = Shooters(home=form.home, away=form.away)
                    tournament.schedule.append(ShootersEntry(bout=fixture.id, shooters=shooters))
                else:
                    signal = signals.pause_or_resume(standing, fixture.signal, Whistle(form.type))
            except Refused as refused:
                if refused.reason is not Reason.OUT_OF_RANGE:
                    raise Refusal("not_due") from None
                wrong_table = Declined("invalid", f"table: it must be one of {', '.join(map(str, open_tables))}")
                raise Refusal("kick_offs") if form.type == "sudden_death" else wrong_table from None
            tournament.schedule.give_signal([fixture], signal, form.tap)

    def rule_on_first_goal(self, tie: str, form: forms.FirstGoalForm) -> None:
        with self._desk.locked() as tournament:
            tournament.rule_on_first_goal(team_match(tournament, tie), form.goals, form.first)

    def _remove(self, tournament: Tournament, number: int) -> None:
        tournament.schedule.append(SeatEntry(table=number, device=None))
        tournament.tables.pop(number, None)
        with self._desk.locked():  # sends the orders that tell it so, while its password still works
            pass
        self._change_password()


def team_match(tournament: Tournament, tie: str) -> Fixture:
    fixture = tournament.schedule.fixtures.get(tie)
    if not (fixture and fixture.teams):
        raise Declined("not_found")
    return fixture


def _not_begun(tournament: Tournament, fixture: Fixture) -> bool:
    return all(tournament.game(fixture, number).period is Period.WARM_UP for number in fixture.pairings)


def match_to_replace(tournament: Tournament, number: int) -> str | None:
    """Return the match on a table that a new pairing may put an end to."""
    replica = tournament.current_match(number)
    return replica.match if replica and replica.summary.game.period is not Period.WARM_UP else None


def check_tables(tournament: Tournament, tables: Sequence[int], cut_short: bool) -> None:
    """Refuse two pairings for one table, and unless `cut_short`, a table whose match is unfinished."""
    for number, count in Counter(tables).items():
        if count > 1:
            raise Refusal("table_twice", number)
    busy = [str(n) for n in sorted(tables) if tournament.unfinished(n) or _awaited_by_competition(tournament, n)]
    if busy and not cut_short:
        raise Refusal("unfinished", ", ".join(busy))


def _awaited_by_competition(tournament: Tournament, number: int) -> bool:
    """Return whether the table has a match of the competition with no result. It is not proposed a second time."""
    fixture, competition = tournament.schedule.current.get(number), tournament.schedule.competition
    if not (fixture and fixture.place and competition and fixture.place.competition == competition["id"]):
        return False
    return counted_result(tournament, fixture) is None


def _waiting_entry(form: forms.RoundForm, games: Sequence[forms.GameForm]) -> WaitingEntry:
    terms = form.model_dump(include={"competition", "half_minutes", "draw"})
    return WaitingEntry.model_validate(
        {**terms, "name": form.name or "", "games": [each.model_dump() for each in games]}
    )


def _check_teams(games: Sequence[forms.GameForm]) -> None:
    for game in games:
        if (game.home_team is None) != (game.away_team is None):
            raise Refusal("one_team", game.table)
    for teams, count in Counter((game.home_team, game.away_team) for game in games if game.home_team).items():
        if count != TABLES:
            raise Refusal("not_four", *teams, count)


def _superseded(tournament: Tournament, form: forms.RoundForm) -> list[Fixture]:
    """Return the earlier fixtures that this round sends again, and that are to be deleted.

    A game is sent again if a round of the same name had it, or if every game of this round has been sent before.
    One that was never begun just makes way. One that has a result needs the organiser's word.
    """
    if not form.name:
        return []
    games = {(plain(game.home), plain(game.away)) for game in form.games}
    earlier = [
        (fixture, pairing, pair)
        for fixture in tournament.schedule.standing_fixtures()
        for pairing in fixture.pairings.values()
        if not fixture.place and (pair := (plain(pairing.home), plain(pairing.away))) in games
    ]
    all_again = {pair for _, _, pair in earlier} == games
    same_round = [pairing.id for _, pairing, _ in earlier if plain(pairing.round) == plain(form.name)]
    results = [
        DeskResult.of(tournament, pairing.id) for _, pairing, _ in earlier if all_again or pairing.id in same_round
    ]
    played = [result for result in results if result.sheet["final"]]
    if played and form.repeats == "refuse":
        sheet = played[0].sheet
        raise Refusal("played_already", f"{sheet['home']} – {sheet['away']}", sheet["round"] or "–", len(played))
    if form.repeats == "replace":
        return [*{result.fixture.id: result.fixture for result in results if result.fixture}.values()]
    unplayed = (result.fixture for result in results if result.id in same_round)
    return [*{each.id: each for each in unplayed if each and _not_begun(tournament, each)}.values()]
