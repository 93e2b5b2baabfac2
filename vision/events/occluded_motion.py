"""Reports a piece that goes out of sight while it moves, since what it meets meanwhile may leave no other sign."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rules.values.facts import NearMiss, Occluded
from rules.values.position import Position
from vision.events.close_passes import Piece
from vision.events.figures import FigureMotion
from vision.events.slides import heads_for
from vision.events.trajectory import TrackSample, Trajectory, outline_at
from vision.parameters import PARAMETERS

P = PARAMETERS.events


class OccludedMotionDetector:
    def __init__(self) -> None:
        self._latest: dict[Piece, tuple[TrackSample, TrackSample]] = {}  # the last two samples of each moving piece
        self._reported_at: dict[Piece, float] = {}

    def observe(self, piece: Piece, path: Trajectory, free: bool) -> None:
        """Take a piece's new sample. `free`: it rolls or slides, and is in no hand."""
        before, last = path.samples[max(len(path.samples) - 2, 0)], path.samples[-1]
        self._reported_at.pop(piece, None)
        if free and not last.resting and last.moved_from(before):
            self._latest[piece] = before, last
        else:
            self._latest.pop(piece, None)

    def facts(self, position: Position, interval_s: float) -> list[Occluded]:
        """Return a fact for each piece that is newly lost. The ball's is repeated, since hands come and go."""
        t, facts = position.t, []
        for piece, (before, last) in [*self._latest.items()]:
            lost_s = t - last.t
            if lost_s < max(P.occluded_s, P.occluded_frames * interval_s) or _in_sight(position, piece):
                continue
            if piece not in self._reported_at or t - self._reported_at[piece] > P.occluded_again_s:
                velocity = (last.place - before.place) / max(last.t - before.t, interval_s)
                place = outline_at(last.place + velocity * lost_s, last.outline)
                facts.append(Occluded(t=t - P.lag_s, place=place, seen=False, figure=piece, position=position))
                self._reported_at[piece] = t
            if piece is not None or lost_s > P.longest_hold_s:
                del self._latest[piece]
        return facts


def near_misses(lost: Occluded, figures: Mapping[int, FigureMotion]) -> Iterator[NearMiss]:
    """Yield a near miss with each figure that lay ahead of a sliding figure as it went from sight."""
    if lost.figure is None or lost.figure not in figures:
        return
    slide, chance = figures[lost.figure].path.samples, PARAMETERS.close_passes.suggested_chance
    for number, other in figures.items():
        last = other.path.samples[-1]
        if number != lost.figure and not other.figure.parked and heads_for(slide, last.place):
            yield NearMiss(
                t=lost.t, place=last.outline, seen=False, probability=chance, figure=lost.figure, other=number
            )


def _in_sight(position: Position, piece: Piece) -> bool:
    """Return whether the piece is in view. A slow one is not measured in every frame."""
    if piece is None:
        return position.ball is not None and position.ball.seen
    return any(figure.id == piece and figure.seen for figure in position.figures)
