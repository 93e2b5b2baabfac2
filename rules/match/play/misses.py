"""Whether a flick that was not seen to reach the ball has missed it, and how surely (5.1.2)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from math import ceil, hypot, sqrt

from rules.conditions.gaps import outside_boundary
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.ball_path import GRAZE_MM, SAMPLE_GAP_S
from rules.match.play.segments import along, between_segments, from_segment, up_to
from rules.match.state import BallSample, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Rest, Touch
from rules.values.position import BALL_RADIUS_MM, Outline

LEAST_MISS_MM = 8.0  # a figure that went less far was only brushed by a hand
NUDGED_MM = 30.0  # or this far, if it did not go towards the ball
UNMOVED_MM = 0.5  # a figure still reported this near its start has not been measured since its flick
REST_DELAY_S = 0.25  # a figure may have been still for this long when its `Rest` is reported
USUAL_REST_DELAY_S, USUAL_FRICTION_MM_S2 = 0.2, 2000.0
STOPPED_MM, LAST_FRAMES_MM = 1.0, 6.0  # from the end of a slide: the error of measurement, and its last two frames
COMING_S, PASSED_S = 0.1, 0.3  # few flicks reach the ball before the first, and most have by the second
MOST_FRICTION_MM_S2 = 5000.0  # on an unpolished base
TIMING_S = 0.015  # the error in the time of a flick or of a measurement
ON_THE_LINE_MM = 30.0  # from just outside it to where a hand may set a base on it
AIMED_MM = 60.0  # a flick that passes this near the ball may have been meant for it
PUSHED_MM = 12.0  # by which the line between two measurements may cut the corner of a rebound
REBOUND_S = 0.05  # no player answers a stroke so soon
BENT_MM = 4.0  # by which a graze on a rolling ball may bend a slide away from the straight line
BESIDE_A_POST_MM, OFF_A_POST_MM = 80.0, 400.0  # how far a figure comes back off a post: usually, and at most
PATH_STEPS, PATH_STEP_MM = 30, 10.0


class Approach(Enum):
    """Where a flicked figure was when something else touched the ball."""

    BRUSHED = auto()
    COMING = auto()
    UNKNOWN = auto()
    PASSED = auto()


def approach(run: Run, touch: Touch) -> Approach:
    """Classify the run at this touch: by its place if it has been measured since its flick, or else by elapsed time."""
    figure, age_s = find(touch.position, run.figure), touch.t - run.t
    gone_mm = apart(run.origin, figure.outline) if figure and figure.seen else 0.0
    if figure is None or gone_mm < UNMOVED_MM:
        return Approach.COMING if age_s < COMING_S else Approach.PASSED if age_s > PASSED_S else Approach.UNKNOWN
    if gone_mm < LEAST_MISS_MM:
        return Approach.COMING if age_s < COMING_S else Approach.BRUSHED
    start, base, ball = _path(run, figure.outline)[-2], figure.outline, touch.place
    dot = (ball.x - base.x) * (base.x - start.x) + (ball.y - base.y) * (base.y - start.y)
    ahead_mm = dot / max(apart(start, base), UNMOVED_MM)
    if ahead_mm < -base.radius and gone_mm > 2 * base.radius:
        return Approach.PASSED
    # A stop is reported late, so it is surely still sliding only if no friction could have stopped it yet.
    sliding = age_s < least_slide_s(gone_mm)
    return Approach.COMING if ahead_mm > base.radius and sliding else Approach.UNKNOWN


def least_slide_s(mm: float) -> float:
    """Return the shortest time in which a figure can slide this far and stop."""
    return sqrt(2 * mm / MOST_FRICTION_MM_S2)


def left_to_slide_mm(run: Run, rest: Rest, answer: Run) -> float | None:
    """Return how far the figure was from where it stopped as another was flicked, if it was measured then."""
    then = find(answer.before, run.figure)
    measured = then is not None and then.seen and rest.seen and apart(run.origin, then.outline) > UNMOVED_MM
    return apart(then.outline, rest.place) if then and measured else None


def may_have_stopped_before(run: Run, rest: Rest, answer: Run, at_the_barrier: bool) -> bool:
    """Whether the figure may have stopped by the time that another was flicked."""
    if (left_mm := left_to_slide_mm(run, rest, answer)) is not None and not at_the_barrier:
        return left_mm < LAST_FRAMES_MM
    slide_s = 0.0 if at_the_barrier else least_slide_s(apart(run.origin, rest.place))
    hidden = (then := find(answer.before, run.figure)) is None or not then.seen  # so its stop may be reported any later
    return answer.t > run.t + slide_s and (hidden or answer.t > rest.t - REST_DELAY_S)


def likely_stopped_before(run: Run, rest: Rest, answer: Run) -> bool:
    """Whether the figure had more likely stopped than not by the time that another was flicked."""
    if (left_mm := left_to_slide_mm(run, rest, answer)) is not None:
        return left_mm < STOPPED_MM
    slide_s = sqrt(2 * apart(run.origin, rest.place) / USUAL_FRICTION_MM_S2) * run.reflicked
    return answer.t > max(run.t + slide_s, rest.t - USUAL_REST_DELAY_S)


def went_at_the_ball(run: Run, rest: Rest) -> bool:
    """Whether the flick was aimed at the ball, even if it stopped short."""
    if (ball := run.before.ball) is None:
        return True
    beyond = along(
        run.origin, rest.place, 1 + apart(run.origin, ball.outline) / max(apart(run.origin, rest.place), 1.0)
    )
    now = rest.position.ball or ball
    return between_segments(run.origin, beyond, ball.outline, now.outline) < AIMED_MM


def over_by(run: Run, rest: Rest, stroke: Stroke) -> bool:
    """Whether the figure had stopped, or had drawn level with the ball, when that was played."""
    figure, ball, start = find(stroke.position, run.figure), stroke.balls[0], run.origin
    if figure and figure.seen and apart(start, figure.outline) > UNMOVED_MM:
        then = figure.outline
    else:  # assume constant speed: a slowing figure is at least that far along
        then = along(start, rest.place, min((stroke.t - run.t) / max(rest.t - run.t, TIMING_S), 1.0))
    level = (ball.x - then.x) * (then.x - start.x) + (ball.y - then.y) * (then.y - start.y) <= 0
    return level or apart(then, rest.place) < UNMOVED_MM


def so_far(run: Run, touch: Touch) -> Rest:
    """Return a `Rest` for the figure as if its run had ended at this touch."""
    figure = find(touch.position, run.figure)
    place, seen = (figure.outline, figure.seen and touch.seen) if figure else (run.origin, False)
    return Rest(t=touch.t, place=place, seen=seen, figure=run.figure, position=touch.position)


def set_off_by_the_ball(state: PlayState, run: Run) -> bool:
    """Whether the rolling ball came to this figure just as it set off, so more likely pushed it.

    A ball that is struck close by can get there and back between two frames.
    """
    stroke = state.stroke
    if stroke and 0 < run.t - stroke.t < REBOUND_S and apart(stroke.balls[0], run.origin) < AIMED_MM:
        return True
    legs = (leg for leg in pairwise(state.trail) if leg[0].t < run.t + TIMING_S and leg[1].t > run.t - TIMING_S)
    reach = run.origin.radius + BALL_RADIUS_MM + PUSHED_MM
    return any(
        apart(a.place, b.place) > PUSHED_MM and from_segment(run.origin, a.place, b.place) < reach for a, b in legs
    )


def maybe_off_a_post(stroke: Stroke, context: MatchContext) -> bool:
    """Whether the striker may have come back onto the ball: it was past it, or level with it beside a post."""
    figure, ball = find(stroke.position, stroke.figure), stroke.balls[0]
    if stroke.run is None or figure is None:
        return False
    base, start, pitch = figure.outline, stroke.run.origin, context.pitch
    from_post_mm = hypot(abs(base.x) - pitch.length_mm / 2, pitch.goal_near(base.x).inside_posts(base.y))
    past_mm = apart(start, base) - apart(start, ball)
    if from_post_mm < BESIDE_A_POST_MM:
        return past_mm > -base.radius / 2
    return past_mm > 0 and from_post_mm < OFF_A_POST_MM and stroke.timed and not stroke.run.rolling


def ball_hidden(rest: Rest) -> bool:
    ball = rest.position.ball
    return ball is None or not ball.seen or bool(rest.position.rival_balls)


def put_back(run: Run, rest: Rest, context: MatchContext) -> bool:
    """Whether a figure from outside the lines is being replaced and not flicked (2.1.1, 13.2.10).

    It is if it moves under a hand, or only as far as the line.
    """
    outside, at_the_end = (
        outside_boundary(place, context.pitch, context.readings).mm for place in (run.origin, rest.place)
    )
    return outside > 0 and (not run.seen or (not run.hits and at_the_end > -ON_THE_LINE_MM))


def may_have_grazed(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> bool:
    """Whether the figure passed within measuring error of the ball."""
    if rest.position.ball is None:
        return True
    now = rest.position.ball.outline
    then = run.before.ball.outline if run.before.ball else now
    between = [each for each in state.trail if run.t < each.t < rest.t]
    if state.ball and state.resting and state.ball.t > run.t:
        between.append(state.ball)
    return came_near(run, rest, [BallSample(run.t, then, False), *between, BallSample(rest.t, now, False)], context)


def passed_a_hidden_ball(state: PlayState, run: Run, rest: Rest) -> bool:
    """Whether the figure came near the rolling ball while that was out of sight."""
    last, end, t = state.ball, rest.place, rest.t
    samples = [*state.trail, *([] if last is None or last.resting else [last, last._replace(t=t)])]
    gaps = ((a, b) for a, b in pairwise(samples) if b.t - a.t > 3 * SAMPLE_GAP_S and b.t > run.t and a.t < t)
    return any(between_segments(run.origin, end, a.place, b.place) < AIMED_MM / 2 for a, b in gaps if run.rolling)


def came_near(run: Run, rest: Rest, balls: Sequence[BallSample], context: MatchContext) -> bool:
    """Whether the figure came within measuring error of the ball, whose path during the run is `balls`."""
    sigma = hypot(max(run.origin.sigma, rest.place.sigma), max(balls[0].place.sigma, balls[-1].place.sigma))
    reach = balls[-1].place.radius + rest.place.radius + GRAZE_MM + context.readings.sure_sigmas * sigma
    reach += BENT_MM * run.rolling
    return any(
        between_segments(start, stop, *_meanwhile(one, other, earliest - TIMING_S, latest + TIMING_S))
        < reach + _hidden_mm(one, other)
        for start, stop, earliest, latest in _steps(run, rest)
        for one, other in pairwise(balls)
        if other.t > earliest - TIMING_S and one.t < latest + TIMING_S
    )


def _hidden_mm(one: BallSample, other: BallSample) -> float:
    """Return how far a rolling ball may have strayed from the line between two samples, by a touch that was hidden."""
    hidden = other.t - one.t > 3 * SAMPLE_GAP_S and not (one.resting or other.resting)
    return min(apart(one.place, other.place) / 2, PUSHED_MM) * hidden


def passes_within(run: Run, ball: Outline, mm: float) -> bool:
    """Whether the figure passed within `mm` of the ball on its way to the first figure that it hit."""
    start, hit = run.origin, run.hits[0].place
    return apart(start, hit) > apart(start, ball) and from_segment(ball, start, hit) < ball.radius + start.radius + mm


def _meanwhile(one: BallSample, other: BallSample, *times: float) -> list[Outline]:
    """Interpolate the ball's place at those times. Across a long gap, return both ends: it may be anywhere between."""
    if not 0 < other.t - one.t < 3 * SAMPLE_GAP_S:
        return [one.place, other.place]
    return [along(one.place, other.place, min(max((t - one.t) / (other.t - one.t), 0.0), 1.0)) for t in times]


