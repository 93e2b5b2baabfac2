"""Builds the JSON views of tables and team matches."""

from __future__ import annotations

from rules.match.team.signals import Whistle
from rules.match.team.tie import goal_key
from rules.values.calls import Period
from service.desk.server.replicas import MatchReplica
from service.desk.server.schedule import Fixture
from service.desk.server.schemas import LatestCall, PairingResult, TableOverview, TieGameView, TieView, score_record
from service.desk.server.sheets import DeskResult, sheet_of
from service.desk.server.tournament import IN_PLAY, Tournament


def table_view(tournament: Tournament, number: int) -> TableOverview:
    """Return a table's live state if it has sent one, and otherwise what the replica of its match shows."""
    table, replica, pairing = tournament.tables[number], tournament.current_match(number), tournament.pairing(number)
    schedule, state = tournament.schedule, table.state
    fixture, result = schedule.current.get(number), DeskResult.of(tournament, pairing.id) if pairing else None
    taken, entered = result and result.replica, result.corrections.by_hand if result else None
    sheet = replica.summary.sheet if replica else None
    newest = state or sheet
    view: TableOverview = {
        "number": number,
        "online": table.online,
        "at": table.heard_at,
        "home": newest.home if newest else None,
        "away": newest.away if newest else None,
        "score": {"home": newest.score.home, "away": newest.score.away} if newest else None,
        "period": state.period if state else replica.summary.game.period if replica else None,
        "disputes": state.disputes if state else [],
        "golden_goal": None,
        "match": replica.key if replica else None,
        "final": bool(sheet and sheet.final),
        "shots": sheet_of(replica)["shoot_out"] if replica else None,
        "call": _latest_call(replica, state.struck if state else []) if replica else None,
        "catching_up": tournament.log_request(number) is not None,
        "round": pairing.round if pairing else None,
        "pairing": pairing.id if pairing else None,
        "waiting": {"home": pairing.home, "away": pairing.away} if pairing and not taken else None,
        "tie": pairing.tie if pairing else None,
        "by_hand": entered.score if entered else None,
        "awaits": tournament.awaits(number),
        "dropped": {"count": table.dropped, "last": table.last_dropped},
        "link": "joined" if schedule.is_joined(number) else "left" if number in schedule.left else "none",
        "own_match": schedule.is_joined(number) and tournament.moved_on(number),
        "group": pairing.group if pairing else None,
        "referee": result.sheet["referee"] if result else None,
        "result": _pairing_result(result) if result else None,
    }
    if state:
        view |= {"over": state.over, "next_period": state.next_period, "suspended": state.suspended}
        view |= {"clock": state.clock, "health": state.health}
    elif sheet:
        view["over"] = sheet.final
    if replica and fixture and fixture.teams and tournament.on_its_pairing(number):
        if taken and taken.key == replica.key:  # with the sides as the team match has them
            replica = taken
            view |= {"home": taken.summary.sheet.home, "away": taken.summary.sheet.away}
            view["shots"] = sheet_of(taken)["shoot_out"]
        # In a team match, a goal in sudden death is the team's and not the game's.
        view["score"] = score_record(replica.summary.game.goals)
        scorer = next((goal.team for goal in replica.summary.game.golden_goals if goal.counted), None)
        if scorer and tournament.tie(fixture).winner is not scorer.opponent:
            view["golden_goal"] = scorer
    return view


def _latest_call(replica: MatchReplica, withdrawn: list[int]) -> LatestCall | None:
    for call in reversed(replica.latest):
        if call["number"] not in withdrawn:
            return {"number": call["number"], "kind": call["kind"], "verdict": call["verdict"], "words": call["words"]}
    return None


def _pairing_result(result: DeskResult) -> PairingResult:
    sheet = result.sheet
    return {
        **result.scoreline(),
        "final": sheet["final"],
        "shots": sheet["shoot_out"],
        "golden_goal": sheet["golden_goal"] if result.for_a_team else None,
    }


def tie_view(tournament: Tournament, fixture: Fixture) -> TieView:
    assert fixture.teams
    tie = tournament.tie(fixture)
    return {
        "id": fixture.id,
        "competition": fixture.terms.competition,
        "round": fixture.terms.round,
        "group": fixture.terms.group,
        "date": fixture.terms.date,
        "teams": fixture.teams,
        "draw": fixture.terms.draw,
        "stage": tie.stage,
        "games": score_record(lambda team: tie.games[team]),
        "goals": score_record(lambda team: tie.goals[team]),
        "winner": tie.winner,
        "how": tie.how,
        "golden_goals": [{"key": goal.key, "table": goal.table, "team": goal.team} for goal in tie.golden_goals],
        "ordered_by": ("clock" if tie.ruling.by_clock else "referees") if tie.ruling else None,
        "set_aside": len(tie.set_aside),
        "awaited": list(tie.awaited),
        "paused": tie.stage in IN_PLAY and fixture.signal is not None and fixture.signal.whistle is Whistle.PAUSE,
        "shooters": fixture.shooters,
        "tables": [_game_view(tournament, fixture, number, tie.set_aside) for number in sorted(fixture.pairings)],
    }


def _game_view(tournament: Tournament, fixture: Fixture, number: int, set_aside: frozenset[str]) -> TieGameView:
    pairing, game = fixture.pairings[number], tournament.game(fixture, number)
    result = DeskResult.of(tournament, pairing.id)
    undecided = [goal for goal in game.golden_goals if not goal.counted and goal_key(number, goal.id) not in set_aside]
    return {
        "number": number,
        "match": result.replica.key if result.replica else None,
        "home": result.sheet["home"] or pairing.home,
        "away": result.sheet["away"] or pairing.away,
        "score": score_record(game.goals),
        "begun": game.period is not Period.WARM_UP,
        "full_time": game.full_time,
        "undecided": game.unsettled or bool(undecided),
        "closed": game.closed,
        "by_hand": result.sheet["by_hand"],
        "pairing": pairing.id,
        "online": tournament.tables[number].online,
        "shots": result.sheet["shoot_out"],
    }


def team_sheet(tournament: Tournament, fixture: Fixture) -> TieView:
    """Return a team match with each game's cards, which the live views leave out."""
    view = tie_view(tournament, fixture)
    for table in view["tables"]:
        replica = tournament.match_of(fixture, table["number"])
        table["cards"] = replica.summary.sheet.cards if replica else []
    return view
