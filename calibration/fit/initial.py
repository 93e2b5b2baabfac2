"""From a rough guess to a first whole camera and plan."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.camera_parameters import FOCAL_SPREAD, USUAL_FOCAL
from calibration.plan import ROUND, STROKES, LinePoints, Plan, PlanLine
from calibration.search.hypothesis import CORNERS, USUAL_ASPECT, PitchHypothesis
from calibration.search.support import RIDGE_SIGMA_PX

CIRCLE_SEEN = 0.4  # shares of a marking that must show for it to be taken up
AREA_SEEN = 0.25
# How much wider than life a picture may be, and how unlikely that is in squared sigmas. Most that are stretched were
# taken from 16:9 to 4:3, or the other way.
WIDENINGS = dict.fromkeys(np.exp(np.linspace(-0.6, 0.6, 41)).tolist(), 12.0) | {1.0: 0.0, 3 / 4: 9.0, 4 / 3: 9.0}
TAP_SIGMA_MM = 10.0
RIDGE_SPACING = 3  # one in this many ridge points is enough for a first fit


def first_plan(guess: PitchHypothesis, length_mm: float, width_mm: float | None) -> Plan:
    """The width follows the centre circle where that is seen, even against one that is given."""
    circle, area, box = guess.circle, guess.penalty_area, guess.goal_area
    x = length_mm / 2
    y = x / circle.aspect if circle.share > CIRCLE_SEEN else (width_mm or length_mm / USUAL_ASPECT) / 2
    shooting = {end: at * x for end, at in zip((-1, 1), guess.shooting, strict=True) if at is not None}
    sizes = {
        "goal": x,
        "touch": y,
        "shooting": float(np.mean(np.abs(list(shooting.values()) or [x / 2]))),
        "area_x": area.front * x,
        "area_y": area.side * y,
        "box_x": box.front * x,
        "box_y": box.side * y,
        "circle": circle.radius * x,
        "spot": (area.front + 1) / 2 * x,
        "arc": circle.radius * x,
    }
    there = {"circle": circle.share > CIRCLE_SEEN, "area": area.share > AREA_SEEN, "box": box.share > AREA_SEEN}
    there |= {"shooting": bool(shooting), "arc": False}  # a whole pitch has lines enough without the arcs
    departures = {s: np.zeros_like(s.mode_sigmas_mm) for s in STROKES if there.get(s.size.split("_")[0], True)}
    for stroke, modes in departures.items():
        if stroke.size == "shooting" and stroke.sign in shooting:
            modes[0] = shooting[stroke.sign] - stroke.sign * sizes["shooting"]
    return Plan(sizes, departures)


def first_camera(guess: PitchHypothesis, plan: Plan, focal_px: float | None) -> Camera:
    """Takes the focal length at which the pitch's axes come out square and equally long.

    If no likely one does that, the picture may be stretched, and the stretch is taken that does.
    """
    lens = guess.straights.lens
    to_flat = np.linalg.inv(guess.homography) / (plan.sizes["goal"], plan.sizes["touch"], 1)
    usual = focal_px / lens.radius_px if focal_px else USUAL_FOCAL
    widenings = WIDENINGS if guess.circle.share > CIRCLE_SEEN else {1.0: 0.0}
    focals, wider = (each.ravel() for each in np.meshgrid(usual * np.exp(np.linspace(-1.3, 1.5, 57)), [*widenings]))
    poses = to_flat / np.column_stack([focals * wider, focals, np.ones_like(focals)])[:, :, None]
    lengths = np.linalg.svd(poses[:, :, :2], compute_uv=False)
    costs = (np.log(lengths[:, 0] / lengths[:, 1]) / 0.02) ** 2 + (np.log(focals / usual) / FOCAL_SPREAD) ** 2
    best = np.argmin(costs + np.repeat([*widenings.values()], 57))
    focal, pose = focals[best], poses[best] / lengths[best].mean()
    left, _, right = np.linalg.svd(np.column_stack([pose[:, 0], pose[:, 1], np.cross(pose[:, 0], pose[:, 1])]))
    axes = left @ right
    return replace(lens.camera(focal).posed(axes, -axes.T @ pose[:, 2]), stretch=(float(wider[best]) - 1, 0.0))


def _is_doubtful(guess: PitchHypothesis, stroke: PlanLine) -> bool:
    """Scraps of a touchline may be a fence. Its place is better told from its fellow and the circle."""
    if stroke.size != "touch" or guess.circle.share < CIRCLE_SEEN:
        return False
    return guess.coverage[stroke.name][0] < 0.7 * max(guess.coverage[name][0] for name in ("touch-", "touch+"))


def ridge_sightings(
    guess: PitchHypothesis, plan: Plan, camera: Camera | None, reach_mm: float
) -> dict[PlanLine, LinePoints]:
    """The ridge points near each stroke, placed by the camera or, before there is one, by the guess."""
    straights = guess.straights
    pixels = straights.lens.to_pixels(straights.points[guess.chosen])
    scale = (plan.sizes["goal"], plan.sizes["touch"])
    places = camera.to_cloth(pixels) if camera else np.column_stack([guess.u, guess.v]) * scale
    ways = np.column_stack([guess.du, guess.dv]) * scale
    spread = abs(np.linalg.det(guess.homography)) / guess.depth**3 * scale[0] * scale[1]  # mm^2 for each flat unit^2
    pixel_mm = spread / np.linalg.norm(ways, axis=1) * straights.pixel  # across the ridge
    radial = np.abs((ways * places).sum(axis=1)) / (np.linalg.norm(ways, axis=1) * np.hypot(*places.T) + 1e-9)
    aligned = {0: guess.crosswise, 1: guess.lengthwise, ROUND: radial < 0.25}
    sightings = {}
    for stroke in plan.departures:
        if _is_doubtful(guess, stroke):
            continue
        among = np.flatnonzero(aligned[stroke.axis])
        along, across = stroke.split(places[among], plan.sizes)
        start, stop = stroke.span(plan.sizes)
        reach = np.maximum(reach_mm, 1.5 * pixel_mm[among])
        on = among[(along > start) & (along < stop) & (np.abs(across - plan.across(stroke, along)) < reach)]
        on = on[::RIDGE_SPACING]
        if len(on) >= 4:
            sightings[stroke] = LinePoints(pixels[on], RIDGE_SIGMA_PX * pixel_mm[on])
    return sightings


def tapped_corners(guess: PitchHypothesis, plan: Plan) -> dict[PlanLine, LinePoints]:
    pixels = guess.to_pixels(CORNERS)
    return {
        stroke: LinePoints(pixels[CORNERS[:, stroke.axis] == stroke.sign], np.full(2, TAP_SIGMA_MM))
        for stroke in plan.departures
        if stroke.size in ("goal", "touch") and stroke.sign
    }
