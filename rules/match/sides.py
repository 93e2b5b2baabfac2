"""Which of the two sets of figures is home, and which goal it defends (4.1.1)."""

from __future__ import annotations

from dataclasses import dataclass

from rules.match.formation import home_end_at_kick_off, likelier_home_end
from rules.values.copying import replace
from rules.values.ends import Ends, EndsFrom
from rules.values.pitch import End
from rules.values.position import Figure, Position, Team
from rules.values.terms import Terms

# The log-odds that one long stroke adds, assuming that it goes forwards about five times in eight.
STROKE_EVIDENCE, FULL_STROKE_MM = 0.5, 100.0
LOG_ODDS_TO_GUESS, LOG_ODDS_TO_SETTLE = 1.5, 5.0


@dataclass(frozen=True)
class Sides:
    ends: Ends
    named: bool  # false until it is settled which set of figures is home
    swapped: bool = False  # the team that the camera labels away is home
    learning: bool = False  # nobody has said which way the teams play, and no kick-off has shown it
    read: bool = True  # false until the figures' places have given a first guess at the ends
    home_left_log_odds: float = 0.0  # the log-odds, from the play, that home defends the left end

    @classmethod
    def at_start(cls, terms: Terms) -> Sides:
        given = terms.colours_known and terms.ends_given
        ends = Ends(terms.home_end, EndsFrom.GIVEN if given else EndsFrom.GUESSED)
        return cls(ends, terms.colours_known, learning=not terms.ends_given, read=terms.ends_given)

    def after(self, position: Position, dead_ball: bool = False) -> Sides:
        """Update the ends from a position with the camera's labels. Once named, the teams keep their names."""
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
        """Update the ends from how far along the pitch a team played the ball. It takes many strokes to settle them."""
        if not self.learning:
            return self
        evidence = STROKE_EVIDENCE * min(max(towards_right_mm / FULL_STROKE_MM, -1.0), 1.0)
        odds = self.home_left_log_odds + (evidence if team is Team.HOME else -evidence)
        home = self.ends.home if abs(odds) < LOG_ODDS_TO_GUESS else End.LEFT if odds > 0 else End.RIGHT
        settled = abs(odds) >= LOG_ODDS_TO_SETTLE
        ends = Ends(home, EndsFrom.PLAY if settled else EndsFrom.GUESSED)
        return replace(self, ends=ends, learning=not settled, home_left_log_odds=odds)

    def with_home_at(self, end: End) -> Sides:
        """Set home's end, on the referee's word or because the teams change ends."""
        source = EndsFrom.GIVEN if self.named else EndsFrom.GUESSED
        return replace(self, ends=Ends(end, source), learning=self.learning and not self.named, read=True)

    def turned(self) -> Sides:
        """Swap ends that are only a guess. They remain a guess."""
        return replace(
            self, ends=Ends(self.ends.home.other, EndsFrom.GUESSED), home_left_log_odds=-self.home_left_log_odds
        )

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