def _steps(run: Run, rest: Rest) -> Iterator[tuple[Outline, Outline, float, float]]:
    """Split the path into short steps, each with the earliest and latest time at which the figure can be on it.

    A figure only ever slows, so it is never behind one that covers the same path at constant speed.
    """
    times = [run.t, *(hit.t for hit in run.hits), rest.t]
    for (start, stop), (began, ended) in zip(pairwise(_path(run, rest.place)), pairwise(times), strict=True):
        segment_mm, segment_s = max(apart(start, stop), UNMOVED_MM), ended - began
        count = min(ceil(segment_mm / PATH_STEP_MM), PATH_STEPS)
        for n in range(count):
            soonest_s, latest_s = _soonest_s(segment_mm * n / count, segment_mm, segment_s), segment_s * (n + 1) / count
            ends = along(start, stop, n / count), along(start, stop, (n + 1) / count)
            yield *ends, began + min(soonest_s, latest_s), began + latest_s


def _soonest_s(part_mm: float, whole_mm: float, within_s: float) -> float:
    """Return the least time for the first `part_mm` of a slide. A faster figure could not have stopped in time."""
    whole_s = min(max(within_s, TIMING_S), least_slide_s(whole_mm))
    speed = whole_mm / whole_s + MOST_FRICTION_MM_S2 * whole_s / 2
    return (speed - sqrt(max(speed**2 - 2 * MOST_FRICTION_MM_S2 * part_mm, 0.0))) / MOST_FRICTION_MM_S2


def _path(run: Run, end: Outline) -> list[Outline]:
    """Return the corners of the figure's path. It turns where its base touches each figure that it hits."""
    places = [run.origin]
    for hit in run.hits:
        places.append(up_to(places[-1], hit.place))
    return [*places, end]


def turned_at(run: Run, piece: Outline) -> Run:
    """Record that the figure met a piece, and so may have changed course."""
    return replace(run, turns=(*run.turns, up_to((run.origin, *run.turns)[-1], piece)))
