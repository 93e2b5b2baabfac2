"""Winning a restart by playing the ball out off a defending figure (13.1.2, 14.1.2, 15.1.1)."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rules.conditions.gaps import inside_half, inside_shooting_line, reach_into_shooting_area
from rules.conditions.margin import Margin, greatest, least
from rules.match.cases import one_of
from rules.match.context import MatchContext
from rules.match.state import Stroke
from rules.values.facts import Crossing
from rules.values.pitch import End
from rules.values.position import Figure, Outline

Zone = Callable[[Outline], Margin]  # by how much a piece is wholly inside


def forced(stroke: Stroke, off: Figure | None, crossing: Crossing, attacked: End, context: MatchContext) -> Margin:
    """Positive if the ball, the striker and the deflecting figure were all where they must be to win the restart."""
    deflector = (off.outline,) if off else ()

    def within(zone: Zone, *pieces: tuple[Outline, ...]) -> Margin:
        return least(one_of(map(zone, places)) for places in pieces)

    if not isinstance(crossing.line, End):
        quarters = [partial(quarter, end, context) for end in End for quarter in (_area, _midfield)]
        return greatest(within(each, stroke.balls, stroke.origins, deflector, (crossing.place,)) for each in quarters)
    in_area = within(partial(_area, crossing.line, context), stroke.balls, deflector)
    if crossing.line is attacked:
        return in_area
    return least([in_area, within(partial(_half, crossing.line, context), stroke.origins)])


def kept_after_a_save(off: Figure | None, crossing: Crossing, attacked: End, context: MatchContext) -> Margin:
    """Positive if the ball leaves from the goalkeeper's shooting area, off an attacker wholly inside it (13.1.3)."""
    deflector = one_of(_area(attacked, context, each.outline) for each in (off,) if each)
    return least([deflector, _area(attacked, context, crossing.place)])


def _area(end: End, context: MatchContext, piece: Outline) -> Margin:
    return inside_shooting_line(piece, end, context.pitch, context.readings)


def _half(end: End, context: MatchContext, piece: Outline) -> Margin:
    return inside_half(piece, end, context.pitch, context.readings)


def _midfield(end: End, context: MatchContext, piece: Outline) -> Margin:
    return least([_half(end, context, piece), -reach_into_shooting_area(piece, end, context.pitch, context.readings)])
