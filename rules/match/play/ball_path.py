"""The ball's path from one touch to the next, and the touches on it that the camera may have missed."""

from __future__ import annotations

from itertools import pairwise
from math import atan2, hypot, pi

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.segments import along, from_segment
from rules.match.state import BallSample, PlayState, Run
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Fact, Placed, Rebound, Rest, Touch
from rules.values.position import Figure, Outline, Role

UNWATCHED_S = 0.5  # a ball may have been played again in a gap this long
GLIMPSE_S = 0.15  # a rolling ball in view is measured more often
SETTLING_MM = 20.0
GRAZE_MM = 0.5  # a path that clears a base by less may have touched it
BESIDE_MM = 35.0  # between centres: two radii, and how far a figure slides before it is first seen
UNDER_THE_HAND_MM = 60.0  # how far a struck ball may go before it is first seen
REACH_MM = 250.0  # the width that a hand hides, and so how far an unseen striker can have come
KEEPER_REACH_MM = 16.0  # from its middle: it has arms, and no round outline
TURN = 0.25  # radians. Spin and the cloth bend a path by less, within a few measurements
STEP_MM = 6.0  # measurements nearer together than this show no direction
CARRIED_S = 1.5  # a figure that was lifted longer ago would have been seen again
SET_DOWN_MM = 100.0  # from where it stood: most that are lifted in play are only put back on a line
PLACES_KEPT = 200
SAMPLES_KEPT, SAMPLE_GAP_S = 48, 0.03  # together they span the time for which a figure slides


