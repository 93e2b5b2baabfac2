"""Decides which detection is which piece. Costs are negative log-odds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from lap import lapjv

from vision.parameters import PARAMETERS
from vision.tracking.track import Track
from vision.values.appearance import pair_appearance_cost
from vision.values.detection import BALL, KEEPER, LYING, PLAIN_CHANCE, STANDING, Detection, chance_of
from vision.values.occlusion import OcclusionMask

P = PARAMETERS.association
NEVER = math.inf

AnyTrack = TypeVar("AnyTrack", bound=Track)


def distinct(detections: Sequence[Detection], taken: Sequence[Track], t: float) -> list[Detection]:
    """Return the best detection of each piece, leaving out the pieces that are already accounted for."""
    kept: list[Detection] = []
    places = [track.expected(t) for track in taken] if detections else []
    for detection in sorted(detections, key=lambda each: each.sigma / each.chance**2):
        vague = detection.kind in (STANDING, LYING) and chance_of(detection.probabilities, STANDING) < P.vague_chance
        least_mm, place = P.part_of_mm if vague else P.same_piece_mm, detection.place
        if min([math.dist(place, other) for other in places], default=math.inf) > least_mm:
            kept.append(detection)
            places.append(place)
    return kept


def pair(
    tracks: Sequence[AnyTrack], detections: Sequence[Detection], t: float, occlusion: OcclusionMask
) -> dict[AnyTrack, Detection]:
    """Return the assignment of least total cost. The solver runs only when pairings compete."""
    costs = {
        (row, column): cost
        for column, detection in enumerate(detections)
        for row, track in enumerate(tracks)
        if (cost := _cost(track, detection, t, occlusion, tracks)) < P.unpaired_cost
    }
    chosen = [*costs]
    if any(len({*side}) < len(side) for side in zip(*chosen, strict=True)):
        matrix = np.full((len(tracks), len(detections)), P.unpaired_cost)
        matrix[tuple(zip(*costs, strict=True))] = [*costs.values()]
        chosen = [each for each in enumerate(lapjv(matrix, extend_cost=True)[1].tolist()) if each in costs]
    return {tracks[row]: detections[column] for row, column in chosen}


def swapped(track: Track, detection: Detection) -> bool:
    """Return whether a hand has left a figure of another kit in its place, or near enough to have taken its track."""
    if not (track.proven == detection.kind == STANDING and detection.plain):
        return False
    clear, still = track.clear, math.dist(track.place, detection.place) < P.usual_error_mm / 2
    if not (track.resting or (still and math.dist(clear.place, detection.place) < P.set_off_mm)):
        return False
    return (
        pair_appearance_cost(
            clear.appearance, detection.appearance, max(clear.appearance_noise, detection.appearance_noise)
        )
        > P.another_kit_cost
    )


def displaced_by(track: Track, tracks: Sequence[AnyTrack]) -> list[AnyTrack]:
    """Return the figures whose places this one now overlaps. They must have left while it hid their going."""
    if not (track.resting and track.kind == track.proven == STANDING and track.last.plain):
        return []
    older = (k for k in tracks if k.seen and k.resting and k.kind == STANDING and k.measured_at < track.measured_at)
    room_mm = track.best.radius - P.usual_error_mm
    return [k for k in older if math.dist(k.place, track.place) < k.best.radius + room_mm]


def at_hand(detection: Detection, occlusion: OcclusionMask) -> bool:
    """Return whether a detection may be a fingertip or a cuff, which pass for a ball or a fallen figure."""
    doubtful = detection.kind == LYING or chance_of(detection.probabilities, detection.kind) < P.fingertip_chance
    return doubtful and occlusion.overlaps(detection.place)


def _cost(track: Track, detection: Detection, t: float, occlusion: OcclusionMask, tracks: Sequence[Track]) -> float:
    kind = track.kind
    chance, travelled = chance_of(detection.probabilities, kind), math.dist(track.place, detection.place)
    if travelled < P.usual_error_mm and track.resting and detection.chance > P.in_gate_chance:
        return travelled / P.usual_error_mm - math.log(chance + 0.02)  # whatever it is, it has not moved
    if chance < P.in_gate_chance:
        return NEVER
    gap = t - track.seen_at
    top_speed = P.top_ball_mm_s if kind == BALL else P.top_keeper_mm_s if kind == KEEPER else P.top_figure_mm_s
    if travelled > min(P.gate_mm + top_speed * gap, math.inf if track.confirmed else P.unconfirmed_reach_mm):
        return NEVER
    residual, predicted_sigma = travelled, P.usual_error_mm
    if track.moving:
        residual = min(travelled, math.dist(track.expected(t), detection.place))
        predicted_sigma = math.hypot(predicted_sigma, track.predicted_sigma(t), detection.sigma)
    hidden = track.missing_since is None and (not track.seen or occlusion.overlaps(track.place))
    in_gate = residual < P.gate_mm * predicted_sigma / P.usual_error_mm
    # A figure that a finger has just covered may have been flicked, and a blurred one is seldom plain.
    flicked = hidden and kind == STANDING and not (in_gate or occlusion.overlaps(detection.place))
    if not in_gate:
        least_chance = P.flicked_chance if flicked else P.still_hidden_chance if hidden else P.gone_chance
        if chance < least_chance or not _may_have_jumped(track, detection, t, occlusion):
            return NEVER
        if kind != BALL and track.confirmed and _left_to_stitching(detection, travelled, tracks):
            return NEVER
    if track.resting and kind != KEEPER and not flicked and not _shows_departure(track, detection, chance, occlusion):
        return NEVER
    streak = chance >= P.fingertip_chance and gap <= P.streak_s
    if kind == BALL and residual > P.far_ball_mm and not (detection.credible_ball or streak):
        return NEVER
    cost = (
        0.8 * math.log1p((residual / predicted_sigma) ** 2)
        + math.log(predicted_sigma / P.usual_error_mm)
        - math.log(chance)
    )
    cost += P.hidden_cost * hidden + P.unconfirmed_cost * (not track.confirmed)
    appearance = pair_appearance_cost(
        track.appearance, detection.appearance, max(track.appearance_noise, detection.appearance_noise)
    )
    # A ball rolls its pattern round, and a figure that falls shows its underside.
    changeable = kind == KEEPER or (kind == BALL and detection.plain) or (in_gate and kind != detection.kind)
    changeable |= kind == BALL and in_gate
    most = P.changed_appearance_cost if changeable else P.wrong_kit_cost
    return cost + min(max(appearance - P.same_kit_cost, 0) * 1.5, most)


def _may_have_jumped(track: Track, detection: Detection, t: float, occlusion: OcclusionMask) -> bool:
    """Return whether a detection outside the gate can still be this piece. A lost figure is left to stitching."""
    gap = t - track.seen_at
    near = math.dist(track.place, detection.place) < P.set_off_mm
    in_view_till_now = track.seen and (near or track.moving or not track.confirmed)
    if track.kind == BALL:
        in_view_till_now = detection.credible_ball or gap < P.streak_s or not occlusion.overlaps(detection.place)
    if not (in_view_till_now or (track.moving and gap < P.streak_s)):
        return False
    sliding = track.kind in (STANDING, LYING) and track.speed and not occlusion.overlaps(track.place)
    if sliding and math.dist(track.place, detection.place) > P.gate_mm + (2 * track.speed + P.knocked_mm_s) * gap:
        return False  # with no finger there, nothing could have sent it so far
    # Only a fresh blow makes a piece that is already fast go much faster.
    speeds_up = (
        track.speed > P.fast_mm_s and math.dist(track.place, detection.place) > P.gate_mm + 2 * track.speed * gap
    )
    return not (at_hand(detection, occlusion) or (speeds_up and not detection.plain))


def _left_to_stitching(detection: Detection, travelled: float, tracks: Sequence[Track]) -> bool:
    """Return whether a far detection says too little: it is a streak, or is beside the empty place of a lost figure."""
    return travelled > P.set_off_mm and (
        detection.smeared
        or any(
            k.confirmed and k.kind != BALL and math.dist(k.place, detection.place) < P.set_off_mm
            for k in tracks
            if k.missing_since is not None
        )
    )


def _shows_departure(track: Track, detection: Detection, chance: float, occlusion: OcclusionMask) -> bool:
    """Return whether a detection is clear enough to show that a resting piece has moved. A hand raises the bar."""
    if track.kind == BALL:
        return chance > P.fingertip_chance or detection.hidden < P.half_hidden
    if occlusion.overlaps(track.place) or occlusion.overlaps(detection.place):
        return chance > PLAIN_CHANCE and detection.hidden < P.half_hidden
    return chance > P.vague_chance
