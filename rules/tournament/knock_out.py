"""Draws the first round of a knock-out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from rules.tournament.matches import Pair
from rules.tournament.standings import StandingsRow


class Qualifier(NamedTuple):
    player: int
    group: int
    position: int  # in the group, from 0


def qualifiers(groups: Sequence[Sequence[StandingsRow]], each: int, seeding: Sequence[int]) -> list[Qualifier]:
    """Return the first `each` of every group, best first. Figures are per match, since groups differ in size."""

    def merit(row: StandingsRow) -> list[float]:
        figures = row.points, row.game_difference, row.difference, row.goals_for
        return [-figure / max(row.played, 1) for figure in figures]

    found = [
        (n, merit(row), seeding.index(row.player), g)
        for g, rows in enumerate(groups)
        for n, row in enumerate(rows[:each])
    ]
    return [Qualifier(seeding[seed], group, position) for position, _, seed, group in sorted(found)]


def bracket_order(count: int) -> list[int]:
    """Return the seeds from the top of a bracket down, so that the best meet last. Those from `count` on are byes."""
    order = [0, 1]
    while len(order) < count:
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def first_round(ranked: Sequence[Qualifier]) -> list[Pair]:
    """Return the bracket's first pairs. The best have the byes, and players from one group meet as late as swaps allow.

    Two players swap lines only if they finished in the same position, and neither gains a bye by it.
    """
    order = bracket_order(len(ranked))
    line = {ranked[seed]: n for n, seed in enumerate(order) if seed < len(ranked)}
    byes = set(ranked[: len(order) - len(ranked)])
    rivals = {one: [other for other in ranked if other.group == one.group and other != one] for one in ranked}

    def earliness(*some: Qualifier) -> int:
        # Two lines meet in the round that is given by the highest bit in which they differ.
        return sum((len(order) >> (line[one] ^ line[other]).bit_length()) ** 3 for one in some for other in rivals[one])

    swaps = [(a, b) for a, b in combinations(ranked[::-1], 2) if (a.position, a in byes) == (b.position, b in byes)]
    improved = True
    while improved:
        improved = False
        for a, b in swaps:
            before = earliness(a, b)
            line[a], line[b] = line[b], line[a]
            if earliness(a, b) < before:
                improved = True
            else:
                line[a], line[b] = line[b], line[a]
    players = {n: qualifier.player for qualifier, n in line.items()}
    return [(players.get(n), players.get(n + 1)) for n in range(0, len(order), 2)]
