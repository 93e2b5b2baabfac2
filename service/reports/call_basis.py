"""Finds, among the frames that led up to a call, the one that it rests on, and the measurement in it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.values.calls import Call, Kind, Query
from rules.values.judgement import Judgement, Verdict
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.verdict_text import DescribedVerdict, Question, describe_verdict

SLACK_S = 0.05  # between the time of a call, which is worked out, and those of the frames
NEAR_ENOUGH_S = 0.5  # a frame from further off than this, while things moved, does not show the call
LONGEST_MOVE_S = 6.0
BETWEEN_FRAMES = "No frame shows it wholly across: this rests on the ball's path between frames"


@dataclass(frozen=True)
class FramesBeforeStrike:
    """The last frames before the ball was played: the crop round the ball, and the whole picture."""

    t: float
    near: AssessedFrame | None
    wide: AssessedFrame | None


@dataclass(frozen=True)
class CallBasis:
    """The frames that show a call, and the measurement that it rests on."""

    t: float  # of the moment to show
    since_s: float  # when the move began
    near: AssessedFrame | None  # for the magnified view
    wide: AssessedFrame | None
    finding: DescribedVerdict | None = None
    notes: tuple[str, ...] = ()


def frames_before_strike(t: float, history: FrameHistory) -> FramesBeforeStrike:
    near, wide = (
        next((assessed for assessed in reversed(frames) if assessed.t < t), None)
        for frames in (history.near, history.wide)
    )
    return FramesBeforeStrike(t, near, wide)


def call_basis(call: Call, history: FrameHistory, strikes: Iterable[FramesBeforeStrike]) -> CallBasis:
    strike = max((s for s in strikes if -SLACK_S <= call.t - s.t < LONGEST_MOVE_S), key=lambda s: s.t, default=None)
    since_s = strike.t if strike and not call.period else call.t
    if call.kind is Kind.OFFSIDE and (offside := _offside(call, history, strike)):
        return offside
    if call.kind not in (Kind.SHOOTABLE, Kind.GOAL, Kind.NO_GOAL, Kind.OUT) or call.query is Query.NO_GOAL_SEEN:
        found = (
            describe_verdict(Question.OFFSIDE, call.judgement) if call.kind is Kind.OFFSIDE and call.judgement else None
        )
        near = None if found else _nearest(history.near, call.t)
        return CallBasis(call.t, since_s, near, _nearest(history.wide, call.t), found)

    question = {Kind.SHOOTABLE: Question.SHOOTABLE, Kind.OUT: Question.OUT}.get(call.kind, Question.IN_GOAL)
    after = [assessed for assessed in history.near if call.t - SLACK_S <= assessed.t <= call.t + LONGEST_MOVE_S]
    if call.kind is Kind.SHOOTABLE:  # the first that shows it, with the line still in view; or else where it stopped
        after = [assessed for assessed in after if assessed.assessment.shootable.verdict is Verdict.YES][:1] or after[
            -1:
        ]
    near = max(after, key=lambda assessed: _margin(_judgement_of(assessed, question)), default=None)
    found, notes = describe_verdict(question, _judgement_of(near, question)) if near else None, list[str]()
    if found and found.judgement.verdict is not Verdict.YES and question is not Question.SHOOTABLE:
        found, notes = (found, []) if call.query else (None, [BETWEEN_FRAMES])
    if question is Question.IN_GOAL and strike and strike.near and call.rule != "7.3.1":  # an own goal needs no shot
        shot = describe_verdict(Question.SHOOTABLE, call.judgement or strike.near.assessment.shootable)
        in_question = call.kind is Kind.NO_GOAL or call.query is Query.SHOT
        if in_question and shot.judgement.verdict in (Verdict.NO, Verdict.CLOSE):
            near, found = strike.near, shot
            notes = ["That is the ball as it was shot" if shot.detail else "It was shot from the other half"]
        elif shot.judgement.verdict is Verdict.YES:
            notes.append(f"Shot from {shot.detail[0].lower()}{shot.detail[1:]}")
    t = near.t if near and near.t >= call.t else call.t
    # A shot moves 200 mm in the time between two whole frames, so the nearest may show it well short of the line.
    later = [
        assessed for assessed in history.wide if assessed.t >= call.t or call.kind is Kind.SHOOTABLE
    ]  # before a shot
    across = [assessed for assessed in later if _judgement_of(assessed, question).verdict is Verdict.YES]
    wide = _nearest(across, t) or _nearest(later, t) or _nearest(history.wide, t)
    return CallBasis(t, since_s, near, wide, found, tuple(notes))


def _offside(call: Call, history: FrameHistory, strike: FramesBeforeStrike | None) -> CallBasis | None:
    """Return the latest frame that shows the offside: as the ball is played, or else as the figure is flicked."""
    earlier = [assessed for assessed in reversed(history.wide) if assessed.t <= call.t]
    for assessed in [strike.wide, *earlier] if strike and strike.wide else earlier:
        figure = next((figure for figure in assessed.assessment.position.figures if figure.id == call.figure), None)
        if figure and assessed.assessment.offside[figure.id].verdict in (Verdict.YES, Verdict.CLOSE):
            found = describe_verdict(Question.OFFSIDE, call.judgement or assessed.assessment.offside[figure.id], figure)
            return CallBasis(call.t, min(strike.t if strike else call.t, call.t), assessed, assessed, found)
    return None


def _judgement_of(assessed: AssessedFrame, question: Question) -> Judgement:
    judged = assessed.assessment
    return {Question.SHOOTABLE: judged.shootable, Question.IN_GOAL: judged.in_goal}.get(question, judged.out)


def _margin(judgement: Judgement) -> float:
    return -math.inf if judgement.margin_mm is None else judgement.margin_mm


def _nearest(frames: Sequence[AssessedFrame], t: float) -> AssessedFrame | None:
    """Return the frame nearest to `t`.

    Frames are kept only when something changes, so any earlier one will do. If the earlier ones have been dropped, a
    later one must be close in time.
    """
    nearest = min(frames, key=lambda assessed: abs(assessed.t - t), default=None)
    return nearest if nearest and (frames[0].t <= t or nearest.t - t < NEAR_ENOUGH_S) else None
