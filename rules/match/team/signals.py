"""The signals that keep a team match's tables in step. Each states the whole target, so a missed one does no harm."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from rules.match.flow.periods import next_period
from rules.match.flow.state import MatchState, Stage
from rules.match.fold import fold
from rules.match.team.game import TABLES
from rules.match.team.tie import DecidedBy, Tie, TieStage, goal_key
from rules.values import events as e
from rules.values.calls import Card, Period, Restart
from rules.values.position import Team
from rules.values.refusals import Reason, Refused, require

LATE_S = 2.0  # players follow the referees' voices, so a clock that gets the signal later than this is corrected
STALE_S = 15.0  # a table that missed the start of a half by more may have been granted a delay (3.1.2)


class Whistle(StrEnum):
    START = "start"
    PAUSE = "pause"
    RESUME = "resume"
    END = "end"


@dataclass(frozen=True)
class Signal:
    whistle: Whistle
    period: Period | None = None  # the period that the tables should be in
    home_kicks_off: tuple[int, ...] = ()  # the tables on which home kicks off; away does on the rest
    only: int | None = None  # the one table that it is for
    final: bool = False  # a goal or a red card has stopped the match
    reopen: bool = False  # sudden death was ended, and goes on after all
    set_aside: tuple[str, ...] = ()  # keys of the goals that are cancelled


def sudden_death(tie: Tie, tables: Collection[int], home_kicks_off: Collection[int]) -> Signal:
    """Return the signal that starts sudden death. Each team kicks off on two tables (3.4.3), named or not."""
    require(tie.stage is TieStage.SUDDEN_DEATH_DUE, Reason.NOT_NEXT)
    chosen = set(home_kicks_off)
    require(len(chosen) in (0, TABLES // 2) and chosen <= set(tables), Reason.OUT_OF_RANGE)
    return Signal(Whistle.START, Period.SUDDEN_DEATH, tuple(sorted(chosen)))


def shoot_out(tie: Tie, tables: Collection[int], table: int) -> Signal:
    require(tie.stage is TieStage.SHOOT_OUT_DUE, Reason.NOT_NEXT)
    require(table in tables, Reason.OUT_OF_RANGE)
    return Signal(Whistle.START, Period.SHOOT_OUT, only=table)


def pause_or_resume(tie: Tie, last: Signal | None, whistle: Whistle) -> Signal:
    """Return the signal that pauses or resumes all four tables (3.4.2)."""
    require(tie.stage in (TieStage.HALVES, TieStage.SUDDEN_DEATH), Reason.NOT_IN_PLAY)
    return _following(tie, last, whistle)


def signal_due(tie: Tie, last: Signal | None, playing_on: bool = False) -> Signal | None:
    """Return the signal that the state of the team match calls for, unless it was the last one given.

    `playing_on` means that a table obeyed the last signal but is in sudden death again, as when its goal is undone.
    """
    stopped = last is not None and last.final
    if tie.how is DecidedBy.RED_CARD or tie.stage is TieStage.TWO_RED_CARDS:
        return None if stopped else replace(_following(tie, last, Whistle.PAUSE), final=True)
    if tie.golden_goals:
        return None if stopped and not playing_on else replace(_following(tie, last, Whistle.END), final=True)
    if stopped:  # what stopped the match was undone or set aside, so the tables wait to resume together
        return _following(tie, last, Whistle.PAUSE)
    if tie.stage is TieStage.SUDDEN_DEATH and not (last and last.period is Period.SUDDEN_DEATH):
        return Signal(Whistle.START, Period.SUDDEN_DEATH)  # a referee has started it on one table
    return None


def _following(tie: Tie, last: Signal | None, whistle: Whistle) -> Signal:
    cut_short = tie.stage is TieStage.SHOOT_OUT_DUE and last is not None and last.whistle is Whistle.END
    if tie.stage is not TieStage.SUDDEN_DEATH and not tie.golden_goals and not cut_short:
        return Signal(whistle)
    reopen = last is not None and (last.reopen or last.whistle is Whistle.END)
    kick_offs = last.home_kicks_off if last else ()
    return Signal(whistle, Period.SUDDEN_DEATH, kick_offs, reopen=reopen, set_aside=tuple(sorted(tie.set_aside)))


def suspended(match: MatchState) -> bool:
    return match.stoppage is not None and match.stoppage.suspended


def requested_whistle(match: MatchState, was_suspended: bool) -> Whistle | None:
    """Return the pause or resume that this table's referee has made since the last signal, for the rest (3.4.2)."""
    if match.stage is not Stage.PLAYING or suspended(match) == was_suspended:
        return None
    return Whistle.RESUME if was_suspended else Whistle.PAUSE


