"""One team's play, for a coach: where it had the ball, won it and lost it, and its chains of touches.

Every place is turned so that the team attacks to the right, whichever end it was at.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.values.calls import Call, Kind
from rules.values.position import Team
from service.reports.reviewed_match import ReviewedMatch
from service.reports.statistics import IDLE_S
from service.reports.statistics_table import TimeWindow

COLUMNS, ROWS = 12, 8  # of the heat map; the shooting lines fall between columns
LONGEST_CHAINS = 3

Place = tuple[int, int]


@dataclass
class TouchChain:
    t: float
    places: list[Place] = field(default_factory=list)
    ending: str = "stopped"  # or "goal", "lost", "out" or "offence"


@dataclass(frozen=True)
class TeamPlay:
    heat: dict[Place, float]  # by column and row: the time that it had the ball there, as a share of the most
    won: list[Place]
    lost: list[Place]
    chains: list[TouchChain]  # longest first

    @property
    def longest_chains(self) -> list[TouchChain]:
        return [chain for chain in self.chains[:LONGEST_CHAINS] if len(chain.places) > 1]

    @property
    def mean_chain(self) -> float:
        return sum(len(chain.places) for chain in self.chains) / max(len(self.chains), 1)


def team_play(match: ReviewedMatch, team: Team, window: TimeWindow) -> TeamPlay:
    length_mm, width_mm = match.record.pitch_mm
    cells = Counter(
        (_cell(x, length_mm, COLUMNS), _cell(y, width_mm, ROWS))
        for each in match.record.ball
        if each.team is team and window.holds(each.t)
        for x, y in [_turned(match, team, each.t, each.x, each.y)]
    )
    calls = [each.now.call for each in match.calls if each.now.stands and window.holds(each.t)]
    changes = [
        (call.team, _turned(match, team, call.t, call.place.x, call.place.y))
        for call in calls
        if call.kind is Kind.POSSESSION
    ]
    return TeamPlay(
        {cell: count / max(cells.values()) for cell, count in cells.items()},
        [place for winner, place in changes if winner is team],
        [place for winner, place in changes if winner is team.opponent],
        sorted(_chains(match, team, calls), key=lambda chain: -len(chain.places)),
    )


def _chains(match: ReviewedMatch, team: Team, calls: list[Call]) -> Iterator[TouchChain]:
    """Yield each run of the team's touches. A deflection that leaves it the ball does not end one."""
    chain, last_s = None, 0.0
    for call in calls:
        if chain and call.t - last_s > 2 * IDLE_S:
            yield chain
            chain = None
        if call.kind is Kind.TOUCH and call.team is team:
            chain, last_s = chain or TouchChain(call.t), call.t
            chain.places.append(_turned(match, team, call.t, call.place.x, call.place.y))
        elif chain and (ending := _ending(call, team)):
            chain.ending = ending
            yield chain
            chain = None
    if chain:
        yield chain


def _ending(call: Call, team: Team) -> str | None:
    if call.kind is Kind.GOAL:
        return "goal" if call.team is team and not call.query else "stopped"
    if call.kind is Kind.POSSESSION:
        return "lost" if call.team is not team else None
    if call.kind in (Kind.OUT, Kind.NO_GOAL):
        return "out"
    return "offence" if call.sanction and call.team is team else None


def _turned(match: ReviewedMatch, team: Team, t: float, x: float, y: float) -> Place:
    way = match.attacked_end(team, t)
    return round(way * x), round(way * y)


def _cell(mm: int, side_mm: float, cells: int) -> int:
    return min(max(int((mm / side_mm + 0.5) * cells), 0), cells - 1)
