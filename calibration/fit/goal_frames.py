"""Measures each goal that shows: where its posts stand, and how deep its net is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.goal_depth import measure_depth
from calibration.fit.line_width import GAMMA
from calibration.fit.profiles import LumaImage
from calibration.search.ridges import Pixels
from rules.values.pitch import USUAL_GOAL, End, Goal, Line

STEP_MM = 0.5
POSTS_MM = np.arange(46.0, 84.0, STEP_MM)  # from the middle of the goal line, where a post may stand
POST_SIGMA_MM = 0.6
FOOT_MM = (2.5, 8.0)  # behind the goal line, as it appears on the cloth: the stretch of a post that is measured
WHOLE_POST = (0.08, 0.8)  # shares of its height
FLANK_MM = 1.4  # to each side of a post's inner edge, where its brightness and the mouth's are read
SHORTEST_POST_MM = 8.0  # as it appears on the cloth; a shorter one is seen end on
LEAST_CONTRAST = 14.0  # grey levels
TURNS, AS_PLAIN = np.radians(np.linspace(-12, 12, 17)), 0.8  # other leans to try; the share of the best that will do
MIDDLE_MM = 14.0  # the furthest that a goal is set off centre
SAME_MAKE_SIGMAS = 2.0  # two goals whose depths differ by more have not both been measured rightly


def measure_goals(
    rgb: Pixels, picture: LumaImage, camera: Camera, lines: Mapping[End, Line], height_sigma: float
) -> dict[End, Goal]:
    """Return the goals on these goal lines whose posts or depth show. What does not show is as in the usual goal."""
    goals, depths = {}, {}
    for end, line in lines.items():
        if goal := _posts(picture, camera, line.middle_at(0), height_sigma):
            goals[end] = goal
        if depth := measure_depth(rgb, camera, line.middle_at(0)):
            depths[end] = depth[0] - line.width_mm / 2, depth[1]
    for end, (depth_mm, sigma_mm) in _reconciled(depths).items():
        goals[end] = replace(goals.get(end, USUAL_GOAL), depth_mm=depth_mm, depth_sigma_mm=sigma_mm)
    return goals


def _reconciled(depths: dict[End, tuple[float, float]]) -> dict[End, tuple[float, float]]:
    """Return the depths and sigmas, widened to span both if they disagree. A table's goals are nearly always a pair."""
    if len(depths) < 2:
        return depths
    values, sigmas = np.array([*depths.values()]).T
    if np.ptp(values) < SAME_MAKE_SIGMAS * np.hypot(*sigmas):
        return depths
    least, most = (values - 2 * sigmas).min(), (values + 2 * sigmas).max()
    return dict.fromkeys(depths, (float(least + most) / 2, float(most - least) / 4))


def posts_were_measured(goal: Goal) -> bool:
    return goal.post_sigma_mm < USUAL_GOAL.post_sigma_mm


def _grey(picture: LumaImage, camera: Camera, places: Floats) -> Floats:
    """Return the brightness at places on the cloth, or NaN outside the picture."""
    pixels = camera.to_pixels(places)
    return np.where(camera.shows(pixels), picture.at(pixels), np.nan)


def _apparent(camera: Camera, x: Floats | float, y: Floats, z: Floats | float) -> Floats:
    """Return the places on the cloth in front of which some points appear."""
    places, reach = np.stack(np.broadcast_arrays(x, y), axis=-1), camera.height_mm / (camera.height_mm - z)
    return np.asarray(camera.position_mm[:2] + (places - camera.position_mm[:2]) * np.asarray(reach)[..., None])


def _posts(picture: LumaImage, camera: Camera, x: float, height_sigma: float) -> Goal | None:
    """Find a goal's posts, if both show against the mouth."""
    low, high = (_post(picture, camera, x, side, height_sigma) for side in (-1, 1))
    if not (low and high) or abs(low[0] + high[0]) / 2 > MIDDLE_MM or max(low[1], high[1]) > USUAL_GOAL.post_sigma_mm:
        return None
    return Goal((low[0] + high[0]) / 2, high[0] - low[0], max(low[1], high[1]))


