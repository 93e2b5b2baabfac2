"""Fits a piece's outline to a fraction of a pixel, from a close-up of the full-size picture."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from calibration.camera import Camera, Floats
from models import layout
from vision.detection.close_ups import CloseUps, Point, bearings, place_below
from vision.detection.detector import Candidate
from vision.detection.network import Network
from vision.frame import Frame, Pixels
from vision.values.appearance import appearance_noise_of, appearances_of, cloth_share
from vision.values.detection import AIM_HEIGHTS_MM, BALL, NOTHING, Detection, ball_radius

CENTRED_MM = 3.0  # a close-up that was aimed further off than this is taken again
REFIT_PROBABILITY = 0.1  # chance of being a piece
DEFAULT_CLOTH = np.array((60.0, 120.0, 70.0))

_CELLS = np.arange(layout.CLOSE_UP_SIZE**2).reshape(layout.CLOSE_UP_SIZE, -1)
_BORDER = np.concatenate([_CELLS[-1, ::3], _CELLS[::3, 0], _CELLS[::3, -1]])  # not the top, where a statuette leans


def fit_outlines(
    frame: Frame, camera: Camera, candidates: Sequence[Candidate], careful: bool, cloth: Floats = DEFAULT_CLOTH
) -> list[Detection]:
    """Measure each candidate. `careful` uses full precision, re-centres, and averages with a mirror image."""
    if not candidates:
        return []
    detections = _fit_once(
        frame, camera, [(*each.place, AIM_HEIGHTS_MM[each.kind]) for each in candidates], careful, cloth
    )
    again = [
        n
        for n, (first, aim) in enumerate(zip(detections, candidates, strict=True))
        if first.chance > REFIT_PROBABILITY and (careful or math.dist(first.place, aim.place) > CENTRED_MM)
    ]
    if again:
        aims = [(*s.place, AIM_HEIGHTS_MM[s.kind]) for s in (detections[n] for n in again)]
        for n, second in zip(again, _fit_once(frame, camera, aims, careful, cloth), strict=True):
            detections[n] = second
    return detections


def _run_network(pictures: Pixels, tilts: Floats, mirror_too: bool) -> Floats:
    network, tilt = Network.named("outline" if mirror_too else "outline-int8"), tilts.astype(np.float32)
    outputs = network.run(pictures, tilts=tilt).astype(np.float64)
    if not mirror_too:
        return outputs
    mirrored = network.run(np.ascontiguousarray(pictures[:, :, ::-1]), tilts=tilt)
    mirrored[:, layout.RIGHTWARDS] *= -1
    return np.asarray((outputs + mirrored) / 2)


def _fit_once(frame: Frame, camera: Camera, aims: list[Point], mirror: bool, cloth: Floats) -> list[Detection]:
    views = CloseUps.of(camera, aims)
    pictures = views.cut(frame, layout.CLOSE_UP_SIZE, layout.CLOSE_UP_CELL_MM)
    outputs = _run_network(pictures, views.tilts, mirror)
    colours = np.minimum(np.maximum(outputs[:, layout.COLOURS], 0), 1).reshape(-1, 3, 3)
    round_them = pictures.reshape(len(aims), -1, 3).take(_BORDER, axis=1)
    appearances = appearances_of(colours, np.sort(round_them, axis=1, kind="stable")[:, len(_BORDER) // 2] / 255)
    on_cloth, rows = cloth_share(round_them, cloth).tolist(), [patch.middle.imag for patch in views.patches]
    detections = []
    # One or two pieces are usual, and plain numbers are quicker than arrays for so few.
    for n, (aim, output, tilt) in enumerate(zip(aims, outputs.tolist(), views.tilts.tolist(), strict=True)):
        logits = output[layout.KIND]
        kind, most = max(range(NOTHING), key=logits.__getitem__), max(logits)
        odds = [math.exp(logit - most) for logit in logits]
        total = sum(odds)
        right, down, radius, rim_height = output[layout.MEASURES]
        right_sigma, down_sigma, radius_sigma, _ = map(_sigma, output[layout.LOG_SIGMAS])
        x, y, z = (at + right * a + down * b for at, a, b in zip(aim, *bearings(camera, aim), strict=True))
        height = ball_radius(radius, radius_sigma) if kind == BALL else AIM_HEIGHTS_MM[kind]
        detection = Detection(
            probabilities=tuple([each / total for each in odds]),
            kind=kind,
            place=place_below(camera, (x, y, z), height),
            sigma=max(right_sigma, down_sigma / math.sqrt(1 - min(tilt, 0.99) ** 2)),  # down is foreshortened
            radius=radius,
            radius_sigma=radius_sigma,
            rim_height=rim_height,
            ring=colours[n, 0],
            appearance=appearances[n],
            appearance_noise=appearance_noise_of(math.exp(min(output[layout.LOG_RING_SIGMA], 0))),
            hidden=min(max(output[layout.HIDDEN], 0), 1),
            on_cloth=on_cloth[n],
            delay_s=(rows[n] / frame.size_px[1] - 0.5) * (frame.readout_s or 0.0),
        )
        detections.append(detection)
    return detections


def _sigma(logarithm: float) -> float:
    return math.exp(min(logarithm, 5)) + layout.SIGMA_FLOOR_MM
