"""Finds, among the frames that led up to a call, the one that it rests on, and the measurement in it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rules.values.calls import OWN_GOAL, Call, Kind, Query
from rules.values.ends import EndsFrom
from rules.values.judgement import RULED_OUT, Judgement, Verdict
from service.reports.frame_history import AssessedFrame, FrameHistory
from service.reports.verdict_text import DescribedVerdict, Question, describe_verdict

SLACK_S = 0.05  # between the time of a call, which is worked out, and those of the frames
NEAR_ENOUGH_S = 0.5  # a frame from further off than this, while things moved, does not show the call
LONGEST_MOVE_S = 6.0


class Note(StrEnum):
    """A remark on a call's measurement."""

    BETWEEN_FRAMES = "between_frames"  # no frame shows the ball wholly across
    AS_SHOT = "as_shot"  # the measurement is of the ball as it was shot
    OTHER_HALF = "other_half"  # it was shot from there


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
    notes: tuple[Note, ...] = ()
    shot: Judgement | None = None  # for a ball in the goal: how shootable it was, at that goal, when it was struck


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
    found, notes = describe_verdict(question, _judgement_of(near, question)) if near else None, list[Note]()
    if found and found.judgement.verdict is not Verdict.YES and question is not Question.SHOOTABLE:
        found, notes = (found, []) if call.query else (None, [Note.BETWEEN_FRAMES])
    shot = _shot(call, strike.near) if question is Question.IN_GOAL and strike and strike.near else None
    # An own goal needs no shot. But if the ends are only a guess, it may be the other team's irregular one.
    guessed = strike and strike.near and strike.near.assessment.ends.source is EndsFrom.GUESSED
    in_question = call.kind is Kind.NO_GOAL or call.query is Query.SHOT or (call.rule == OWN_GOAL and guessed)
    if in_question and strike and shot and shot.verdict in (Verdict.NO, Verdict.CLOSE):
        near, found = strike.near, describe_verdict(Question.SHOOTABLE, shot)
        notes = [Note.AS_SHOT if found.detail else Note.OTHER_HALF]
    t = near.t if near and near.t >= call.t else call.t
    # A shot moves 200 mm in the time between two whole frames, so the nearest may show it well short of the line.
    later = [
        assessed for assessed in history.wide if assessed.t >= call.t or call.kind is Kind.SHOOTABLE
    ]  # before a shot
    across = [assessed for assessed in later if _judgement_of(assessed, question).verdict is Verdict.YES]
    wide = _nearest(across, t) or _nearest(later, t) or _nearest(history.wide, t)
    return CallBasis(t, since_s, near, wide, found, tuple(notes), shot)


def _shot(call: Call, struck: AssessedFrame) -> Judgement:
    ball = struck.assessment.position.ball
    in_other_half = ball is not None and ball.outline.x * call.place.x < 0
    return call.judgement or (RULED_OUT if in_other_half else struck.assessment.shootable)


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
