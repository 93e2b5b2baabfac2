"""Rules 12.4 to 12.6: flicking an offside figure back. No camera hears "Return" (12.5.1), so it is presumed."""

from __future__ import annotations

from rules.conditions.gaps import inside_half, inside_shooting_line, outside_boundary
from rules.match.cases import first_doubt
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, possession_doubt, undo_flick, undo_stroke
from rules.match.offences.locks import RETURNED
from rules.match.offences.offside_line import start_of
from rules.match.play.misses import NUDGED_MM, went_at_the_ball
from rules.match.state import Lock, OnsideFlick, PlayState, Run, Spell, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query, Restart
from rules.values.copying import replace
from rules.values.facts import Rest

RETURNS = 2  # for each period of possession
SIDEWAYS_MM = 90.0
SLIDE_S = 0.8  # a figure that was flicked longer ago has most likely stopped


def presumed(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> bool:
    """Whether this was an onside flick: an offside figure went backwards with the ball at rest (12.4.1)."""
    went_back = context.attacked_by(run.teams[0]) * (run.origin.x - rest.place.x) > 0
    return went_back and may_be_one(state, run, context)


def looks_like_one(run: Run, rest: Rest, context: MatchContext) -> bool:
    """Whether a figure came back from the shooting area, away from the ball, as if it had been offside."""
    end = context.attacked_by(run.teams[0])
    from_the_area = inside_shooting_line(run.origin, end, context.pitch, context.readings).mm > 0
    return from_the_area and end * (run.origin.x - rest.place.x) > 0 and not went_at_the_ball(run, rest)


def may_be_one(state: PlayState, run: Run, context: MatchContext) -> bool:
    """Whether a run that has not yet stopped could be an onside flick, judging by where it set off."""
    automatic = state.spell is not None and state.spell.automatic == run.figure
    return (automatic or not run.rolling) and start_of(run, run.teams[0], context).margin.high > 0


def returned(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Record an onside flick, lock its figure, and call any fault in it."""
    team = run.teams[0]
    spell = state.spell or Spell(team)
    automatic, sure = spell.automatic == run.figure, start_of(run, team, context).margin.surely_yes
    now = replace(run, origin=rest.place, before=context.sides.label(rest.position))
    this = OnsideFlick(run.figure, sure, got_onside=not start_of(now, team, context).margin.surely_yes)
    fault = _automatic_fault(run, rest, context) if automatic else _fault(state, spell, run, rest, context)
    after = replace(
        spell,
        automatic=None,
        locks=spell.locks if fault else (*spell.locks, Lock(run.figure, RETURNED, sure)),
        returns=spell.returns
        if automatic
        else (*spell.returns, this._replace(got_onside=this.got_onside or bool(fault))),
    )
    held = state.possession
    if held and automatic:  # 12.6.1, 12.6.5: it earns no block-flick, and leaves the restart's own
        held = replace(held, block_owed=held.block_owed and run.early)
    state = replace(state, spell=after, possession=held and replace(held, presumed=True))
    if fault is None:
        return state if sure else state.in_doubt()
    rule, query = fault
    query = query or possession_doubt(state, run.figure) or (None if sure else Query.POSITION)
    maybe_a_miss = went_at_the_ball(run, rest) or not run.alone  # 12.5.1: only "Return" would tell them apart
    query = query or (Query.CONSENT if maybe_a_miss else None)
    return charge(state, context, Breach(run.t, rule, team, run.origin, run.figure, query, undo_flick(run)))


def maybe_returned(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Lock, unsurely, an offside figure that slid back with its flick hidden."""
    slid = not run.seen and apart(run.origin, rest.place) > NUDGED_MM
    if not (state.spell and slid and presumed(state, run, rest, context)):
        return state
    return replace(state, spell=replace(state.spell, locks=(*state.spell.locks, Lock(run.figure, RETURNED, False))))


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Grant a taker the automatic flick (12.6.1, 12.6.3, 13.2.15, 15.2.8). Any other flick forfeits it (12.6.8)."""
    spell, took = state.spell, stroke.took
    if spell is None:
        return state
    automatic = stroke.figure if took and took.restart in (Restart.FLICK_IN, Restart.CORNER_FLICK) else None
    if automatic != spell.automatic or spell.replay:
        state = replace(state, spell=replace(spell, automatic=automatic, replay=False))
    before = stroke.spell_before
    just_returned = before is not None and any(lock.rule == RETURNED for lock in before.locks) and before.returns
    # The block-flick after an onside flick is still moving (12.5.8). A later one answers this flick.
    blocking = any(run.block and run.t < stroke.flicked_at for run in state.runs)
    if just_returned and before and before.team is spell.team and blocking:
        breach = Breach(
            stroke.t, "12.5.8", spell.team, stroke.balls[0], stroke.figure, Query.CONSENT, undo_stroke(stroke)
        )
        return charge(state, context, breach)
    return state


def _fault(
    state: PlayState, spell: Spell, run: Run, rest: Rest, context: MatchContext
) -> tuple[str, Query | None] | None:
    if len(spell.returns) >= RETURNS:
        return "12.4.2", first_doubt((Query.COUNT, not all(each.sure for each in spell.returns) or not spell.sure))
    if any(each.figure == run.figure and not each.got_onside for each in spell.returns):
        return "12.4.3", None
    if run.hits:
        return "12.5.5", first_doubt((Query.CONTACT, not run.hits[0].seen or run.hits[0].moving))
    outside = outside_boundary(rest.place, context.pitch, context.readings)
    if outside.mm > 0 or run.off_barrier:
        return "12.5.7", first_doubt((Query.PLACE, not (outside.surely_yes or run.off_barrier)))
    if too_far := _over_the_centre_line("12.5.10", run, rest, context):
        return too_far
    if abs(rest.place.y - run.origin.y) > SIDEWAYS_MM and run.seen and not went_at_the_ball(run, rest):
        return "12.5.6", Query.CONSENT
    # A block-flick that is still owed may be declined aloud. One that is on its way has not been.
    earlier = (each for each in (*state.finished, *state.runs) if 0 < run.t - each.t < SLIDE_S and each.seen)
    return ("12.5.3", Query.CONSENT) if run.sure and not run.alone and any(earlier) else None


def _automatic_fault(run: Run, rest: Rest, context: MatchContext) -> tuple[str, Query | None] | None:
    if run.rolling:
        return "12.6.4", Query.PASS
    if run.hits:
        return "12.6.6", first_doubt((Query.CONTACT, not run.hits[0].seen))
    return _over_the_centre_line("12.6.7", run, rest, context)


def _over_the_centre_line(rule: str, run: Run, rest: Rest, context: MatchContext) -> tuple[str, Query | None] | None:
    across = inside_half(rest.place, context.defended_by(run.teams[0]), context.pitch, context.readings)
    return (rule, None if across.surely_yes else Query.PLACE) if across.mm > 0 else None
