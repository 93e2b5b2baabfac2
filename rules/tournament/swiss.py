"""Pairs a Swiss round, as a matching of least cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from rules.tournament.matches import Pair, ScheduledMatch
from rules.tournament.standings import StandingsRow

Edge = tuple[int, int, int]  # two vertices and a cost
Matching = Callable[[tuple[Edge, ...]], Iterable[tuple[int, int]]]  # gives a perfect matching of least cost


def swiss_round(ranked: Sequence[StandingsRow], earlier: Sequence[ScheduledMatch], matching: Matching) -> list[Pair]:
    """Pair the players, who are given best first. With an odd number, a low one has the bye.

    Each aim outweighs all that follow it: no pairing or bye is repeated; opponents have nearly equal points; and among
    those level on points, the top half meets the bottom half in order.
    """
    players: list[int | None] = [*(row.player for row in ranked), *[None] * (len(ranked) % 2)]
    points = [*(row.points for row in ranked), min((row.points for row in ranked), default=0) - 1]
    met = Counter(frozenset((match.home, match.away)) for match in earlier)
    level = Counter(row.points for row in ranked)
    points_weight = len(players) ** 3
    repeat_weight = points_weight * len(players) * (max(points) - min(points) + 1) ** 2

    def cost(high: int, low: int) -> int:
        gap = points[high] - points[low]
        out_of_order = low - high - (0 if gap else level[points[high]] // 2)
        return met[frozenset((players[high], players[low]))] * repeat_weight + gap**2 * points_weight + out_of_order**2

    edges = tuple((high, low, cost(high, low)) for high, low in combinations(range(len(players)), 2))
    at_home = Counter(match.home for match in earlier if not match.bye)
    pairs = [(players[high], players[low]) for high, low in sorted(map(sorted, matching(edges)))]
    return [(b, a) if b is not None and at_home[b] < at_home[a] else (a, b) for a, b in pairs]
