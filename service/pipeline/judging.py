"""The second stage: positions and facts in, verdicts and calls out."""

from __future__ import annotations

from collections.abc import Sequence

from rules.conditions.assessment import Assessment, Assessor
from rules.match.fold import fold
from rules.match.ground import Ground
from rules.match.sides import Sides
from rules.match.state import State
from rules.values.calls import Call
from rules.values.ends import EndsFrom
from rules.values.facts import Fact
from rules.values.pitch import Pitch
from rules.values.position import Position
from service.settings import Settings


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sides = Sides.at_start(settings.home_end, colours_known=bool(settings.home or settings.away))
        self._state = State()
        self._assessor: Assessor | None = None
        self._last: object = None

    def judge(self, position: Position, pitch: Pitch) -> Assessment | None:
        """None if nothing that is judged has changed since the last one."""
        judged = position.ball, position.figures, position.blind_spots, position.rival_balls, position.steady, pitch
        if judged == self._last:
            return None
        self._last = judged
        sides = self._sides = self._sides.after(position)
        if self._assessor is None or (self._assessor.pitch, self._assessor.ends) != (pitch, sides.ends):
            self._assessor = Assessor(pitch, sides.ends, self._settings.readings)
        return self._assessor.assess(sides.label(position))

    def calls(self, facts: Sequence[Fact], pitch: Pitch) -> list[Call]:
        """After `judge` has had the frame's position, which may settle the ends."""
        calls: list[Call] = []
        for fact in facts:
            self._state, made = fold(self._state, fact, Ground(pitch, self._sides, self._settings.readings))
            calls += made
        return calls

    @property
    def warnings(self) -> tuple[str, ...]:
        ends = self._sides.ends
        if self._sides.named and ends.source is EndsFrom.GUESSED:
            return (
                "Which team defends which end is a guess, and every offside verdict rests on it. "
                "Give the bases' colours with --home and --away.",
            )
        if ends.home is not self._settings.home_end:
            return (f"A kick-off shows that home defends the {ends.home.name.lower()} end, so that is used.",)
        return ()
