"""Turns a rough hypothesis into a first camera and plan."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera
from calibration.camera_parameters import FOCAL_SPREAD, USUAL_FOCAL
from calibration.plan import PLAN_LINES, ROUND, SHIFT_MODE, LinePoints, Plan, PlanLine
from calibration.search.hypothesis import CORNERS, USUAL_ASPECT, PitchHypothesis
from calibration.search.support import RIDGE_SIGMA_PX

CIRCLE_SEEN = 0.4  # shares of a marking that must show for it to be taken up
AREA_SEEN = 0.25
# How much wider than life a picture may be, and how unlikely that is in squared sigmas. Most that are stretched were
# taken from 16:9 to 4:3, or the other way.
WIDENINGS = dict.fromkeys(np.exp(np.linspace(-0.6, 0.6, 41)).tolist(), 12.0) | {1.0: 0.0, 3 / 4: 9.0, 4 / 3: 9.0}
TAP_SIGMA_MM = 10.0
RIDGE_SPACING = 3  # one in this many ridge points is enough for a first fit


def first_plan(hypothesis: PitchHypothesis, length_mm: float, width_mm: float | None) -> Plan:
    """Size the markings from a hypothesis. The centre circle sets the width if it shows, even against a typed one."""
    circle, area, box = hypothesis.circle, hypothesis.penalty_area, hypothesis.goal_area
    x = length_mm / 2
    y = x / circle.aspect if circle.share > CIRCLE_SEEN else (width_mm or length_mm / USUAL_ASPECT) / 2
    shooting = {end: at * x for end, at in zip((-1, 1), hypothesis.shooting, strict=True) if at is not None}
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
    deviations = {s: np.zeros_like(s.mode_sigmas_mm) for s in PLAN_LINES if there.get(s.size.split("_")[0], True)}
    for marking, modes in deviations.items():
        if marking.size == "shooting" and marking.sign in shooting:
            modes[SHIFT_MODE] = shooting[marking.sign] - marking.sign * sizes["shooting"]
    return Plan(sizes, deviations)


def first_camera(hypothesis: PitchHypothesis, plan: Plan, focal_px: float | None) -> Camera:
    """Take the focal length at which the pitch's axes come out square and equally long.

    If no likely one does that, the picture may be stretched, and the stretch is taken that does.
    """
    lens = hypothesis.straight.lens
    to_flat = np.linalg.inv(hypothesis.homography) / (plan.sizes["goal"], plan.sizes["touch"], 1)
    usual = focal_px / lens.radius_px if focal_px else USUAL_FOCAL
    widenings = WIDENINGS if hypothesis.circle.share > CIRCLE_SEEN else {1.0: 0.0}
    focals, wider = (each.ravel() for each in np.meshgrid(usual * np.exp(np.linspace(-1.3, 1.5, 57)), [*widenings]))
    poses = to_flat / np.column_stack([focals * wider, focals, np.ones_like(focals)])[:, :, None]
    lengths = np.linalg.svd(poses[:, :, :2], compute_uv=False)
    costs = (np.log(lengths[:, 0] / lengths[:, 1]) / 0.02) ** 2 + (np.log(focals / usual) / FOCAL_SPREAD) ** 2
    best = np.argmin(costs + np.repeat([*widenings.values()], 57))
    focal, pose = focals[best], poses[best] / lengths[best].mean()
    left, _, right = np.linalg.svd(np.column_stack([pose[:, 0], pose[:, 1], np.cross(pose[:, 0], pose[:, 1])]))
    axes = left @ right
    return replace(lens.camera(focal).posed(axes, -axes.T @ pose[:, 2]), stretch=(float(wider[best]) - 1, 0.0))


def _may_be_a_barrier(hypothesis: PitchHypothesis, marking: PlanLine) -> bool:
    """Return whether a touchline is too broken to trust. Its mirror image and the circle then place it better."""
    if marking.size != "touch" or hypothesis.circle.share < CIRCLE_SEEN:
        return False
    return hypothesis.coverage[marking.name].seen < 0.7 * max(
        hypothesis.coverage[name].seen for name in ("touch-", "touch+")
    )


def ridge_points(
    hypothesis: PitchHypothesis, plan: Plan, camera: Camera | None, reach_mm: float
) -> dict[PlanLine, LinePoints]:
    """Return the ridge points near each marking, placed by the camera or, before there is one, by the hypothesis."""
    straight = hypothesis.straight
    pixels = straight.lens.to_pixels(straight.points[hypothesis.chosen])
    scale = (plan.sizes["goal"], plan.sizes["touch"])
    places = camera.to_cloth(pixels) if camera else np.column_stack([hypothesis.u, hypothesis.v]) * scale
    tangents = np.column_stack([hypothesis.du, hypothesis.dv]) * scale
    # The area in mm^2 of a unit square of the undistorted picture.
    spread = abs(np.linalg.det(hypothesis.homography)) / hypothesis.depth**3 * scale[0] * scale[1]
    pixel_mm = spread / np.linalg.norm(tangents, axis=1) * straight.pixel  # across the ridge
    radial = np.abs((tangents * places).sum(axis=1)) / (np.linalg.norm(tangents, axis=1) * np.hypot(*places.T) + 1e-9)
    aligned = {0: hypothesis.crosswise, 1: hypothesis.lengthwise, ROUND: radial < 0.25}
    observed = {}
    for marking in plan.deviations:
        if _may_be_a_barrier(hypothesis, marking):
            continue
        among = np.flatnonzero(aligned[marking.axis])
        along, across = marking.split(places[among], plan.sizes)
        start, stop = marking.span(plan.sizes)
        reach = np.maximum(reach_mm, 1.5 * pixel_mm[among])
        on = among[(along > start) & (along < stop) & (np.abs(across - plan.across(marking, along)) < reach)]
        on = on[::RIDGE_SPACING]
        if len(on) >= 4:
            observed[marking] = LinePoints(pixels[on], RIDGE_SIGMA_PX * pixel_mm[on])
    return observed


def tapped_corners(hypothesis: PitchHypothesis, plan: Plan) -> dict[PlanLine, LinePoints]:
    pixels = hypothesis.to_pixels(CORNERS)
    return {
        marking: LinePoints(pixels[CORNERS[:, marking.axis] == marking.sign], np.full(2, TAP_SIGMA_MM))
        for marking in plan.deviations
        if marking.size in ("goal", "touch") and marking.sign
    }