def halted_at(match: MatchState) -> float | None:
    """Return the time played, if this table's own goal or red card has stopped all four tables."""
    won = any(goal.counted and goal.period is Period.SUDDEN_DEATH for goal in match.goals)
    halted = won or any(booking.card is Card.RED for booking in match.bookings)
    return match.clock.played_s if halted and match.terms.for_a_team else None


def decisions_after_undo(match: MatchState, halted_s: float) -> list[e.Event]:
    """Return the decisions that put the clock back and pause it after such a goal or card is undone (3.4.2).

    The undo alone would run the clock on, although nobody has played since.
    """
    if halted_at(match) is not None or (match.stage is not Stage.PLAYING and match.clock.played_s <= halted_s):
        return []
    taken: list[e.Event] = []
    for event in (e.SetClock(match.now, halted_s), e.Stop(match.now, suspend=True)):
        with suppress(Refused):
            match, _ = fold(match, event)
            taken.append(event)
    return taken


def decisions_for_signal(match: MatchState, table: int, signal: Signal, t: float, age_s: float | None) -> list[e.Event]:
    """The decisions that bring one table into line with a signal given `age_s` ago, if that is known."""
    taken: list[e.Event] = []
    late_s = age_s if age_s and age_s > LATE_S else 0.0
    # What the referee has done to the clock since the signal was given is newer than the signal.
    touched = match.stoppage.t if match.stoppage else match.clock.since
    overtaken = bool(late_s) and touched is not None and touched > t - late_s

    def take(event: e.Event) -> bool:
        nonlocal match
        with suppress(Refused):
            match, _ = fold(match, event)
            taken.append(event)
            return True
        return False

    if signal.only not in (None, table):
        return []
    if signal.period and _should_start(match, signal.period, age_s):
        if signal.home_kicks_off:
            take(e.Toss(t, Team.HOME if table in signal.home_kicks_off else Team.AWAY))
        if take(e.StartPeriod(t, signal.period)) and late_s and signal.whistle is Whistle.START:
            take(e.SetClock(t, late_s))
    for goal in match.goals:  # 3.4.5
        if goal_key(table, goal.call.id) in signal.set_aside and goal.call.team and take(e.Dismiss(t, goal.call.id)):
            take(e.AwardRestart(t, Restart.KICK_OFF, goal.call.team.opponent))
            late_s = 0.0
    ended = match.period is Period.SUDDEN_DEATH and match.stage is not Stage.PLAYING
    if signal.reopen and ended and signal.whistle is not Whistle.END:
        take(e.SetClock(t, match.clock.played_s))
        late_s = 0.0
    if signal.whistle is Whistle.PAUSE:
        running = match.clock.since is not None
        if take(e.Stop(t, suspend=True)) and running and late_s and not overtaken:
            take(e.SetClock(t, max(match.clock.played_s - late_s, 0.0)))
    elif signal.whistle is Whistle.RESUME:
        if suspended(match) and not overtaken and take(e.Play(t)) and late_s:
            take(e.SetClock(t, match.clock.played_s + late_s))
    elif signal.whistle is Whistle.END and match.period is Period.SUDDEN_DEATH and match.stage is Stage.PLAYING:
        take(e.EndPeriod(t))
    return taken


def _should_start(match: MatchState, period: Period, age_s: float | None) -> bool:
    if match.stage is Stage.PLAYING or match.period is period:
        return False
    if period in (Period.SUDDEN_DEATH, Period.SHOOT_OUT):
        return match.period in (Period.SECOND_HALF, Period.SUDDEN_DEATH)
    return next_period(match) is period and age_s is not None and age_s <= STALE_S
