"""Checks the networks' answers against the plain pixels, so that no single mistake of theirs makes a sure verdict.

It names nothing itself. It only says where a piece may have been missed, and which answers the pixels do not bear out.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from calibration import Table
from calibration.camera import Floats
from rules.values.position import Team
from vision.detection.appearance import LIGHT_SHARE, tint
from vision.detection.bare_cloth import CELL_MM, ClothView, Known
from vision.detection.detector import BLOCK_CELLS, table_grid
from vision.detection.occlusion import OcclusionMask
from vision.detection.outline import AIM_HEIGHTS_MM, BALL, KEEPER, LYING, STANDING
from vision.detection.sampling import Grid, sample
from vision.frame import Frame
from vision.tracking.track import Track

RADII_MM = {LYING: 22.0, KEEPER: 20.0}  # that such pieces may fill
BARE_RIM = 0.3  # with less of its rim unlike the cloth, nothing stands there
OVERLAP_MM = 3.0  # two bases cannot overlap by this much, so one of them is an echo of the other
KEEPER_MM, FALLEN_MM = 14.0, 30.0  # nearer than this to such a piece, a "fallen figure" may be only part of it
TILE_CELLS, TILE_MARGIN_CELLS, TILE_EVERY_S = 128, 16, 0.15

RINGS_MM = np.array([2.0, 4.5, 7.0, 8.7, 16.0])  # read round each piece; the last is the cloth
COLOUR_SIGMAS, TEXTURE_SIGMA = np.array([0.09, 0.07, 0.08]), 0.06  # between team-mates, on the axes of `tint`
# Distances between signatures are root mean squares, in those sigmas.
ALIKE = 0.9  # pieces this near each other could be team-mates, however uniform the team
AS_FAR = 1.4  # distances within this ratio do not tell which team a piece is nearer to
USUAL_TIMES = 2.0  # and so could any within this many times the usual distance from a figure to its nearest team-mate

_ANGLES = np.arange(16) * np.pi / 8
_OFFSETS = (RINGS_MM[:, None, None] * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])).reshape(-1, 2)


@dataclass(frozen=True)
class Objections:
    phantoms: frozenset[Track] = frozenset()  # on bare cloth, or part of another piece or of a hand
    signatures: Mapping[Track, Floats] = field(default_factory=dict)  # of the pieces that have stood still in view
    at_hands: frozenset[Track] = frozenset()

    def other_kit(self, teams: Mapping[Track, Team]) -> set[Track]:
        """The figures that look unlike all their team-mates, and not much less like an opponent."""
        figures = [track for track in teams if track in self.signatures and track.kind == STANDING]
        apart, mates = self._apart(figures), np.equal.outer(*[[teams[track] is Team.HOME for track in figures]] * 2)
        own, other = (np.where(among, apart, np.inf).min(axis=1, initial=np.inf) for among in (mates, ~mates))
        doubted = np.where(np.isfinite(own), (own > _alike(own)) & (other < AS_FAR * own), other < ALIKE)
        return set(itertools.compress(figures, doubted | (own > USUAL_TIMES * other)))

    def borne_out(self, tracks: Iterable[Track]) -> set[Track]:
        """Those that look like something that is plainly a figure. Letters and crests on the cloth do not."""
        figures = [track for track in tracks if track in self.signatures and track.kind == STANDING]
        plain = np.array([track.proven == STANDING for track in figures], bool)
        nearest = self._apart(figures)[:, plain].min(axis=1, initial=np.inf)
        return set(itertools.compress(figures, nearest < ALIKE))

    def passes_for_one_of(self, ball: Track, squad: Sequence[Track], wider: bool) -> bool:
        """Whether what was taken for the ball looks as like a team's figures as they do like each other.

        A white ball is much like a white base. So if it measures `wider` than they do, it must be as like as they are.
        """
        figures = [track for track in squad if track in self.signatures and track.kind == STANDING]
        if ball not in self.signatures or not figures:
            return False
        apart = self._apart([ball, *figures])
        mates = apart[1:, 1:].min(axis=1)
        return bool(apart[0].min() < min(_alike(mates), AS_FAR * mates.max() if wider else np.inf))

    def _apart(self, tracks: Sequence[Track]) -> Floats:
        signatures = np.reshape([self.signatures[track] for track in tracks], (len(tracks), 4 * (len(RINGS_MM) - 1)))
        apart = np.sqrt(((signatures[:, None] - signatures) ** 2).mean(axis=2))
        return np.asarray(np.where(np.eye(len(tracks)), np.inf, apart))


class SecondOpinion:
    def __init__(self) -> None:
        self._unexplained: dict[int, Floats] = {}  # by tile
        self._rims: dict[Track, tuple[Floats, float]] = {}  # where each was looked for, and the share of it seen
        self._signatures: dict[Track, Floats] = {}
        self._next_tile, self._looked_at = 0, -math.inf

    def look_everywhere(self, frame: Frame, table: Table, tracks: Sequence[Track]) -> None:
        view, tiles = (
            ClothView(frame, table, table_grid(table.pitch).in_view_of(table.camera, BLOCK_CELLS)),
            _tiles(table),
        )
        places = self._look(view, tracks)
        self._unexplained = {n: places[_inside(tile, places)] for n, tile in enumerate(tiles)}

    def look_further(self, frame: Frame, table: Table, tracks: Sequence[Track]) -> Floats:
        """Looks at one more tile, if one is due, so that a video's frames share the cost. Gives what it found there."""
        if frame.t - self._looked_at < TILE_EVERY_S:
            return np.zeros((0, 2))
        tiles, self._looked_at = _tiles(table), frame.t
        for _ in tiles:
            self._next_tile = (self._next_tile + 1) % len(tiles)
            tile, self._unexplained[self._next_tile] = tiles[self._next_tile], np.zeros((0, 2))
            if table.camera.shows(table.camera.to_pixels(tile.mesh()[2:-2:3, 2:-2:3])).any():
                places = self._look(ClothView(frame, table, tile), tracks)
                self._unexplained[self._next_tile] = places[_inside(tile, places)]
                break
        return self._unexplained[self._next_tile]

    def _look(self, view: ClothView, tracks: Sequence[Track]) -> Floats:
        seen = [track for track in tracks if track.seen]
        self._rims = {track: rim for track, rim in self._rims.items() if track in tracks}
        for track in seen:
            if track.kind == STANDING and track.resting and (share := view.rim_share(track.place)) is not None:
                self._rims[track] = track.place, share
        real = set(seen) - self._phantoms(seen)
        return view.unexplained([Known(k.place, RADII_MM.get(k.kind, k.best.radius), k.kind != BALL) for k in real])

    def unexplained(self, tracks: Sequence[Track], occlusion: OcclusionMask) -> list[Floats]:
        """Where a figure may stand that no track has since accounted for. Hands are blind spots already."""
        places = list(itertools.chain(*self._unexplained.values()))
        seen = [track.place for track in set(tracks) - self._phantoms(tracks) if track.seen] if places else []
        return [
            place
            for place in places
            if occlusion.is_on_pitch(place) and not occlusion.buries(place)
            if all(math.dist(place, other) > 2 * OVERLAP_MM for other in seen)
        ]

    def objections(self, frame: Frame, table: Table, tracks: Sequence[Track], occlusion: OcclusionMask) -> Objections:
        still = [
            k for k in tracks if k.seen and k.resting and k.kind in (STANDING, BALL) and not occlusion.buries(k.place)
        ]
        # A finger at a figure changes its look, so an earlier and clearer one is kept.
        still = [k for k in still if k not in self._signatures or (k.last.plain and not occlusion.touches(k.place))]
        self._signatures = {k: signature for k, signature in self._signatures.items() if k in tracks}
        self._signatures |= zip(still, _signatures(frame, table, still), strict=True)
        at_hands = frozenset(track for track in tracks if track.seen and occlusion.touches(track.place))
        return Objections(
            self._phantoms(tracks) | _parts_of_others(tracks, occlusion), dict(self._signatures), at_hands
        )

    def _phantoms(self, tracks: Sequence[Track]) -> frozenset[Track]:
        rims = {k: share for k, (place, share) in self._rims.items() if k.seen and math.dist(place, k.place) < 1}
        phantoms = {track for track, share in rims.items() if (share < BARE_RIM and not track.best.plain) or share == 0}
        for one, other in itertools.combinations((track for track in tracks if track in rims), 2):
            if math.dist(one.place, other.place) < one.best.radius + other.best.radius - OVERLAP_MM:
                phantoms.add(min(one, other, key=lambda track: (rims[track], -track.sigma)))
        return frozenset(phantoms)


