"""The `Detections` that a camera would give of a simulated game, with the real detector's faults and no pixels."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from calibration import Table
from simulation.bodies import CELL_MM, Bodies
from simulation.history import History
from simulation.perfect_camera import PITCH
from simulation.physics import BALL, KEEPERS, SPARES, team_of
from simulation.scene.cameras import aimed
from vision.tracking.track import Track
from vision.values import detection as kinds
from vision.values import occlusion
from vision.values.appearance import USUAL_SPREAD, appearances_of
from vision.values.detection import Detection, Place
from vision.values.detections import Coverage, Detections
from vision.values.occlusion import OcclusionMask

TABLE = Table(aimed((2304, 1296), 1.3, 1350), PITCH, 0.1, 0.1, 0.02, "given", "given")
RINGS = {"home": (0.8, 0.1, 0.1), "away": (0.1, 0.2, 0.8), "spare": (0.9, 0.8, 0.1), "other": (0.9, 0.9, 0.9)}
CLOTH = (0.2, 0.5, 0.25)
ROWS, COLUMNS = 88, 120  # of the occlusion mask
SWEEP_S, SETTLING_S, RECHECK_S = 0.1, 0.35, 0.1
AUDIT_S = 0.5  # about how long the real measurer takes to notice a track with no piece, or a piece with no track
SAME_PLACE_MM = 6.0
MOSTLY_HIDDEN = 0.7  # a piece with more than this share hidden is not detected
FAST_MM_S = 1000.0

_FINE = round(occlusion.CELL_MM / CELL_MM)
_ROUND = np.array([0, 7, -7, 7j, -7j])


class DetectorErrorRates(NamedTuple):
    """The detector's error rates, from runs of `python -m benchmarks.detector_faults`. A short run varies widely."""

    slow_misses: float = 0.03  # of the frames in which a moving piece is in view
    fast_misses: float = 0.12
    first_misses: float = 0.4  # of the frames until one that has come into view is found
    outliers: float = 0.01  # of detections, by 2 to 8 mm
    false_per_second: float = 0.6  # false detections at a hand, while there is one
    error_mm: float = 0.25
    radius_error_mm: float = 0.08  # of the ball


@dataclass
class _Piece:
    number: int
    place: complex | None = None  # as it looks from the camera
    lying: bool = False
    magnified: float = 1.0  # by being lifted towards the camera
    speed: float = 0.0
    still_until: float = -1.0
    moved_at: float = -1.0
    reported: Place | None = None  # its last detection
    reported_at: float = -1.0
    in_sight: bool = False
    vacated: list[Place] = field(default_factory=list)  # earlier detections whose place has not yet been seen empty


