"""Fits a piece's outline to a fraction of a pixel, from a close-up of the full-size picture."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from models import layout
from rules.values.position import BALL_RADIUS_MM
from vision.detection.appearance import blur_of, looks_of
from vision.detection.close_ups import CloseUps, Point, bearings, place_below
from vision.detection.detector import Candidate
from vision.detection.network import Network
from vision.frame import Frame, Pixels

STANDING, LYING, BALL, KEEPER, NOTHING = range(len(layout.KINDS) + 1)
AIM_HEIGHTS_MM = layout.AIM_HEIGHTS_MM

CENTRED_MM = 3.0  # a close-up that was aimed further off than this is taken again
OTHER_BALL_MM = 1.0  # home sets have 18 and 25 mm balls; any smaller difference in radius is measuring error
WORTH_A_SECOND_LOOK = 0.1  # chance of being a piece
PLAIN_CHANCE, PLAIN_HIDDEN = 0.98, 0.12
PLAIN_SIGMAS_MM = (0.8, 1.2, 0.5, 2.0)  # for each kind
CREDIBLE_BALL_SIGMA_MM = 0.8

_CELLS = np.arange(layout.CLOSE_UP_SIZE**2).reshape(layout.CLOSE_UP_SIZE, -1)
_BORDER = np.concatenate([_CELLS[-1, ::3], _CELLS[::3, 0], _CELLS[::3, -1]])  # not the top, where a statuette leans


@dataclass(frozen=True, eq=False)
class Detection:
    """What one picture says about one piece."""

    chances: Floats  # of STANDING, LYING, BALL, KEEPER and NOTHING
    chance: float  # of being a piece at all
    kind: int  # the likeliest kind of piece
    pixel: Floats
    place: Floats  # were it on the cloth
    sigma: float  # of the place, in its worse direction
    radius: float
    radius_sigma: float
    rim_height: float
    ring: Floats  # sRGB from 0 to 1
    look: Floats  # see `looks_of`
    blur: float  # see `blur_of`
    hidden: float
    surround: Pixels  # some RGB pixels round it

    @property
    def plain(self) -> bool:
        """Beyond doubt of its kind, and in full view."""
        sharp = self.sigma < PLAIN_SIGMAS_MM[self.kind]
        return sharp and self.hidden < PLAIN_HIDDEN and chance_of(self.chances, self.kind) > PLAIN_CHANCE

    @property
    def credible_ball(self) -> bool:
        """Enough to go on with no history. Fingertips and letters score nearly as well, but have no clean edge."""
        return self.chances.item(BALL) > PLAIN_CHANCE and self.sigma < CREDIBLE_BALL_SIGMA_MM


def chance_of(chances: Floats, kind: int) -> float:
    """A figure is the same piece whether it stands or lies."""
    return float(chances[STANDING] + chances[LYING] if kind in (STANDING, LYING) else chances[kind])


def ball_radius(measured_mm: float, sigma_mm: float) -> float:
    other = abs(measured_mm - BALL_RADIUS_MM) > max(OTHER_BALL_MM, 4 * sigma_mm)
    return measured_mm if other else BALL_RADIUS_MM


def fit_outlines(frame: Frame, camera: Camera, candidates: Sequence[Candidate], careful: bool) -> list[Detection]:
    """One for each candidate. `careful` looks again once centred, and in a mirror, for five times the cost."""
    if not candidates:
        return []
    detections = _look(frame, camera, [(*each.place, AIM_HEIGHTS_MM[each.kind]) for each in candidates], careful)
    again = [
        n
        for n, (first, aim) in enumerate(zip(detections, candidates, strict=True))
        if first.chance > WORTH_A_SECOND_LOOK and (careful or math.dist(first.place, aim.place) > CENTRED_MM)
    ]
    if again:
        aims = [(s.place.item(0), s.place.item(1), AIM_HEIGHTS_MM[s.kind]) for s in (detections[n] for n in again)]
        for n, second in zip(again, _look(frame, camera, aims, careful), strict=True):
            detections[n] = second
    return detections


def _ask(pictures: Pixels, tilts: Floats, mirror_too: bool) -> Floats:
    network, tilt = Network.named("outline"), tilts.astype(np.float32)
    answers = network.run(pictures, tilts=tilt).astype(np.float64)
    if not mirror_too:
        return answers
    mirrored = network.run(np.ascontiguousarray(pictures[:, :, ::-1]), tilts=tilt)
    mirrored[:, layout.MEASURES.start] *= -1
    return np.asarray((answers + mirrored) / 2)


def _look(frame: Frame, camera: Camera, aims: list[Point], mirror: bool) -> list[Detection]:
    views = CloseUps.of(camera, aims)
    pictures = views.cut(frame, layout.CLOSE_UP_SIZE, layout.CLOSE_UP_CELL_MM)
    answers = _ask(pictures, views.tilts, mirror)
    odds = np.exp(answers[:, layout.KIND] - answers[:, layout.KIND].max(axis=1, keepdims=True))
    chances = odds / odds.sum(axis=1, keepdims=True)
    colours = np.minimum(np.maximum(answers[:, layout.COLOURS], 0), 1).reshape(-1, 3, 3)
    round_them = pictures.reshape(len(aims), -1, 3)[:, _BORDER]
    looks = looks_of(colours, np.sort(round_them, axis=1)[:, len(_BORDER) // 2] / 255)
    pixels = views.to_pixels(answers[:, layout.MEASURES][:, :2])
    detections = []
    # One or two pieces are usual, and plain numbers are quicker than arrays for so few.
    for n, (aim, answer, tilt) in enumerate(zip(aims, answers.tolist(), views.tilts.tolist(), strict=True)):
        kind = max(range(NOTHING), key=answer[layout.KIND].__getitem__)
        right, down, radius, rim_height = answer[layout.MEASURES]
        right_sigma, down_sigma, radius_sigma, _ = map(_sigma, answer[layout.LOG_SIGMAS])
        x, y, z = (at + right * a + down * b for at, a, b in zip(aim, *bearings(camera, aim), strict=True))
        height = ball_radius(radius, radius_sigma) if kind == BALL else AIM_HEIGHTS_MM[kind]
        detection = Detection(
            chances=chances[n],
            chance=1 - chances.item(n, NOTHING),
            kind=kind,
            pixel=pixels[n],
            place=np.array(place_below(camera, (x, y, z), height)),
            sigma=max(right_sigma, down_sigma / math.sqrt(1 - min(tilt, 0.99) ** 2)),  # down is foreshortened
            radius=radius,
            radius_sigma=radius_sigma,
            rim_height=rim_height,
            ring=colours[n, 0],
            look=looks[n],
            blur=blur_of(math.exp(min(answer[layout.LOG_RING_SIGMA], 0))),
            hidden=min(max(answer[layout.HIDDEN], 0), 1),
            surround=round_them[n],
        )
        detections.append(detection)
    return detections


def _sigma(logarithm: float) -> float:
    return math.exp(min(logarithm, 5)) + layout.SIGMA_FLOOR_MM
