"""Which of the two sets of figures is home, and which goal it defends (4.1.1)."""

from __future__ import annotations

from dataclasses import dataclass

from rules.match.formation import home_end_at_kick_off, likelier_home_end
from rules.values.copying import replace
from rules.values.ends import Ends, EndsFrom
from rules.values.pitch import End
from rules.values.position import Figure, Position


@dataclass(frozen=True)
class Sides:
    ends: Ends
    named: bool  # false until it is settled which set of figures is home
    swapped: bool = False  # what the camera calls away is home

    @classmethod
    def at_start(cls, home_end: End, colours_known: bool) -> Sides:
        return cls(Ends(home_end, EndsFrom.GIVEN if colours_known else EndsFrom.GUESSED), named=colours_known)

    def after(self, position: Position, dead_ball: bool = False) -> Sides:
        """Takes in a position as the camera labels it. Once named, teams keep their names, and only ends change."""
        shown = home_end_at_kick_off(position, dead_ball)
        if self.named:
            if shown is None:
                return self
            ends = Ends(shown.other if self.swapped else shown, EndsFrom.KICK_OFF)
            return self if ends == self.ends else replace(self, ends=ends)
        end = shown or likelier_home_end(position)
        if end is None:
            return self
        ends = Ends(self.ends.home, EndsFrom.KICK_OFF if shown else EndsFrom.GUESSED)
        return Sides(ends, named=True, swapped=end is not ends.home)

    def with_home_at(self, end: End) -> Sides:
        """On the referee's word, or because the rules change ends."""
        source = EndsFrom.GIVEN if self.named else EndsFrom.GUESSED
        return replace(self, ends=Ends(end, source))

    def label(self, position: Position) -> Position:
        """The position with each figure's team as the match knows it."""
        figures = [self._label(each) if each.keeps or self.swapped else each for each in position.figures]
        return replace(position, figures=tuple(figures))

    def _label(self, figure: Figure) -> Figure:
        if figure.keeps is not None:
            return replace(figure, team=self.ends.defending(figure.keeps))
        if self.swapped and figure.team is not None:
            return replace(figure, team=figure.team.opponent)
        return figure
