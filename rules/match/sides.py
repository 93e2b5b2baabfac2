"""Which of the two sets of figures is home, and which goal it defends (4.1.1)."""

from __future__ import annotations

from dataclasses import dataclass

from rules.match.formation import home_end_at_kick_off, likelier_home_end
from rules.values.copying import replace
from rules.values.ends import Ends, EndsFrom
from rules.values.pitch import End
from rules.values.position import Figure, Position, Team
from rules.values.terms import Terms

# The evidence of play, in log-odds, if a long stroke goes forwards about five times in eight.
STROKE_EVIDENCE, FULL_STROKE_MM = 0.5, 100.0
TURNS_THE_GUESS, SETTLES = 1.5, 5.0


@dataclass(frozen=True)
class Sides:
    ends: Ends
    named: bool  # false until it is settled which set of figures is home
    swapped: bool = False  # what the camera calls away is home
    learning: bool = False  # nobody has said which way the teams play, and no kick-off has shown it
    read: bool = True  # false until the figures' places have given a first guess at the ends
    home_left: float = 0.0  # the log-odds, from the play, that home defends the left end

    @classmethod
    def at_start(cls, terms: Terms) -> Sides:
        given = terms.colours_known and terms.ends_given
        ends = Ends(terms.home_end, EndsFrom.GIVEN if given else EndsFrom.GUESSED)
        return cls(ends, terms.colours_known, learning=not terms.ends_given, read=terms.ends_given)

    def after(self, position: Position, dead_ball: bool = False) -> Sides:
        """Takes in a position as the camera labels it. Once named, teams keep their names, and only ends change."""
        shown = home_end_at_kick_off(position, dead_ball)
        if self.named:
            end = shown or (None if self.read else likelier_home_end(position))
            if end is None:
                return self
            ends = Ends(end.other if self.swapped else end, EndsFrom.KICK_OFF if shown else EndsFrom.GUESSED)
            now = replace(self, ends=ends, learning=self.learning and not shown, read=True)
            return self if now == self else now
        end = shown or likelier_home_end(position)
        if end is None:
            return self
        ends = Ends(self.ends.home, EndsFrom.KICK_OFF if shown else EndsFrom.GUESSED)
        return Sides(ends, named=True, swapped=end is not ends.home, learning=self.learning and not shown)

    def after_stroke(self, team: Team, towards_right_mm: float) -> Sides:
        """Takes in how far along the pitch a team has played the ball. One stroke says little, but many settle it."""
        if not self.learning:
            return self
        evidence = STROKE_EVIDENCE * min(max(towards_right_mm / FULL_STROKE_MM, -1.0), 1.0)
        odds = self.home_left + (evidence if team is Team.HOME else -evidence)
        home = self.ends.home if abs(odds) < TURNS_THE_GUESS else End.LEFT if odds > 0 else End.RIGHT
        settled = abs(odds) >= SETTLES
        ends = Ends(home, EndsFrom.PLAY if settled else EndsFrom.GUESSED)
        return replace(self, ends=ends, learning=not settled, home_left=odds)

    def with_home_at(self, end: End) -> Sides:
        """On the referee's word, or because the rules change ends."""
        source = EndsFrom.GIVEN if self.named else EndsFrom.GUESSED
        return replace(self, ends=Ends(end, source), learning=self.learning and not self.named, read=True)

    def turned(self) -> Sides:
        """A guess is still a guess the other way round."""
        return replace(self, ends=Ends(self.ends.home.other, EndsFrom.GUESSED), home_left=-self.home_left)

    def label(self, position: Position) -> Position:
        """The position with each figure's team as the match knows it."""
        figures = [self._label(each) if each.keeps or self.swapped else each for each in position.figures]
        return replace(position, figures=tuple(figures))

    def _label(self, figure: Figure) -> Figure:
        if figure.keeps is not None:
            return replace(figure, team=self.ends.defending(figure.keeps), team_sure=not self.learning)
        if self.swapped and figure.team is not None:
            return replace(figure, team=figure.team.opponent)
        return figure
