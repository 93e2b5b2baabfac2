"""A figure's first movement from a place of rest, and which other pieces or hands were there to cause it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.values.position import Position
from vision.events.handling import set_off_at
from vision.events.trajectory import TrackSample, Trajectory, from_segment, speed, velocity
from vision.parameters import PARAMETERS

P, COLLISIONS, SLIDES = PARAMETERS.handling, PARAMETERS.collisions, PARAMETERS.slides
INSTANT_S = 0.04  # the error in the time at which a figure sets off
ROW_S = 0.005  # between the rows of two pieces near each other in one frame


class SetOff(NamedTuple):
    rest: TrackSample
    moves: Sequence[TrackSample]

    @property
    def t(self) -> float:
        return set_off_at(self.rest, self.moves, P.sliding)

    @property
    def watched(self) -> bool:
        return self.moves[0].follows(self.rest)

    @property
    def slides(self) -> bool:
        """Whether it really moved. A fingertip beside a base can seem to shift it a little."""
        far = self.moves[-1].apart(self.rest) > COLLISIONS.rebound_mm
        return far or not any(sample.handled for sample in self.moves)

    def fingered(self, position: Position) -> bool:
        """Return whether a hand was at its place, given the position as it set off."""
        x, y, room = self.rest.outline.x, self.rest.outline.y, 2 * self.rest.outline.radius
        spots = position.blind_spots
        near = any(s.x_min - room < x < s.x_max + room and s.y_min - room < y < s.y_max + room for s in spots)
        return near or self.rest.handled or self.moves[0].handled

    def near_a_lost_piece(self, paths: Iterable[Trajectory]) -> bool:
        """Return whether a piece that could have run into it had lately gone from sight."""
        t, lasts = self.moves[0].t, (path.samples[-1] for path in paths if path.samples)
        lost = (last for last in lasts if PARAMETERS.smoothing.watched_s < t - last.t < P.fetch_s)
        return any(last.apart(self.rest) < COLLISIONS.candidate_mm for last in lost)

    def in_the_way_of(self, path: Trajectory) -> bool:
        """Return whether another piece went from sight heading this way, and could have arrived as this one set off."""
        t = self.t
        earlier = [sample for sample in path.between(t - P.carry_s, t) if sample.t < t][-2:]
        if len(earlier) < 2 or not (earlier[1].follows(earlier[0]) and earlier[1].moved_from(earlier[0])):
            return False
        before, last = earlier
        if last.resting or (path.samples[-1].t > t and path.watched(last.t, t)):
            return False
        lost_s, reach = self.moves[0].t - last.t, self.rest.outline.radius + last.outline.radius
        onward = SLIDES.reach_error * velocity(before, last) * lost_s
        error_mm = COLLISIONS.normal_sigma_mm + SLIDES.swerve_rad * min(abs(onward), last.apart(self.rest))
        arrives = from_segment(self._behind(reach), last.place, last.place + onward) < error_mm
        return arrives and SLIDES.lost_s < lost_s < P.carry_s

    def moved_away_from(self, path: Trajectory) -> bool:
        """Return whether a moving piece was against this one, which then went off away from it at any angle.

        A figure that is knocked straight into a third does not leave along the line of centres.
        """
        t, rest = self.moves[0].t, self.rest
        if not (self.watched and path.samples and path.travel(t - INSTANT_S, t)):
            return False
        away, reach = rest.place - path.place_at(t), rest.outline.radius + path.samples[-1].outline.radius
        return abs(away) < reach + COLLISIONS.gap_mm and ((self.moves[0].place - rest.place) / (away or 1)).real > 0

    def took_momentum_from(self, path: Trajectory) -> bool:
        """Return whether another figure lost the speed that this one gained, or too little is known to tell."""
        around = path.between(self.t - 2 * INSTANT_S, self.t + 2 * INSTANT_S)
        before, after = [s for s in around if s.t < self.rest.t], [s for s in around if s.t >= self.moves[0].t]
        if min(len(before), len(after), len(self.moves)) < 2 or speed(*self.moves[:2]) < SLIDES.least_blow_mm_s:
            return True
        was, now, gained = (velocity(*leg) for leg in (before[-2:], after[:2], self.moves[:2]))
        friction_mm_s = P.sliding.friction_mm_s2 * (after[0].t - before[-2].t)
        return abs(was - now) - friction_mm_s > SLIDES.least_momentum_share * abs(gained)

    def pushed_by(self, path: Trajectory, room_mm: float) -> float | None:
        """Return when another piece came within `room_mm` as this one set off, if this one then moved away from it."""
        rest, last = self.rest, path.samples[-1] if path.samples else None
        if last is None or last.apart(rest) > COLLISIONS.longest_flick_mm:
            return None
        t, watched = self.t, self.watched
        start, stop = (t if watched else rest.t) - INSTANT_S, self.moves[0].t + INSTANT_S / 4
        if last.t < start:
            return None
        start = min(start, rest.t) if watched else max(start, stop - P.carry_s)
        if not (travel := path.travel(start - INSTANT_S, stop + INSTANT_S)):
            return None
        reach = rest.outline.radius + last.outline.radius
        # The other's path bends at the contact, so the line between two of its samples cuts the corner.
        slack = COLLISIONS.gap_mm + room_mm + COLLISIONS.corner_share * min(travel, COLLISIONS.longest_corner_mm) / 2
        if path.nearest_approach(rest.place, start, stop) > reach + slack:
            return None
        behind = self._behind(reach)
        if path.nearest_approach(behind, start, stop) > COLLISIONS.normal_sigma_mm + slack:
            return None
        met_at = path.nearest_time(behind, start, stop)
        gone_by = abs(path.place_at(met_at) - behind) > COLLISIONS.normal_sigma_mm + slack + COLLISIONS.rebound_mm
        if gone_by and met_at == start and watched and path.watched(start - INSTANT_S, stop):
            return None  # it passed while this one still stood
        return t if watched else met_at

    def run_into_by(self, path: Trajectory) -> float | None:
        """Return when another figure ran into this one, by its path up to that moment or its path afterwards."""
        t = self.pushed_by(path, COLLISIONS.gap_mm)
        return self.t if t is None and self._glanced_by(path) else t

    def _glanced_by(self, path: Trajectory) -> bool:
        """Return whether another figure, lost on its way here, was next seen just behind this one, or leaving there.

        It turned at the contact, so the line between its samples on either side passes well clear.
        """
        if not path.samples or path.samples[-1].apart(self.rest) > COLLISIONS.candidate_mm or not self.slides:
            return False
        t = self.t
        last, *later = path.between(t, t + PARAMETERS.smoothing.watched_s)
        if len(later) < 2 or last.t > t or later[0].t - t > 2 * INSTANT_S or not later[1].follows(later[0]):
            return False
        if t - last.t > P.carry_s:  # a hand may have put it there
            return False
        leaving, behind = velocity(*later[:2]), self._behind(self.rest.outline.radius + last.outline.radius)
        back = leaving * (later[0].t - t)
        error_mm = COLLISIONS.normal_sigma_mm / 2 + COLLISIONS.corner_share * abs(back) + abs(leaving) * ROW_S
        came_mm = ((behind - last.place) / (self.rest.place - behind or 1)).real * abs(self.rest.place - behind)
        return came_mm > COLLISIONS.rebound_mm and abs(later[0].place - back - behind) < error_mm

    def trapped_ball(self, ball: Trajectory) -> complex | None:
        """Return the ball's place, if it lay against this figure on the side that the figure moved away from."""
        t = self.t
        if not (self.watched and ball.samples and self.slides) or ball.travel(t - 2 * INSTANT_S, t - INSTANT_S):
            return None
        place, reach = ball.place_at(t - INSTANT_S), self.rest.outline.radius + ball.samples[-1].outline.radius
        against = abs(place - self.rest.place) - reach <= COLLISIONS.gap_mm
        return place if against and abs(self._behind(reach) - place) <= COLLISIONS.normal_sigma_mm else None

    def came_up_to(self, path: Trajectory, place: complex, reach_mm: float) -> bool:
        """Return whether another piece came within reach of a place as this one set off."""
        start = self.t - INSTANT_S
        nearest = path.nearest_approach(place, start, self.moves[-1].t)
        closed_mm = abs(path.place_at(start) - place) - nearest
        slack = COLLISIONS.gap_mm + COLLISIONS.corner_share * closed_mm
        return closed_mm > P.least_move_mm and nearest < reach_mm + slack

    def _behind(self, mm: float) -> complex:
        way = self.moves[min(len(self.moves) - 1, 2)].place - self.rest.place
        return self.rest.place - mm * way / (abs(way) or 1.0)
