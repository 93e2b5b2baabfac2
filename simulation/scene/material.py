"""Loads openly licensed assets for the scenes: a rigged hand, photos of hands, and rooms' light maps."""

from __future__ import annotations

import base64
import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera import Floats
from simulation.scene.raycast import Singles

SOURCES = {
    "hands-godot": "the hands of GodotVR/godot-xr-tools, by Miodrag Sejic (CC0)",
    "hand-photos": "ardamavi/Sign-Language-Digits-Dataset, by Arda Mavi and Zeynep Dikle (Apache-2.0)",
    "hdri": "indoor light maps from Poly Haven (CC0)",
}
HELD_OUT_EVERY = 4  # one light map or photo in so many is never trained on

_GLTF_TYPES = {5121: np.uint8, 5123: np.uint16, 5125: np.uint32, 5126: np.float32}
_GLTF_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass(frozen=True, eq=False)
class HandRig:
    """A skinned mesh at rest, in millimetres. Joints are listed parents first."""

    vertices: Floats
    normals: Floats
    triangles: NDArray[np.intp]
    skins: tuple[Floats, ...]  # linear albedo at each vertex
    weights: Floats  # (vertices, joints)
    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for the wrist
    rest: Floats  # (joints, 4, 4): from each joint's space to the mesh's


@dataclass(frozen=True, eq=False)
class Material:
    """The assets that were found. The scenes do without any that are missing."""

    rig: HandRig | None = None
    photos: tuple[Singles, ...] = ()  # (rows, columns, 4): linear albedo, then coverage
    rooms: tuple[Singles, ...] = ()

    def split(self, held_out: bool) -> Material:
        """Return the part to train on, or the part to test on."""

        def part(items: tuple[Singles, ...]) -> tuple[Singles, ...]:
            return tuple(item for n, item in enumerate(items) if (n % HELD_OUT_EVERY == 0) == held_out)

        return replace(self, photos=part(self.photos), rooms=part(self.rooms))


@cache
def load(folder: Path | None) -> Material:
    """Read whichever of SOURCES a folder holds."""
    if folder is None:
        return Material()
    model = folder / "hands-godot" / "Hand_Nails_R.gltf"
    photos = (_cut_out(path) for path in sorted(folder.glob("hand-photos/*.JPG")))
    return Material(
        _rig(model) if model.exists() else None,
        tuple(photo for photo in photos if 0.12 < photo[..., 3].mean() < 0.5),  # the others were cut out badly
        tuple(_room(path) for path in sorted(folder.glob("hdri/*.exr"))),
    )


def _linear(path: Path) -> Singles:
    return np.asarray((np.asarray(cv2.imread(str(path)))[..., ::-1] / 255) ** 2.2, np.float32)


def _cut_out(path: Path) -> Singles:
    """Cut a hand out of its photo. The wall behind it is white, so whatever is reddish is the hand."""
    albedo = _linear(path)
    redness = cv2.GaussianBlur(np.log((albedo[..., 0] + 0.02) / (albedo[..., 1] + 0.02)), (0, 0), 0.7)
    coverage = np.clip((redness - np.median(redness[:, [0, -1]]) - 0.14) / 0.1, 0, 1)
    return np.dstack([albedo, coverage]).astype(np.float32)


def _room(path: Path) -> Singles:
    import OpenEXR  # only the `train` extra has it

    light = np.maximum(OpenEXR.File(str(path)).parts[0].channels.popitem()[1].pixels[..., :3], 0).astype(np.float32)
    light = np.minimum(light, 60 * np.median(light))  # the lamps are drawn separately
    return np.asarray(light / light[: len(light) // 2].mean(), np.float32)


def _rig(path: Path) -> HandRig:
    gltf = json.loads(path.read_text())
    data = base64.b64decode(gltf["buffers"][0]["uri"].partition(",")[2])

    def read(index: int) -> NDArray[Any]:
        accessor = gltf["accessors"][index]
        width, start = _GLTF_WIDTHS[accessor["type"]], gltf["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return np.frombuffer(data, _GLTF_TYPES[accessor["componentType"]], accessor["count"] * width, start).reshape(
            -1, width
        )

    primitive, skin = gltf["meshes"][0]["primitives"][0], gltf["skins"][0]
    columns, joints = {name: read(index) for name, index in primitive["attributes"].items()}, skin["joints"]
    weights = np.zeros((len(columns["POSITION"]), len(joints)))
    np.add.at(weights, (np.arange(len(weights))[:, None], columns["JOINTS_0"]), columns["WEIGHTS_0"])
    rest = np.linalg.inv(read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1).astype(np.float64))
    rest[:, :3, 3] *= 1000
    parent_of = {child: n for n, node in enumerate(joints) for child in gltf["nodes"][node].get("children", [])}
    across, down = (np.clip(columns["TEXCOORD_0"], 0, 1) * 255).astype(int).T
    textures = (_linear(each) for each in sorted(path.parent.glob("*_baseColor.png")))
    return HandRig(
        columns["POSITION"].astype(np.float64) * 1000,
        columns["NORMAL"].astype(np.float64),
        read(primitive["indices"]).reshape(-1, 3).astype(np.intp),
        tuple(
            cv2.resize(each, (256, 256), interpolation=cv2.INTER_AREA)[down, across].astype(float) for each in textures
        ),
        weights,
        tuple(gltf["nodes"][node]["name"] for node in joints),
        tuple(parent_of.get(node, -1) for node in joints),
        rest,
    )
