"""Puts contacts in order when they fall between the same two frames, where their times alone cannot."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from rules.values.copying import replace
from rules.values.facts import Contact, Fact, Touch
from vision.events.figures import FigureMotion
from vision.events.trajectory import Trajectory
from vision.parameters import PARAMETERS

P = PARAMETERS.collisions
STEP_S = 5e-4  # by which a fact is put after another


def in_causal_order(
    facts: Sequence[Fact], reported: Sequence[Touch], ball: Trajectory, figures: Mapping[int, FigureMotion]
) -> list[Fact]:
    """Return the facts with each touch once, and with what a stroke led to timed after that stroke."""
    touches = sorted((fact for fact in facts if isinstance(fact, Touch)), key=_weight, reverse=True)
    repeats = [
        each for n, each in enumerate(touches) if any(_same(each, better) for better in (*reported, *touches[:n]))
    ]
    kept = [fact for fact in facts if not any(fact is each for each in repeats)]
    for stroke in (fact for fact in [*kept] if isinstance(fact, Touch) and fact.struck and fact.figure in figures):
        kept = [_timed(fact, stroke, ball, figures) if fact is not stroke else fact for fact in kept]
    return kept


def unsure_if_rattled(touch: Touch, last: Touch) -> Touch:
    """Mark a touch as unsure if it closely follows another figure's: a ball can rebound faster than frames show."""
    if last.figure == touch.figure:
        return touch
    trapped = math.dist((last.place.x, last.place.y), (touch.place.x, touch.place.y)) < P.rebound_mm
    rattles = abs(touch.t - last.t) < (PARAMETERS.smoothing.watched_s if trapped else P.unordered_s)
    return replace(touch, seen=False, probability=min(touch.probability, 0.5)) if rattles else touch


def _weight(touch: Touch) -> tuple[bool, bool, float]:
    return touch.figure is not None, touch.seen, touch.probability


def _same(touch: Touch, better: Touch) -> bool:
    unnamed_stroke = touch.figure is None and touch.struck and better.struck
    return abs(touch.t - better.t) < P.same_touch_s and (touch.figure == better.figure or unnamed_stroke)


def _timed(fact: Fact, stroke: Touch, ball: Trajectory, figures: Mapping[int, FigureMotion]) -> Fact:
    if abs(fact.t - stroke.t) > P.simultaneous_s or not ball.samples:
        return fact
    earlier = min(fact.t, stroke.t) - P.simultaneous_s / 2
    if ball.travel(earlier - P.simultaneous_s, earlier) > P.slow_ball_mm_s * P.simultaneous_s:
        return fact
    if isinstance(fact, Touch) and not fact.struck and fact.t <= stroke.t:  # so slow a ball knocks nothing by itself
        return replace(fact, t=stroke.t + STEP_S)
    if isinstance(fact, Contact) and fact.other == stroke.figure and fact.t >= stroke.t:
        driven = not figures[fact.other].path.travel(earlier - P.simultaneous_s, earlier)  # from rest, into the ball
        return replace(fact, t=stroke.t - STEP_S) if driven else fact
    if isinstance(fact, Contact) and fact.figure == stroke.figure and fact.other in figures:
        start = figures[fact.figure].path.between(earlier, earlier)[0]
        at_ball = _striker_place(stroke, ball, start.outline.radius)
        at_figure = _striker_place(fact, figures[fact.other].path, start.outline.radius)
        if at_ball is not None and at_figure is not None:
            ball_first = abs(at_ball - start.place) < abs(at_figure - start.place)
            if ball_first != (stroke.t < fact.t):
                return replace(fact, t=stroke.t + (STEP_S if ball_first else -STEP_S))
    return fact


def _striker_place(fact: Fact, struck: Trajectory, radius: float) -> complex | None:
    """Return where the striker was as it met a piece, which sets off along the line between their centres."""
    place = complex(fact.place.x, fact.place.y)
    ways = (sample.place - place for sample in struck.samples if sample.t > fact.t)
    way = next((way for way in ways if abs(way) > P.rebound_mm), None)
    return None if way is None else place - (radius + fact.place.radius) * way / abs(way)
