"""Decides which lost piece a new track continues. Costs are negative log-odds. One detection cannot say which of
several hidden team-mates it is, but a few give a velocity, which points back to one.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from rules.values.position import FIELD_FIGURES
from vision.parameters import PARAMETERS
from vision.tracking.piece_filter import PieceFilter
from vision.tracking.track import Track
from vision.values.appearance import pair_appearance_cost
from vision.values.detection import BALL, KEEPER, LYING, STANDING
from vision.values.occlusion import OcclusionHistory

P, ASSOCIATION = PARAMETERS.stitching, PARAMETERS.association


class Stitch(NamedTuple):
    lost: PieceFilter
    same_piece: bool  # false when it could as well be a team-mate, so that only the count is kept


def stitch(
    new: PieceFilter, tracks: Sequence[PieceFilter], history: OcclusionHistory, ball: Track | None
) -> Stitch | None:
    lost = [
        track for track in tracks if track.confirmed and not track.seen and track.present_at < new.first_detections[0].t
    ]
    velocities = _first_velocities(new, ball)
    figures = sum(track.confirmed and track.kind in (STANDING, LYING) for track in tracks if track is not new)
    if new.kind != BALL and not velocities and figures < 2 * FIELD_FIGURES:
        lost = [track for track in lost if _may_have_come(track, new, history)]
    ranked = sorted(((_cost(track, new, history, velocities), track) for track in lost), key=lambda each: each[0])
    if not ranked or ranked[0][0] > P.new_piece_cost:
        return None
    (cost, best), *others = ranked
    if not others or others[0][0] - cost > P.ambiguous_cost:
        return Stitch(best, True)
    return Stitch(best, False) if best.missing_since is not None else None


def _may_have_come(lost: PieceFilter, new: PieceFilter, history: OcclusionHistory) -> bool:
    """Return whether a still piece may be a lost one, while some figures have never been seen.

    Far from the lost one's place, it is more likely one of those, unless its own place had been seen empty. And
    something that never plainly stood as a figure may be a goalkeeper or clutter, which goes nowhere.
    """
    place = new.first_detections[0].detection.place
    near = math.dist(place, lost.place) <= P.nudge_mm
    return near or (history.had_shown(place, lost.seen_at) and (lost.has_stood or lost.kind == KEEPER))


def _first_velocities(new: PieceFilter, ball: Track | None) -> list[complex]:
    """Return the velocities with which it may have arrived: as measured, and before any strike on the ball."""
    first, velocities = new.first_detections[0], [new.first_velocity]
    if ball and ball.seen and abs(first.t - ball.left_at) < ASSOCIATION.streak_s:
        struck_at = complex(*ball.place) - ball.velocity * (ball.seen_at - first.t)
        if abs(struck_at - complex(*first.detection.place)) < P.nudge_mm + ball.speed * ASSOCIATION.streak_s / 2:
            velocities.append(new.first_velocity + P.ball_mass_ratio * ball.velocity)
    return [velocity for velocity in velocities if abs(velocity) > P.sliding_mm_s]


def _cost(lost: PieceFilter, new: PieceFilter, history: OcclusionHistory, velocities: list[complex]) -> float:
    figures = lost.kind in (STANDING, LYING) and new.kind in (STANDING, LYING)
    if not (figures or lost.kind == new.kind) or lost.chance < PARAMETERS.tracking.new_piece_chance:
        return math.inf
    first, hidden = new.first_detections[0], lost.missing_since is None
    start, last_place = complex(*first.detection.place), complex(*lost.place)
    distance = abs(start - last_place)
    if lost.kind == BALL:  # there is one in play, so only a hand that may still cover it counts against this
        return P.hidden_cost if not hidden or velocities or new.was_credible_ball else math.inf
    if hidden and distance > P.nudge_mm and not history.had_shown(first.detection.place, lost.seen_at):
        return math.inf  # more likely a piece that has been under a hand, or out of frame, from the start
    far = math.log1p((distance / P.nudge_mm) ** 2)
    if velocities:  # it has been flicked, most likely from a place on its line, and just after it was covered
        off_line = min(_off_line(start - last_place, each) for each in velocities)
        cost = P.flick_distance_weight * far + min(off_line, P.deflected_cost + P.flick_distance_weight * far)
        cost += min(math.log1p((first.t - lost.present_at) / P.lately_s), P.hidden_cost)
    else:
        cost = P.hidden_cost + P.hidden_distance_weight * far if hidden else P.gone_distance_weight * far
    if distance > ASSOCIATION.gate_mm + ASSOCIATION.top_figure_mm_s * (first.t - lost.present_at):
        return math.inf
    if lost.kind != KEEPER:
        appearance_noise = max(lost.appearance_noise, new.appearance_noise) * (
            1 if lost.kind == new.kind else P.fallen_noise
        )
        cost += max(
            pair_appearance_cost(lost.appearance, new.appearance, appearance_noise) - ASSOCIATION.same_kit_cost, 0
        )
    return cost


def _off_line(way: complex, velocity: complex) -> float:
    behind = way / (velocity / abs(velocity))
    sigma = math.hypot(P.aside_mm, P.heading_rad * abs(way))
    return (behind.imag / sigma) ** 2 / 2 if behind.real > -P.aside_mm else math.inf