def moved(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Add a measurement to the ball's path."""
    path, place = state.path, fact.place
    if path and apart(path.places[-1], place) > STEP_MM:
        path = path._replace(places=(*path.places[-PLACES_KEPT:], place))
    hidden_touch = (check(state, fact) for check in (unwatched, _turned_unwatched, _came_back_aslant))
    if state.stroke and state.stroke.t < fact.t and any(hidden_touch):
        state = replace(state, maybe_replayed=True)
    ball, trail = BallSample(fact.t, place, False), state.trail
    if not trail or fact.t - trail[-1].t > SAMPLE_GAP_S or isinstance(fact, Touch):
        trail = (*trail[-SAMPLES_KEPT:], ball)
    return replace(state, ball=ball, path=path, trail=trail)


def rebounded(state: PlayState, fact: Rebound, context: MatchContext) -> PlayState:
    if (path := state.path) is None:
        return state
    places = (*path.places, fact.place) if apart(path.places[-1], fact.place) > STEP_MM else path.places
    return replace(state, path=path._replace(places=places, rebounds=(*path.rebounds, places[-1])))


def ended(state: PlayState, fact: Touch | Rest, context: MatchContext) -> PlayState:
    """End the path, and allow for each figure that it may have met with no touch reported.

    A standing one puts the count or possession in doubt, and a block-flick may have offended.
    """
    for figure in (*maybe_met(state, fact.place), *maybe_in_the_way(state, fact.place), *_struck_from_against(state)):
        if figure.id != fact.figure and state.spell:
            state = replace(state, spell=replace(state.spell, sure=False))
            state = state if figure.team is state.attacker else state.in_doubt()
    if blocks := [run for run in state.runs if run.defending and run.figure != fact.figure]:
        turned = {figure.id for figure in maybe_turned_it(state)}
        state = replace(state, suspected=state.suspected.union(*(run.teams for run in blocks if run.figure in turned)))
    if state.spell and any(run.teams != (state.spell.team,) for run in _flicked_from_against(state, fact.place)):
        state = replace(state, spell=replace(state.spell, sure=False))
    return replace(state, path=None) if state.path else state


def _flicked_from_against(state: PlayState, last: Outline) -> list[Run]:
    """List the runs that began against where the path ends. The ball may have met those figures before they left."""
    return [run for run in state.runs if apart(run.origin, last) < run.origin.radius + last.radius + 2 * GRAZE_MM]


def maybe_met(state: PlayState, last: Outline, turned_only: bool = False) -> list[Figure]:
    """List the standing figures that the path came against. With `turned_only`, only those at which it also turned."""
    path = state.path
    if path is None:
        return []
    places = (*path.places, last) if apart(path.places[-1], last) > GRAZE_MM else path.places
    xs, ys, room = [place.x for place in places], [place.y for place in places], 2 * last.radius + KEEPER_REACH_MM
    left, right, bottom, top = min(xs) - room, max(xs) + room, min(ys) - room, max(ys) + room
    near = [f for f in path.position.figures if left < f.outline.x < right and bottom < f.outline.y < top]
    return [
        figure
        for figure in near
        if figure.id != path.figure
        and not (figure.lying or figure.parked or state.run_of(figure.id) or figure.id in state.neutral)
        and _came_against(places, path.rebounds, figure, turned_only or figure.role is Role.KEEPER)
    ]


def maybe_touched_last(state: PlayState) -> list[Figure]:
    """List the figures that may have touched the ball with no sign of it: by a graze, or together with another.

    A goalkeeper does not move when it is hit. Any other figure does, so it counts only if that touch was unclear.
    """
    path, last = state.path, state.deflection
    if path is None:
        return []
    clear, ball = last.seen if last else state.stroke is None or state.stroke.timed, path.places[0]
    clear = clear and not (state.stroke and state.inferred_at >= state.stroke.t and not last)
    others = (figure for figure in path.position.figures if figure.id != path.figure)
    beside = [f for f in others if apart(f.outline, ball) < (BESIDE_MM if clear else UNDER_THE_HAND_MM)]
    grazed = [figure for figure in path.position.figures if figure.id in path.grazed]
    signless = (f for f in beside if f.role is Role.KEEPER or f.id in state.knocked or not clear)
    return grazed + [f for f in signless if not (f.lying or f.parked)] + _struck_from_against(state)


def _struck_from_against(state: PlayState) -> list[Figure]:
    """List the figures that the ball lay against as it was struck, unless it went straight away from them.

    A touch on one may have moved neither visibly.
    """
    if (path := state.path) is None or state.deflection:
        return []
    ball, others = path.places[0], (f for f in path.position.figures if f.id != path.figure and not f.lying)
    against = (f for f in others if apart(f.outline, ball) < f.outline.radius + ball.radius + GRAZE_MM + 3 * ball.sigma)
    return [f for f in against if len(path.places) < 2 or _turn((f.outline, *path.places[:2]), 1, ()) > pi / 3]


def at_the_line(state: PlayState, ball: Outline) -> list[Figure]:
    """List the figures that the ball came against just before it crossed a line, too late for a touch to show."""
    positions = (state.position, state.path and state.path.position)
    figures, places = (f for each in positions if each for f in each.figures), state.path.places if state.path else ()
    start = next((place for place in places if apart(place, ball) < UNDER_THE_HAND_MM), ball)
    near = (f for f in figures if from_segment(f.outline, start, ball) < f.outline.radius + ball.radius + STEP_MM / 2)
    last = state.path and state.path.figure
    return [f for f in near if f.role is Role.FIELD and not (f.lying or f.id == last)]


def hidden_ahead(state: PlayState) -> list[Figure]:
    """List the figures that were hidden just ahead of the ball as it set off, and so may have stood in its way."""
    path = state.path
    if path is None or len(path.places) < 2:
        return []
    start, next_place = path.places[:2]
    step = along(start, next_place, STEP_MM / apart(start, next_place))
    hidden = (each for each in path.position.figures if not (each.seen or each.parked or each.id == path.figure))
    unwatched_mm = max(UNDER_THE_HAND_MM, apart(start, next_place) + BESIDE_MM)
    return [each for each in hidden if apart(each.outline, step) < apart(each.outline, start) < unwatched_mm]


def maybe_in_the_way(state: PlayState, last: Outline) -> list[Figure]:
    """List the figures that left their places under a hand before the ball came near, and are not yet at rest.

    Each may have been put down in the ball's way, or have been moved by the ball itself.
    """
    if (path := state.path) is None:
        return []
    figures = []
    for t, figure, seen in state.in_a_hand:
        if seen or path.position.t - t > CARRIED_S or figure.id == path.figure or state.run_of(figure.id):
            continue
        since = [each.place for each in state.trail if each.t >= max(t - GLIMPSE_S, path.position.t)]
        if any(from_segment(figure.outline, *leg) < SET_DOWN_MM for leg in pairwise((*since, last))):
            figures.append(replace(figure, seen=False, outline=replace(figure.outline, sigma=SET_DOWN_MM / 2)))
    return figures


def figure_found(state: PlayState, fact: Placed, context: MatchContext) -> PlayState:
    """Allow for a touch on a figure that is found standing beside the path, since it may have been there all along."""
    path, figure = state.path, find(context.sides.label(fact.position), fact.figure)
    if path is None or figure is None or figure.id == path.figure:
        return state
    if all(from_segment(fact.place, *leg) > UNDER_THE_HAND_MM for leg in pairwise(path.places)):
        return state
    figures = (*(each for each in path.position.figures if each.id != figure.id), figure)
    path = path._replace(position=replace(path.position, figures=figures), grazed=(*path.grazed, figure.id))
    return replace(state if figure.team is state.attacker else state.in_doubt(), path=path)


def maybe_turned_it(state: PlayState) -> list[Figure]:
    """List the figures that could have made a turn in the path that no touch explains, and shown no sign of it.

    Those are the ones that were sliding or hidden, and the goalkeepers, which do not move when they are hit.
    """
    path = state.path
    if path is None:
        return []
    places = path.places
    turns = [places[n] for n in range(1, len(places) - 1) if _turn(places, n, path.rebounds) > TURN]
    turns += places[:1] * _came_back_at_the_striker(state, places)
    figures = (f for f in path.position.figures if f.id != path.figure and not (f.lying or f.parked))
    signless = (f for f in figures if state.run_of(f.id) or not f.seen or f.role is Role.KEEPER)
    return [figure for figure in signless if any(apart(figure.outline, at) < REACH_MM for at in turns)]


def _came_back_at_the_striker(state: PlayState, places: tuple[Outline, ...]) -> bool:
    """Whether a ball struck from rest was first seen going against the flick, as only a rebound can send it."""
    run = state.stroke.run if state.stroke and not state.deflection else None
    if run is None or run.rolling or run.hits:
        return False
    return _turn((run.origin, *places[:2]), 1, ()) > pi / 2 + TURN


def maybe_pushed(state: PlayState) -> list[Run]:
    """List the runs that began unseen from beside the path. The ball may have pushed those figures."""
    if (path := state.path) is None:
        return []
    stopped = (run for run in state.finished if run.t > path.position.t - GLIMPSE_S)
    unseen = (run for run in (*stopped, *state.runs) if not (run.seen or run.reached_ball))
    return [run for run in unseen if any(apart(run.origin, at) < BESIDE_MM + run.origin.sigma for at in path.places)]


def _came_against(
    places: tuple[Outline, ...], rebounds: tuple[Outline, ...], figure: Figure, turned_only: bool
) -> bool:
    base = figure.outline
    reach = places[0].radius + (KEEPER_REACH_MM if figure.role is Role.KEEPER else base.radius) + GRAZE_MM
    reach += 2 * base.sigma * (not turned_only)
    for n, (start, stop) in enumerate(pairwise(places)):
        dx, dy = stop.x - start.x, stop.y - start.y
        length = hypot(dx, dy)
        if abs(base.x - start.x) > reach + 2 * length or abs(base.y - start.y) > reach + 2 * length:
            continue
        share = min(max(((base.x - start.x) * dx + (base.y - start.y) * dy) / length**2, 0.0), 1.0)
        gap = hypot(start.x + share * dx - base.x, start.y + share * dy - base.y) - reach
        # The straight line between two samples cuts the corner of a rebound, so allow a gap if the path turned.
        least_turn = TURN / 2 if gap < 0 and figure.role is Role.KEEPER else TURN  # only the ball shows its touch
        if (gap < 0 and not turned_only) or (gap < length / 2 and _turn(places, n, rebounds) > least_turn):
            return True
    return False


def _turn(places: tuple[Outline, ...], step: int, rebounds: tuple[Outline, ...]) -> float:
    """Return the angle that the path turns at both ends of a step, ignoring rebounds off a post, net or barrier."""
    near = places[max(step - 1, 0) : step + 3]
    headings = [atan2(b.y - a.y, b.x - a.x) for a, b in pairwise(near)]
    turns = (
        after - before for (before, after), at in zip(pairwise(headings), near[1:], strict=False) if at not in rebounds
    )
    return abs((sum(turns) + pi) % (2 * pi) - pi)


def _turned_unwatched(state: PlayState, fact: Fact) -> bool:
    """Whether the ball comes back into sight off the line on which it was rolling, with no touch to explain that."""
    ball, path = state.ball, state.path
    if ball is None or path is None or len(path.places) < 2 or isinstance(fact, Touch) or fact.t - ball.t < GLIMPSE_S:
        return False
    places = (*path.places[-2:], fact.place)
    return apart(places[1], fact.place) > SETTLING_MM and _turn(places, 1, path.rebounds) > TURN


def _came_back_aslant(state: PlayState, fact: Fact) -> bool:
    """Whether the ball, just back in sight, is not heading away from where it was lost."""
    path, trail = state.path, state.trail
    if path is None or len(trail) < 2 or isinstance(fact, Touch) or trail[-1].t - trail[-2].t < GLIMPSE_S:
        return False
    places = (trail[-2].place, trail[-1].place, fact.place)
    far_apart = apart(*places[:2]) > SETTLING_MM and apart(*places[1:]) > STEP_MM
    return far_apart and trail[-1].place in path.places[1:] and _turn(places, 1, path.rebounds) > 2 * TURN


def unwatched(state: PlayState, fact: Fact) -> bool:
    """Whether the moving ball was out of sight for long enough to be played again, as while the camera is refitted."""
    ball = state.ball
    resting_again = isinstance(fact, Rest) and ball is not None and apart(ball.place, fact.place) < SETTLING_MM
    return ball is not None and not ball.resting and fact.t - ball.t > UNWATCHED_S and not resting_again
