"""All that may be asked of the desk. Each method raises Declined when it cannot be done."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable

from rules.match.team import signals
from rules.match.team.game import TABLES
from rules.match.team.signals import Signal, Whistle
from rules.values.calls import Period
from rules.values.refusals import Reason, Refused
from service.desk.protocol.messages import MOST_TABLES
from service.desk.refusals import Refusal
from service.desk.server import forms
from service.desk.server.coordinator import Desk
from service.desk.server.schedule import Fixture
from service.desk.server.tournament import Hall
from service.storage.records import Record
from service.table.declines import Declined


class Organiser:
    """`lock_out` is called once a table has lost its seat, to change that seat's password."""

    def __init__(self, desk: Desk, lock_out: Callable[[], None]) -> None:
        self._desk, self._lock_out = desk, lock_out

    def seat(self, form: forms.JoinForm) -> int:
        with self._desk.at_work() as hall:
            seats = hall.schedule.seats
            was = next((number for number, device in seats.items() if device == form.device), None)
            free = [number for number in range(1, MOST_TABLES + 1) if number not in seats]
            number = form.number or was or (form.usual if form.usual in free else min(free, default=None))
            if number is None:
                raise Refusal("hall_full", MOST_TABLES)
            if number != was:
                if number in seats:
                    raise Refusal("number_taken", number)
                if was:
                    self._unseat(hall, was)
                hall.schedule.seat(number, form.device)
            return number

    def remove(self, number: int) -> None:
        """Its results are kept, and so is its pairing, for a table that takes its place."""
        with self._desk.at_work() as hall:
            if number in hall.schedule.seats:
                self._unseat(hall, number)

    def door(self, number: int) -> str:
        """The address of a table's page, with the key that pairs its referee."""
        with self._desk.at_work(changing=False) as hall:
            if number not in hall.schedule.seats:
                raise Refusal("no_table", number)
            here = hall.tables[number].presence
            if not (here and here.address and here.port):
                raise Refusal("table_away", number)
            address = here.address.compressed.partition("%")[0]
            host = f"[{address}]" if ":" in address else address
            return f"http://{host}:{here.port}/" + (f"#key={here.key}" if here.key else "")

    def send_round(self, form: forms.RoundForm) -> None:
        with self._desk.at_work() as hall:
            if form.tap in hall.schedule.taps:
                return
            _check(hall, form)
            terms = {"round": form.name or "", "half_minutes": form.half_minutes, "draw": form.draw}
            ties = {(game.home_team, game.away_team): secrets.token_hex(8) for game in form.games}
            games = []
            for game in form.games:
                copy, tie = hall.playing(game.table), game.home_team and ties[game.home_team, game.away_team]
                begun = copy and copy.summary.game.period is not Period.WARM_UP
                replaces = copy.match if copy and begun else None
                names = {"id": secrets.token_hex(8), "home": game.home, "away": game.away, "tie": tie}
                pairing = {**terms, **names, "date": form.date.isoformat(), "replaces": replaces}
                teams = tie and {"home": game.home_team, "away": game.away_team}
                games.append({"table": game.table, "pairing": pairing, "teams": teams})
            hall.schedule.pair(form.tap, games)

    def start(self, form: forms.StartForm) -> Record:
        with self._desk.at_work() as hall:
            if form.tap in hall.schedule.taps:
                return {"repeated": True}
            period, current = Period(form.period), hall.schedule.current
            asked = [number for number in sorted(hall.schedule.seats) if form.tables is None or number in form.tables]
            if not any(hall.awaits(number) is period for number in asked):
                raise Refusal("none_ready")
            # Also one that is a moment behind with its pairing, or is about to come back.
            late = [n for n in asked if n in current and period is Period.FIRST_HALF and _not_begun(hall, current[n])]
            bouts = {current[n].id: current[n] for n in asked if hall.awaits(n) is period or n in late}
            hall.schedule.give([*bouts.values()], Signal(Whistle.START, period), form.tap)
            return {"repeated": False}

    def signal(self, tie: str, form: forms.SignalForm) -> None:
        with self._desk.at_work() as hall:
            bout = team_match(hall, tie)
            if form.tap in hall.schedule.taps:
                return
            now, able = hall.tie(bout), [n for n in bout.pairings if not hall.game(bout, n).closed]
            try:
                if form.type == "sudden_death":
                    signal = signals.sudden_death(now, bout.pairings, form.home_kicks_off)
                elif form.type == "shoot_out":
                    signal = signals.shoot_out(now, able, form.table or 0)
                    hall.schedule.name_shooters(bout, {"home": form.home, "away": form.away})
                else:
                    signal = signals.pause_or_resume(now, bout.signal, Whistle(form.type))
            except Refused as refused:
                if refused.reason is not Reason.OUT_OF_RANGE:
                    raise Refusal("not_due") from None
                wrong_table = Declined("invalid", f"table: it must be one of {', '.join(map(str, able))}")
                raise Refusal("kick_offs") if form.type == "sudden_death" else wrong_table from None
            hall.schedule.give([bout], signal, form.tap)

    def rule(self, tie: str, form: forms.FirstGoalForm) -> None:
        with self._desk.at_work() as hall:
            hall.rule(team_match(hall, tie), form.goals, form.first)

    def score_by_hand(self, pairing: str, score: forms.ScoreForm | None) -> None:
        with self._desk.at_work() as hall:
            for bout in hall.schedule.bouts.values():
                for number in (number for number, each in bout.pairings.items() if each.id == pairing):
                    return hall.schedule.score_by_hand(bout, number, score.model_dump() if score else None)
            raise Declined("not_found")

    def _unseat(self, hall: Hall, number: int) -> None:
        hall.schedule.seat(number, None)
        hall.tables.pop(number, None)
        with self._desk.at_work():  # it is told that it has been removed, while it can still hear
            pass
        self._lock_out()


def team_match(hall: Hall, tie: str) -> Fixture:
    bout = hall.schedule.bouts.get(tie)
    if not (bout and bout.teams):
        raise Declined("not_found")
    return bout


def _not_begun(hall: Hall, bout: Fixture) -> bool:
    return all(hall.game(bout, number).period is Period.WARM_UP for number in bout.pairings)


def _check(hall: Hall, form: forms.RoundForm) -> None:
    tables = Counter(game.table for game in form.games)
    for game in form.games:
        if tables[game.table] > 1:
            raise Refusal("table_twice", game.table)
        if game.table not in hall.schedule.seats:
            raise Refusal("no_table", game.table)
        if (game.home_team is None) != (game.away_team is None):
            raise Refusal("one_team", game.table)
    for teams, count in Counter((game.home_team, game.away_team) for game in form.games if game.home_team).items():
        if count != TABLES:
            raise Refusal("not_four", *teams, count)
    if not form.cut_short and (busy := [str(number) for number in sorted(tables) if hall.unfinished(number)]):
        raise Refusal("unfinished", ", ".join(busy))
