"""Who counts as a defender (12.1.1), and who else might."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from rules.conditions.gaps import outside_boundary
from rules.conditions.margin import ABSENT, NEVER, Margin, least
from rules.values.copying import replace
from rules.values.pitch import End, Pitch
from rules.values.position import FIELD_FIGURES, BlindSpot, Figure, Outline, Position, Role, Team
from rules.values.readings import Readings

LARGEST_BASE_RADIUS_MM = 10.5  # the most that the equipment rules allow
SURELY_UPFIELD_MM = 25.0  # a figure this far upfield of another is never the deeper one, however lines wander
SLID_OUTSIDE_SIGMA_MM = 100.0  # how far along a touchline a figure slides after crossing it


class Defender(NamedTuple):
    figure: Figure
    likely: bool  # it probably counts as a defender
    sure: bool


@dataclass(frozen=True)
class Defence:
    """The figures that defend one goal, with what is uncertain about them."""

    end: End
    defenders: tuple[Defender, ...]
    hiding_places: tuple[Outline, ...]  # the deepest places where defenders that were not found could stand
    lost: int  # how many defenders were not found
    rank: int  # which defender sets the offside line: 1 for the last, or 2 while the spare is on
    ranks: tuple[int, int]  # the least and the most that `rank` could be
    possible_spares: tuple[Outline, ...]  # figures of doubtful colours, any of which may be the spare

    def setting_the_line(self, margin_of: Callable[[Outline], Margin], hidden_too: bool = True) -> Margin:
        """Evaluate `margin_of` for the defender who sets the offside line, allowing for hidden and doubtful ones.

        `margin_of` must decrease as a defender stands deeper. Defenders that were not found lower only the floor, so a
        caller that has no use for the floor can save their cost with `hidden_too`.
        """
        margins = []
        if hidden_too and self.hiding_places:
            margins = [least(map(margin_of, self.hiding_places)).if_present()] * min(self.lost, 2)
        for defender in self.defenders:
            margin = margin_of(defender.figure.outline)
            margins.append(margin if defender.sure else margin.or_absent() if defender.likely else margin.if_present())
        likeliest = least(margins, self.rank)
        cases = [least(margins, rank) for rank in self.ranks if rank != self.rank]
        cases += [least([*margins, margin_of(spare)], 2) for spare in self.possible_spares]
        return likeliest.or_else(cases)

    def with_blind_spots(self, blind_spots: Sequence[BlindSpot]) -> Defence:
        return replace(self, hiding_places=_hiding_places(blind_spots, self.end)) if self.lost else self


def takes_part(figure: Figure, pitch: Pitch, readings: Readings) -> Margin:
    """Positive if the figure counts for offside, in attack or defence. Rod goalkeepers and parked spares never do."""
    if figure.role is Role.KEEPER or figure.parked or (figure.lying and not readings.lying_figures_count):
        return NEVER
    return ABSENT if readings.figures_outside_count else -outside_boundary(figure.outline, pitch, readings)


def counted_at(figure: Figure, pitch: Pitch) -> Outline:
    """Where the figure counts for offside. One that is wholly outside the lines counts where it left them (2.1.1).

    A single position does not show that point, so the nearest point of the line is used, with a wide sigma.
    """
    base, half_length, half_width = figure.outline, pitch.length_mm / 2, pitch.width_mm / 2
    if figure.role is not Role.FIELD or (
        abs(base.x) < half_length + base.radius and abs(base.y) < half_width + base.radius
    ):
        return base
    x, y = max(-half_length, min(half_length, base.x)), max(-half_width, min(half_width, base.y))
    return Outline(x, y, base.radius, SLID_OUTSIDE_SIGMA_MM if abs(base.y) > half_width else base.sigma)


def team_known(figure: Figure) -> bool:
    """Whether the figure's team is certain. For a goalkeeper or spare, that needs the ends to be known."""
    return figure.team is not None and figure.team_sure


def may_defend(team: Team, position: Position) -> list[Figure]:
    """The figures on which a team's defence depends: its own, and those of doubtful colours."""
    return [figure for figure in position.figures if figure.team is team or not team_known(figure)]


def defence_of(team: Team, end: End, position: Position, pitch: Pitch, readings: Readings) -> Defence:
    figures = may_defend(team, position)
    field = [figure for figure in figures if figure.role is Role.FIELD]
    located = sum(figure.seen and team_known(figure) for figure in field)
    spares = [figure for figure in figures if figure.role is Role.SPARE and figure.team is team]
    spares_on = [spare for spare in spares if not spare.parked]
    possible_spares = [] if spares else [f.outline for f in field if not team_known(f) and end * f.outline.x > 0]

    defenders = []
    for figure in figures:
        ours, known = figure.team is team, team_known(figure)
        may_be_ours = ours or (not known and figure.role is Role.FIELD and located < FIELD_FIGURES)
        if not may_be_ours or (figure.role is Role.SPARE and not readings.spare_is_a_defender):
            continue
        part = takes_part(figure, pitch, readings)
        if not part.surely_no:
            base = counted_at(figure, pitch)
            figure = figure if base is figure.outline else replace(figure, outline=base)
            defenders.append(Defender(figure, ours and part.mm > 0, known and figure.seen and part.surely_yes))

    lost = max(FIELD_FIGURES - located, 0) + sum(not spare.seen for spare in spares_on)
    rank = 2 if spares_on else 1
    surely_on = any(spare.seen for spare in spares_on)
    perhaps_on = bool(spares_on) or located > FIELD_FIGURES  # an eleventh figure may be the spare
    if possible_spares and not readings.spare_is_a_defender:
        perhaps_on, possible_spares = True, []
    hiding_places = _hiding_places(position.blind_spots, end) if lost else ()
    return Defence(
        end,
        _deepest(defenders, end, readings),
        hiding_places,
        lost,
        rank,
        (1 + surely_on, 1 + perhaps_on),
        tuple(possible_spares),
    )


def _deepest(defenders: list[Defender], end: End, readings: Readings) -> tuple[Defender, ...]:
    """Drop defenders that are surely upfield of two others. They cannot set the line, and measuring them takes time."""
    bases, sigmas = [(defender, defender.figure.outline) for defender in defenders], readings.sure_sigmas
    sure = sorted(end * base.x - sigmas * base.sigma for defender, base in bases if defender.sure)
    cut = sure[-2] - SURELY_UPFIELD_MM if len(sure) >= 2 else -inf
    return tuple(defender for defender, base in bases if end * base.x + sigmas * base.sigma > cut)


def _hiding_places(blind_spots: Sequence[BlindSpot], end: End) -> tuple[Outline, ...]:
    """The deepest places where a hidden defender could be: the goal-side corners of the deepest blind spots."""
    depths = [max(end * spot.x_min, end * spot.x_max) for spot in blind_spots]
    cut = max(depths, default=0.0) - SURELY_UPFIELD_MM
    return tuple(
        Outline(end * depth, y, LARGEST_BASE_RADIUS_MM)
        for spot, depth in zip(blind_spots, depths, strict=True)
        if depth > cut
        for y in (spot.y_min, spot.y_max)
    )
