"""Finds, among the stills that led up to a call, the one that it rests on, and the measurement in it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.values.calls import Call, Kind, Query
from rules.values.judgement import Judgement, Verdict
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.verdict_text import DescribedVerdict, Question, finding

SLACK_S = 0.05  # between the time of a call, which is worked out, and those of the frames
NEAR_ENOUGH_S = 0.5  # a still from further off than this, while things moved, does not show the call
LONGEST_MOVE_S = 6.0
BETWEEN_FRAMES = "No frame shows it wholly across: this rests on the ball's path between frames"


@dataclass(frozen=True)
class Strike:
    """The table just before the ball was played."""

    t: float
    near: AssessedFrame | None
    wide: AssessedFrame | None


@dataclass(frozen=True)
class CallBasis:
    t: float  # of the moment to show
    since_s: float  # when the move began
    near: AssessedFrame | None  # for the magnified view
    wide: AssessedFrame | None
    finding: DescribedVerdict | None = None
    notes: tuple[str, ...] = ()


def strike_at(t: float, album: FrameHistory) -> Strike:
    near, wide = (
        next((still for still in reversed(stills) if still.t < t), None) for stills in (album.near, album.wide)
    )
    return Strike(t, near, wide)


def grounds_of(call: Call, album: FrameHistory, strikes: Iterable[Strike]) -> CallBasis:
    strike = max((s for s in strikes if -SLACK_S <= call.t - s.t < LONGEST_MOVE_S), key=lambda s: s.t, default=None)
    since_s = strike.t if strike and not call.period else call.t
    if call.kind is Kind.OFFSIDE and (offside := _offside(call, album, strike)):
        return offside
    if call.kind not in (Kind.SHOOTABLE, Kind.GOAL, Kind.NO_GOAL, Kind.OUT) or call.query is Query.NO_GOAL_SEEN:
        found = finding(Question.OFFSIDE, call.judgement) if call.kind is Kind.OFFSIDE and call.judgement else None
        near = None if found else _nearest(album.near, call.t)
        return CallBasis(call.t, since_s, near, _nearest(album.wide, call.t), found)

    question = {Kind.SHOOTABLE: Question.SHOOTABLE, Kind.OUT: Question.OUT}.get(call.kind, Question.IN_GOAL)
    after = [still for still in album.near if call.t - SLACK_S <= still.t <= call.t + LONGEST_MOVE_S]
    if call.kind is Kind.SHOOTABLE:  # the first that shows it, with the line still in view; or else where it stopped
        after = [still for still in after if still.assessment.shootable.verdict is Verdict.YES][:1] or after[-1:]
    near = max(after, key=lambda still: _margin(_asked(still, question)), default=None)
    found, notes = finding(question, _asked(near, question)) if near else None, list[str]()
    if found and found.judgement.verdict is not Verdict.YES and question is not Question.SHOOTABLE:
        found, notes = (found, []) if call.query else (None, [BETWEEN_FRAMES])
    if question is Question.IN_GOAL and strike and strike.near and call.rule != "7.3.1":  # an own goal needs no shot
        shot = finding(Question.SHOOTABLE, call.judgement or strike.near.assessment.shootable)
        in_question = call.kind is Kind.NO_GOAL or call.query is Query.SHOT
        if in_question and shot.judgement.verdict in (Verdict.NO, Verdict.CLOSE):
            near, found = strike.near, shot
            notes = ["That is the ball as it was shot" if shot.detail else "It was shot from the other half"]
        elif shot.judgement.verdict is Verdict.YES:
            notes.append(f"Shot from {shot.detail[0].lower()}{shot.detail[1:]}")
    t = near.t if near and near.t >= call.t else call.t
    # A shot moves 200 mm in the time between two whole stills, so the nearest may show it well short of the line.
    later = [still for still in album.wide if still.t >= call.t or call.kind is Kind.SHOOTABLE]  # before a shot
    across = [still for still in later if _asked(still, question).verdict is Verdict.YES]
    wide = _nearest(across, t) or _nearest(later, t) or _nearest(album.wide, t)
    return CallBasis(t, since_s, near, wide, found, tuple(notes))


def _offside(call: Call, album: FrameHistory, strike: Strike | None) -> CallBasis | None:
    """Offside is judged as the ball is played, or else as the figure is flicked: the latest still that shows it."""
    earlier = [still for still in reversed(album.wide) if still.t <= call.t]
    for still in [strike.wide, *earlier] if strike and strike.wide else earlier:
        figure = next((figure for figure in still.assessment.position.figures if figure.id == call.figure), None)
        if figure and still.assessment.offside[figure.id].verdict in (Verdict.YES, Verdict.CLOSE):
            found = finding(Question.OFFSIDE, call.judgement or still.assessment.offside[figure.id], figure)
            return CallBasis(call.t, min(strike.t if strike else call.t, call.t), still, still, found)
    return None


def _asked(still: AssessedFrame, question: Question) -> Judgement:
    judged = still.assessment
    return {Question.SHOOTABLE: judged.shootable, Question.IN_GOAL: judged.in_goal}.get(question, judged.out)


def _margin(judgement: Judgement) -> float:
    return -math.inf if judgement.margin_mm is None else judgement.margin_mm


def _nearest(stills: Sequence[AssessedFrame], t: float) -> AssessedFrame | None:
    """A still holds until the next, so any earlier one will do; but if the earlier ones are gone, only a near one."""
    nearest = min(stills, key=lambda still: abs(still.t - t), default=None)
    return nearest if nearest and (stills[0].t <= t or nearest.t - t < NEAR_ENOUGH_S) else None
