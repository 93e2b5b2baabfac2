"""One picture to a calibrated table."""

from __future__ import annotations
from dataclasses import replace
import cv2
import numpy as np
from calibration.bows import trace_line
from calibration.ridges import Pixels
from calibration.search import find_pitch
from calibration.survey import survey_lines
from calibration.table import Hints, Table
from rules.values.pitch import End, Side, Pitch


def calibrate(rgb: Pixels, hints: Hints) -> Table:
    luma = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    guess = find_pitch(luma, np.array(hints.corners_px) if hints.corners_px else None)
    size = hints.pitch_mm or (1200.0, None)
    survey = survey_lines(rgb, luma, guess, size, hints.focal_px, bool(hints.corners_px))
    beliefs = survey.beliefs
    if size[1]:
        beliefs = replace(beliefs, sizes_mm=beliefs.sizes_mm | {"touch": ((size[1] - survey.line_mm) / 2, 0.1)})
    if hints.camera_height_mm:
        beliefs = replace(beliefs, height_mm=(hints.camera_height_mm, 0.02))
    survey = survey.believing(beliefs)
    fit = survey.fit
    lines = {}
    for stroke, one in survey.readings.items():
        if stroke.main:
            along, across = stroke.split(fit.camera.to_cloth(one.sighting.pixels), fit.plan.sizes)
            lines[stroke.name] = trace_line(
                along,
                across,
                one.sighting.sigmas_mm,
                stroke.span(fit.plan.sizes),
                survey.line_mm,
                survey.line_sigma_mm / 2,
            )
    pitch = Pitch(
        size[0],
        2 * fit.plan.sizes["touch"] + survey.line_mm,
        {End(e): lines["goal" + m] for e, m in ((-1, "-"), (1, "+")) if "goal" + m in lines},
        {End(e): lines["shooting" + m] for e, m in ((-1, "-"), (1, "+")) if "shooting" + m in lines},
        {Side(e): lines["touch" + m] for e, m in ((-1, "-"), (1, "+")) if "touch" + m in lines},
        lines.get("centre"),
        scale_sigma=0.0005 if size[1] else 0.08,
    )
    return Table(
        fit.camera,
        pitch,
        0.1,
        0.2,
        fit.height_sigma,
        "given" if hints.camera_height_mm else "perspective",
        "given" if size[1] else "assumed",
    )
