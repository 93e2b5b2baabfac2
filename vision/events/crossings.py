"""Decides whether the ball left the playing area, and whether it went into a goal.

A lifted ball looks further from the camera than it is. So a fast ball is judged by what becomes of it: the net stops a
ball or sends it back, and only one that cleared the bar flies on. A lob can stop on the roof, where it looks as if it
were inside, so a goal is sure only if the ball was seen to come in level, or too fast for a roof to hold.
"""

from __future__ import annotations

import math
from collections import deque

from calibration import Table
from rules.values.facts import Crossing, Obstacle
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Outline
from rules.values.readings import Readings
from vision.events.collisions import obstacle_hit
from vision.events.departure import Boundary, PendingCrossing
from vision.events.flight import LobDetector
from vision.events.frame_gaps import goal_during_gap
from vision.events.path_fit import PathFit
from vision.events.probability import is_sure
from vision.events.roof import RoofDetector
from vision.events.smoother import ChangePoint, PathPoint
from vision.events.trajectory import TrackSample, outline_at, speed
from vision.parameters import PARAMETERS

P, HEIGHT = PARAMETERS.lines, PARAMETERS.height
SURE_SIGMAS = Readings().sure_sigmas
FLIGHT_S = math.sqrt(8 * HEIGHT.highest_chip_mm / HEIGHT.gravity_mm_s2)  # of the highest chip
FAR_INSIDE_MM = 25.0  # no line wanders so far from where the pitch's size puts it


