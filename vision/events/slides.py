"""Finds where a sliding figure's path breaks. Left alone it only slows, along a nearly straight line."""

from __future__ import annotations

import cmath
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vision.events.set_off import INSTANT_S
from vision.events.trajectory import TrackSample, Trajectory, from_segment, speed, velocity
from vision.parameters import PARAMETERS

P, HANDLING = PARAMETERS.slides, PARAMETERS.handling


class FreshStart(NamedTuple):
    rest: TrackSample  # its last sample before it set off again
    moves: Sequence[TrackSample]
    stopped: bool  # it was seen to be still there. Otherwise it stopped out of sight, or was knocked on

    def ran_into(self, earlier: TrackSample, paths: Iterable[Trajectory]) -> bool:
        """Return whether its slide, which came by `earlier`, led to another piece while it was out of sight."""
        last, first = self.rest, self.moves[0]
        ahead = last.place + (last.place - earlier.place) * (first.t - last.t) / max(last.t - earlier.t, 1e-3)
        reach = 2 * last.outline.radius + PARAMETERS.collisions.rebound_mm
        places = (path.place_at(t) for path in paths if path.samples for t in (last.t, (last.t + first.t) / 2))
        return any(from_segment(place, last.place, ahead) < min(reach, abs(place - last.place) - 1) for place in places)

    def approached_by(self, paths: Iterable[Trajectory]) -> bool:
        """Return whether another piece came up to it as it set off."""
        place, start, stop = self.rest.place, self.rest.t - INSTANT_S, self.moves[0].t
        reach = 2 * self.rest.outline.radius + PARAMETERS.collisions.rebound_mm
        gaps = (
            (path.nearest_approach(place, start, stop), abs(path.place_at(start) - place))
            for path in paths
            if path.samples
        )
        return any(nearest < min(reach, at_first - 1) for nearest, at_first in gaps)


def fresh_start(samples: Sequence[TrackSample]) -> FreshStart | None:
    """Return where the figure set off again, if its newest samples are where its slide could not have taken it."""
    if stop := _just_left(samples):
        return stop
    starts = []
    for n in range(max(len(samples) - P.samples, 2), len(samples) - 2):
        earlier, before, last = samples[n - 2 : n + 1]
        if last.follows(before) and before.follows(earlier):
            pace = max(speed(earlier, before), speed(before, last))  # one outlier can make only one of them too low
            if all(_out_of_reach(last, last.place - earlier.place, pace, each) for each in samples[-2:]):
                starts.append((pace, n))
    if not starts:
        return None
    pace, n = min(starts)
    while n < len(samples) - 3 and not samples[n + 1].moved_from(samples[n]):
        n += 1
    return FreshStart(samples[n], samples[n + 1 :], pace < HANDLING.free_mm_s)


def latest_stop(samples: Sequence[TrackSample]) -> FreshStart | None:
    """Return where the figure last left a stop, if that was within its newest samples."""
    for n in range(len(samples), max(len(samples) - PARAMETERS.smoothing.most_samples, 3), -1):
        if stop := _just_left(samples[max(n - 5, 0) : n]):
            return stop._replace(moves=[*stop.moves, *samples[n:]])
    return None


def is_spike(samples: Sequence[TrackSample]) -> bool:
    """Return whether the last sample but one is an outlier: the newest goes on along the path of those before it."""
    if len(samples) < 4 or samples[-1].t - samples[-4].t > PARAMETERS.smoothing.watched_s or samples[-2].resting:
        return False
    first, before, odd, last = samples[-4:]
    if not first.t < before.t < odd.t < last.t:
        return False
    incoming, span_s = velocity(first, before), last.t - before.t
    between = before.place + (last.place - before.place) * (odd.t - before.t) / span_s
    error_mm = 2 * odd.outline.sigma + P.most_friction_mm_s2 * span_s**2 / 8 + abs(incoming) * odd.timing_s / 2
    off_mm, turn_mm = abs(odd.place - between), abs(last.place - before.place - incoming * span_s)
    # A contact at the odd sample would leave it at most half as far from the chord as the newest is from the old path.
    return off_mm > error_mm + turn_mm / 2


def heads_for(samples: Sequence[TrackSample], place: complex) -> bool:
    """Return whether the rest of a figure's slide would bring it against a base at this place."""
    if len(samples) < 3 or not samples[-1].follows(samples[-3]):
        return False
    earlier, _, last = samples[-3:]
    way, reach = last.place - earlier.place, 2 * last.outline.radius + HANDLING.least_move_mm
    ahead_mm = speed(earlier, last) ** 2 / (2 * HANDLING.sliding.friction_mm_s2)
    end = last.place + P.reach_error * ahead_mm * way / (abs(way) or 1.0)
    return from_segment(place, last.place, end) < min(reach, abs(place - last.place) - HANDLING.least_move_mm)


def sharp_turn(samples: Sequence[TrackSample]) -> TrackSample | None:
    """Return the sample at which the figure was turned aside or stopped dead, with two more on each side of it."""
    if len(samples) < 5:
        return None
    first, before, corner, after, last = samples[-5:]
    if not (before.follows(first) and last.follows(after)) or speed(first, before) < P.least_turning_mm_s:
        return None
    incoming, outgoing = velocity(first, before), velocity(after, last)
    slowed = abs(incoming) - abs(outgoing) > P.least_turning_mm_s + P.most_friction_mm_s2 * (last.t - first.t)
    turned = abs(outgoing) > P.least_turning_mm_s and abs(cmath.phase(outgoing / incoming)) > P.turn_rad
    return corner if slowed or turned else None


def turned_within(path: Trajectory, place: complex, mm: float) -> bool:
    """Return whether the path's `sharp_turn` was this near a place. The line between two samples cuts its corner."""
    first, before, _, after, _ = path.samples[-5:]
    slack = PARAMETERS.collisions.corner_share * first.apart(before)
    return path.nearest_approach(place, before.t, after.t) < mm + slack


def _just_left(samples: Sequence[TrackSample]) -> FreshStart | None:
    """Return the stop that the newest sample has left. The one before it may have caught the piece barely under way."""
    if len(samples) > 3 and _leaves_a_stop(*samples[-4:]):
        return FreshStart(samples[-2], samples[-1:], True)
    barely = len(samples) > 4 and not _leaves_a_stop(*samples[-5:-1])
    if barely and _leaves_a_stop(samples[-5], samples[-4], samples[-3], samples[-1]):
        return FreshStart(samples[-3], samples[-2:], True)
    return None


def _leaves_a_stop(earlier: TrackSample, before: TrackSample, last: TrackSample, sample: TrackSample) -> bool:
    stopped = not last.moved_from(before) and (last.t - before.t > P.stopped_s or not last.moved_from(earlier))
    moved = sample.apart(last) > 3 * HANDLING.least_move_mm + 2 * sample.outline.sigma
    return stopped and moved and speed(last, sample) > HANDLING.free_mm_s


def _out_of_reach(last: TrackSample, heading: complex, pace: float, sample: TrackSample) -> bool:
    reach_mm = min(pace * (sample.t - last.t + 2 * sample.timing_s), pace**2 / (2 * P.least_friction_mm_s2))
    furthest = last.place + P.reach_error * reach_mm * heading / (abs(heading) or 1.0)
    error_mm = P.turn_rad * min(reach_mm, sample.apart(last)) + 3 * HANDLING.least_move_mm + 2 * sample.outline.sigma
    return from_segment(sample.place, last.place, furthest) > error_mm
