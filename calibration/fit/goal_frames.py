"""Measures each goal that shows: where its posts stand, and how deep its net is."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from calibration.camera import Camera, Floats
from calibration.fit.line_width import GAMMA
from calibration.fit.profiles import LumaImage
from rules.values.pitch import USUAL_GOAL, End, Goal, Pitch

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
DEPTHS_MM = (35.0, 100.0)  # from shop goals to the deepest that the laws allow, with room
EDGE_MM, EDGE_SIGMA_MM = 2.5, 3.0  # half the span across which the net's far edge is read, and how well


def measure_goals(picture: LumaImage, camera: Camera, pitch: Pitch, height_sigma: float) -> dict[End, Goal]:
    goals = {}
    for end, line in pitch.goal_lines.items():
        x = line.middle_at(0)
        if goal := _posts(picture, camera, x, height_sigma):
            goals[end] = _with_depth(picture, camera, x + end * line.width_mm / 2, goal)
    return goals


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


def _with_depth(picture: LumaImage, camera: Camera, line_mm: float, goal: Goal) -> Goal:
    """Measure the net's depth. The last edge that spans just the goal is the net's foot or the back of its roof.
    The end of something bright is preferred, since that of something dark may be the goal's shadow.
    """
    end, height = np.sign(line_mm), goal.height_mm
    roof = end * (_apparent(camera, line_mm + end * goal.depth_mm, np.array(goal.middle_mm), height)[0] - line_mm)
    roof = max(float(roof) - goal.depth_mm, 0.0)  # how much further out than its foot the top of the net can appear
    depths = np.arange(DEPTHS_MM[0], DEPTHS_MM[1] + roof, 1.0)[:, None]
    crossbar_mm = end * (_apparent(camera, line_mm, np.array(goal.middle_mm), height)[0] - line_mm) + 3 * EDGE_MM
    posts = goal.middle_mm + np.array([-0.5, 0.5]) * goal.width_mm
    ys = np.array([posts, _apparent(camera, line_mm, posts, height)[:, 1]])
    low, high = ys[:, 0].max() + 8, ys[:, 1].min() - 8
    if high - low < goal.width_mm / 4:
        return goal

    def edge(across: Floats) -> Floats:
        nearer, further = (
            _grey(picture, camera, _apparent(camera, line_mm + end * (depths + k * EDGE_MM), across, 0.0))
            for k in (-1, 1)
        )
        return np.asarray(np.median(nearer - further, axis=1))

    within = edge(np.linspace(low, high, 21))
    beside = np.fmax(*(np.abs(edge(start + np.linspace(0, 12, 5))) for start in (ys.min() - 30, ys.max() + 18)))
    spanning = (np.abs(within) > LEAST_CONTRAST) & ~(beside > 0.6 * np.abs(within)) & (depths[:, 0] > crossbar_mm)
    edges = np.flatnonzero(spanning & (within > 0) if (spanning & (within > 0)).any() else spanning)
    if not len(edges) or np.isnan(within[edges[-1] :][:8]).any():
        return goal
    last = float(depths[edges[-1], 0]) - EDGE_MM
    least, most = max(last - roof, DEPTHS_MM[0]), min(last, DEPTHS_MM[1])
    sigma = float(np.hypot(EDGE_SIGMA_MM, (most - least) / 4))
    return replace(goal, depth_mm=(least + most) / 2, depth_sigma_mm=sigma) if sigma < goal.depth_sigma_mm else goal
