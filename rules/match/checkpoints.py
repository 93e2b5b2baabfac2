"""Saved states from which the log is folded again. Older ones are thinned out, so that memory stays bounded."""

from __future__ import annotations

from rules.match.flow.state import MatchState

INTERVAL = 256  # entries between checkpoints
KEPT_FOR = 4  # spacings for which each is kept. Refolding then takes at most two thirds longer than with all kept


class Checkpoints:
    def __init__(self, first: MatchState) -> None:
        self._states = {0: first}  # by the number of entries folded

    def offer(self, folded: int, state: MatchState) -> None:
        if folded % INTERVAL == 0:
            self._states[folded] = state
            self._states = {at: kept for at, kept in self._states.items() if _worth_keeping(at, folded)}

    def before(self, index: int) -> tuple[int, MatchState]:
        """Return the latest checkpoint that does not include this entry, as (entries folded, state)."""
        start = max(at for at in self._states if at <= index)
        return start, self._states[start]

    def up_to(self, folded: int) -> Checkpoints:
        """Return a copy without the later checkpoints."""
        earlier = Checkpoints(self._states[0])
        earlier._states = {at: kept for at, kept in self._states.items() if at <= folded}
        return earlier


def _worth_keeping(at: int, folded: int) -> bool:
    spacing = at & -at  # the greatest power of two that divides it
    return at == 0 or folded - at <= KEPT_FOR * spacing
