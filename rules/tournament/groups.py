"""Deals entries into groups, and lists each group's fixtures."""

from __future__ import annotations

from collections.abc import Sequence

from rules.tournament.matches import Entrant, Pair


def deal_groups(entrants: Sequence[Entrant], count: int) -> list[list[int]]:
    """Deal the seeds to and fro (A, B, C, C, B, A), passing over a group that has a clubmate while another has room."""
    groups = [[each for each in entrants if each.group == number] for number in range(count)]
    for entrant in entrants:
        if entrant.group is None or entrant.group >= count:
            fewest = min(map(len, groups))
            open_groups = [group for group in groups if len(group) == fewest][:: -1 if fewest % 2 else 1]
            clubmates = [sum(bool(each.club) and each.club == entrant.club for each in group) for group in open_groups]
            open_groups[clubmates.index(min(clubmates))].append(entrant)
    return [[each.id for each in entrants if each in group] for group in groups]


def round_robin(players: Sequence[int]) -> list[list[Pair]]:
    """Return rounds in which everyone meets once, by the circle method. The first two seeds meet last."""
    circle: list[int | None] = [*players, *[None] * (len(players) % 2)]
    rounds = []
    for number in range(len(circle) - 1):
        pairs = [(circle[n], circle[-1 - n]) for n in range(len(circle) // 2)]
        # Turning some pairs round shares out the home matches. The first player stays put, so alternates.
        rounds.append([(b, a) if (n or number) % 2 else (a, b) for n, (a, b) in enumerate(pairs)])
        circle.insert(1, circle.pop())
    return rounds
