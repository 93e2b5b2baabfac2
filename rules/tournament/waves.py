"""Gives a round's matches their tables and referees. With fewer tables than matches, they are played in waves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rules.tournament.matches import Entrant, ScheduledMatch


class TableAllocation(NamedTuple):
    match: ScheduledMatch
    wave: int  # from 0
    tables: tuple[int, ...]


def allocate_tables(matches: Sequence[ScheduledMatch], tables: Sequence[int], each: int = 1) -> list[TableAllocation]:
    """Share out a round in waves of nearly equal size, which leaves most players free to referee.

    A match takes `each` tables. Matches that were sent keep their turn, so that the others' tables stay as announced.
    """
    played = [match for match in matches if match.needs_table]
    places = [tuple(tables[n : n + each]) for n in range(0, len(tables) - each + 1, each)]
    waves = -(-len(played) // len(places))
    size = -(-len(played) // max(waves, 1))
    return [TableAllocation(match, n // size, places[n % size]) for n, match in enumerate(played)]


def choose_referees(
    wave: Sequence[ScheduledMatch],
    entrants: Sequence[Entrant],
    groups: Mapping[int, int],
    busy: Collection[int],
    duties: Counter[int],
) -> list[int | None]:
    """Return a referee for each match, or None when nobody is left who is neither in the wave nor `busy`.

    It prefers someone from another club, then from another group, and then whoever has refereed least.
    """
    playing = {player for match in wave for player in match.players}
    free = [each for each in reversed(entrants) if not (each.withdrawn or each.id in playing or each.id in busy)]
    chosen: list[int | None] = []
    for match in wave:
        clubs = {each.club for each in entrants if each.id in match.players and each.club}
        drawbacks = [(each.club in clubs, groups.get(each.id, -1) == match.group, duties[each.id]) for each in free]
        chosen.append(free.pop(drawbacks.index(min(drawbacks))).id if free else None)
    return chosen