class SimulatedDetector:
    def __init__(self, history: History, seed: int, fps: float, rates: DetectorErrorRates | None = None) -> None:
        self._history, self._fps, self._rates = history, fps, rates or DetectorErrorRates()
        self._rng, self._size_rng = random.Random(seed), random.Random(-seed)
        self.bodies = Bodies(history, self._rng)
        self.tracks: Sequence[Track] = ()  # the tracker's, which tell the real measurer too where to look
        self._audited_at = 0.0
        self.hidden_play: list[float] = []  # the times at which something moved unseen
        noise = np.random.default_rng(seed).normal(0, 0.5, (64, 3, 3)) * USUAL_SPREAD
        self._appearances = {
            name: [*(appearances_of(np.array([[rgb] * 3]), np.array([CLOTH]))[0] + noise)]
            for name, rgb in RINGS.items()
        }
        self._rings = {name: np.array(rgb) for name, rgb in RINGS.items()}
        self._pieces = [_Piece(number) for number in history.samples]
        self._probes = np.zeros((len(self._pieces), len(_ROUND)), int)  # the cells under each piece
        self._occluded = np.zeros((ROWS * _FINE, COLUMNS * _FINE), np.uint8)
        self._on_pitch = np.zeros((ROWS, COLUMNS), bool)
        self._on_pitch[9:-9, 9:-9] = True

    def frames(self, seconds: float) -> Iterator[Detections]:
        mask, swept_at = OcclusionMask(self._on_pitch & False, self._on_pitch & False), -1.0
        for t in (n / self._fps for n in range(round(seconds * self._fps))):
            self._occluded[:] = 0
            self.bodies.draw(t, self._occluded)
            if t - swept_at >= SWEEP_S - 1e-6:
                swept_at, hidden = t, self._occluded[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE] > 0
                mask = mask if np.array_equal(hidden, mask.hidden) else OcclusionMask(hidden, hidden & self._on_pitch)
            yield self._frame(t, mask)

    def _frame(self, t: float, mask: OcclusionMask) -> Detections:
        for row, piece in enumerate(self._pieces):
            if t >= piece.still_until:
                self._move(piece, row, t)
        found, sought, gone = self._false_detections(t), list[Place](), list[Place]()
        if t - self._audited_at >= AUDIT_S and self.tracks:
            self._audited_at, gone = t, self._audit(t, mask)
            sought += gone
        gone += self._found_empty(t, mask)
        unsettled = [track for track in self.tracks if track.seen and not track.resting]
        for piece, hidden in zip(self._pieces, self._occluded.take(self._probes).mean(axis=1).tolist(), strict=True):
            visible = piece.place is not None and hidden < MOSTLY_HIDDEN
            if visible and piece.in_sight and not self._is_due(piece, t, unsettled):
                continue
            if piece.in_sight and piece.reported:
                sought.append(piece.reported)
                piece.vacated.append(piece.reported)
            if piece.speed and not visible:
                self.hidden_play.append(t)
            piece.in_sight = visible and (t == 0 or self._rng.random() > self._miss_rate(piece, t))
            if piece.in_sight:
                found.append(self._detection(piece, hidden))
                piece.reported, piece.reported_at = found[-1].place, t
                piece.moved_at = t if piece.moved_at > piece.reported_at or self._left(piece) else piece.moved_at
                piece.vacated = [
                    at for at in piece.vacated[:1] if mask.overlaps(at) and abs(complex(*at) - (piece.place or 0)) > 15
                ]
        for piece in (piece for piece in self._pieces if piece.vacated):
            empty = [at for at in piece.vacated if not mask.overlaps(at) and self._is_bare(at, piece)]
            gone, piece.vacated = gone + empty, [at for at in piece.vacated if at not in empty]
        coverage = Coverage.CHANGES if t else Coverage.WHOLE
        return Detections(t, TABLE, mask, coverage, tuple(found), tuple(sought), gone=tuple(gone))

    def _is_due(self, piece: _Piece, t: float, unsettled: Sequence[Track]) -> bool:
        """Whether the real measurer would look at a piece again: it moves, or is not yet known to be at rest."""
        if t - piece.moved_at < SETTLING_S and (piece.speed or t - piece.reported_at > RECHECK_S - 1e-6):
            return True
        if not unsettled:
            return False
        just_seen, place = t - piece.reported_at < RECHECK_S, piece.place or 0
        near = (track for track in unsettled if abs(complex(*track.place) - place) < 2 * SAME_PLACE_MM)
        return any(track.moving or not just_seen for track in near)

    def _audit(self, t: float, mask: OcclusionMask) -> list[Place]:
        """Have resting pieces with no track detected again, and return the places of still tracks with no piece."""
        seen = [track for track in self.tracks if track.seen]
        for piece in self._pieces:
            if piece.reported and piece.in_sight and t - piece.moved_at > SETTLING_S:
                tracked = any(math.dist(track.place, piece.reported) < SAME_PLACE_MM for track in seen)
                if not tracked and not mask.overlaps(piece.reported):
                    piece.in_sight, piece.moved_at = False, t
        places = [piece.place for piece in self._pieces if piece.place is not None]
        still = (track.place for track in seen if not track.moving and not mask.overlaps(track.place))
        return [at for at in still if all(abs(complex(*at) - place) > 2 * SAME_PLACE_MM for place in places)]

    def _found_empty(self, t: float, mask: OcclusionMask) -> list[Place]:
        """Return the places of lost tracks that are uncovered and bare. The real measurer looks there at once."""
        lost = [k for k in self.tracks if not k.seen and k.missing_since is None and not mask.overlaps(k.expected(t))]
        return [k.place for k in lost if all(self._is_bare(k.expected(t), piece) for piece in self._pieces)]

    def _left(self, piece: _Piece) -> bool:
        """Whether the piece has appeared at a new place, and so will be measured until it is known to rest."""
        return any(abs(complex(*at) - (piece.place or 0)) > 2 for at in piece.vacated[-1:]) or not piece.vacated

    def _is_bare(self, at: Place, piece: _Piece) -> bool:
        there = piece.place is not None and abs(complex(*at) - piece.place) < 15
        return not there and not self._occluded.take(self._cells(complex(*at))).any()

    def _cells(self, place: complex) -> np.typing.NDArray[np.int_]:
        at = (place + _ROUND).conjugate() / CELL_MM + complex(COLUMNS, ROWS) * _FINE / 2
        return np.asarray((at.imag.astype(int) * COLUMNS * _FINE + at.real.astype(int)) % self._occluded.size)

    def _move(self, piece: _Piece, row: int, t: float) -> None:
        _, place, height, lying = self._history.at(piece.number, t)
        x, y, camera_mm = TABLE.camera.position_mm
        place = None if place is None else place + (place - complex(x, y)) * height / (camera_mm - height)
        piece.speed = abs(place - piece.place) * self._fps if place is not None and piece.place is not None else 0.0
        piece.moved_at = t if (place, lying) != (piece.place, piece.lying) and t else piece.moved_at
        piece.place, piece.lying, piece.magnified = place, lying, camera_mm / (camera_mm - height)
        piece.still_until = t if piece.speed else self._history.still_until(piece.number, t)
        self._probes[row] = self._cells(place or 0j)

    def _miss_rate(self, piece: _Piece, t: float) -> float:
        rates = self._rates
        if not piece.in_sight and t - piece.reported_at > 2.5 / self._fps:
            return rates.first_misses
        return rates.fast_misses if piece.speed > FAST_MM_S else rates.slow_misses * bool(piece.speed)

    def _detection(self, piece: _Piece, hidden: float) -> Detection:
        assert piece.place is not None
        rng, number = self._rng, piece.number
        figure = kinds.LYING if piece.lying else kinds.STANDING
        kind = kinds.BALL if number == BALL else kinds.KEEPER if number in KEEPERS.values() else figure
        kit = (
            "spare" if number in SPARES.values() else "other" if kind in (kinds.BALL, kinds.KEEPER) else team_of(number)
        )
        spread = (1 + piece.speed / 2500 + 2 * hidden) * (3 if kind in (kinds.KEEPER, kinds.LYING) else 1)
        error = complex(rng.gauss(0, 1), rng.gauss(0, 1)) * self._rates.error_mm * spread
        if piece.speed and rng.random() < self._rates.outliers:
            error += cmath.rect(rng.uniform(2, 8), rng.uniform(0, 7))
        detection = self._build(kind, kit, piece.place + error, 0.999 - 0.05 * hidden, 0.3 * spread, hidden)
        if number != BALL:
            return detection
        radius = detection.radius * piece.magnified + self._size_rng.gauss(0, self._rates.radius_error_mm * spread)
        return replace(detection, radius=radius, radius_sigma=detection.radius_sigma * spread)

    def _false_detections(self, t: float) -> list[Detection]:
        """Return this frame's false detections: a fingertip mistaken for a ball or a figure."""
        rng = self._rng
        if rng.random() > self._rates.false_per_second / self._fps or not (
            pose := self.bodies.pose(rng.choice([*KEEPERS]), t)
        ):
            return []
        place = pose.fingertip + cmath.rect(rng.uniform(0, 40), rng.uniform(0, 7))
        kind = rng.choice((kinds.STANDING, kinds.LYING, kinds.BALL))
        return [
            self._build(
                kind, rng.choice([*RINGS]), place, rng.uniform(0.2, 0.95), rng.uniform(0.9, 2.0), rng.random() / 2
            )
        ]

    def _build(self, kind: int, kit: str, place: complex, chance: float, sigma: float, hidden: float) -> Detection:
        chances = [0.0] * (kinds.NOTHING + 1)
        chances[kind], chances[kinds.NOTHING] = chance, 1 - chance
        at = (round(place.real, 2), round(place.imag, 2))
        radius, look = 11.0 if kind == kinds.BALL else 10.0, self._rng.choice(self._appearances[kit])
        return Detection(
            tuple(chances), kind, at, sigma, radius, 0.15, 6.0, self._rings[kit], look, 1 + hidden, hidden, 1 - hidden
        )
