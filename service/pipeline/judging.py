"""The second stage: positions and facts in, verdicts and calls out."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rules.conditions.assessment import Assessment, Assessor
from rules.match import Match
from rules.values.calls import Call
from rules.values.ends import EndsFrom
from rules.values.events import Look, Surveyed, Tick
from rules.values.facts import Fact
from rules.values.pitch import End, Pitch
from rules.values.position import Position
from rules.values.refusals import Refused
from rules.values.terms import Mode, Terms
from service.settings import Settings

TICK_S = 0.5


class Judge:
    """With no match given, it judges a recording: nobody keeps time, and sure calls apply themselves."""

    def __init__(self, settings: Settings, match: Match | None = None) -> None:
        self._settings = settings
        self.match = match or Match(_terms_of_a_recording(settings))
        self._assessor: Assessor | None = None
        self._last: object = None
        self._pitch: Pitch | None = None
        self._first_shown: End | None = None  # home's end at the first kick-off; a later one may be after half-time
        self._t = self._ticked = 0.0
        self._made: list[Call] = []

    def judge(self, position: Position, pitch: Pitch) -> Assessment | None:
        """None if nothing that is judged has changed since the last one."""
        self._t, match = position.t, self.match
        pieces = position.ball, position.figures, position.blind_spots, position.rival_balls, position.steady
        if (pieces, pitch, match.ends) == self._last:
            return None
        self._survey(pitch)
        if match.worth_a_look(position):
            self._made += match.add(Look(position.t, position))
        self._last = pieces, pitch, match.ends
        if self._first_shown is None and match.ends.source is EndsFrom.KICK_OFF:
            self._first_shown = match.ends.home
        if self._assessor is None or (self._assessor.pitch, self._assessor.ends) != (pitch, match.ends):
            self._assessor = Assessor(pitch, match.ends, self._settings.readings)
        return self._assessor.assess(match.named(position))

    def calls(self, facts: Sequence[Fact], pitch: Pitch) -> list[Call]:
        """For every frame, after `judge` has had its position."""
        self._survey(pitch)
        calls, self._made = self._made, []
        for fact in facts:
            with suppress(Refused):  # a fit that gave no number is one more missed fact
                calls += self.match.add(fact)
        if self._t - self._ticked >= TICK_S:
            self._ticked = self._t
            calls += self.match.add(Tick(self._t))
        return calls

    @property
    def warm_up_until(self) -> float | None:
        """When a recording's first kick-off was, once there has been one. Calls before it may have been warm-up."""
        return self.match.state.warm_up_until

    def _survey(self, pitch: Pitch) -> None:
        if pitch is not self._pitch and pitch != self._pitch:
            self._made += self.match.add(Surveyed(self._t, pitch))
        self._pitch = pitch

    @property
    def warnings(self) -> tuple[str, ...]:
        ends = self.match.ends
        if self.match.state.ground.sides.named and ends.source is EndsFrom.GUESSED:
            return (
                "Which team defends which end is a guess, and every offside verdict rests on it. "
                "Give the bases' colours with --home and --away.",
            )
        if self._first_shown not in (None, self._settings.home_end):
            end = self._settings.home_end.other.name.lower()
            return (f"The first kick-off shows that home defends the {end} end, so that is used.",)
        return ()


def _terms_of_a_recording(settings: Settings) -> Terms:
    return Terms(
        mode=Mode.AUTO,
        half_s=None,
        recording=True,
        home_end=settings.home_end,
        colours_known=bool(settings.home or settings.away),
        readings=settings.readings,
    )
