"""Checks the networks' answers against the plain pixels, so that no single mistake of theirs makes a sure verdict.

It assigns no roles. It only says where a piece may have been missed, and which answers the pixels do not bear out.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from calibration.camera import Floats
from rules.values.position import Team
from vision.tracking.track import Track
from vision.values.detection import KEEPER, LYING, STANDING, Place
from vision.values.detections import ClothReadings
from vision.values.occlusion import OcclusionMask

SIGNATURE_LENGTH = 16
SAME_PLACE_MM = 1.0
BARE_RIM = 0.3  # with less of its rim unlike the cloth, nothing stands there
OVERLAP_MM = 3.0  # two bases cannot overlap by this much, so one of them is an echo of the other
KEEPER_MM, FALLEN_MM = 14.0, 30.0  # nearer than this to such a piece, a "fallen figure" may be only part of it

# Distances between signatures are root mean squares, in those sigmas.
ALIKE = 0.9  # pieces this near each other could be team-mates, however uniform the team
AS_FAR = 1.4  # distances within this ratio do not tell which team a piece is nearer to
USUAL_TIMES = 2.0  # and so could any within this many times the usual distance from a figure to its nearest team-mate


Reading = TypeVar("Reading")


@dataclass(frozen=True, eq=False)
class Verification:
    """The result of the second opinion: the false positives, and a colour signature for each resting piece."""

    false_positives: frozenset[Track] = frozenset()  # on bare cloth, or part of another piece or of a hand
    signatures: Mapping[Track, Floats] = field(default_factory=dict)  # of the pieces that have stood still in view
    at_hands: frozenset[Track] = frozenset()

    def other_kit(self, teams: Mapping[Track, Team]) -> set[Track]:
        """Return the figures that look unlike all their team-mates, and not much less like an opponent."""
        figures = [track for track in teams if track in self.signatures and track.kind == STANDING]
        apart, mates = self._apart(figures), np.equal.outer(*[[teams[track] is Team.HOME for track in figures]] * 2)
        own, other = (np.where(among, apart, np.inf).min(axis=1, initial=np.inf) for among in (mates, ~mates))
        suspect = np.where(np.isfinite(own), (own > _alike(own)) & (other < AS_FAR * own), other < ALIKE)
        return set(itertools.compress(figures, suspect | (own > USUAL_TIMES * other)))

    def corroborated(self, tracks: Iterable[Track]) -> set[Track]:
        """Return the tracks that look like a proven figure. Letters and crests on the cloth do not."""
        figures = [track for track in tracks if track in self.signatures and track.kind == STANDING]
        plain = np.array([track.proven == STANDING for track in figures], bool)
        nearest = self._apart(figures)[:, plain].min(axis=1, initial=np.inf)
        return set(itertools.compress(figures, nearest < ALIKE))

    def passes_for_one_of(self, ball: Track, kit: Sequence[Track], wider: bool) -> bool:
        """Return whether what was taken for the ball looks as like a team's figures as they do like each other.

        A white ball is much like a white base. So if it measures `wider` than they do, it must be as like as they are.
        """
        figures = [track for track in kit if track in self.signatures and track.kind == STANDING]
        if ball not in self.signatures or not figures:
            return False
        apart = self._apart([ball, *figures])
        mates = apart[1:, 1:].min(axis=1)
        return bool(apart[0].min() < min(_alike(mates), AS_FAR * mates.max() if wider else np.inf))

    def _apart(self, tracks: Sequence[Track]) -> Floats:
        signatures = np.reshape([self.signatures[track] for track in tracks], (len(tracks), SIGNATURE_LENGTH))
        apart = np.sqrt(((signatures[:, None] - signatures) ** 2).mean(axis=2))
        return np.asarray(np.where(np.eye(len(tracks)), np.inf, apart))


class PixelVerifier:
    def __init__(self) -> None:
        self._signatures: dict[Track, Floats] = {}

    def verify(self, readings: ClothReadings, tracks: Sequence[Track], occlusion: OcclusionMask) -> Verification:
        kept = {track: signature for track, signature in self._signatures.items() if track in tracks}
        self._signatures = kept | _by_track(readings.signatures, tracks)
        at_hands = frozenset(track for track in tracks if track.seen and occlusion.overlaps(track.place))
        false = false_positives(readings.rims, tracks) | _parts_of_others(tracks, occlusion)
        return Verification(false, self._signatures, at_hands)


def false_positives(rim_shares: Iterable[tuple[Place, float]], tracks: Sequence[Track]) -> frozenset[Track]:
    """Return the figures that have bare cloth where their rims should be, or that overlap a plainer one."""
    rims = _by_track(rim_shares, tracks)
    false = {track for track, share in rims.items() if (share < BARE_RIM and not track.best.plain) or share == 0}
    for one, other in itertools.combinations(rims, 2):
        if math.dist(one.place, other.place) < one.best.radius + other.best.radius - OVERLAP_MM:
            false.add(min(one, other, key=lambda track: (rims[track], -track.sigma)))
    return frozenset(false)


def _by_track(readings: Iterable[tuple[Place, Reading]], tracks: Sequence[Track]) -> dict[Track, Reading]:
    """Match each reading to the track that is still where it was taken."""
    seen = [(track, track.place) for track in tracks if track.seen]
    return {k: reading for place, reading in readings for k, at in seen if math.dist(place, at) < SAME_PLACE_MM}


def _parts_of_others(tracks: Sequence[Track], occlusion: OcclusionMask) -> set[Track]:
    """Return the "fallen figures" that may be a fingertip, a goalkeeper's foot, or another fallen figure's head."""
    seen = [track for track in tracks if track.seen]
    parts = set()
    for track in (k for k in seen if k.kind == LYING and k.proven != STANDING):
        surer = (k for k in seen if k.kind == LYING and k.probabilities[LYING] > track.probabilities[LYING])
        keepers = (k for k in seen if k.proven == KEEPER)
        if any(math.dist(track.place, k.place) < KEEPER_MM for k in keepers) or (
            track.proven is None
            and (occlusion.overlaps(track.place) or any(math.dist(track.place, k.place) < FALLEN_MM for k in surer))
        ):
            parts.add(track)
    return parts


def _alike(to_nearest_mate: Floats) -> float:
    known = to_nearest_mate[np.isfinite(to_nearest_mate)]
    return max(ALIKE, USUAL_TIMES * float(np.median(known))) if len(known) else ALIKE
