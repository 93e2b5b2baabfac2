"""Decides which detection is which piece."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.detection.appearance import unlikeness
from vision.detection.occlusion import OcclusionMask
from vision.detection.outline import BALL, KEEPER, LYING, PLAIN_CHANCE, STANDING, Detection, chance_of
from vision.tracking.track import Track

SAME_PIECE_MM = 9.0  # two centres closer than this are one piece seen twice
PART_OF_MM, VAGUE_CHANCE = 16.0, 0.8  # a vague figure this near a clearer piece is its head, arm or rod
TOP_SPEED_MM_S = {BALL: 10_000.0, KEEPER: 2_000.0}
FIGURE_SPEED_MM_S = 5_000.0
NEAR_MM = 5.0  # the usual miss of a prediction
IN_STEP_MM = 20.0  # a detection this near a prediction needs less proof
# Costs are negative log-odds. A pairing that costs more than UNPAIRED is two different pieces.
UNPAIRED, NEVER = 22.0, 1e3
SAME_KIT_COST, ALIKE, ANOTHER_KIT = 7.0, 13.0, 15.0
FINGERTIP_CHANCE, HALF_SEEN = 0.9, 0.25
FAST_MM_S = 1000.0
FAR_MM, STREAK_S = 120.0, 0.12  # a blurred ball this far from where it should be must have only just been seen
FLICKED_S = 0.25
TAKEN_S = 0.6  # out of sight this long and gone from its place, a figure is not merely on the move
LEAST_CHANCE = {"in step": 0.25, "gone from its place": 0.6, "just flicked": 0.75, "maybe still hidden": 0.93}


def distinct(detections: Sequence[Detection], taken: Sequence[Track], t: float) -> list[Detection]:
    """The best detection of each piece, leaving out the pieces that are already accounted for."""
    kept: list[Detection] = []
    places = [track.expected(t).tolist() for track in taken] if detections else []
    for detection in sorted(detections, key=lambda each: each.sigma / each.chance**2):
        place = detection.place.tolist()
        vague = detection.kind in (STANDING, LYING) and chance_of(detection.chances, STANDING) < VAGUE_CHANCE
        if all(math.dist(place, other) > (PART_OF_MM if vague else SAME_PIECE_MM) for other in places):
            kept.append(detection)
            places.append(place)
    return kept


def note_shuffles(tracks: Sequence[Track], t: float) -> None:
    """Marks the figures that are off the table together with a team-mate."""
    taken = [k for k in tracks if k.missing_since and t - k.seen_at > TAKEN_S and k.kind in (STANDING, LYING)]
    for track in taken if len(taken) > 1 else ():
        if not track.shuffled and t - (track.missing_since or t) < 2 * TAKEN_S:  # later ones will compare themselves
            alike = [k for k in taken if unlikeness(track.look, k.look, max(track.blur, k.blur)) < ALIKE]
            for other in alike if len(alike) > 1 else ():
                other.shuffled = True


def _cost(track: Track, detection: Detection, t: float, occlusion: OcclusionMask) -> float:
    kind, place = track.kind, detection.place.tolist()
    travelled = math.dist(track.place.tolist(), place)
    miss = min(travelled, math.dist(track.expected(t).tolist(), place)) if track.moving else travelled
    chance = chance_of(detection.chances, kind)
    if miss < NEAR_MM and track.resting and detection.chance > LEAST_CHANCE["in step"]:
        return miss / NEAR_MM - math.log(chance + 0.02)  # whatever it is, it has not moved
    hidden = track.missing_since is None and (not track.seen or occlusion.touches(track.place))
    state = "in step" if miss < IN_STEP_MM else "maybe still hidden" if hidden else "gone from its place"
    gap = t - track.seen_at
    # A figure that a finger has just covered may have been flicked, and a blurred one is seldom plain.
    flicked = hidden and kind == STANDING and gap < FLICKED_S and not occlusion.touches(detection.place)
    state = "just flicked" if flicked and state != "in step" else state
    reach = IN_STEP_MM + TOP_SPEED_MM_S.get(kind, FIGURE_SPEED_MM_S) * gap
    if chance < LEAST_CHANCE[state] or travelled > (reach if track.confirmed else min(reach, 80)):
        return NEVER
    long_gone = state != "in step" and (hidden or (kind != BALL and gap > TAKEN_S))
    if long_gone and not occlusion.had_shown(detection.place, track.seen_at):
        return NEVER  # more likely a piece that has been under a hand, or out of frame, from the start
    if state != "in step" and (
        at_hand(detection, occlusion) or (not detection.plain and _speeds_up(track, travelled, t))
    ):
        return NEVER
    if (
        track.resting
        and kind != KEEPER
        and state != "just flicked"
        and not _shows_departure(track, detection, chance, occlusion)
    ):
        return NEVER
    if kind == BALL and miss > FAR_MM and not detection.credible_ball and (chance < FINGERTIP_CHANCE or gap > STREAK_S):
        return NEVER
    cost = 0.8 * math.log1p((miss / NEAR_MM) ** 2) - math.log(chance) + 2 * hidden + 4 * (not track.confirmed)
    unlike = float(unlikeness(track.look, detection.look, max(track.blur, detection.blur)))
    # A ball rolls its pattern round, and may be swapped for another.
    changeable = kind == KEEPER or (kind == BALL and (detection.plain or state == "in step"))
    return cost + min(max(unlike - SAME_KIT_COST, 0) * 1.5, 4 if changeable else 18)


def swapped(track: Track, detection: Detection) -> bool:
    """Whether a hand has left a figure of another kit in its place."""
    if not (track.resting and track.proven == detection.kind == STANDING and detection.plain):
        return False
    return bool(unlikeness(track.clear.look, detection.look, max(track.clear.blur, detection.blur)) > ANOTHER_KIT)


def at_hand(detection: Detection, occlusion: OcclusionMask) -> bool:
    """Whether it may be a fingertip or a cuff, which pass for a ball or a fallen figure."""
    doubtful = detection.kind == LYING or chance_of(detection.chances, detection.kind) < FINGERTIP_CHANCE
    return doubtful and occlusion.touches(detection.place)


def _shows_departure(track: Track, detection: Detection, chance: float, occlusion: OcclusionMask) -> bool:
    """A scrap of something like a piece is no proof that it has left its place, least of all with a hand there."""
    if track.kind == BALL:
        return chance > FINGERTIP_CHANCE or detection.hidden < HALF_SEEN
    if occlusion.touches(track.place) or occlusion.touches(detection.place):
        return chance > PLAIN_CHANCE and detection.hidden < HALF_SEEN
    return chance > VAGUE_CHANCE


def _speeds_up(track: Track, travelled: float, t: float) -> bool:
    """Only a fresh blow makes a piece that is already fast go much faster."""
    pace = math.hypot(*track.velocity)
    return pace > FAST_MM_S and travelled > IN_STEP_MM + 2 * pace * (t - track.seen_at)


def pair(
    tracks: Sequence[Track], detections: Sequence[Detection], t: float, occlusion: OcclusionMask
) -> dict[Track, Detection]:
    if not tracks or not detections:
        return {}
    costs = np.minimum([[_cost(track, each, t, occlusion) for each in detections] for track in tracks], UNPAIRED)
    chosen = zip(*linear_sum_assignment(costs), strict=True)
    return {tracks[row]: detections[column] for row, column in chosen if costs[row, column] < UNPAIRED}
