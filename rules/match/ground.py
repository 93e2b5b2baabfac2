"""What stays the same from one fact to the next."""

from __future__ import annotations

from dataclasses import dataclass, field

from rules.match.sides import Sides
from rules.values.ends import EndsFrom
from rules.values.pitch import End, Pitch
from rules.values.position import Team
from rules.values.readings import Readings


@dataclass(frozen=True)
class Ground:
    pitch: Pitch
    sides: Sides
    readings: Readings = field(default_factory=Readings)

    def attacked_by(self, team: Team) -> End:
        return self.sides.ends.defended_by(team.opponent)

    @property
    def ends_guessed(self) -> bool:
        return self.sides.ends.source is EndsFrom.GUESSED
