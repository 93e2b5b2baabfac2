"""Reads the plain pixels for the second opinion. It uses no network."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np

from calibration import Table
from calibration.camera import Floats
from vision.detection.bare_cloth import CELL_MM, ClothView, KnownPiece
from vision.detection.detector import BLOCK_CELLS, table_grid
from vision.detection.occlusion import OcclusionDetector
from vision.detection.sampling import Grid, sample
from vision.frame import Frame
from vision.identity.verification import OVERLAP_MM, false_positives
from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.appearance import LIGHT_SHARE, tint
from vision.values.detection import AIM_HEIGHTS_MM, BALL, KEEPER, LYING, STANDING, Place
from vision.values.detections import ClothReadings

RADII_MM = {LYING: 22.0, KEEPER: 20.0}  # that such pieces may fill
TILE_CELLS, TILE_MARGIN_CELLS = 128, 16
RINGS_MM = np.array([2.0, 4.5, 7.0, 8.7, 16.0])  # read round each piece; the last is the cloth
COLOUR_SIGMAS, TEXTURE_SIGMA = np.array([0.09, 0.07, 0.08]), 0.06  # between team-mates, on the axes of `tint`

_ANGLES = np.arange(16) * np.pi / 8
_OFFSETS = (RINGS_MM[:, None, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])).reshape(-1, 2)


class ClothReader:
    def __init__(self, table: Table) -> None:
        self._tiles = _tiles(table)
        self._unexplained: dict[int, list[Place]] = {}  # by tile
        self._rims: dict[Track, tuple[Place, float]] = {}  # where each was looked for, and the share of it seen
        self._with_signature: set[Track] = set()
        self._next_tile, self._scanned_at = 0, -math.inf

    def scan_all(self, frame: Frame, table: Table, tracks: Sequence[Track]) -> None:
        places = self._scan(
            ClothView(frame, table, table_grid(table.pitch).in_view_of(table.camera, BLOCK_CELLS)), tracks
        )
        self._unexplained = {n: _inside(tile, places) for n, tile in enumerate(self._tiles)}

    def scan_next_tile(self, frame: Frame, table: Table, tracks: Sequence[Track]) -> list[Place]:
        """Scan one more tile if one is due, so that frames share the cost. Return the unexplained places in it."""
        if frame.t - self._scanned_at < PARAMETERS.scheduling.cloth_tile_s:
            return []
        self._scanned_at = frame.t
        for _ in self._tiles:
            self._next_tile = (self._next_tile + 1) % len(self._tiles)
            tile, self._unexplained[self._next_tile] = self._tiles[self._next_tile], []
            if table.camera.shows(table.camera.to_pixels(tile.mesh()[2:-2:3, 2:-2:3])).any():
                self._unexplained[self._next_tile] = _inside(tile, self._scan(ClothView(frame, table, tile), tracks))
                break
        return self._unexplained[self._next_tile]

    def unexplained(self, tracks: Sequence[Track], occlusion: OcclusionDetector) -> tuple[Place, ...]:
        """Return where a figure may stand that no track has since accounted for. Hands are blind spots already."""
        places = [*itertools.chain(*self._unexplained.values())]
        seen = [track.place for track in self._real(tracks)] if places else []
        return tuple(
            place
            for place in places
            if occlusion.is_on_pitch(place) and not occlusion.mask.covers(place)
            if all(math.dist(place, other) > 2 * OVERLAP_MM for other in seen)
        )

    def readings(
        self, frame: Frame, table: Table, tracks: Sequence[Track], occlusion: OcclusionDetector
    ) -> ClothReadings:
        mask = occlusion.mask
        still = [k for k in tracks if k.seen and k.resting and k.kind in (STANDING, BALL) and not mask.covers(k.place)]
        # A finger at a figure changes its appearance, so an earlier and clearer one is kept.
        still = [k for k in still if k not in self._with_signature or (k.last.plain and not mask.overlaps(k.place))]
        self._with_signature = {*still, *self._with_signature.intersection(tracks)}
        signatures = zip((track.place for track in still), _signatures(frame, table, still).round(2), strict=True)
        return ClothReadings(tuple(self._rims.values()), tuple(signatures), self.unexplained(tracks, occlusion))

    def _real(self, tracks: Sequence[Track]) -> list[Track]:
        false = false_positives(self._rims.values(), tracks)
        return [track for track in tracks if track.seen and track not in false]

    def _scan(self, view: ClothView, tracks: Sequence[Track]) -> Floats:
        self._rims = {k: rim for k, rim in self._rims.items() if k in tracks and math.dist(rim[0], k.place) < 1}
        for track in (k for k in tracks if k.seen and k.kind == STANDING and k.resting):
            if (share := view.rim_share(track.place)) is not None:
                self._rims[track] = track.place, share
        known = [KnownPiece(k.place, RADII_MM.get(k.kind, k.best.radius), k.kind != BALL) for k in self._real(tracks)]
        return view.unexplained(known)


def _tiles(table: Table) -> list[Grid]:
    """Cut the table into tiles that overlap by their margins."""
    whole, side = table_grid(table.pitch), TILE_CELLS + 2 * TILE_MARGIN_CELLS
    starts = (np.arange(0, n, TILE_CELLS) - TILE_MARGIN_CELLS for n in (whole.columns, whole.rows))
    return [
        Grid(whole.left_mm + column * CELL_MM, whole.top_mm - row * CELL_MM, CELL_MM, side, side)
        for column, row in itertools.product(*(each.tolist() for each in starts))
    ]


def _inside(tile: Grid, places: Floats) -> list[Place]:
    cells = tile.to_cells(places) + 0.5 - TILE_MARGIN_CELLS
    return [(x, y) for x, y in places[((cells >= 0) & (cells < TILE_CELLS)).all(axis=1)].round(1).tolist()]


def _signatures(frame: Frame, table: Table, tracks: Sequence[Track]) -> Floats:
    """Return each piece's signature, in sigmas: the colours of rings round it, and how their lightness varies."""
    if not tracks:
        return np.zeros(0)
    camera, height = table.camera, AIM_HEIGHTS_MM[STANDING]
    aims = camera.to_pixels([track.place for track in tracks], [AIM_HEIGHTS_MM[track.kind] for track in tracks])
    pixels = camera.to_pixels(camera.to_cloth(aims, height)[:, None] + _OFFSETS, height).astype(np.float32)
    tints = tint(sample(frame, pixels, 1.0) / 255).reshape(len(tracks), len(RINGS_MM), len(_ANGLES), 3)
    colours = np.median(tints, axis=2)
    colours[:, :-1, 0] -= LIGHT_SHARE * colours[:, -1:, 0]
    textures = tints[:, :-1, :, :1].std(axis=2)
    return np.concatenate([colours[:, :-1] / COLOUR_SIGMAS, textures / TEXTURE_SIGMA], axis=2).reshape(len(tracks), -1)
