"""Figures that may not play the ball next: a restart's taker, and one that was flicked back onside."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, undo_flick, undo_stroke
from rules.match.state import Deflection, Lock, PlayState, Run, Stroke
from rules.restarts import PROCEDURES
from rules.values.calls import Query
from rules.values.copying import replace

RETURNED = "12.5.11"  # this lock ends only when a team-mate plays the ball; a taker's ends with any touch


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Call a locked figure that plays the ball, and lock the taker if this stroke is a restart."""
    spell, before = state.spell, stroke.spell_before
    state = _after_a_possible_restart(state, stroke)
    if state.released or (before and before.locks):
        state = _after_a_release(state, stroke)
    if spell is None or not (spell.locks or stroke.took):
        return state
    broken = next((lock for lock in spell.locks if lock.figure == stroke.figure), None)
    if broken and stroke.doubtful:
        return state
    locks: tuple[Lock, ...] = ()
    if stroke.took and stroke.figure is not None and not stroke.by_keeper:
        locks = (Lock(stroke.figure, PROCEDURES[stroke.took.restart].lock_rule, stroke.took.sure),)
        state = replace(state, released=(stroke.figure,))  # a back may undo whatever releases it
    state = replace(state, spell=replace(spell, locks=locks))
    if broken is None:
        return state
    identified = stroke.run is None or stroke.run.seen  # a figure that set off unseen may be a team-mate
    query = Query.SET_PIECE if not broken.sure else None if spell.sure and identified else Query.CONTACT
    breach = Breach(stroke.t, broken.rule, spell.team, stroke.balls[0], stroke.figure, query, undo_stroke(stroke))
    return charge(state, context, breach)


def _after_a_possible_restart(state: PlayState, stroke: Stroke) -> PlayState:
    """Remember the figure if this stroke may be a restart that was given aloud, and note if it is played again."""
    if stroke.figure is not None and stroke.figure == state.maybe_taker and not stroke.took:
        state = replace(state, stroke=replace(stroke, maybe_taker_again=True))
    maybe_taken = not stroke.took and (state.maybe_free_flick or any(stroke.set_pieces))
    return replace(state, maybe_free_flick=False, maybe_taker=stroke.figure if maybe_taken else None)


def _after_a_release(state: PlayState, stroke: Stroke) -> PlayState:
    """Remember the figures that this stroke releases, since a back that undoes it locks them again."""
    before = stroke.spell_before
    maybe_undone = not stroke.took and (before is None or before.replay)
    if maybe_undone and stroke.figure in state.released:
        state = replace(state, stroke=replace(state.stroke or stroke, maybe_taker_again=True))
    return replace(state, released=tuple(lock.figure for lock in before.locks) if before else ())


def missed(state: PlayState, run: Run, context: MatchContext) -> PlayState:
    """Call a taker that is flicked again and misses: it may not even try to play the ball."""
    spell = state.spell
    broken = next((lock for lock in spell.locks if lock.figure == run.figure), None) if spell else None
    if spell is None or broken is None or broken.rule == RETURNED or not (broken.sure and run.seen):
        return state
    query = None if spell.sure else Query.CONTACT
    return charge(
        state, context, Breach(run.t, broken.rule, spell.team, run.origin, run.figure, query, undo_flick(run))
    )


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """Release the taker when the ball touches a team-mate or a blocking figure (14.2.9)."""
    spell, number = state.spell, last.figure.id if last.figure else None
    if spell is None or (spell.team not in last.teams and not last.moving):
        return state
    if state.maybe_taker not in (None, number) and last.seen and last.teams == (spell.team,):
        state = replace(state, maybe_taker=None)
    if not spell.locks:
        return state
    locks = tuple(lock for lock in spell.locks if lock.rule == RETURNED or lock.figure == number)
    return replace(state, spell=replace(spell, locks=locks))
