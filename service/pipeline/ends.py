"""Which way the teams play in a recording, where no referee can say and a kick-off may not have been filmed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rules.conditions.assessment import Assessment
from rules.match import Match
from rules.match.formation import QUORUM, home_end_at_kick_off
from rules.values.calls import Call, Kind
from rules.values.events import SetEnds
from rules.values.pitch import End
from rules.values.position import Position, Role, Team
from service.sources.stretches import clock_time

BREAK_S = 1.0  # with the table out of view for so long, the film may have been cut, or the camera carried round
LOOK_S = 3.0  # after a break, for the figures to be found again
MOST_ASTRAY = 3  # figures out of their own halves, a flick or two after a kick-off
OWN_GOAL = "7.3.1"


@dataclass
class EndsHypothesis:
    """A stretch in which no kick-off bore out the ends."""

    from_s: float
    home: End
    to_s: float = math.inf


class EndsEstimator:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._guesses: list[EndsHypothesis] = []
        self._lost_s: float | None = -math.inf  # since when the table has been out of view
        self._looking_until_s = -math.inf
        self._swaps_s: list[float] = []

    def look(self, judged: Assessment) -> None:
        """For each new position."""
        position, home, t = judged.position, judged.ends.home, judged.position.t
        if not position.steady:
            self._lost_s = t if self._lost_s is None else self._lost_s
            return
        if self._lost_s is not None and t - self._lost_s > BREAK_S:
            if self._lost_s > -math.inf:  # at the start, the user's word holds
                self._looking_until_s = t + LOOK_S
            if not self._open:
                self._guesses.append(EndsHypothesis(t, home))
        self._lost_s, guess = None, self._open
        if guess and home_end_at_kick_off(position, dead_ball=True) is home:
            guess.to_s = t
            if home is guess.home:
                self._guesses.pop()
        elif guess and t < self._looking_until_s and _just_kicked_off(position, home.other):
            self._match.add(SetEnds(t, home.other, sure=False))
            self._swaps_s.append(t)
            guess.to_s = t
            self._guesses.append(EndsHypothesis(t, home.other))

    def doubts(self, call: Call) -> EndsHypothesis | None:
        """An own goal is rare, and it is just what a goal looks like when the ends are the wrong way round."""
        if call.kind is not Kind.GOAL or call.rule != OWN_GOAL:
            return None
        return next((guess for guess in self._guesses if guess.from_s <= call.t < guess.to_s), None)

    @property
    def warnings(self) -> list[str]:
        doubted = {guess.from_s: guess.home for _, call in self._match.calls if (guess := self.doubts(call))}
        return [
            *(f"By where the figures stand, the teams had changed ends at {clock_time(t)}." for t in self._swaps_s),
            *(
                f"No kick-off bore out the ends from {clock_time(t)}, and an own goal followed, so they may be the "
                f"wrong way round. If so, judge that part with --home and --home-end {home.other.name.lower()}."
                for t, home in doubted.items()
            ),
        ]

    @property
    def _open(self) -> EndsHypothesis | None:
        return self._guesses[-1] if self._guesses and self._guesses[-1].to_s == math.inf else None


def _just_kicked_off(position: Position, home: End) -> bool:
    plain = [figure for figure in position.figures if figure.role is Role.FIELD and figure.team_sure and figure.seen]
    astray = sum((home * figure.outline.x > 0) != (figure.team is Team.HOME) for figure in plain)
    return astray <= MOST_ASTRAY and all(sum(figure.team is team for figure in plain) >= QUORUM for team in Team)
