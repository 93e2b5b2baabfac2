"""Pairs a Swiss round, as a matching of least cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from rules.tournament.look_ahead import Pairing, rounds_without_repeats
from rules.tournament.matches import Pair, ScheduledMatch
from rules.tournament.standings import StandingsRow

Edge = tuple[int, int, int]  # two vertices and a cost
Matching = Callable[[tuple[Edge, ...]], Iterable[tuple[int, int]]]  # gives a perfect matching of least cost


def swiss_round(
    ranked: Sequence[StandingsRow], earlier: Sequence[ScheduledMatch], later_rounds: int, matching: Matching
) -> list[Pair]:
    """Pair the players, who are given best first. With an odd number, a low one has the bye.

    Each aim outweighs all that follow it: no pairing or bye is repeated, now or in the later rounds; opponents have
    nearly equal points; and among those level on points, the top half meets the bottom half in order.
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

    edges = {frozenset((players[a], players[b])): (a, b, cost(a, b)) for a, b in combinations(range(len(players)), 2)}

    def cheapest(avoided: Pairing | None = None) -> frozenset[Pairing]:
        found = matching(tuple(edge for pair, edge in edges.items() if pair != avoided))
        return frozenset(frozenset((players[a], players[b])) for a, b in found)

    unplayed = frozenset(pair for pair in edges if not met[pair])
    chosen = _leaving_room(cheapest, edges, unplayed, later_rounds)
    at_home = Counter(match.home for match in earlier if not match.bye)
    pairs = [(players[high], players[low]) for high, low, _ in sorted(edges[pair] for pair in chosen)]
    return [(b, a) if b is not None and at_home[b] < at_home[a] else (a, b) for a, b in pairs]


def _leaving_room(
    cheapest: Callable[[Pairing | None], frozenset[Pairing]],
    edges: Mapping[Pairing, Edge],
    unplayed: frozenset[Pairing],
    later_rounds: int,
) -> frozenset[Pairing]:
    """Return the cheapest round, unless it would force a repeat in a later one that another choice avoids."""
    best, opponents = cheapest(None), Counter(player for pair in unplayed for player in pair)
    fewest = min(opponents.values(), default=0)
    later = min(later_rounds, fewest - 1)

    def leaves_room(pairs: frozenset[Pairing]) -> bool:
        return pairs <= unplayed and rounds_without_repeats(unplayed - pairs, later) is not None

    # While everyone has half the field still to meet, a round can always be paired (Dirac's theorem).
    if later <= 0 or fewest - later >= len(best) or not best <= unplayed or leaves_room(best):
        return best
    safe = rounds_without_repeats(unplayed, later + 1) or ()
    others = sorted([*safe, *map(cheapest, best)], key=lambda pairs: _rank([edges[pair] for pair in pairs]))
    return next((pairs for pairs in others if pairs in safe or leaves_room(pairs)), best)


def _rank(edges: list[Edge]) -> tuple[int, list[Edge]]:
    return sum(cost for _, _, cost in edges), sorted(edges)
