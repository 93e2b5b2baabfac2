"""Whether the ball left the playing area, and whether it went into a goal.

A lifted ball looks further from the camera than it is. So a fast ball is judged by what becomes of it: the net stops a
ball or sends it back, and only one that cleared the bar flies on. A lob can stop on the roof, where it looks as if it
were inside, so a goal is sure only if the ball was seen to come in level, or too fast for a roof to hold.
"""

from __future__ import annotations

import math

from calibration import Table
from rules.values.facts import Crossing, Obstacle
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Outline
from rules.values.readings import Readings
from vision.events.blackout import goal_missed
from vision.events.collisions import obstacle_met
from vision.events.departure import Boundary, Departure
from vision.events.flight import Flight
from vision.events.path_fit import PathFit
from vision.events.probability import is_sure
from vision.events.smoother import PathPoint, Turn
from vision.events.trail import Step, outline_at, speed
from vision.parameters import PARAMETERS

P, HEIGHT = PARAMETERS.lines, PARAMETERS.height
SURE_SIGMAS = Readings().sure_sigmas
FAR_INSIDE_MM = 25.0  # no line wanders so far from where the pitch's size puts it


class LineJudge:
    """Takes the ball's path in order, and gives one Crossing each time that it leaves."""

    def __init__(self, table: Table) -> None:
        self.departure: Departure | None = None
        self.reaim(table)
        self._last: PathPoint | None = None
        self._flight = Flight()
        self._roof_chance = HEIGHT.lob_chance  # by the newest stretch of its flight that was seen well enough to tell
        self._inside = False
        self.blackout_ended = -math.inf

    def reaim(self, table: Table) -> None:
        """Takes a new pose of the camera, and any lines that it has come to see."""
        self._table, self._boundaries = table, [Boundary(line, table) for line in (*End, *Side)]
        if self.departure:
            self.departure.boundary = Boundary(self.departure.boundary.line, table)

    def restart(self, step: Step, afresh: bool = True) -> None:
        """From a ball that has just been struck from rest; or `afresh`, from one that is new or has been put down."""
        self._last, self._roof_chance = PathPoint(step, 0j, True), HEIGHT.lob_chance
        self._flight.end()
        self._flight.saw(step)
        if afresh:
            self.departure, self._inside = None, self.is_inside(step)

    def is_inside(self, step: Step) -> bool:
        return self._farthest(step.outline)[1] < 0

    def turned(self, turn: Turn, off_piece: bool) -> Crossing | None:
        """A turn beyond a line shows that the ball was there, between two frames."""
        step = turn.as_step
        boundary, margin = self._farthest(step.outline)
        if abs(turn.incoming) > HEIGHT.fastest_lob_mm_s:
            self._roof_chance = 0.0
        if off_piece and margin < 0 and self._roof_chance < 0.5 and abs(turn.outgoing) > abs(turn.incoming):
            self._roof_chance = HEIGHT.lob_chance  # it has been struck again
        elif self._roof_chance < 0.5 and obstacle_met(turn, self._table.pitch) is Obstacle.GOAL_FRAME:
            self._roof_chance *= HEIGHT.post_to_roof_chance
        if off_piece or self._roof_chance < 0.5:
            self._flight.end()
        if self._inside and self._last and margin > (0 if off_piece else -turn.sigma):
            departure = self.departure or self._depart(boundary, self._last.step, step, seen=False)
            departure.reached(step.outline, False, P.turn_drift_mm if turn.confirmed else None)
            return None
        return self.in_the_dark(turn)

    def in_the_dark(self, turn: Turn) -> Crossing | None:
        """A goal that may have come and gone while no frames came."""
        dark = turn.before.t < self.blackout_ended <= turn.after.t and self.is_inside(turn.after)
        if not (dark and self._inside and self.departure is None and (end := goal_missed(self._table.pitch, turn))):
            return None
        mouth = outline_at(end * (self._table.pitch.length_mm / 2 + turn.after.outline.radius), turn.after.outline)
        t, close = (turn.before.t + turn.after.t) / 2, Verdict.CLOSE
        return Crossing(t=t, place=mouth, seen=False, probability=0.5, line=end, across=close, into_goal=close)

    def saw(self, point: PathPoint) -> Crossing | None:
        last, self._last, step = self._last or point, point, point.step
        boundary, margin = self._farthest(step.outline)
        self._follow_flight(last, point, margin)
        if margin < -FAR_INSIDE_MM and self.departure is None:
            self._inside = True
            return None
        sigma = boundary.sigma(step.outline)
        if not self._inside:
            self._inside = margin < -max(SURE_SIGMAS * sigma, P.well_inside_mm)
            return None
        if self.departure is None and margin > (-SURE_SIGMAS * sigma if step.resting else 0):
            self._depart(boundary, last.step, step, seen=step.follows(last.step))
        if self.departure is None:
            return None
        self.departure.blind |= last.step.t < self.blackout_ended <= step.t
        crossing = self._weigh(self.departure, last, point)
        if crossing:
            self._inside, self.departure = False, None
        return crossing

    def unseen(self, t: float, hidden: bool, leg: PathFit) -> Crossing | None:
        """The ball has not been seen up to now. `hidden` says whether a hand explains that."""
        if not self._inside or (last := self._last) is None or last.step.resting or t <= last.step.t:
            return None
        ahead_s = min(t - last.step.t, P.hidden_patience_s) + P.look_ahead_s * (t - last.step.t < P.look_ahead_s)
        ahead = Step(last.step.t + ahead_s, outline_at(leg.at(last.step.t + ahead_s).place, last.step.outline))
        boundary, margin = self._farthest(ahead.outline)
        if self.departure is None and margin > 0 and len(leg.steps) > 1:
            departure = self._depart(boundary, last.step, ahead, seen=False)
            if departure.t - last.step.t > P.look_ahead_s:
                departure.patience_s = P.hidden_patience_s
        if self.departure is None or t - last.step.t < self.departure.patience_s:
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
        """Only near a goal does it matter, and only until the ball has reached the net."""
        step, pitch = point.step, self._table.pitch
        if not step.follows(last.step) and not last.step.resting:
            too_fast = speed(last.step, step) > HEIGHT.fastest_lob_mm_s
            self._roof_chance = 0.0 if too_fast else max(self._roof_chance, HEIGHT.lob_chance * (not self.departure))
        self._flight.saw(step)
        if abs(step.place.real) < pitch.length_mm / 4 or (
            margin > 0 and abs(point.velocity) < HEIGHT.grounded_mm_s / 3 and self.departure
        ):
            return
        if margin > step.outline.radius and is_sure(1 - self._roof_chance):
            return  # it came in level, and the net now bends its path
        chance = self._flight.lob_chance(self._table.camera)
        if chance is not None:  # a lob that has reached the net stays one, though it then rolls level on the roof
            landed = self._roof_chance > 0.5 and margin > -FAR_INSIDE_MM
            self._roof_chance = max(chance, self._roof_chance * landed)

    def _depart(self, boundary: Boundary, inside: Step, outside: Step, seen: bool) -> Departure:
        short, over = (boundary.depth(step.place) - outside.outline.radius for step in (inside, outside))
        share = min(max(-short / (over - short), 0), 1) if over > short else 1.0
        place = outline_at(inside.place + share * (outside.place - inside.place), outside.outline)
        fast = speed(inside, outside) > HEIGHT.grounded_mm_s or not seen
        t = inside.t + min(share * (outside.t - inside.t), PARAMETERS.handling.fetch_s)  # no ball rolls for longer
        self.departure = Departure(boundary, t, place, seen, HEIGHT.lift_mm * fast)
        return self.departure

    def _weigh(self, departure: Departure, last: PathPoint, point: PathPoint) -> Crossing | None:
        boundary, step, pace = departure.boundary, point.step, abs(point.velocity)
        ball, followed = step.outline, step.follows(last.step)
        margin, sigma = boundary.depth(step.place) - ball.radius, boundary.sigma(ball)
        grounded = step.resting or (followed and pace < HEIGHT.grounded_mm_s and departure.lift == 0)
        departure.reached(ball, grounded, 0.0 if step.resting else P.drift_mm if point.confirmed else None)
        across, in_net = margin > SURE_SIGMAS * sigma, boundary.in_net(ball)
        if boundary.is_goal_line:
            # Only a lifted ball seems to get in through the side of the net.
            through_the_side = across and in_net and not departure.at_mouth
            aloft = self._roof_chance if departure.at_mouth else 0.0
            departure.roof_chance = 1.0 if through_the_side or departure.roof_chance == 1 else aloft
            departure.lift = HEIGHT.lift_mm if self._roof_chance > 0.5 else departure.lift
        if across and in_net and departure.at_mouth:
            departure.in_net += pace < HEIGHT.caught_mm_s and followed
            settled = departure.in_net >= PARAMETERS.smoothing.most_outliers and is_sure(departure.chance)
            if step.resting or (settled and is_sure(1 - departure.roof_chance)):
                watched = departure.seen or step.t - departure.t < P.fetched_s  # or a hand may have put it there
                return departure.fact(Verdict.YES if watched else Verdict.CLOSE)
        elif across and is_sure(departure.chance) and departure.missed_goal(last, point, grounded):
            return departure.fact(Verdict.NO)
        if margin < -SURE_SIGMAS * sigma - (not step.resting) and step.t > departure.t:
            return self._came_back(departure)
        return departure.fact(Verdict.YES if in_net else None) if step.resting else None

    def _came_back(self, departure: Departure) -> Crossing | None:
        if is_sure(departure.chance):
            between_posts = departure.boundary.goal.inside_posts(departure.place.y) > P.post_room_mm
            departure.roof_chance *= departure.roof_chance > 0.5  # a roof sends no ball back
            return departure.fact(Verdict.YES if between_posts and departure.at_mouth else None)
        if departure.suggested:
            return departure.fact()
        self.departure = None
        return None
