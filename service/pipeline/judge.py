"""The second stage: positions and facts in, verdicts and calls out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from rules.conditions.assessment import Assessment, Assessor
from rules.match import Match
from rules.values.calls import Call
from rules.values.ends import EndsFrom
from rules.values.events import Event, Look, Surveyed, Tick
from rules.values.facts import Fact
from rules.values.pitch import End, Pitch
from rules.values.position import Position
from rules.values.refusals import Refused
from rules.values.terms import Draw, Mode, Scope, Terms
from service.pipeline.call_log import CallLog
from service.settings import Settings

TICK_S = 0.5
DEFAULTS = Settings()


class Judge:
    """Feeds positions and facts to a match, and returns its assessments and calls.

    With no match given, it makes one for a recording: nobody keeps time, and sure calls apply themselves.
    """

    def __init__(self, settings: Settings, match: Match | None = None) -> None:
        self._settings = settings
        self.match = match or Match(_terms_of_a_recording(settings))
        self._assessor: Assessor | None = None
        self._last: object = None
        self._pitch: Pitch | None = None
        self._first_shown: End | None = None  # home's end as first learnt; a later one may be after half-time
        self._t = self._ticked_t = 0.0
        self._pending_calls: list[Call] = []
        self._log = CallLog()

    def judge(self, position: Position, pitch: Pitch) -> Assessment | None:
        """Assess a position. Return None if nothing that is judged has changed since the last one."""
        self._t, match = position.t, self.match
        pieces = position.ball, position.figures, position.blind_spots, position.rival_balls, position.steady
        if (pieces, pitch, match.ends) == self._last:
            return None
        self._update_pitch(pitch)
        if match.worth_a_look(position):
            self._pending_calls += self._add(Look(position.t, position))
        self._last = pieces, pitch, match.ends
        if self._first_shown is None and match.ends.source in (EndsFrom.KICK_OFF, EndsFrom.PLAY):
            self._first_shown = match.ends.home
        if self._assessor is None or (self._assessor.pitch, self._assessor.ends) != (pitch, match.ends):
            self._assessor = Assessor(pitch, match.ends, self._settings.readings)
        return self._assessor.assess(match.named(position))

    def calls(self, facts: Sequence[Fact], pitch: Pitch) -> list[Call]:
        """Add a frame's facts to the match, and return the new calls. Call it for every frame, after `judge`."""
        self._update_pitch(pitch)
        calls, self._pending_calls = self._pending_calls, []
        for fact in facts:
            with suppress(Refused):  # the match refuses a fact with a non-finite number; treat it as missed
                calls += self._add(fact)
        if self._t - self._ticked_t >= TICK_S:
            self._ticked_t = self._t
            calls += self._add(Tick(self._t))
        return calls

    def _add(self, event: Event) -> Sequence[Call]:
        before = self.match.state.play
        calls = self.match.add(event)
        self._log.add(event, calls, before)
        return calls

    @property
    def warm_up_until(self) -> float | None:
        """When a recording's first kick-off was, once there has been one. Calls before it may have been warm-up."""
        return self.match.state.warm_up_until

    def _update_pitch(self, pitch: Pitch) -> None:
        if pitch is not self._pitch and pitch != self._pitch:
            self._pending_calls += self._add(Surveyed(self._t, pitch))
        self._pitch = pitch

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self._end_warnings(), *self._name_warnings())

    def _end_warnings(self) -> Iterator[str]:
        settings, sides = self._settings, self.match.state.context.sides
        if sides.named and sides.ends.source is EndsFrom.GUESSED:
            missing = ["--home and --away"] * (not settings.terms.colours_known) + ["--home-end"] * (
                not settings.home_end
            )
            yield (
                "Which team defends which end is a guess, so nothing that depends on it is sure."
                + (f" Give {', with '.join(missing)}." if missing else "")
            )
        elif settings.home_end and self._first_shown not in (None, settings.home_end):
            end = settings.home_end.other.name.lower()
            shown_by = "The play" if sides.ends.source is EndsFrom.PLAY else "The first kick-off"
            yield f"{shown_by} shows that home defends the {end} end, so that is used."

    def _name_warnings(self) -> Iterator[str]:
        """Warn if the teams' names may be swapped.

        Only a colour, or an end that a kick-off or the play confirms, ties a name to a set of figures.
        """
        settings = self._settings
        named = (settings.home_name, settings.away_name) != (DEFAULTS.home_name, DEFAULTS.away_name)
        learnt = self.match.ends.source is not EndsFrom.GUESSED
        by_end = learnt and settings.home_end and (self._first_shown or self.match.ends.home) is settings.home_end
        if named and not settings.terms.colours_known and not by_end:
            yield (
                f"Which figures are {settings.home_name}'s and which are {settings.away_name}'s is a guess, so the "
                "names may be the wrong way round in every call and in the score. Give --home and --away."
            )


def _terms_of_a_recording(settings: Settings) -> Terms:
    return replace(
        settings.terms, mode=Mode.AUTO, scope=Scope.EVERYTHING, half_s=None, draw=Draw.STANDS, recording=True
    )
