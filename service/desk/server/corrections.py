"""The organiser's corrections to results, and the check for what else a correction would change."""

from __future__ import annotations

from rules.match.team.tie import TieStage
from rules.tournament.competition import System
from rules.values.position import Team
from rules.values.terms import Draw
from service.desk.refusals import Refusal
from service.desk.server import forms
from service.desk.server.competition.schemas import EntryRecord
from service.desk.server.competition.state import competition_of
from service.desk.server.coordinator import Coordinator
from service.desk.server.log_entries import CompetitionEntry, CorrectionEntry, HandResult
from service.desk.server.schedule import Fixture, timestamp
from service.desk.server.schemas import Change, NamePair
from service.desk.server.sheets import DeskResult, counted_result
from service.desk.server.tournament import Tournament
from service.settings.parsers import plain
from service.storage.schemas import ScoreRecord
from service.table.outcome import leader


class ResultCorrections:
    """Each method takes a result's id, and raises Declined if it cannot be carried out. A repeat changes nothing.

    With `ask_first`, a correction that would affect a team match or a later round is refused, with words that say how.
    """

    def __init__(self, desk: Coordinator) -> None:
        self._desk = desk

    def enter(self, id_: str, form: forms.ScoreForm | None, ask_first: bool) -> None:
        """Enter a result by hand, or with None go back to the table's own."""
        with self._desk.locked() as tournament:
            result = DeskResult.of(tournament, id_)
            entered = _hand_result(result, form) if form else None
            if entered != result.corrections.by_hand:
                _apply(result, result.correction(Change.SCORE if form else Change.TAKEN_BACK, entered), ask_first)

    def rename(self, id_: str, form: forms.PlayersForm, ask_first: bool) -> None:
        """Correct the names. In the competition they are the entries', so they change in all of their matches."""
        with self._desk.locked() as tournament:
            result = DeskResult.of(tournament, id_)
            sheet = result.sheet
            if sheet["teams"]:
                return _rename_team_game(result, form, sheet["teams"], ask_first)
            home, away = (form.away, form.home) if result.swapped else (form.home, form.away)
            if renamed := _renamed_entries(result, home, away):
                tournament.schedule.append(renamed)
            elif (form.home, form.away) != (sheet["home"], sheet["away"]):
                tournament.schedule.append(result.correction(Change.NAMES, names=NamePair(home=home, away=away)))

    def change_draw(self, id_: str, draw: Draw, ask_first: bool) -> None:
        with self._desk.locked() as tournament:
            result = DeskResult.of(tournament, id_)
            place = result.fixture.place if result.fixture else None
            if not result.pairing or (place and place.knock_out == (draw is Draw.STANDS)):
                raise Refusal("draw_fixed")
            if draw is not result.pairing.draw:
                _apply(result, result.correction(Change.DRAW, draw=draw), ask_first)

    def delete(self, id_: str, ask_first: bool) -> None:
        with self._desk.locked() as tournament:
            result = DeskResult.of(tournament, id_)
            if not result.corrections.deleted:
                _apply(result, result.correction(Change.DELETED), ask_first)

    def restore(self, id_: str) -> None:
        with self._desk.locked() as tournament:
            result, competition = DeskResult.of(tournament, id_), competition_of(tournament)
            if not result.corrections.deleted:
                return
            place = result.fixture.place if result.fixture else None
            if place and competition and place.competition == competition.record["id"]:
                match = competition.match(place.slot)
                if not match or match.sent or match.players != (place.home, place.away):
                    raise Refusal("not_restorable")
                competition.fix_pairs(place.slot.round)
            tournament.schedule.append(result.correction(Change.RESTORED))


def _rename_team_game(result: DeskResult, form: forms.PlayersForm, was: NamePair, ask_first: bool) -> None:
    """Correct a team game's names. Two players who are swapped change teams, and each keeps their own goals."""
    assert result.pairing
    tournament, entered = result.tournament, result.corrections.by_hand
    teams = NamePair(home=form.home_team or was["home"], away=form.away_team or was["away"])
    renamed = _renamed_entries(result, teams["home"], teams["away"])
    if (form.home, form.away, was if renamed else teams) != (result.sheet["home"], result.sheet["away"], was):
        swap = tournament.schedule.known_names(result.pairing).crossed_by(form.home, form.away)
        may_have_begun = result.begun or (result.replica is not None and not tournament.tables[result.table].online)
        entry = result.correction(
            Change.NAMES,
            by_hand=entered.with_players_swapped() if entered and swap else None,
            names=NamePair(home=form.home, away=form.away),
            teams=None if renamed else teams,
            table_keeps_sides=swap and may_have_begun,
        )
        _apply(result, entry, ask_first)
    if renamed:
        tournament.schedule.append(renamed)


