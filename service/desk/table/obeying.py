"""Carries out the desk's pairings and signals. Each is done once, and the referee is then free to do otherwise."""

from __future__ import annotations

import secrets

from rules.match.team import signals
from rules.values.calls import Period
from rules.values.terms import Draw
from service.desk.wire.messages import Cue, Pairing
from service.live.referee import Referee
from service.live.station import Station
from service.storage.journal import Row

NOT_BEGUN = (Period.WARM_UP, Period.OPENING)


class Obeyer:
    """Call it inside `at_work`."""

    def __init__(self, station: Station, referee: Referee) -> None:
        self._station, self._referee = station, referee
        self._taken = {row.tap for row in station.journal.newest_of_each_match("terms")}
        last = station.journal.newest("cue", f"desk-{station.scorer.id}")
        self._match = station.scorer.id
        self._cue: str | None = last.body["id"] if last else None
        self._was_suspended: bool = last.body["suspended"] if last else False
        self._halted = station.scorer.id, signals.halted_at(station.scorer.match.state)

    @property
    def obeyed(self) -> str | None:
        return self._cue if self._match == self._station.scorer.id else None

    @property
    def asks(self) -> signals.Whistle | None:
        return signals.asks(self._station.scorer.match.state, self._was_suspended and self.obeyed is not None)

    def waits(self, pairing: Pairing) -> bool:
        return pairing.id not in self._taken

    def offer(self, pairing: Pairing) -> None:
        """A match that the desk did not know of is never cut short: its referee takes the pairing."""
        scorer = self._station.scorer
        begun = scorer.fixture.refereed and scorer.standing.period not in NOT_BEGUN
        if not begun or scorer.id == pairing.replaces:
            self.take(pairing)

    def take(self, pairing: Pairing) -> None:
        if self.waits(pairing):
            for_a_team = pairing.tie is not None  # then it is the four tables' score that calls for more
            draw = Draw.STANDS if for_a_team else pairing.draw
            terms = {"half_s": pairing.half_minutes * 60, "draw": draw, "for_a_team": for_a_team}
            self._taken.add(pairing.id)
            self._referee.new_match(
                pairing.id, terms, {"home": pairing.home, "away": pairing.away, "date": pairing.date}
            )

    def mind_the_clock(self) -> None:
        """It needs no word from the desk, which may be away."""
        scorer, (match, halted_s) = self._station.scorer, self._halted
        if match == scorer.id and halted_s is not None:
            for step in signals.once_undone(scorer.match.state, halted_s):
                scorer.decide(f"desk-{secrets.token_hex(6)}", step)
        self._halted = scorer.id, signals.halted_at(scorer.match.state)

    def obey(self, cue: Cue, table: int, waited_s: float) -> None:
        if cue.id == self.obeyed:
            return
        scorer, age_s = self._station.scorer, None if cue.age_s is None else cue.age_s + waited_s
        for step in signals.steps(scorer.match.state, table, cue.signal, scorer.timeline.now(), age_s):
            scorer.decide(f"desk-{cue.id}-{len(scorer.match.entries)}", step)
        self._match, self._cue, self._halted = scorer.id, cue.id, (scorer.id, signals.halted_at(scorer.match.state))
        self._was_suspended = cue.signal.whistle is signals.Whistle.PAUSE and signals.suspended(scorer.match.state)
        self._station.journal.append(
            [Row(f"desk-{scorer.id}", "cue", {"id": cue.id, "suspended": self._was_suspended})]
        )
