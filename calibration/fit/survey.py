"""Measures the lines finely, starting from a rough hypothesis."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.least_squares import CameraFit, Priors, fit_camera_and_plan
from calibration.fit.line_width import USUAL_MM, measure_width
from calibration.fit.marking_search import REACHES_MM as SEARCH_REACHES_MM
from calibration.fit.marking_search import find_marking, usual_paint
from calibration.fit.profiles import LineProfiles, LumaImage, apparent_width, on_cloth, read_marking
from calibration.fit.rough_fit import RoughFit
from calibration.plan import PLAN_LINES, LinePoints, Plan, PlanLine
from calibration.search.ridges import Pixels
from calibration.table import NoPitchFound
from rules.values.pitch import GOAL_HEIGHT_MM, GOAL_WIDTH_MM, USUAL_GOAL

REACHES_MM = (4.0, 2.5)  # how far from the plan paint is sought, in each round
LEAST_SHARE = 0.15  # of a line, to count as found. In part of a pitch, of as much of it as is in view
FAINTEST_LINE = 0.25  # of the usual contrast of this pitch's lines
GOAL_CLEARANCE_MM = 5.0
WANDER_STATIONS, LEAST_WANDER_MM = 12, 0.04
WANDER_GAIN = 2.0  # about four neighbouring stations wander together
JUNCTION_MM = 40.0  # a flag or a corner arc may hide this much of a line's end
WING = 0.75  # of the half width: a shooting line shows beyond this, and the front of a penalty area does not


@dataclass(frozen=True)
class Survey:
    """The lines as measured to a fraction of a pixel, with the camera and plan that are fitted to them."""

    picture: LumaImage
    fit: CameraFit
    priors: Priors
    readings: dict[PlanLine, LineProfiles]  # of the markings that were found
    taps: dict[PlanLine, LinePoints]  # corners that stand in for boundary lines that were not
    line_mm: float
    line_sigma_mm: float
    partial: bool

    def with_priors(self, priors: Priors) -> Survey:
        observed = self.taps | {marking: one.line_points for marking, one in self.readings.items()}
        if self.partial:
            observed = _with_inflated_sigmas(observed, self.fit)
        fit = fit_camera_and_plan(self.fit.camera, self.fit.plan, observed, replace(priors, slack=self.fit.slack), 10)
        return replace(self, fit=fit, priors=priors)


def survey_lines(rgb: Pixels, rough: RoughFit) -> Survey:
    fit, priors = rough.fit, replace(rough.priors, slack=1.0, learns_slack=True)
    picture = LumaImage.of(rough.grey, fit.camera, fit.parameters.anchor_mm)
    survey = Survey(picture, fit, priors, {}, rough.taps, *USUAL_MM, rough.partial)
    breadth = apparent_width(picture, fit.camera, rough.observed)
    for reach in REACHES_MM:
        fit = _with_more_markings(survey, breadth) if survey.partial and survey.readings else survey.fit
        readings = read_markings(rgb, picture, fit.camera, fit.plan, breadth, reach)
        readings = _painted({s: one for s, one in readings.items() if _is_found(s, one, fit, rough.partial)})
        if rough.partial:
            readings = {s: one for s, one in readings.items() if s.size != "touch" or _ends_the_lines(s, readings, fit)}
        line_mm, line_sigma = measure_width([one for s, one in readings.items() if s.main or rough.partial])
        if rough.length_mm:
            priors = replace(priors, sizes_mm=priors.sizes_mm | {"goal": ((rough.length_mm - line_mm) / 2, 0.01)})
        survey = replace(survey, fit=fit, readings=readings, line_mm=line_mm, line_sigma_mm=line_sigma)
        survey = survey.with_priors(priors)
    main_lines = sum(marking.main for marking in survey.readings)
    if rough.taps and main_lines < 2:
        raise NoPitchFound("no painted lines run between the corners given")
    if not rough.taps and not rough.partial and (main_lines < 3 or len(survey.readings) < 6):
        raise NoPitchFound("the lines that looked like a pitch are too faint or broken to measure")
    return survey


def read_markings(
    rgb: Pixels, picture: LumaImage, camera: Camera, plan: Plan, breadth_mm: float, reach_mm: float
) -> dict[PlanLine, LineProfiles]:
    """Return the paint near each marking of a plan."""
    readings = {
        marking: read_marking(picture, camera, plan, marking, breadth_mm, reach_mm) for marking in plan.deviations
    }
    return {s: _clear_of_goals(one, camera, plan.sizes["goal"]) for s, one in on_cloth(readings, rgb).items()}


def _with_inflated_sigmas(observed: dict[PlanLine, LinePoints], fit: CameraFit) -> dict[PlanLine, LinePoints]:
    """Add each line's fine waviness to its sigmas, so that the fit does not explain it by lens distortion."""
    wanders = {}
    for marking, one in observed.items():
        along, across = marking.split(fit.camera.to_cloth(one.pixels), fit.plan.sizes)
        if len(along) >= WANDER_STATIONS:
            rest = across - np.polynomial.Polynomial.fit(along, across, 4 if marking.main else 2)(along)
            wanders[marking] = 1.5 * float(np.median(np.abs(rest)))
    usual = max(float(np.median([*wanders.values()] or [0])), LEAST_WANDER_MM)
    return {
        marking: LinePoints(one.pixels, np.hypot(one.sigmas_mm, WANDER_GAIN * max(wanders.get(marking, 0), usual)))
        for marking, one in observed.items()
    }


