"""States from which a log is refolded. They thin out with age, so that memory stays flat for hours."""

from __future__ import annotations

from rules.match.flow.state import MatchState

EVERY = 256  # entries
KEPT_FOR = 4  # spacings. A refold is then at most two thirds longer than it would be with every state kept


class Bookmarks:
    def __init__(self, first: MatchState) -> None:
        self._states = {0: first}  # by the number of entries folded

    def offer(self, folded: int, state: MatchState) -> None:
        if folded % EVERY == 0:
            self._states[folded] = state
            self._states = {at: kept for at, kept in self._states.items() if _worth_keeping(at, folded)}

    def before(self, index: int) -> tuple[int, MatchState]:
        """The latest that does not include this entry, and how many it includes."""
        start = max(at for at in self._states if at <= index)
        return start, self._states[start]

    def drop_after(self, folded: int) -> None:
        self._states = {at: kept for at, kept in self._states.items() if at <= folded}


def _worth_keeping(at: int, folded: int) -> bool:
    spacing = at & -at  # the greatest power of two that divides it
    return at == 0 or folded - at <= KEPT_FOR * spacing
