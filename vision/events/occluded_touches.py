"""Works out who struck the ball under an arm, from where the figures stand once the arm has lifted."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

from rules.values.facts import Fact, Touch
from rules.values.position import Outline, Position, Role
from vision.events.figures import FigureMotion, PositionAt
from vision.events.trajectory import from_segment
from vision.parameters import PARAMETERS

P = PARAMETERS.collisions


class OccludedTouchResolver:
    def __init__(self, touch: Touch, now: Position, emerged: Outline) -> None:
        self._watched = touch.seen  # the ball was, whoever struck it
        self._started_at, self._emerged = now.t, emerged
        hidden = {figure.id for figure in (*touch.position.figures, *now.figures) if not figure.seen}
        self._candidates = {
            figure.id: figure.outline
            for figure in touch.position.figures
            if figure.id in hidden
            and figure.role is not Role.KEEPER
            and _apart(figure.outline, touch.place) < P.longest_flick_mm
        }
        self._near = [
            number for number, place in self._candidates.items() if _apart(place, touch.place) < P.candidate_mm
        ]
        ball = _point(touch.place)
        self._behind = [
            n
            for n, place in self._candidates.items()
            if ((_point(emerged) - ball) / (ball - _point(place) or 1)).real > 0
        ]
        self.touch = replace(touch, seen=False, figure=self._behind[0] if len(self._behind) == 1 else None)

    def resolve(self, now: Position, motions: Mapping[int, FigureMotion], position_at: PositionAt) -> list[Fact] | None:
        """Return the touch with whatever has been learnt of it, or None while it is worth waiting."""
        shown = {f.id: f.outline for f in now.figures if f.seen and f.id in self._candidates and f.id in motions}
        touch, ball = self.touch, _point(self.touch.place)
        if self._watched and len(new_tracks := self._new_tracks(now, motions)) == 1:
            return [
                *motions[new_tracks[0]].struck(touch.t, position_at),
                replace(touch, figure=new_tracks[0], seen=True),
            ]
        moved = {n: (self._candidates[n], new) for n, new in shown.items() if _moved(self._candidates[n], new)}
        strikers = [
            number
            for number, (old, new) in moved.items()
            if from_segment(ball, _point(old), _point(new)) < touch.place.radius + old.radius + P.strike_mm
            and number in self._behind
            and ((ball - _point(old)) / (_point(new) - _point(old))).real > 0
        ]
        settled = len(shown) == len(self._candidates) or (strikers and (self._watched or shown.keys() >= {*self._near}))
        if not settled and now.t - self._started_at < P.patience_s:
            return None
        left = [number for number in self._behind if number in moved or number not in shown]
        if not strikers and self._watched and len(left) == 1 and left[0] in moved and _came_up(*moved[left[0]], touch):
            strikers = left  # it has glanced off the ball, or off a figure beside it
        if len(strikers) != 1:
            return [replace(touch, figure=left[0] if len(left) == 1 else None)]
        flick = motions[strikers[0]].struck(touch.t, position_at)
        facts = [*flick, replace(touch, figure=strikers[0], seen=self._watched)]
        for number, (old, _) in () if self._watched else moved.items():
            gap = from_segment(_point(old), ball, _point(self._emerged)) - touch.place.radius - old.radius
            if number != strikers[0] and gap < P.deflection_mm:
                motions[number].knocked()
                place = replace(touch.place, x=old.x, y=old.y, sigma=old.radius + touch.place.radius)
                facts.append(replace(touch, t=touch.t + 1e-3, place=place, figure=number, struck=False))
        return facts

    def _new_tracks(self, now: Position, motions: Mapping[int, FigureMotion]) -> list[int]:
        """Return the figures with no known past that were first seen just behind the ball as it set off."""
        touch, ball = self.touch, _point(self.touch.place)
        known = {figure.id for figure in touch.position.figures}
        firsts = {f.id: motions[f.id].path.samples[0] for f in now.figures if f.id not in known and f.id in motions}
        return [
            number
            for number, first in firsts.items()
            if abs(first.t - touch.t) < P.emerging_s
            and abs(first.place - ball) < touch.place.radius + first.outline.radius + P.strike_mm
            and ((_point(self._emerged) - ball) / (ball - first.place or 1)).real > 0
        ]


def _came_up(old: Outline, new: Outline, touch: Touch) -> bool:
    """Return whether a figure has gone far enough, and the right way, to have been at the ball."""
    way = (_point(new) - _point(old)) / (_point(touch.place) - _point(old))
    return way.real > 1 and _apart(new, touch.place) < P.candidate_mm


def _point(outline: Outline) -> complex:
    return complex(outline.x, outline.y)


def _apart(one: Outline, other: Outline) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def _moved(old: Outline, new: Outline) -> bool:
    return _apart(old, new) > PARAMETERS.handling.least_move_mm + 2 * math.hypot(old.sigma, new.sigma)