class CrossingDetector:
    """Takes the ball's path in order, and gives one `Crossing` each time that the ball leaves the playing area."""

    def __init__(self, table: Table) -> None:
        self.departure: PendingCrossing | None = None
        self.set_pose(table)
        self._last: PathPoint | None = None
        self._recent = deque[complex](maxlen=PARAMETERS.smoothing.most_outliers + 1)  # its last places
        self._lob_detector, self._roof = LobDetector(), RoofDetector()
        self._roof_chance = HEIGHT.lob_chance  # by the newest stretch of its flight that was seen well enough to tell
        self._struck: TrackSample | None = None  # where a figure last met it
        self._inside = False
        self.gap_ended = -math.inf

    def set_pose(self, table: Table) -> None:
        """Take a new pose of the camera, and any lines that it has come to see."""
        self._table, self._boundaries = table, [Boundary(line, table) for line in (*End, *Side)]
        if self.departure:
            self.departure.boundary = Boundary(self.departure.boundary.line, table)

    def restart(self, sample: TrackSample, afresh: bool = True) -> None:
        """Start from a ball just struck from rest or, if `afresh`, from one that is new or has been put down."""
        self._last, self._roof_chance = PathPoint(sample, 0j, True), HEIGHT.lob_chance
        self._recent.extend([sample.place] * (PARAMETERS.smoothing.most_outliers + 1))
        self._struck = None if afresh else sample
        self._lob_detector.end()
        self._roof.on_cloth(sample)
        # The time of a stroke is worked out from a level path, so it says nothing about whether the path is level.
        self._lob_detector.observe(TrackSample(sample.t, sample.outline, timing_s=HEIGHT.stroke_timing_s))
        self._inside = self.is_inside(sample) or (self._inside and not afresh)  # one that lay on a line may yet leave
        if afresh:
            self.departure = None

    def is_inside(self, sample: TrackSample) -> bool:
        return self._farthest(sample.outline)[1] < 0

    def turned(self, turn: ChangePoint, off_piece: bool) -> Crossing | None:
        """Take a change point. One beyond a line shows that the ball was there between two frames."""
        sample = turn.as_sample
        boundary, margin = self._farthest(sample.outline)
        self._struck = sample if off_piece else self._struck
        if self._lob_detector.too_fast(abs(turn.incoming), sample, self._table.camera, self._table.pitch):
            self._roof_chance = 0.0
        if off_piece and margin < 0 and self._roof_chance < 0.5 and abs(turn.outgoing) > abs(turn.incoming):
            self._roof_chance = HEIGHT.lob_chance  # it has been struck again
        elif self._roof_chance < 0.5 and obstacle_hit(turn, self._table.pitch) is Obstacle.GOAL_FRAME:
            self._roof_chance *= HEIGHT.post_to_roof_chance
        if off_piece or self._roof_chance < 0.5:
            self._lob_detector.end()
        if self._inside and self._last and margin > (0 if off_piece else -turn.sigma):
            departure = self.departure or self._depart(boundary, self._last.sample, sample, seen=False)
            # Outliers of a ball that rolls along the line also look like a turn beyond it.
            came_from_afar = any(
                boundary.depth(place) < sample.outline.radius - 2 * P.drift_mm for place in self._recent
            )
            drift_mm = P.turn_drift_mm if came_from_afar else P.glancing_turn_drift_mm
            departure.reached(sample.outline, False, drift_mm if turn.confirmed else None, came_from_afar)
            return None
        return self.during_frame_gap(turn)

    def during_frame_gap(self, turn: ChangePoint) -> Crossing | None:
        """Return a goal that may have come and gone while no frames came."""
        dark = turn.before.t < self.gap_ended <= turn.after.t and self.is_inside(turn.after)
        if not (dark and self._inside and self.departure is None and (end := goal_during_gap(self._table.pitch, turn))):
            return None
        mouth = outline_at(end * (self._table.pitch.length_mm / 2 + turn.after.outline.radius), turn.after.outline)
        t, close = (turn.before.t + turn.after.t) / 2, Verdict.CLOSE
        return Crossing(t=t, place=mouth, seen=False, probability=0.5, line=end, across=close, into_goal=close)

    def observe(self, point: PathPoint) -> Crossing | None:
        """Take the next point of the ball's path, and return a crossing once one is decided."""
        last, self._last, sample = self._last or point, point, point.sample
        boundary, margin = self._farthest(sample.outline)
        self._follow_flight(last, point, margin)
        self._recent.append(sample.place)
        if margin < -FAR_INSIDE_MM and self.departure is None:
            if abs(point.velocity) < HEIGHT.grounded_mm_s:
                self._roof.on_cloth(sample)
            self._inside = True
            return None
        sigma = boundary.sigma(sample.outline)
        if not self._inside:
            self._inside = margin < -max(SURE_SIGMAS * sigma, P.well_inside_mm)
            return None
        if self.departure is None and margin > (-SURE_SIGMAS * sigma if sample.resting else 0):
            self._depart(boundary, last.sample, sample, seen=sample.follows(last.sample))
        if self.departure is None:
            return None
        self.departure.blind |= last.sample.t < self.gap_ended <= sample.t
        crossing = self._decide(self.departure, last, point)
        if crossing:
            self._inside, self.departure = False, None
        return crossing

    def unseen(self, t: float, hidden: bool, leg: PathFit) -> Crossing | None:
        """Extrapolate a lost ball, and return a crossing if it must have left. `hidden`: a hand explains the loss."""
        if not self._inside or (last := self._last) is None or last.sample.resting or t <= last.sample.t:
            return None
        ahead_s = min(t - last.sample.t, P.hidden_patience_s) + P.look_ahead_s * (t - last.sample.t < P.look_ahead_s)
        ahead = TrackSample(
            last.sample.t + ahead_s, outline_at(leg.at(last.sample.t + ahead_s).place, last.sample.outline)
        )
        boundary, margin = self._farthest(ahead.outline)
        if self.departure is None and margin > 0 and len(leg.samples) > 1:
            departure = self._depart(boundary, last.sample, ahead, seen=False)
            if departure.t - last.sample.t > P.look_ahead_s:
                departure.patience_s = P.hidden_patience_s
        if self.departure is None or t - last.sample.t < self.departure.patience_s:
            return None
        departure, self._inside, self.departure = self.departure, False, None
        in_full_flight = last.confirmed and abs(last.velocity) > HEIGHT.grounded_mm_s
        if in_full_flight and departure.patience_s == P.patience_s and not (hidden or departure.at_mouth):
            departure.reached(ahead.outline, False, P.drift_mm)  # nothing on the pitch could have hidden it
        return departure.fact()

    def _farthest(self, ball: Outline) -> tuple[Boundary, float]:
        pitch, boundaries = self._table.pitch, self._boundaries
        rough = max(abs(ball.x) - pitch.length_mm / 2, abs(ball.y) - pitch.width_mm / 2) - ball.radius
        if rough < -2 * FAR_INSIDE_MM:
            return boundaries[0], rough
        depths = [each.depth(complex(ball.x, ball.y)) for each in boundaries]
        return boundaries[depths.index(max(depths))], max(depths) - ball.radius

    def _follow_flight(self, last: PathPoint, point: PathPoint, margin: float) -> None:
        """Update the probability of a lob. It matters only near a goal, and until the ball has reached the net."""
        sample, pitch = point.sample, self._table.pitch
        if not sample.follows(last.sample) and not last.sample.resting:
            too_fast = self._lob_detector.too_fast(speed(last.sample, sample), sample, self._table.camera, pitch)
            self._roof_chance = 0.0 if too_fast else max(self._roof_chance, HEIGHT.lob_chance * (not self.departure))
        self._lob_detector.observe(sample)
        if abs(sample.place.real) < pitch.length_mm / 4 or (
            margin > 0 and abs(point.velocity) < HEIGHT.grounded_mm_s / 3 and self.departure
        ):
            return
        if margin > sample.outline.radius and is_sure(1 - self._roof_chance):
            return  # it came in level, and the net now bends its path
        chance = self._lob_detector.lob_chance(self._table.camera, pitch)
        if chance is not None:  # a lob that has reached the net stays one, though it then rolls level on the roof
            landed = self._roof_chance > 0.5 and margin > -FAR_INSIDE_MM
            landed |= margin > 2 * sample.outline.radius and chance > 0  # the roof may have turned it by now
            self._roof_chance = max(chance, self._roof_chance * landed)

    def _depart(self, boundary: Boundary, inside: TrackSample, outside: TrackSample, seen: bool) -> PendingCrossing:
        short, over = (boundary.depth(sample.place) - outside.outline.radius for sample in (inside, outside))
        share = min(max(-short / (over - short), 0), 1) if over > short else 1.0
        place = outline_at(inside.place + share * (outside.place - inside.place), outside.outline)
        fast = speed(inside, outside) > HEIGHT.grounded_mm_s or not seen
        t = inside.t + min(share * (outside.t - inside.t), PARAMETERS.handling.fetch_s)  # no ball rolls for longer
        self.departure = PendingCrossing(boundary, t, place, seen, HEIGHT.lift_mm * fast)
        return self.departure

    def _decide(self, departure: PendingCrossing, last: PathPoint, point: PathPoint) -> Crossing | None:
        boundary, sample, ball_speed = departure.boundary, point.sample, abs(point.velocity)
        ball, followed = sample.outline, sample.follows(last.sample)
        margin, sigma = boundary.depth(sample.place) - ball.radius, boundary.sigma(ball)
        grounded = sample.resting or (followed and ball_speed < HEIGHT.grounded_mm_s and departure.lift == 0)
        departure.maybe_chipped = not sample.resting and self._maybe_chipped(boundary, sample.t)
        departure.reached(ball, grounded, 0.0 if sample.resting else P.drift_mm if point.confirmed else None)
        across, in_net = margin > SURE_SIGMAS * sigma, boundary.in_net(ball)
        if boundary.is_goal_line:
            # Only a lifted ball seems to get in through the side of the net.
            through_the_side = across and in_net and not departure.at_mouth
            aloft = self._roof_chance if departure.at_mouth else 0.0
            departure.roof_chance = 1.0 if through_the_side or departure.roof_chance == 1 else aloft
            departure.lift = HEIGHT.lift_mm if self._roof_chance > 0.5 else departure.lift
        if across and in_net and departure.at_mouth:
            if ball_speed < HEIGHT.caught_mm_s:
                departure.in_net += followed
                self._roof.in_net(sample)
            departure.roof_chance = self._roof.chance(departure.roof_chance, self._table.camera)
            settled = departure.in_net >= PARAMETERS.smoothing.most_outliers and is_sure(departure.chance)
            if sample.resting or (settled and is_sure(1 - departure.roof_chance)):
                watched = departure.seen or sample.t - departure.t < P.fetched_s  # or a hand may have put it there
                return departure.fact(Verdict.YES if watched else Verdict.CLOSE)
        elif across and is_sure(departure.chance) and departure.missed_goal(last, point, grounded):
            return departure.fact(Verdict.NO)
        if margin < -SURE_SIGMAS * sigma - (not sample.resting) and sample.t > departure.t:
            return self._came_back(departure)
        return departure.fact(Verdict.YES if in_net else None) if sample.resting else None

    def _maybe_chipped(self, boundary: Boundary, t: float) -> bool:
        """Return whether the ball may be in the air, from so near the line that height alone takes it across."""
        if (struck := self._struck) is None or t - struck.t > FLIGHT_S:
            return False
        inside_mm = struck.outline.radius - boundary.depth(struck.place)
        return inside_mm < boundary.parallax(struck.place) * HEIGHT.highest_chip_mm

    def _came_back(self, departure: PendingCrossing) -> Crossing | None:
        if is_sure(departure.chance):
            between_posts = departure.boundary.goal.inside_posts(departure.place.y) > P.post_room_mm
            departure.roof_chance *= departure.roof_chance > 0.5  # a roof sends no ball back
            return departure.fact(Verdict.YES if between_posts and departure.at_mouth else None)
        if departure.suggested:
            return departure.fact()
        self.departure = None
        return None
