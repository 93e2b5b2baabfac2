"""The second stage: positions in, verdicts out."""

from __future__ import annotations

from dataclasses import replace

from rules.conditions.assessment import Assessment, assess
from rules.match.sides import Sides
from rules.values.ends import EndsFrom
from rules.values.pitch import Pitch
from rules.values.position import Position
from service.settings import Settings


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._sides = Sides.at_start(settings.home_end, colours_known=bool(settings.home or settings.away))
        self._last: tuple[Position, Pitch] | None = None

    def judge(self, position: Position, pitch: Pitch) -> Assessment | None:
        """None if nothing but the time has changed since the last one."""
        timeless = replace(position, t=0.0), pitch
        if timeless == self._last:
            return None
        self._last = timeless
        self._sides = self._sides.after(position)
        return assess(self._sides.label(position), pitch, self._sides.ends, self._settings.readings)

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
