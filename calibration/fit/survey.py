"""Measures the lines finely, starting from a rough guess."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.fit.initial import first_camera, first_plan, ridge_sightings
from calibration.fit.least_squares import Fit, Priors, adjust
from calibration.fit.line_width import USUAL_MM, measure_width
from calibration.fit.profiles import Picture, Readings, gauge_breadth, on_cloth, read_stroke
from calibration.plan import LinePoints, Plan, Stroke
from calibration.search.hypothesis import CORNERS, USUAL_ASPECT, PitchHypothesis
from calibration.search.ridges import Pixels
from calibration.table import NoPitchFound
from rules.values.pitch import GOAL_DEPTH_MM, GOAL_HEIGHT_MM, GOAL_WIDTH_MM

ASPECT_SPREAD = 0.06  # of pitches' widths against their lengths
SHOOTING_SIGMA_MM = 4.0  # about a quarter of the length; it only steadies a fit that lacks a goal line
REACHES_MM = (4.0, 2.5)  # how far from the plan paint is sought, in each round
LEAST_SHARE = 0.15  # of a line, to count as found
FAINTEST_LINE = 0.25  # of the usual contrast of this pitch's lines
GOAL_CLEARANCE_MM = 5.0
WING = 0.75  # of the half width: a shooting line shows beyond this, and the front of a penalty area does not
TAP_SIGMA_MM = 10.0


@dataclass(frozen=True)
class Survey:
    picture: Picture
    fit: Fit
    priors: Priors
    readings: dict[Stroke, Readings]  # of the strokes that were found
    taps: dict[Stroke, LinePoints]  # corners that stand in for boundary lines that were not
    line_mm: float
    line_sigma_mm: float

    def with_priors(self, priors: Priors) -> Survey:
        sightings = self.taps | {stroke: one.sighting for stroke, one in self.readings.items()}
        fit = adjust(self.fit.camera, self.fit.plan, sightings, replace(priors, slack=self.fit.slack), 10)
        return replace(self, fit=fit, priors=priors)


def survey_lines(
    rgb: Pixels,
    luma: Pixels,
    guess: PitchHypothesis,
    size_mm: tuple[float, float | None],
    focal_px: float | None,
    tapped: bool,
) -> Survey:
    """Of the hints, only the length binds the result, so that the others can be checked against it."""
    length, width = size_mm
    plan = first_plan(guess, length - USUAL_MM[0], width)
    camera = first_camera(guess, plan, focal_px)
    half_width = (width or length / USUAL_ASPECT) / 2
    sizes = {
        "goal": (plan.sizes["goal"], 0.01),
        "touch": (half_width, ASPECT_SPREAD * half_width),
        "shooting": (length / 4, SHOOTING_SIGMA_MM),
    }
    priors = Priors(sizes, slack=2.0, learns_slack=False)
    taps = _taps(guess, plan) if tapped else {}
    fit = adjust(camera, plan, taps | ridge_sightings(guess, plan, None, 7.0), priors, 8)
    fit = adjust(fit.camera, fit.plan, taps | ridge_sightings(guess, fit.plan, fit.camera, 4.0), priors, 4)
    survey = Survey(Picture.of(luma, fit.camera), fit, priors, {}, taps, *USUAL_MM)
    breadth = gauge_breadth(survey.picture, fit.camera, ridge_sightings(guess, fit.plan, fit.camera, 3.0))
    for reach in REACHES_MM:
        fit = survey.fit
        readings = {s: read_stroke(survey.picture, fit.camera, fit.plan, s, breadth, reach) for s in plan.departures}
        readings = {stroke: _clear_of_goals(one, fit) for stroke, one in on_cloth(readings, rgb).items()}
        readings = {stroke: one for stroke, one in readings.items() if _is_found(stroke, one, fit)}
        readings = _painted(readings)
        line_mm, line_sigma = measure_width([one for stroke, one in readings.items() if stroke.main])
        sizes = sizes | {"goal": ((length - line_mm) / 2, 0.01)}
        survey = replace(survey, readings=readings, line_mm=line_mm, line_sigma_mm=line_sigma)
        survey = survey.with_priors(Priors(sizes))
    if tapped and sum(stroke.main for stroke in survey.readings) < 2:
        raise NoPitchFound("no painted lines run between the corners given")
    if not tapped and (sum(stroke.main for stroke in survey.readings) < 3 or len(survey.readings) < 6):
        raise NoPitchFound("the lines that looked like a pitch are too faint or broken to measure")
    return survey


def _clear_of_goals(readings: Readings, fit: Fit) -> Readings:
    """Drops what is seen past a post or through a net, whose strands pass for paint."""
    places = fit.camera.to_cloth(readings.sighting.pixels)
    rises = np.linspace(0, GOAL_HEIGHT_MM + GOAL_CLEARANCE_MM, 12)[:, None, None]
    x, y = np.abs(places - rises * fit.camera.lean(places)).transpose(2, 0, 1)
    behind, aside = x - fit.plan.sizes["goal"], y - GOAL_WIDTH_MM / 2
    inside = (behind > -GOAL_CLEARANCE_MM) & (behind < GOAL_DEPTH_MM) & (aside < GOAL_CLEARANCE_MM + 2)
    at_post = inside[0] & (aside[0] > -GOAL_CLEARANCE_MM)
    return readings.only(~(inside[-1] | at_post | (inside & (behind > GOAL_CLEARANCE_MM)).any(axis=0)))


def _is_found(stroke: Stroke, readings: Readings, fit: Fit) -> bool:
    """Grain passes for paint now and then, but does not line up."""
    if len(readings.profiles) < 5 or readings.share < LEAST_SHARE:
        return False
    along, across = stroke.split(fit.camera.to_cloth(readings.sighting.pixels), fit.plan.sizes)
    if stroke.is_free and (np.abs(along) > WING * fit.plan.sizes["touch"]).sum() < 3:
        return False
    jumps = np.abs(np.diff(across - fit.plan.across(stroke, along)))
    return bool(np.median(jumps) < 0.6 * np.median(readings.spreads_mm))


def _painted(readings: dict[Stroke, Readings]) -> dict[Stroke, Readings]:
    """A fold in the cloth is straight and bright too, but far fainter than the paint."""
    contrasts = {
        stroke: np.median(np.ptp(one.profiles, axis=1) / (one.profiles.min(axis=1) + 10))
        for stroke, one in readings.items()
    }
    usual = np.median(list(contrasts.values()) or [0])
    return {stroke: one for stroke, one in readings.items() if contrasts[stroke] > FAINTEST_LINE * usual}


def _taps(guess: PitchHypothesis, plan: Plan) -> dict[Stroke, LinePoints]:
    pixels = guess.to_pixels(CORNERS)
    return {
        stroke: LinePoints(pixels[CORNERS[:, stroke.axis] == stroke.sign], np.full(2, TAP_SIGMA_MM))
        for stroke in plan.departures
        if stroke.size in ("goal", "touch") and stroke.sign
    }
