"""The hall as the JSON values of docs/desk.md."""

from __future__ import annotations

from rules.match.team.signals import Whistle
from rules.match.team.tie import goal_key
from rules.values.calls import Period
from rules.values.position import Team
from service.desk.protocol.messages import WireCall
from service.desk.server.replicas import MatchReplica
from service.desk.server.schedule import Fixture
from service.desk.server.tournament import LIVE, Hall
from service.storage.records import Record

LIVE_FIELDS = {"home", "away", "score", "period", "next_period", "over", "suspended", "clock", "disputes", "health"}


def table_view(hall: Hall, number: int) -> Record:
    table, copy, pairing = hall.tables[number], hall.playing(number), hall.pairing(number)
    bout, paired, state = hall.schedule.current.get(number), hall.on_its_pairing(number), table.state
    taken = pairing and hall.ledger.of_pairing(number, pairing.id)
    in_round = not hall.moved_on(number)
    view: Record = {"home": None, "away": None, "score": None, "period": None, "disputes": []}
    if copy:
        sheet = copy.summary.sheet
        view |= {"period": copy.summary.game.period, "over": sheet.final}
        view |= sheet.model_dump(include={"home", "away", "score"})
    calls = [call for call in (copy.latest if copy else ()) if not (state and call["number"] in state.struck)]
    view |= state.model_dump(include=LIVE_FIELDS) if state else {}
    golden_goal = None
    if copy and paired and bout and bout.teams:  # there, a goal in sudden death is the team's and not the game's
        game = copy.summary.game
        view["score"] = {team: game.goals(team) for team in Team}
        golden_goal = next((goal.team for goal in game.golden_goals if goal.counted), None)
        if golden_goal and hall.tie(bout).winner is golden_goal.opponent:
            golden_goal = None
    return {
        "number": number,
        "online": table.online,
        "at": table.heard_at,
        **view,
        "golden_goal": golden_goal,
        "match": copy and copy.key,
        "final": bool(copy and copy.summary.sheet.final),
        "shots": shots_of(copy),
        "call": {key: calls[-1][key] for key in WireCall.model_fields} if calls else None,
        "catching_up": hall.want(number) is not None,
        "round": pairing.round if pairing and in_round else None,
        "pairing": pairing and pairing.id,
        "waiting": pairing.model_dump(include={"home", "away"}) if pairing and not taken else None,
        "tie": pairing.tie if pairing and in_round else None,
        "by_hand": bout.by_hand.get(number) if bout and in_round else None,
        "awaits": hall.awaits(number),
        "dropped": {"count": table.dropped, "last": table.last_dropped},
    }


def shots_of(copy: MatchReplica | None) -> Record | None:
    shots = copy.summary.sheet.shots if copy else []
    return {team: sum(bool(shot.scored) for shot in shots if shot.team is team) for team in Team} if shots else None


def tie_view(hall: Hall, bout: Fixture) -> Record:
    now = hall.tie(bout)
    ruled = now.ruling and ("clock" if now.ruling.by_clock else "referees")
    return {
        "id": bout.id,
        "round": bout.terms.round,
        "date": bout.terms.date,
        "teams": bout.teams,
        "draw": bout.terms.draw,
        "stage": now.stage,
        "games": dict(now.games),
        "goals": dict(now.goals),
        "winner": now.winner,
        "how": now.how,
        "golden_goals": [goal._asdict() for goal in now.golden_goals],
        "ordered_by": ruled,
        "set_aside": len(now.set_aside),
        "awaited": now.awaited,
        "paused": now.stage in LIVE and bout.signal is not None and bout.signal.whistle is Whistle.PAUSE,
        "shooters": bout.shooters,
        "tables": [_game_view(hall, bout, number, now.set_aside) for number in sorted(bout.pairings)],
    }


def _game_view(hall: Hall, bout: Fixture, number: int, set_aside: frozenset[str]) -> Record:
    pairing, game = bout.pairings[number], hall.game(bout, number)
    copy = hall.ledger.of_pairing(number, pairing.id)
    sheet = copy and copy.summary.sheet
    undecided = [goal for goal in game.golden_goals if not goal.counted and goal_key(number, goal.id) not in set_aside]
    return {
        "number": number,
        "match": copy and copy.key,
        "home": (sheet and sheet.home) or pairing.home,
        "away": (sheet and sheet.away) or pairing.away,
        "score": {"home": game.home, "away": game.away},
        "begun": game.period is not Period.WARM_UP,
        "full_time": game.full_time,
        "undecided": game.unsettled or bool(undecided),
        "closed": game.closed,
        "by_hand": number in bout.by_hand,
        "online": hall.tables[number].online,
        "shots": shots_of(copy),
    }


def team_sheet(hall: Hall, bout: Fixture) -> Record:
    """With the cards, which the live views have no use for."""
    view = tie_view(hall, bout)
    for table in view["tables"]:
        copy = hall.ledger.copies.get(table["match"])
        table["cards"] = [card.model_dump() for card in copy.summary.sheet.cards] if copy else []
    return view
