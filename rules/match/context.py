"""The settings and measurements that rarely change from one fact to the next."""

from __future__ import annotations

from dataclasses import dataclass, field

from rules.match.sides import Sides
from rules.placing.scene import RestartScene
from rules.values.ends import EndsFrom
from rules.values.pitch import End, Pitch
from rules.values.position import Position, Team
from rules.values.readings import Readings
from rules.values.terms import Scope


@dataclass(frozen=True)
class MatchContext:
    pitch: Pitch
    sides: Sides
    readings: Readings = field(default_factory=Readings)
    judging: bool = True  # false outside the periods of play, when moves are followed but no offence is called
    scope: Scope = Scope.EVERYTHING

    def attacked_by(self, team: Team) -> End:
        return self.sides.ends.defended_by(team.opponent)

    def defended_by(self, team: Team) -> End:
        return self.sides.ends.defended_by(team)

    @property
    def ends_guessed(self) -> bool:
        return self.sides.ends.source is EndsFrom.GUESSED

    def scene(self, position: Position) -> RestartScene:
        return RestartScene(position, self.pitch, self.sides.ends, self.readings)
