"""Carries out the desk's pairings and signals. Each is done once, and the referee is then free to do otherwise."""

from __future__ import annotations

import secrets

from rules.match.team import signals
from rules.values.calls import Period
from rules.values.terms import Draw
from service.desk.protocol.messages import WireCue, WirePairing
from service.storage.event_log import LogRow
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession

NOT_BEGUN = (Period.WARM_UP, Period.OPENING)


class OrderExecutor:
    """Call it inside `at_work`."""

    def __init__(self, session: TableSession, referee: RefereeActions) -> None:
        self._session, self._referee = session, referee
        self._taken = {row.tap for row in session.event_log.newest_of_each_match("terms")}
        last = session.event_log.newest("cue", f"desk-{session.logged_match.id}")
        self._match = session.logged_match.id
        self._cue: str | None = last.body["id"] if last else None
        self._was_suspended: bool = last.body["suspended"] if last else False
        self._halted = session.logged_match.id, signals.halted_at(session.logged_match.match.state)

    @property
    def obeyed(self) -> str | None:
        return self._cue if self._match == self._session.logged_match.id else None

    @property
    def asks(self) -> signals.Whistle | None:
        return signals.requested_whistle(
            self._session.logged_match.match.state, self._was_suspended and self.obeyed is not None
        )

    def waits(self, pairing: WirePairing) -> bool:
        return pairing.id not in self._taken

    def offer(self, pairing: WirePairing) -> None:
        """A match that the desk did not know of is never cut short: its referee takes the pairing."""
        logged_match = self._session.logged_match
        begun = logged_match.fixture.refereed and logged_match.standing.period not in NOT_BEGUN
        if not begun or logged_match.id == pairing.replaces:
            self.take(pairing)

    def take(self, pairing: WirePairing) -> None:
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
        logged_match, (match, halted_s) = self._session.logged_match, self._halted
        if match == logged_match.id and halted_s is not None:
            for step in signals.decisions_after_undo(logged_match.match.state, halted_s):
                logged_match.decide(f"desk-{secrets.token_hex(6)}", step)
        self._halted = logged_match.id, signals.halted_at(logged_match.match.state)

    def obey(self, cue: WireCue, table: int, waited_s: float) -> None:
        if cue.id == self.obeyed:
            return
        logged_match, age_s = self._session.logged_match, None if cue.age_s is None else cue.age_s + waited_s
        for step in signals.decisions_for_signal(
            logged_match.match.state, table, cue.signal, logged_match.timeline.now(), age_s
        ):
            logged_match.decide(f"desk-{cue.id}-{len(logged_match.match.entries)}", step)
        self._match, self._cue, self._halted = (
            logged_match.id,
            cue.id,
            (logged_match.id, signals.halted_at(logged_match.match.state)),
        )
        self._was_suspended = cue.signal.whistle is signals.Whistle.PAUSE and signals.suspended(
            logged_match.match.state
        )
        self._session.event_log.append(
            [LogRow(f"desk-{logged_match.id}", "cue", {"id": cue.id, "suspended": self._was_suspended})]
        )
