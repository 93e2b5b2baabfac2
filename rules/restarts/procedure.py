"""The description that each kind of restart provides, and the set-up checks that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rules.conditions.distance import distance
from rules.conditions.margin import Margin
from rules.placing.scene import RestartScene, apart
from rules.values.pitch import End, Pitch
from rules.values.placings import Fault, Flaw
from rules.values.position import BALL_RADIUS_MM, FIELD_FIGURES, Figure, Outline, Team

BY_HAND_MM = 15.0  # a ball this near its proper place is taken to be meant for it
ON_A_SPOT_MM = 3.0  # a ball this near a spot is on it
FORWARD_FIGURES = 3


@dataclass(frozen=True, kw_only=True)
class Procedure:
    ball_rule: str
    # The ball's place, from where it left play or the offence was, and the end that the taker defends.
    spot: Callable[[Outline, End, Pitch], Outline]
    # Whether a ball there looks like this restart, when none is known to be due.
    suits: Callable[[Outline, Pitch], bool] = lambda ball, pitch: False
    faults: Callable[[RestartScene, Team, Outline], Iterator[Fault]]  # given the taking side and the spot
    lock_rule: str
    positional_flicks: int = 0  # for each side
    positional_rules: tuple[str, str] | None = None  # the clauses for too many, and for hitting a figure
    distance: bool = False  # whether the taker may ask for distance


def ball_at(x: float, y: float, sigma: float = 0.0) -> Outline:
    return Outline(x, y, BALL_RADIUS_MM, sigma)


def unless(right: Margin, rule: str, flaw: Flaw, figure: Figure | None = None) -> Iterator[Fault]:
    """Yield a fault unless the margin `right` is surely positive."""
    if not right.surely_yes:
        sure = right.surely_no and (figure is None or figure.team_sure)
        yield Fault(rule, flaw, figure.team if figure else None, figure.id if figure else None, sure)


def off_the_spot(scene: RestartScene, spot: Outline, rule: str, room_mm: float = ON_A_SPOT_MM) -> Iterator[Fault]:
    if ball := scene.ball:
        beyond_mm = apart(ball, spot) - room_mm
        if beyond_mm > 0:
            sure = beyond_mm > scene.readings.sure_sigmas * (ball.sigma + spot.sigma)
            yield Fault(rule, Flaw.BALL_MISPLACED, sure=sure)


def too_near(scene: RestartScene, takers: Team, spot: Outline, rule: str) -> Iterator[Fault]:
    """Yield the figures that would have to move if distance were asked for. Standing there is no offence."""
    for figure in scene.figures(takers.opponent):
        judged = distance(figure, scene.ball or spot, scene.pitch, scene.readings)
        margin_mm, sigma_mm = judged.margin_mm or 0.0, judged.sigma_mm or 0.0
        if margin_mm < -sigma_mm:
            sure = margin_mm < -scene.readings.sure_sigmas * sigma_mm
            yield Fault(rule, Flaw.TOO_NEAR, figure.team, figure.id, sure)


def too_few_forward(
    scene: RestartScene, team: Team, forward: Callable[[Outline], Margin], rule: str
) -> Iterator[Fault]:
    margins = [forward(figure.outline) for figure in scene.figures(team)]
    if sum(margin.surely_yes for margin in margins) < FORWARD_FIGURES:
        hidden = FIELD_FIGURES - len(margins) if scene.position.blind_spots else 0
        most = hidden + sum(not margin.surely_no for margin in margins)
        yield Fault(rule, Flaw.TOO_FEW_FORWARD, team, sure=most < FORWARD_FIGURES)