def _renamed_entries(result: DeskResult, home: str, away: str) -> CompetitionEntry | None:
    """Return the competition with new names for this match's entries. It is None if that would change nothing."""
    place, record = result.fixture.place if result.fixture else None, result.tournament.schedule.competition
    if not (place and record and record["id"] == place.competition):
        return None
    was = {entry["id"]: entry["name"] for entry in record["entries"]}
    if (plain(home), plain(away)) == (plain(was[place.away]), plain(was[place.home])):
        raise Refusal("entries_swapped")
    now = was | {place.home: home, place.away: away}
    if twice := next((name for name in (home, away) if [*map(plain, now.values())].count(plain(name)) > 1), None):
        raise Refusal("entered_twice", twice)
    entries: list[EntryRecord] = [{**entry, "name": now[entry["id"]]} for entry in record["entries"]]
    return CompetitionEntry(competition={**record, "entries": entries}, at=timestamp()) if now != was else None


def _hand_result(result: DeskResult, form: forms.ScoreForm) -> HandResult:
    sheet, score = result.sheet, ScoreRecord(home=form.home, away=form.away)
    shots = ScoreRecord(home=form.shots.home, away=form.shots.away) if form.shots else None
    golden_goal, shoot_out_winner = form.golden_goal, form.shoot_out_winner or (leader(shots) if shots else None)
    if shots and (shoot_out_winner is None or leader(shots) is not shoot_out_winner):
        raise Refusal("shots_disagree")
    if form.forfeited_by and leader(score) is not form.forfeited_by.opponent:
        raise Refusal("forfeit_wins")
    if result.for_a_team:
        if "golden_goal" not in form.model_fields_set:
            golden_goal = sheet["golden_goal"]
        if not {"shots", "shoot_out_winner"} & form.model_fields_set:
            shots, shoot_out_winner = sheet["shoot_out"], sheet["shoot_out_winner"]
    elif shoot_out_winner and leader(score):
        raise Refusal("not_level")
    elif golden_goal and form.home - form.away != (1 if golden_goal is Team.HOME else -1):
        raise Refusal("not_by_one")
    elif result.in_knock_out and not (leader(score) or shoot_out_winner):
        raise Refusal("needs_winner")
    own = not (result.fixture and (result.fixture.place or result.fixture.teams))
    return HandResult(
        score=score,
        golden_goal=golden_goal,
        shoot_out_winner=shoot_out_winner,
        shots=shots,
        forfeited_by=form.forfeited_by,
        swapped=result.swapped,
        names=NamePair(home=sheet["home"], away=sheet["away"]) if own and sheet["home"] and sheet["away"] else None,
        overrules=result.table_result,
    )


def _apply(result: DeskResult, entry: CorrectionEntry, ask_first: bool) -> None:
    if ask_first and result.fixture:
        if result.fixture.place or not result.for_a_team:
            _check_later_rounds(result, result.fixture, entry)
        if result.for_a_team:
            _check_team_match(result.tournament, result.fixture, entry)
    result.tournament.schedule.append(entry)


def _check_team_match(tournament: Tournament, fixture: Fixture, entry: CorrectionEntry) -> None:
    """Refuse a correction that would change a team match's outcome, or interrupt its sudden death or shoot-out."""
    assert fixture.teams
    before = tournament.tie(fixture)
    with tournament.schedule.trying(entry):
        after, renamed = tournament.tie(fixture), fixture.teams
    winner = after.winner
    if winner and plain(renamed[winner.value]) == plain(fixture.teams[winner.opponent.value]):  # the names are swapped
        winner = winner.opponent
    if before.stage is TieStage.HALVES or (before.stage, before.winner) == (after.stage, winner):
        return
    teams = f"{fixture.teams['home']} – {fixture.teams['away']}"
    if winner:
        raise Refusal("changes_team_winner", teams, fixture.teams[winner.value])
    raise Refusal("draws_team_match" if after.stage is TieStage.OVER else "reopens_team_match", teams)


def _check_later_rounds(result: DeskResult, fixture: Fixture, entry: CorrectionEntry) -> None:
    """Refuse a correction of a result that a later round was paired from."""
    tournament = result.tournament
    if not (was := counted_result(tournament, fixture)):
        return
    before = competition_of(tournament)
    with tournament.schedule.trying(entry):
        corrected, after = DeskResult.of(tournament, result.id), competition_of(tournament)
        now = None if corrected.corrections.deleted else counted_result(tournament, fixture)
    if (place := fixture.place) and before and after and place.competition == before.record["id"]:
        known = {match.slot for match in before.state.outdated}
        if outdated := [after.title(match) for match in after.state.outdated if match.slot not in known]:
            raise Refusal("changes_knock_out", "; ".join(outdated))
        # Later rounds of a group rest on nothing. A knock-out is checked above, once every earlier result is in.
        first = place.slot.round + 1
        if before.record["system"] is not System.SWISS:
            first = len(before.state.rounds) if now else max(first, before.state.knock_out_from)
        later = [each for slot, each in before.fixtures.items() if slot.round >= first]
    else:
        fixtures, players = tournament.schedule.standing_fixtures(), {fixture.terms.home, fixture.terms.away}
        since = fixtures[fixtures.index(fixture) + 1 :] if fixture in fixtures else []
        later = [each for each in since if players & {each.terms.home, each.terms.away}]
    if later and (now is None or now.winner is not was.winner):
        raise Refusal("later_round_stands", later[0].terms.round or "–")