def _with_more_markings(survey: Survey, breadth_mm: float) -> CameraFit:
    """Add the markings that the search passed over, and the mirror images of those that it found."""
    fit, known = survey.fit, {marking.size for marking in survey.readings if marking.sign}
    sizes, paint = dict(fit.plan.sizes), usual_paint(list(survey.readings.values()))
    for marking in PLAN_LINES:
        if marking.sign and marking.size not in known and marking.size in SEARCH_REACHES_MM:
            off = find_marking(survey.picture, fit.camera, sizes, marking, breadth_mm, paint)
            if off is not None:
                sizes[marking.size] += marking.sign * off
                known.add(marking.size)
    plan = Plan.nominal(sizes, [marking for marking in PLAN_LINES if marking.size in known or not marking.sign])
    deviations = {marking: fit.plan.deviations.get(marking, none) for marking, none in plan.deviations.items()}
    return replace(fit, plan=Plan(sizes, deviations))


def _clear_of_goals(readings: LineProfiles, camera: Camera, goal_mm: float) -> LineProfiles:
    """Drop what is seen past a post or through a net, whose strands pass for paint."""
    places = camera.to_cloth(readings.line_points.pixels)
    rises = np.linspace(0, GOAL_HEIGHT_MM + GOAL_CLEARANCE_MM, 12)[:, None, None]
    x, y = np.abs(places - rises * camera.parallax(places)).transpose(2, 0, 1)
    behind, aside = x - goal_mm, y - GOAL_WIDTH_MM / 2
    inside = (behind > -GOAL_CLEARANCE_MM) & (behind < USUAL_GOAL.depth_mm) & (aside < GOAL_CLEARANCE_MM + 2)
    at_post = inside[0] & (aside[0] > -GOAL_CLEARANCE_MM)
    return readings.only(~(inside[-1] | at_post | (inside & (behind > GOAL_CLEARANCE_MM)).any(axis=0)))


def _is_found(marking: PlanLine, readings: LineProfiles, fit: CameraFit, partial: bool) -> bool:
    least = max(4, LEAST_SHARE * readings.in_view) if partial else max(5, LEAST_SHARE * readings.stations)
    if len(readings.profiles) < least:
        return False
    along, across = marking.split(fit.camera.to_cloth(readings.line_points.pixels), fit.plan.sizes)
    if marking.is_free and not partial and (np.abs(along) > WING * fit.plan.sizes["touch"]).sum() < 3:
        return False
    return lines_up(across - fit.plan.across(marking, along), readings)


def _ends_the_lines(touchline: PlanLine, readings: dict[PlanLine, LineProfiles], fit: CameraFit) -> bool:
    """Return whether a cross line reaches this touchline. None reaches a barrier or a table's edge."""
    camera, sizes, y = fit.camera, fit.plan.sizes, touchline.sign * fit.plan.sizes["touch"]
    gaps = [
        np.abs(camera.to_cloth(one.line_points.pixels)[:, 1] - y).min()
        for marking, one in readings.items()
        if marking.main and not marking.axis and camera.shows(camera.to_pixels((marking.sign * sizes[marking.size], y)))
    ]
    return bool(min(gaps, default=0) < JUNCTION_MM)


def lines_up(across: Floats, readings: LineProfiles) -> bool:
    """Return whether neighbouring stations agree on the line's place. Those that found only texture do not."""
    return bool(np.median(np.abs(np.diff(across))) < 0.6 * np.median(readings.spreads_mm))


def _painted(readings: dict[PlanLine, LineProfiles]) -> dict[PlanLine, LineProfiles]:
    """Drop the lines that are far fainter than the rest: a fold in the cloth is straight and bright too."""
    contrasts = {
        marking: np.median(np.ptp(one.profiles, axis=1) / (one.profiles.min(axis=1) + 10))
        for marking, one in readings.items()
    }
    usual = np.median(list(contrasts.values()) or [0])
    return {marking: one for marking, one in readings.items() if contrasts[marking] > FAINTEST_LINE * usual}
