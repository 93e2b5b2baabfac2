"""Fits a piece's outline to a fraction of a pixel, from a close-up of the full-size picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera, Floats
from models import layout
from rules.values.position import BALL_RADIUS_MM
from vision.detection import Candidate
from vision.frame import Frame, Pixels
from vision.network import Network
from vision.sampling import CloseUps

STANDING, LYING, BALL, KEEPER, NOTHING = range(len(layout.KINDS) + 1)
AIM_HEIGHTS_MM = np.array([*layout.AIM_HEIGHTS_MM, layout.DETECTOR_HEIGHT_MM])

CENTRED_MM = 1.0  # a close-up that was aimed further off than this is taken again
OTHER_BALL_MM = 1.0  # home sets have 18 and 25 mm balls; any smaller difference in radius is measuring error
WORTH_A_SECOND_LOOK = 0.1  # chance of being a piece


@dataclass(frozen=True, eq=False)
class Sighting:
    """What one picture says about one piece."""

    chances: Floats  # of STANDING, LYING, BALL, KEEPER and NOTHING
    kind: int  # the likeliest kind of piece
    pixel: Floats
    place: Floats  # were it on the cloth
    sigma: float  # of the place, in its worse direction
    radius: float
    radius_sigma: float
    rim_height: float
    colours: Floats  # ring, disc and shirt (3, 3), sRGB from 0 to 1
    ring_sigma: float
    cloth: Floats  # sRGB round the piece, which tells how it is lit
    hidden: float

    @property
    def chance(self) -> float:
        """Of being a piece at all."""
        return float(1 - self.chances[NOTHING])


def ball_radius(measured_mm: float, sigma_mm: float) -> float:
    other = abs(measured_mm - BALL_RADIUS_MM) > max(OTHER_BALL_MM, 4 * sigma_mm)
    return measured_mm if other else BALL_RADIUS_MM


def fit_outlines(frame: Frame, camera: Camera, candidates: Sequence[Candidate], careful: bool) -> list[Sighting]:
    """One sighting for each candidate. `careful` looks again once centred, and in a mirror, for five times the cost."""
    if not candidates:
        return []
    pixels, kinds = np.array([c.pixel for c in candidates]), np.array([c.kind for c in candidates])
    sightings = _look(frame, camera, pixels, kinds, careful)
    off_by = CENTRED_MM * (0.0 if careful else 2.5) * camera.focal_px / camera.position_mm[2]
    again = [
        n
        for n, (first, aim) in enumerate(zip(sightings, pixels, strict=True))
        if first.chance > WORTH_A_SECOND_LOOK and np.hypot(*(first.pixel - aim)) >= off_by
    ]
    if again:
        pixels, kinds = np.array([sightings[n].pixel for n in again]), np.array([sightings[n].kind for n in again])
        for n, second in zip(again, _look(frame, camera, pixels, kinds, careful), strict=True):
            sightings[n] = second
    return sightings


def _ask(pictures: Pixels, tilts: Floats, mirror_too: bool) -> Floats:
    network, tilt = Network.named("outline"), tilts.astype(np.float32)
    answers = network.run(pictures, tilts=tilt).astype(np.float64)
    if not mirror_too:
        return answers
    mirrored = network.run(np.ascontiguousarray(pictures[:, :, ::-1]), tilts=tilt)
    mirrored[:, layout.MEASURES.start] *= -1
    return np.asarray((answers + mirrored) / 2)


def _look(
    frame: Frame, camera: Camera, pixels: Floats, kinds: np.typing.NDArray[np.intp], mirror: bool
) -> list[Sighting]:
    heights = AIM_HEIGHTS_MM[kinds]
    views = CloseUps.at(camera, camera.to_cloth(pixels, heights), heights)
    pictures = views.cut(frame, layout.CLOSE_UP_SIZE, layout.CLOSE_UP_CELL_MM)
    answers = _ask(pictures, views.tilts, mirror)

    odds = np.exp(answers[:, layout.KIND] - answers[:, layout.KIND].max(axis=1, keepdims=True))
    chances = odds / odds.sum(axis=1, keepdims=True)
    kinds = chances[:, :NOTHING].argmax(axis=1)
    measures, sigmas = answers[:, layout.MEASURES], np.exp(answers[:, layout.LOG_SIGMAS]) + layout.SIGMA_FLOOR_MM
    heights = AIM_HEIGHTS_MM[kinds]
    for n in np.flatnonzero(kinds == BALL):
        heights[n] = ball_radius(measures[n, 2], sigmas[n, 2])
    pixels = views.to_pixels(measures[:, :2])
    places = camera.to_cloth(pixels, heights)
    # Up and down in a close-up is foreshortened on the cloth.
    place_sigmas = np.maximum(sigmas[:, 0], sigmas[:, 1] / np.sqrt(1 - np.minimum(views.tilts, 0.99) ** 2))
    frames = np.concatenate([pictures[:, -1, ::3], pictures[:, ::3, 0], pictures[:, ::3, -1]], axis=1)
    cloths = np.sort(frames, axis=1)[:, frames.shape[1] // 2] / 255
    return [
        Sighting(
            chances[n],
            int(kinds[n]),
            pixels[n],
            places[n],
            float(place_sigmas[n]),
            float(measures[n, 2]),
            float(sigmas[n, 2]),
            float(measures[n, 3]),
            np.clip(answers[n, layout.COLOURS], 0, 1).reshape(3, 3),
            float(np.exp(answers[n, layout.LOG_RING_SIGMA])),
            cloths[n],
            float(np.clip(answers[n, layout.HIDDEN], 0, 1)),
        )
        for n in range(len(answers))
    ]
