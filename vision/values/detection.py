"""What one picture says about one piece."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.camera import Floats
from models import layout
from rules.values.position import BALL_RADIUS_MM

Place = tuple[float, float]  # in mm on the cloth

STANDING, LYING, BALL, KEEPER, NOTHING = range(len(layout.KINDS) + 1)
AIM_HEIGHTS_MM = layout.AIM_HEIGHTS_MM

PLAIN_CHANCE, PLAIN_HIDDEN = 0.98, 0.12
PLAIN_SIGMAS_MM = (0.8, 1.2, 0.5, 2.0)  # for each kind
CREDIBLE_BALL_SIGMA_MM = 0.8
SMEARED_NOISE = 25.0  # of a streak's appearance, which is mostly the cloth's. The outline network never gives so much
NETWORK_BIAS_MM = 0.08  # a ball darkens towards its edge, so its radius is read this much too small
OTHER_BALL_MM = 1.0  # home sets have 18 and 25 mm balls; any smaller difference in radius is measuring error


@dataclass(frozen=True, eq=False, slots=True)
class Detection:
    probabilities: tuple[float, ...]  # of STANDING, LYING, BALL, KEEPER and NOTHING
    kind: int  # the likeliest kind of piece
    place: Place  # were it on the cloth
    sigma: float  # of the place, in its worse direction
    radius: float
    radius_sigma: float
    rim_height: float
    ring: Floats  # sRGB from 0 to 1
    appearance: Floats  # see `appearances_of`
    appearance_noise: float  # see `appearance_noise_of`
    hidden: float  # the share of its outline
    on_cloth: float  # the share of the pixels round it that could be cloth
    delay_s: float = 0.0  # from the frame's time to its row's, under a rolling shutter

    @property
    def chance(self) -> float:
        """The probability that it is a piece at all."""
        return 1 - self.probabilities[NOTHING]

    @property
    def plain(self) -> bool:
        """Whether its kind is beyond doubt and it is in full view."""
        sharp = self.sigma < PLAIN_SIGMAS_MM[self.kind]
        return sharp and self.hidden < PLAIN_HIDDEN and chance_of(self.probabilities, self.kind) > PLAIN_CHANCE

    @property
    def credible_ball(self) -> bool:
        """Whether it is a ball even with no history. Fingertips and letters score well, but have no clean edge."""
        return self.probabilities[BALL] > PLAIN_CHANCE and self.sigma < CREDIBLE_BALL_SIGMA_MM

    @property
    def smeared(self) -> bool:
        """Whether it is only a streak, with a rough place and no kit."""
        return self.appearance_noise >= SMEARED_NOISE

    def rounded(self) -> Detection:
        """Drop the digits that do not matter. The estimate is made from these, so a short trace replays it exactly."""
        return Detection(
            tuple([round(chance, 5) for chance in self.probabilities]),
            self.kind,
            (round(self.place[0], 2), round(self.place[1], 2)),
            round(self.sigma, 3),
            round(self.radius, 2),
            round(self.radius_sigma, 3),
            round(self.rim_height, 2),
            self.ring.round(3),
            self.appearance.round(3),
            round(self.appearance_noise, 2),
            round(self.hidden, 2),
            round(self.on_cloth, 2),
            round(self.delay_s, 5),
        )


def chance_of(probabilities: Sequence[float], kind: int) -> float:
    """Return the probability of a kind, counting standing and fallen figures as one."""
    return probabilities[STANDING] + probabilities[LYING] if kind in (STANDING, LYING) else probabilities[kind]


def ball_radius(measured_mm: float, sigma_mm: float) -> float:
    other = abs(measured_mm - BALL_RADIUS_MM) > max(OTHER_BALL_MM, 4 * sigma_mm)
    return measured_mm if other else BALL_RADIUS_MM
