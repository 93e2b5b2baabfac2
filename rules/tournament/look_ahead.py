"""Finds later rounds in which no pairing is repeated, so that a Swiss round can leave room for them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

Pairing = frozenset[int | None]  # two players, or one and None for a bye
MOST_STEPS = 20_000  # the search has no useful bound, and the desk waits for it


@lru_cache(maxsize=256)  # the same round is proposed again and again until it is sent
def rounds_without_repeats(unplayed: frozenset[Pairing], count: int) -> tuple[frozenset[Pairing], ...] | None:
    """Return `count` rounds that each pair everyone from `unplayed`, using none twice, or None if none are found."""
    players = sorted({player for pair in unplayed for player in pair}, key=str)
    unmet = [{n for n, other in enumerate(players) if frozenset((one, other)) in unplayed} for one in players]
    steps = iter(range(MOST_STEPS))

    def ways_to_pair(free: frozenset[int]) -> Iterator[list[tuple[int, int]]]:
        if not free:
            yield []
        elif (step := next(steps, None)) is not None:
            one = min(free, key=lambda each: len(unmet[each] & free))
            # Opponents are tried in an order that varies, since a fixed one tends to split the field in two.
            for other in sorted(unmet[one] & free, key=lambda each: (each + step) % len(players)):
                yield from ([(one, other), *rest] for rest in ways_to_pair(free - {one, other}))

    def search(left: int) -> tuple[frozenset[Pairing], ...] | None:
        if not left:
            return ()
        for pairs in ways_to_pair(frozenset(range(len(players)))):
            toggle(pairs)
            later = search(left - 1)
            toggle(pairs)
            if later is not None:
                return frozenset(frozenset((players[a], players[b])) for a, b in pairs), *later
        return None

    def toggle(pairs: list[tuple[int, int]]) -> None:
        for a, b in pairs:
            unmet[a] ^= {b}
            unmet[b] ^= {a}

    return search(count)
