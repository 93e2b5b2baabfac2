"""Hands from the material: a rigged model in any pose, and photos laid over a render."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from calibration.camera import Floats
from simulation.scene import colours, people
from simulation.scene import solids as s
from simulation.scene.material import HandRig
from simulation.scene.raycast import Singles
from simulation.scene.render import Render
from simulation.scene.solids import Surface

PHOTO_MM = 230.0  # the width of one photo of a hand
# The model points along -z with the back of the hand towards +x. Ours point along -x with the back upwards.
_TO_TABLE = np.array([(0.0, 0, 1), (0, -1, 0), (1, 0, 0)])


def _pose(rng: Generator, rig: HandRig) -> Floats:
    """Return, for each joint (joints, 4, 4), its transform in a random pose: a flick, a fist, a grip or a flat hand."""
    fist, spread = rng.random(), rng.uniform(-0.05, 0.25)
    curls = {name: fist * rng.uniform(0.6, 1.3) for name in ("Middle", "Ring", "Little")}
    curls |= {"Index": rng.uniform(0, 1.1 if rng.random() < 0.5 else 0.4), "Thumb": rng.uniform(-0.1, 0.5)}
    fan = {"Index": 1.0, "Middle": 0.0, "Ring": -0.8, "Little": -1.6, "Thumb": 1.5}
    moves = np.tile(np.eye(4), (len(rig.names), 1, 1))
    for n, (name, parent) in enumerate(zip(rig.names, rig.parents, strict=True)):
        finger, bone, *_ = name.split("_")
        bend = np.eye(4)
        if bone in ("Proximal", "Intermediate", "Distal"):
            sideways = spread * fan[finger] * (bone == "Proximal")
            bend[:3, :3] = s.turn(0, curls[finger] * rng.uniform(0.7, 1.2), sideways)
            bend[:3, 3] = rig.rest[n, :3, 3] - bend[:3, :3] @ rig.rest[n, :3, 3]
        moves[n] = bend if parent < 0 else moves[parent] @ bend
    return moves


def rigged_arm(rng: Generator, rig: HandRig, with_head: bool = False) -> Floats:
    """Build a player reaching along -x, with the forefinger's tip over the origin."""
    moves = _pose(rng, rig)
    blended = np.tensordot(rig.weights, moves, 1)
    hand_size = np.diag([1, rng.choice([-1, 1]), 1]) * rng.uniform(0.8, 1.1)
    placing = s.turn(0, -rng.uniform(-0.1, 0.7), rng.normal(0, 0.5)) @ hand_size @ _TO_TABLE
    vertices = (np.einsum("nij,nj->ni", blended[:, :3, :3], rig.vertices) + blended[:, :3, 3]) @ placing.T
    normals = np.einsum("nij,nj->ni", blended[:, :3, :3], rig.normals) @ placing.T
    joints = dict(zip(rig.names, (moves @ rig.rest)[:, :3, 3] @ placing.T, strict=True))

    albedo = rig.skins[rng.integers(len(rig.skins))]
    if rng.random() < 0.7:
        albedo = np.minimum(albedo / np.median(albedo, axis=0) * colours.skin(rng), 1)
    red, green, blue = np.median(albedo, axis=0).tolist()
    gloss = rng.uniform(0, 0.25)
    parts = [s.mesh(vertices[rig.triangles], normals[rig.triangles], albedo[rig.triangles], gloss)]
    if rng.random() < 0.35:
        finger = str(rng.choice(["Ring", "Ring", "Middle", "Little"]))
        knuckle, along = joints[f"{finger}_Proximal_R"], joints[f"{finger}_Intermediate_R"]
        start, stop = (knuckle + (along - knuckle) * share for share in (0.55, rng.uniform(0.63, 0.75)))
        parts.append(s.rod(start, stop, 11.5, Surface(colours.from_hsv(42, rng.uniform(0, 0.6), 0.9), metal=1)))
    wrist = joints["Wrist_R"]
    if rng.random() < 0.25:  # a watch's face is round, shiny and nearly the size of a base
        face = Surface(colours.plastic(rng), gloss=0.6, mirror=0.08)
        parts.append(s.ellipsoid(wrist + np.array([20, 0, 27]), (*[rng.uniform(11, 21)] * 2, 5), face))
    shift = -np.array([*joints["Index_Tip_R"][:2], vertices[:, 2].min()])
    skin = Surface((red, green, blue), gloss=gloss)
    return people.with_arm(rng, s.moved(s.join(*parts), shift), wrist + shift, skin, with_head)


def with_photo(rng: Generator, drawn: Render, photo: Singles, px_per_mm: float) -> Render:
    """Lay the photo of a hand over a render, anywhere and at any angle."""
    size = drawn.owners.shape[::-1]
    middle = np.divide(photo.shape[1::-1], 2)
    scale = px_per_mm * PHOTO_MM * rng.uniform(0.8, 1.3) / len(photo)
    placing = cv2.getRotationMatrix2D(middle.tolist(), rng.uniform(0, 360), scale)
    placing[:, 2] = placing[:, 2] + rng.uniform(-0.1, 1.1, 2) * size - middle
    laid = cv2.warpAffine(cv2.GaussianBlur(photo, (0, 0), max(0.3, 0.4 / scale)), placing, size)
    coverage = laid[..., 3:]
    light = drawn.light * (1 - coverage) + laid[..., :3] * drawn.glow * coverage * np.float32(rng.uniform(0.4, 1.4))
    owners = np.where(coverage[..., 0] > 0.5, s.PERSON, drawn.owners).astype(np.int32)
    return replace(drawn, light=np.asarray(light, np.float32), owners=owners)
