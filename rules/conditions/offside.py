"""Rule 12.1: the offside position. Standing in one is no offence, and a player may ask about it (12.5.2)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import hypot

from rules.conditions.defence import Defence, counted_at, takes_part
from rules.conditions.gaps import inside_shooting_line, reach_into_shooting_area
from rules.conditions.margin import ABSENT, UNKNOWN, Margin, judge, least
from rules.values.judgement import RULED_OUT, Doubt, Judgement, Limit
from rules.values.pitch import End, Pitch
from rules.values.position import Figure, Outline
from rules.values.readings import Readings


@dataclass(frozen=True)
class OffsideLine:
    end: End
    x_mm: float
    defender: Figure
    sure: bool  # false if something hidden could move it, or the defender may be just short of the area


@dataclass(frozen=True)
class Attack:
    """One goal under attack: judges attacking figures against its defence and the ball."""

    defence: Defence
    ball: Outline | Doubt
    pitch: Pitch
    readings: Readings

    def offside(self, figure: Figure) -> Judgement:
        """12.1.1: wholly in the shooting area, and nearer the goal line than both the ball and the last defender."""
        return self.without_measuring(figure) or self.judged(least([self.lead(figure), self.without_ball(figure)]))

    def without_measuring(self, figure: Figure) -> Judgement | None:
        """Return the verdict if it needs no measurement, as for a hidden figure or a goalkeeper."""
        if not self.pitch.shooting_lines:
            return Judgement.unseen(Doubt.LINE)
        if takes_part(figure, self.pitch, self.readings).surely_no:
            return RULED_OUT
        return None if figure.seen else Judgement.unseen(Doubt.FIGURE)

    def judged(self, margin: Margin) -> Judgement:
        return judge(margin, self.readings, self._doubt)

    def lead(self, figure: Figure) -> Margin:
        """How much nearer the goal line the base is than the ball."""
        base = counted_at(figure, self.pitch)
        return UNKNOWN if isinstance(self.ball, Doubt) else self._past(base, Limit.BALL)(self.ball)

    def without_ball(self, figure: Figure) -> Margin:
        """The terms of an offside position that do not depend on the ball, which can be reused while it rolls."""
        base, part = counted_at(figure, self.pitch), takes_part(figure, self.pitch, self.readings)
        inside = inside_shooting_line(base, self.defence.end, self.pitch, self.readings)
        past = self.past_the_line(base, hidden_too=not inside.surely_no)  # they could only make it more surely onside
        return least([inside, past, self.defender_in_area, ABSENT if part.surely_yes else part])

    def past_the_line(self, piece: Outline, hidden_too: bool = True) -> Margin:
        return self.defence.setting_the_line(self._past(piece, Limit.DEFENDER), hidden_too)

    def line(self) -> OffsideLine | None:
        """Return the offside line to draw, or None if no defender is seen to put one in force."""
        end, rank = self.defence.end, self.defence.rank
        likely = [defender.figure for defender in self.defence.defenders if defender.likely]
        if end not in self.pitch.shooting_lines or len(likely) < rank or self.defender_in_area.high < 0:
            return None
        last = sorted(likely, key=lambda figure: -self._front(figure.outline))[rank - 1]
        past = self.past_the_line(last.outline)
        sure = self.defender_in_area.surely_yes and (past.floor, past.ceiling) == (past.low, past.high)
        return OffsideLine(end, end * self._front(last.outline), last, sure)

    @cached_property
    def defender_in_area(self) -> Margin:
        """12.1.2, 12.2.7: no offside unless the defender who sets the line is in the area or touches its line."""
        end = self.defence.end
        if end not in self.pitch.shooting_lines:
            return UNKNOWN
        return -self.defence.setting_the_line(
            lambda base: -reach_into_shooting_area(base, end, self.pitch, self.readings)
        )

    @property
    def _doubt(self) -> Doubt:
        if self.defence.end not in self.pitch.shooting_lines:
            return Doubt.LINE
        return self.ball if isinstance(self.ball, Doubt) else Doubt.DEFENDER

    def _front(self, piece: Outline) -> float:
        return self.defence.end * piece.x + (piece.radius if self.readings.offside_by_front_edges else 0.0)

    def _past(self, piece: Outline, limit: Limit) -> Callable[[Outline], Margin]:
        """Return a measure of how much nearer the goal line the piece is than another, along the pitch's length."""
        line, front = self.pitch.goal_lines.get(self.defence.end), self._front(piece)
        line_x = line.middle_at(piece.y) if line else 0.0

        def past(other: Outline) -> Margin:
            # Where the goal line wanders, "nearer to it" and "further up the pitch" differ, so neither is trusted.
            wander = (line_x - line.middle_at(other.y)) / 2 if line else 0.0
            sigma = hypot(piece.sigma, other.sigma, wander, self.pitch.scale_sigma * (piece.x - other.x))
            return Margin.measured(front - self._front(other), sigma, limit, self.readings)

        return past
