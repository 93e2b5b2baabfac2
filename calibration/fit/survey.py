"""Measures the lines finely, starting from a rough guess."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.discovery import REACHES_MM as DISCOVERY_REACHES_MM
from calibration.fit.discovery import discover, usual_paint
from calibration.fit.least_squares import Fit, Priors, adjust
from calibration.fit.line_width import USUAL_MM, measure_width
from calibration.fit.locate import RoughFit
from calibration.fit.profiles import LineProfiles, LumaImage, gauge_breadth, on_cloth, read_stroke
from calibration.plan import STROKES, LinePoints, Plan, PlanLine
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
    picture: LumaImage
    fit: Fit
    priors: Priors
    readings: dict[PlanLine, LineProfiles]  # of the strokes that were found
    taps: dict[PlanLine, LinePoints]  # corners that stand in for boundary lines that were not
    line_mm: float
    line_sigma_mm: float
    partial: bool

    def with_priors(self, priors: Priors) -> Survey:
        sightings = self.taps | {stroke: one.sighting for stroke, one in self.readings.items()}
        if self.partial:
            sightings = _allowing_for_wander(sightings, self.fit)
        fit = adjust(self.fit.camera, self.fit.plan, sightings, replace(priors, slack=self.fit.slack), 10)
        return replace(self, fit=fit, priors=priors)


def survey_lines(rgb: Pixels, rough: RoughFit) -> Survey:
    fit, priors = rough.fit, replace(rough.priors, slack=1.0, learns_slack=True)
    picture = LumaImage.of(rough.grey, fit.camera, fit.parameters.anchor_mm)
    survey = Survey(picture, fit, priors, {}, rough.taps, *USUAL_MM, rough.partial)
    breadth = gauge_breadth(picture, fit.camera, rough.sightings)
    for reach in REACHES_MM:
        fit = _with_more_strokes(survey, breadth) if survey.partial and survey.readings else survey.fit
        readings = read_strokes(rgb, picture, fit.camera, fit.plan, breadth, reach)
        readings = _painted({s: one for s, one in readings.items() if _is_found(s, one, fit, rough.partial)})
        if rough.partial:
            readings = {s: one for s, one in readings.items() if s.size != "touch" or _ends_the_lines(s, readings, fit)}
        line_mm, line_sigma = measure_width([one for s, one in readings.items() if s.main or rough.partial])
        if rough.length_mm:
            priors = replace(priors, sizes_mm=priors.sizes_mm | {"goal": ((rough.length_mm - line_mm) / 2, 0.01)})
        survey = replace(survey, fit=fit, readings=readings, line_mm=line_mm, line_sigma_mm=line_sigma)
        survey = survey.with_priors(priors)
    main_lines = sum(stroke.main for stroke in survey.readings)
    if rough.taps and main_lines < 2:
        raise NoPitchFound("no painted lines run between the corners given")
    if not rough.taps and not rough.partial and (main_lines < 3 or len(survey.readings) < 6):
        raise NoPitchFound("the lines that looked like a pitch are too faint or broken to measure")
    return survey


def read_strokes(
    rgb: Pixels, picture: LumaImage, camera: Camera, plan: Plan, breadth_mm: float, reach_mm: float
) -> dict[PlanLine, LineProfiles]:
    """The paint near each stroke of a plan."""
    readings = {stroke: read_stroke(picture, camera, plan, stroke, breadth_mm, reach_mm) for stroke in plan.departures}
    return {s: _clear_of_goals(one, camera, plan.sizes["goal"]) for s, one in on_cloth(readings, rgb).items()}


def _allowing_for_wander(sightings: dict[PlanLine, LinePoints], fit: Fit) -> dict[PlanLine, LinePoints]:
    """Close up, real lines wander more finely than the plan can follow. The lens must not be bent to explain that."""
    wanders = {}
    for stroke, one in sightings.items():
        along, across = stroke.split(fit.camera.to_cloth(one.pixels), fit.plan.sizes)
        if len(along) >= WANDER_STATIONS:
            rest = across - np.polynomial.Polynomial.fit(along, across, 4 if stroke.main else 2)(along)
            wanders[stroke] = 1.5 * float(np.median(np.abs(rest)))
    usual = max(float(np.median([*wanders.values()] or [0])), LEAST_WANDER_MM)
    return {
        stroke: LinePoints(one.pixels, np.hypot(one.sigmas_mm, WANDER_GAIN * max(wanders.get(stroke, 0), usual)))
        for stroke, one in sightings.items()
    }


def _with_more_strokes(survey: Survey, breadth_mm: float) -> Fit:
    """Adds the markings that the search passed over, and the fellows of those that it found."""
    fit, known = survey.fit, {stroke.size for stroke in survey.readings if stroke.sign}
    sizes, paint = dict(fit.plan.sizes), usual_paint(list(survey.readings.values()))
    for stroke in STROKES:
        if stroke.sign and stroke.size not in known and stroke.size in DISCOVERY_REACHES_MM:
            off = discover(survey.picture, fit.camera, sizes, stroke, breadth_mm, paint)
            if off is not None:
                sizes[stroke.size] += stroke.sign * off
                known.add(stroke.size)
    plan = Plan.true_to(sizes, [stroke for stroke in STROKES if stroke.size in known or not stroke.sign])
    departures = {stroke: fit.plan.departures.get(stroke, none) for stroke, none in plan.departures.items()}
    return replace(fit, plan=Plan(sizes, departures))


def _clear_of_goals(readings: LineProfiles, camera: Camera, goal_mm: float) -> LineProfiles:
    """Drops what is seen past a post or through a net, whose strands pass for paint."""
    places = camera.to_cloth(readings.sighting.pixels)
    rises = np.linspace(0, GOAL_HEIGHT_MM + GOAL_CLEARANCE_MM, 12)[:, None, None]
    x, y = np.abs(places - rises * camera.parallax(places)).transpose(2, 0, 1)
    behind, aside = x - goal_mm, y - GOAL_WIDTH_MM / 2
    inside = (behind > -GOAL_CLEARANCE_MM) & (behind < USUAL_GOAL.depth_mm) & (aside < GOAL_CLEARANCE_MM + 2)
    at_post = inside[0] & (aside[0] > -GOAL_CLEARANCE_MM)
    return readings.only(~(inside[-1] | at_post | (inside & (behind > GOAL_CLEARANCE_MM)).any(axis=0)))


def _is_found(stroke: PlanLine, readings: LineProfiles, fit: Fit, partial: bool) -> bool:
    least = max(4, LEAST_SHARE * readings.in_view) if partial else max(5, LEAST_SHARE * readings.stations)
    if len(readings.profiles) < least:
        return False
    along, across = stroke.split(fit.camera.to_cloth(readings.sighting.pixels), fit.plan.sizes)
    if stroke.is_free and not partial and (np.abs(along) > WING * fit.plan.sizes["touch"]).sum() < 3:
        return False
    return lines_up(across - fit.plan.across(stroke, along), readings)


def _ends_the_lines(touchline: PlanLine, readings: dict[PlanLine, LineProfiles], fit: Fit) -> bool:
    """A barrier or a table's edge runs the same way as a touchline, but no cross line reaches it."""
    camera, sizes, y = fit.camera, fit.plan.sizes, touchline.sign * fit.plan.sizes["touch"]
    gaps = [
        np.abs(camera.to_cloth(one.sighting.pixels)[:, 1] - y).min()
        for stroke, one in readings.items()
        if stroke.main and not stroke.axis and camera.shows(camera.to_pixels((stroke.sign * sizes[stroke.size], y)))
    ]
    return bool(min(gaps, default=0) < JUNCTION_MM)


def lines_up(across: Floats, readings: LineProfiles) -> bool:
    """Grain passes for paint now and then, but each station then finds it somewhere else."""
    return bool(np.median(np.abs(np.diff(across))) < 0.6 * np.median(readings.spreads_mm))


def _painted(readings: dict[PlanLine, LineProfiles]) -> dict[PlanLine, LineProfiles]:
    """A fold in the cloth is straight and bright too, but far fainter than the paint."""
    contrasts = {
        stroke: np.median(np.ptp(one.profiles, axis=1) / (one.profiles.min(axis=1) + 10))
        for stroke, one in readings.items()
    }
    usual = np.median(list(contrasts.values()) or [0])
    return {stroke: one for stroke, one in readings.items() if contrasts[stroke] > FAINTEST_LINE * usual}