def _post(picture: LumaImage, camera: Camera, x: float, side: int, height_sigma: float) -> tuple[float, float] | None:
    """Return the y of a post's inner edge, and its sigma.

    It is read near the foot, since higher up the side netting often shows inside the post and passes for it. The
    reading from the whole post is a check.
    """
    lean = camera.parallax((x, side * USUAL_GOAL.width_mm / 2))
    outwards_mm = np.sign(x) * lean[0] * USUAL_GOAL.height_mm
    # A post that leans along the goal line cannot be told from the paint, and one that leans infield is behind the net.
    if outwards_mm < SHORTEST_POST_MM or abs(lean[0]) < 0.3 * abs(lean[1]):
        return None
    shares = np.minimum(np.divide(FOOT_MM, outwards_mm), WHOLE_POST[1])
    foot, whole = (_inner_edge(picture, camera, x, side, *span) for span in (shares, WHOLE_POST))
    if foot is None or whole is None:
        return None
    pixel_mm = 1 / float(camera.px_per_mm((x, foot)))
    parallax_mm = height_sigma * shares.mean() * USUAL_GOAL.height_mm * lean[1]
    netting_mm = max(side * lean[1], 0) * shares.mean() * USUAL_GOAL.height_mm  # how far inside it that may show
    return foot, float(np.linalg.norm([POST_SIGMA_MM, pixel_mm / 2, parallax_mm, netting_mm / 2, (foot - whole) / 2]))


def _inner_edge(picture: LumaImage, camera: Camera, x: float, side: int, lowest: float, highest: float) -> float | None:
    """Return the y at which a post is brighter than the mouth beside it, between two shares of its height."""
    heights = np.linspace(lowest, highest, 14)[:, None] * USUAL_GOAL.height_mm
    lean = camera.parallax((x, side * USUAL_GOAL.width_mm / 2))
    along = _apparent(camera, x, np.broadcast_to(side * POSTS_MM, (len(heights), len(POSTS_MM))), heights)
    outwards = side * np.sign(lean[0]) * np.array([-lean[1], lean[0]]) / np.hypot(*lean)
    inside, post = (_grey(picture, camera, along + k * FLANK_MM * outwards) for k in (-1, 1))
    if np.isnan(inside + post).mean() > 0.3 or np.median(np.nan_to_num(post - inside), axis=0).max() < LEAST_CONTRAST:
        return None
    # In grey levels a bright thing looks wider than it is, so the edge is placed by the light itself.
    rise = np.quantile(np.nan_to_num(np.maximum(post, 0) ** GAMMA - np.maximum(inside, 0) ** GAMMA), 0.35, axis=0)
    if rise.max() <= 0:
        return None
    # The side netting and a foot lie further out, and may be as white, so the post is the first rise of any size.
    strong = rise > 0.5 * rise.max()
    near = strong & (POSTS_MM[np.argmax(strong)] + 2 * FLANK_MM + 1 > POSTS_MM)
    return side * float(np.average(POSTS_MM[near], weights=rise[near] ** 2))


def posts_lean_as_expected(picture: LumaImage, camera: Camera, x: float) -> bool:
    """Return whether both posts' inner edges run straight away from the point under the camera."""
    for side in (-1, 1):
        lean = camera.parallax((x, side * USUAL_GOAL.width_mm / 2))
        length_mm, angles = float(np.hypot(*lean)) * USUAL_GOAL.height_mm, np.arctan2(lean[1], lean[0]) + TURNS
        ways = np.stack([np.cos(angles), np.sin(angles)], axis=-1)[:, None, None]  # turns, heights, feet, 2
        feet = np.stack(np.broadcast_arrays(x, side * POSTS_MM), axis=-1)
        along = feet + ways * np.linspace(0.12, 0.85, 14)[:, None, None] * length_mm
        outwards = side * np.sign(lean[0]) * ways[..., ::-1] * (-1, 1)
        inside, post = (
            _grey(picture, camera, (along + k * FLANK_MM * outwards).reshape(-1, len(POSTS_MM), 2)) for k in (-1, 1)
        )
        contrasts = np.quantile(np.nan_to_num(post - inside).reshape(along.shape[:3]), 0.25, axis=1).max(axis=1)
        if length_mm < 2 * SHORTEST_POST_MM or contrasts[len(TURNS) // 2] < max(
            AS_PLAIN * contrasts.max(), LEAST_CONTRAST
        ):
            return False
    return True