def _parts_of_others(tracks: Sequence[Track], occlusion: OcclusionMask) -> set[Track]:
    """What seems a fallen figure, but may be a fingertip, a goalkeeper's foot, or another fallen figure's head."""
    seen = [track for track in tracks if track.seen]
    parts = set()
    for track in (k for k in seen if k.kind == LYING and k.proven != STANDING):
        surer = (k for k in seen if k.kind == LYING and k.chances[LYING] > track.chances[LYING])
        keepers = (k for k in seen if k.proven == KEEPER)
        if any(math.dist(track.place, k.place) < KEEPER_MM for k in keepers) or (
            track.proven is None
            and (occlusion.touches(track.place) or any(math.dist(track.place, k.place) < FALLEN_MM for k in surer))
        ):
            parts.add(track)
    return parts


def _alike(to_nearest_mate: Floats) -> float:
    known = to_nearest_mate[np.isfinite(to_nearest_mate)]
    return max(ALIKE, USUAL_TIMES * float(np.median(known))) if len(known) else ALIKE


def _tiles(table: Table) -> list[Grid]:
    """They overlap by their margins."""
    whole, side = table_grid(table.pitch), TILE_CELLS + 2 * TILE_MARGIN_CELLS
    starts = (np.arange(0, n, TILE_CELLS) - TILE_MARGIN_CELLS for n in (whole.columns, whole.rows))
    return [
        Grid(whole.left_mm + column * CELL_MM, whole.top_mm - row * CELL_MM, CELL_MM, side, side)
        for column, row in itertools.product(*(each.tolist() for each in starts))
    ]


def _inside(tile: Grid, places: Floats) -> np.typing.NDArray[np.bool_]:
    cells = tile.to_cells(places) + 0.5 - TILE_MARGIN_CELLS
    return np.asarray(((cells >= 0) & (cells < TILE_CELLS)).all(axis=1))


def _signatures(frame: Frame, table: Table, tracks: Sequence[Track]) -> Floats:
    """For each piece, in sigmas: the colour of rings about its middle, and how much their lightness varies."""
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
