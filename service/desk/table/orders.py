"""Carries out the desk's pairings and signals. Each is done once, and the referee is then free to do otherwise."""

from __future__ import annotations

import secrets
from dataclasses import replace

from rules.match.team import signals
from rules.values.calls import Period
from rules.values.terms import Draw
from service.desk.protocol.messages import WireCue, WirePairing
from service.storage.event_log import LogRow
from service.table.logged_match import LoggedMatch
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession

NOT_BEGUN = (Period.WARM_UP, Period.OPENING)


class OrderExecutor:
    """Call its methods only while the session is locked."""

    def __init__(self, session: TableSession, referee: RefereeActions, match: LoggedMatch) -> None:
        self._session, self._referee, self._event_log = session, referee, session.event_log
        self._taken = {row.tap for row in self._event_log.newest_of_each_match("terms")}
        last = self._event_log.newest("cue", f"desk-{match.id}")
        self._cue_match = match.id
        self._cue: str | None = last.body["id"] if last else None
        self._was_suspended: bool = last.body["suspended"] if last else False
        self._halted = match.id, signals.halted_at(match.state)

    def obeyed(self, match: LoggedMatch) -> str | None:
        """Return the id of the last signal that was obeyed in this match."""
        return self._cue if self._cue_match == match.id else None

    def requested_whistle(self, match: LoggedMatch) -> signals.Whistle | None:
        """Return the whistle that this table asks the desk to pass on to the others of a team match."""
        return signals.requested_whistle(match.state, self._was_suspended and self.obeyed(match) is not None)

    def is_pending(self, pairing: WirePairing) -> bool:
        return pairing.id not in self._taken

    def offer(self, match: LoggedMatch, pairing: WirePairing) -> None:
        """Begin a pairing, unless that cuts short a match that the desk did not know of. Then the referee takes it."""
        begun = match.details.refereed and match.standing.period not in NOT_BEGUN
        if not begun or match.id == pairing.replaces:
            self.take(pairing)

    def take(self, pairing: WirePairing) -> None:
        """Begin a pairing's match, if that has not been done."""
        if self.is_pending(pairing):
            self._taken.add(pairing.id)
            for_a_team = pairing.tie is not None  # then it is the four tables' score that calls for more
            draw = Draw.STANDS if for_a_team else pairing.draw
            terms = replace(
                self._session.settings.terms, half_s=pairing.half_minutes * 60, draw=draw, for_a_team=for_a_team
            )
            details = replace(self._session.default_details(), home=pairing.home, away=pairing.away, date=pairing.date)
            self._referee.new_match(pairing.id, terms, details)

    def correct_clock_after_undo(self, match: LoggedMatch) -> None:
        """Put the clock right if the referee has undone what halted the game. It needs no desk, which may be away."""
        halted_match, halted_s = self._halted
        if halted_match == match.id and halted_s is not None:
            for decision in signals.decisions_after_undo(match.state, halted_s):
                match.decide(f"desk-{secrets.token_hex(6)}", decision)
        self._halted = match.id, signals.halted_at(match.state)

    def obey(self, match: LoggedMatch, cue: WireCue, table: int, waited_s: float) -> None:
        """Log the decisions that a signal calls for, once. It was received `waited_s` ago."""
        if cue.id == self.obeyed(match):
            return
        age_s = None if cue.age_s is None else cue.age_s + waited_s
        for decision in signals.decisions_for_signal(match.state, table, cue.signal, match.now(), age_s):
            match.decide(f"desk-{cue.id}-{match.entry_count}", decision)
        self._cue_match, self._cue = match.id, cue.id
        self._halted = match.id, signals.halted_at(match.state)
        self._was_suspended = cue.signal.whistle is signals.Whistle.PAUSE and signals.suspended(match.state)
        self._event_log.append([LogRow(f"desk-{match.id}", "cue", {"id": cue.id, "suspended": self._was_suspended})])
