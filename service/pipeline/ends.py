"""Estimates which way the teams play in a recording, where no referee can say and a kick-off may not be shown."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rules.match import Match
from rules.match.formation import QUORUM, home_end_at_kick_off
from rules.values.calls import Call, Kind, Query
from rules.values.events import SetEnds
from rules.values.pitch import End
from rules.values.position import Position, Role, Team
from service.sources.stretches import clock_time

BREAK_S = 1.0  # with the table out of view for so long, the video may have been cut, or the camera carried round
REACQUIRE_S = 3.0  # after a break, for the figures to be found again
MAX_MISPLACED = 3  # figures out of their own halves, a flick or two after a kick-off
OWN_GOAL = "7.3.1"


@dataclass
class EndsHypothesis:
    """The end assumed for home during a stretch in which no kick-off confirmed it."""

    from_s: float
    home: End
    to_s: float = math.inf


class EndsEstimator:
    """Swaps the ends if the figures have changed halves after a break, and tracks where the ends are unconfirmed."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._hypotheses: list[EndsHypothesis] = []
        self._lost_s: float | None = -math.inf  # since when the table has been out of view
        self._reacquiring_until_s = -math.inf
        self._swaps_s: list[float] = []

    def update(self, position: Position, home: End) -> None:
        """Take each new position, and the end that home is taken to defend in it."""
        t = position.t
        if not position.steady:
            self._lost_s = t if self._lost_s is None else self._lost_s
            return
        if self._lost_s is not None and t - self._lost_s > BREAK_S:
            if self._lost_s > -math.inf:  # at the start, the ends that the user gave hold
                self._reacquiring_until_s = t + REACQUIRE_S
            if not self._current:
                self._hypotheses.append(EndsHypothesis(t, home))
        self._lost_s, hypothesis = None, self._current
        if hypothesis and home_end_at_kick_off(position, dead_ball=True) is home:
            hypothesis.to_s = t
            if home is hypothesis.home:
                self._hypotheses.pop()
        elif hypothesis and t < self._reacquiring_until_s and _just_kicked_off(position, home.other):
            self._match.add(SetEnds(t, home.other, sure=False))
            self._swaps_s.append(t)
            hypothesis.to_s = t
            self._hypotheses.append(EndsHypothesis(t, home.other))

    def doubts(self, call: Call) -> EndsHypothesis | None:
        """Return the unconfirmed hypothesis under which this call is an own goal, if there is one.

        An own goal is rare, and is just what a goal looks like when the ends are the wrong way round.
        """
        if call.kind is not Kind.GOAL or call.rule != OWN_GOAL:
            return None
        return next(
            (hypothesis for hypothesis in self._hypotheses if hypothesis.from_s <= call.t < hypothesis.to_s), None
        )

    @property
    def warnings(self) -> list[str]:
        doubted = {
            hypothesis.from_s: hypothesis.home
            for _, call in self._match.calls
            if call.query in (None, Query.ENDS) and (hypothesis := self.doubts(call))
        }
        return [
            *(f"By where the figures stand, the teams had changed ends at {clock_time(t)}." for t in self._swaps_s),
            *(
                f"No kick-off bore out the ends from {clock_time(t)}, and an own goal followed, so they may be the "
                f"wrong way round. If so, judge that part with --home and --home-end {home.other.name.lower()}."
                for t, home in doubted.items()
            ),
        ]

    @property
    def _current(self) -> EndsHypothesis | None:
        return self._hypotheses[-1] if self._hypotheses and self._hypotheses[-1].to_s == math.inf else None


def _just_kicked_off(position: Position, home: End) -> bool:
    """Return whether nearly all figures are in their own halves, given that home defends this end."""
    sure = [figure for figure in position.figures if figure.role is Role.FIELD and figure.team_sure and figure.seen]
    misplaced = sum((home * figure.outline.x > 0) != (figure.team is Team.HOME) for figure in sure)
    return misplaced <= MAX_MISPLACED and all(sum(figure.team is team for figure in sure) >= QUORUM for team in Team)
