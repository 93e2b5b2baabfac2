"""Reweights a detection by what is known of the whole table, since the network sees only 36 mm of it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from calibration import Table
from rules.values.position import BALL_RADIUS_MM
from vision.detection.close_ups import place_below
from vision.values.appearance import KnownKits, appearance_cost
from vision.values.detection import (
    AIM_HEIGHTS_MM,
    BALL,
    KEEPER,
    LYING,
    NOTHING,
    STANDING,
    Detection,
    ball_radius,
    chance_of,
)

# Adverts on the barrier look like pieces. A real piece beyond the lines stands on cloth, or else is unmistakable.
NEAR_LINES_MM = 25.0
ON_CLOTH = 0.6  # of the pixels round it
UNMISTAKABLE_SIGMA_MM = 0.6

FIGURE_IN_NET = 0.005  # the odds against the ball, while that is lost
ROD_MM, LEAST_KEEPER = 150.0, 0.02

# From straight above, a base and statuette of one colour look like a ball. Costs are those of `appearance_cost`.
ANY_BALL, ANOTHER_BALL = 12.0, 22.0  # of a ball's appearance: with no ball known, and at most when one is
EVIDENCE = 0.6  # of those log-odds; ring, disc and shirt are not independent
RADIUS_SIGMA_MM, ANOTHER_SIZE = 0.2, 8.0  # a base is at least half a millimetre smaller than a match ball
ANOTHER_KIT_SIZE = 16.0  # a team's bases are all of one size, where a table may have balls of several
OTHER_SIZES = 0.3  # the share of balls that measure otherwise: home sets' balls, and any on a mistyped pitch
TRAINED_RADII_MM = 5.1  # the span of the radii in training
MOST_ODDS = 300.0
SURE_BALL = 0.998
MOST_HIDDEN = 0.2  # any more, and its colours may be a finger's


@dataclass(frozen=True)
class DetectionContext:
    table: Table
    kits: KnownKits
    ball: Detection | None = None  # a clear one of the ball in play
    ball_is_lost: bool = False

    def reweight(self, detection: Detection) -> Detection:
        if self._on_barrier(detection):
            return replace(detection, probabilities=(0.0,) * NOTHING + (1.0,))
        if self.ball_is_lost and self._in_a_net(detection):
            return self._as_lost_ball(detection)
        detection = self._by_size(self._away_from_goal(detection))
        either = detection.kind in (BALL, STANDING) and 1 - SURE_BALL < detection.probabilities[BALL] < SURE_BALL
        if either and detection.hidden < MOST_HIDDEN and self.kits.kit_models:
            return self._ball_or_base(detection)
        return detection

    def _in_a_net(self, detection: Detection) -> bool:
        (x, y), goal = detection.place, self.table.pitch.goal_near(detection.place[0])
        return goal.inside_posts(y) > 0 and BALL_RADIUS_MM < abs(x) - self.table.pitch.length_mm / 2 < goal.deepest_mm

    def _as_lost_ball(self, detection: Detection) -> Detection:
        """Favour the ball for a detection in the net. The mesh gives it a figure's pattern, but figures are rare."""
        probabilities = [*detection.probabilities]
        for kind in (STANDING, LYING):
            probabilities[kind] *= FIGURE_IN_NET
        total = sum(probabilities[:NOTHING]) / (detection.chance or 1.0) or 1.0
        probabilities[:NOTHING] = [chance / total for chance in probabilities[:NOTHING]]
        kind = max(range(NOTHING), key=probabilities.__getitem__)
        return replace(detection, probabilities=tuple(probabilities), kind=kind)

    def _away_from_goal(self, detection: Detection) -> Detection:
        """Move a goalkeeper's probability to a figure's, where no rod could reach."""
        (x, y), probabilities = detection.place, [*detection.probabilities]
        beyond_reach = math.hypot(abs(x) - self.table.pitch.length_mm / 2, y) > ROD_MM
        if not beyond_reach or not LEAST_KEEPER < probabilities[KEEPER] < chance_of(probabilities, STANDING):
            return detection
        probabilities[STANDING], probabilities[KEEPER] = probabilities[STANDING] + probabilities[KEEPER], 0
        return replace(
            detection, probabilities=tuple(probabilities), kind=max(range(NOTHING), key=probabilities.__getitem__)
        )

    def _by_size(self, detection: Detection) -> Detection:
        """Apply the prior that nearly all balls are 22 mm, since the network was trained on every size."""
        if detection.kind != BALL or detection.hidden > MOST_HIDDEN or detection.probabilities[BALL] > SURE_BALL:
            return detection
        sigma = math.hypot(detection.radius_sigma, RADIUS_SIGMA_MM, BALL_RADIUS_MM * self.table.pitch.scale_sigma)
        density = NormalDist(BALL_RADIUS_MM, sigma).pdf(detection.radius)
        probabilities = [*detection.probabilities]
        probabilities[BALL] *= OTHER_SIZES + (1 - OTHER_SIZES) * density * TRAINED_RADII_MM
        return replace(detection, probabilities=tuple(chance / sum(probabilities) for chance in probabilities))

    def _on_barrier(self, detection: Detection) -> bool:
        (x, y), pitch = map(abs, detection.place), self.table.pitch
        behind, beside = x - pitch.length_mm / 2, y - pitch.width_mm / 2
        goal = pitch.goal_near(detection.place[0])
        under_net = y < goal.width_mm / 2 + NEAR_LINES_MM and behind < goal.deepest_mm + BALL_RADIUS_MM
        unmistakable = detection.plain and detection.sigma < UNMISTAKABLE_SIGMA_MM
        if max(behind, beside) < NEAR_LINES_MM or under_net or unmistakable:
            return False
        return detection.on_cloth < ON_CLOTH

    def _ball_or_base(self, detection: Detection) -> Detection:
        sigma, as_ball = math.hypot(detection.radius_sigma, RADIUS_SIGMA_MM), ANY_BALL
        as_base = min(
            float(appearance_cost(detection.appearance, kit.appearance, detection.appearance_noise, self.kits.spread))
            + min(((detection.radius - kit.radius) / sigma) ** 2, ANOTHER_KIT_SIZE)
            for kit in self.kits.kit_models
        )
        if self.ball:
            as_ball = min(
                float(appearance_cost(detection.appearance, self.ball.appearance, detection.appearance_noise)),
                ANOTHER_BALL,
            )
            as_ball += min(((detection.radius - self.ball.radius) / sigma) ** 2, ANOTHER_SIZE)
        if as_base >= as_ball:
            return detection
        probabilities = [*detection.probabilities]
        both = probabilities[STANDING] + probabilities[BALL]
        odds = probabilities[STANDING] / probabilities[BALL] * min(math.exp(EVIDENCE * (as_ball - as_base)), MOST_ODDS)
        probabilities[STANDING], probabilities[BALL] = both * odds / (1 + odds), both / (1 + odds)
        if odds < 1:
            return replace(detection, probabilities=tuple(probabilities))
        height = (
            ball_radius(detection.radius, detection.radius_sigma)
            if detection.kind == BALL
            else AIM_HEIGHTS_MM[STANDING]
        )
        place = place_below(self.table.camera, (*detection.place, height), AIM_HEIGHTS_MM[STANDING])
        return replace(detection, probabilities=tuple(probabilities), kind=STANDING, place=place)
