"""Carries out the desk's pairings and signals. Each is done once, and the referee is then free to do otherwise."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import replace

from rules.match.team import signals
from rules.values.calls import Period
from rules.values.terms import Draw, Terms
from service.desk.protocol.messages import WireCue, WirePairing
from service.desk.table.attempts import PairingAttempts
from service.settings.parsers import LONGEST_NAME, plain
from service.storage.event_log import LogRow
from service.table.declines import Declined
from service.table.logged_match import LoggedMatch
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession
from service.table.views import MatchDetails

NOT_BEGUN = (Period.WARM_UP, Period.OPENING)


class OrderExecutor:
    """Call its methods only while the session is locked."""

    def __init__(
        self, session: TableSession, referee: RefereeActions, attempts: PairingAttempts, match: LoggedMatch
    ) -> None:
        self._session, self._referee, self._event_log = session, referee, session.event_log
        self._attempts = attempts
        self._followed: WirePairing | None = None  # as it was when the match last followed it
        self._set_aside = "", "", False  # the last answer of `waits`, with its match and pairing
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

    def is_playing(self, match: LoggedMatch, pairing: WirePairing) -> bool:
        return self._attempts.pairing_of(match.begun_by) == pairing.id

    def waits(self, match: LoggedMatch, pairing: WirePairing) -> bool:
        """Return whether the pairing has yet to be begun, or was left unfinished for another match."""
        if self.is_pending(pairing) or self.is_playing(match, pairing):
            return self.is_pending(pairing)
        if self._set_aside[:2] != (match.id, pairing.id):
            self._set_aside = match.id, pairing.id, not self._attempts.finished(pairing.id)
        return self._set_aside[2]

    def offer(self, match: LoggedMatch, pairing: WirePairing) -> None:
        """Begin a pairing, unless that cuts short a match that the desk did not know of. Then the referee takes it."""
        begun = match.details.refereed and match.standing.period not in NOT_BEGUN
        if not begun or match.id == pairing.replaces:
            self.take(match, pairing)

    def take(self, match: LoggedMatch, pairing: WirePairing) -> None:
        """Begin a pairing's match, if it waits."""
        if not self.waits(match, pairing):
            return
        tap = pairing.id if self.is_pending(pairing) else secrets.token_hex(8)
        if tap != pairing.id:
            self._attempts.add(tap, pairing.id)
        self._taken.add(pairing.id)
        terms = replace(self._session.settings.terms, half_s=pairing.half_minutes * 60)
        details = replace(self._session.default_details(), home=pairing.home, away=pairing.away, date=pairing.date)
        self._referee.new_match(tap, *_as_paired(pairing, terms, details))

    def keep_pairing(
        self, match: LoggedMatch, pairing: WirePairing, tap: str, terms: Terms, details: MatchDetails
    ) -> tuple[Terms, MatchDetails]:
        """Make a New match on the tablet begin the unfinished pairing again, unless it names other players."""
        players = {plain(name or "") for name in (pairing.home, pairing.away, match.details.home, match.details.away)}
        named = {plain(name) for name in (details.home, details.away) if name}
        if not self.is_playing(match, pairing) or match.sheet["final"] or not named <= players:
            return terms, details
        self._attempts.add(tap, pairing.id)
        if not (details.home and details.away):
            details = replace(details, home=match.details.home, away=match.details.away)
        return _as_paired(pairing, terms, details)

    def follow(self, match: LoggedMatch, pairing: WirePairing) -> None:
        """Take up the desk's corrections to the pairing in play. Names that the referee has changed are left alone."""
        before, self._followed = self._followed, pairing
        if before and (before.home, before.away) == (match.details.home, match.details.away) != (
            pairing.home,
            pairing.away,
        ):
            self._referee.rename(match.id, pairing.home, pairing.away)
        if before and _round_title(before) == match.details.round != _round_title(pairing):
            match.set_details(replace(match.details, round=_round_title(pairing)))
        if not pairing.tie and pairing.draw is not match.terms.draw and before != pairing:
            with suppress(Declined):  # what follows a draw has already begun
                match.change_draw(pairing.draw)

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
        decisions = signals.decisions_for_signal(match.state, table, cue.signal, match.now(), age_s)
        for decision in decisions if cue.id != self._cue else ():  # not again, in a pairing that was begun afresh
            match.decide(f"desk-{cue.id}-{match.entry_count}", decision)
        self._cue_match, self._cue = match.id, cue.id
        self._halted = match.id, signals.halted_at(match.state)
        self._was_suspended = cue.signal.whistle is signals.Whistle.PAUSE and signals.suspended(match.state)
        self._event_log.append([LogRow(f"desk-{match.id}", "cue", {"id": cue.id, "suspended": self._was_suspended})])


def _as_paired(pairing: WirePairing, terms: Terms, details: MatchDetails) -> tuple[Terms, MatchDetails]:
    for_a_team = pairing.tie is not None  # then it is the four tables' score that calls for more
    terms = replace(terms, draw=Draw.STANDS if for_a_team else pairing.draw, for_a_team=for_a_team)
    competition, referee = pairing.competition or details.competition, details.referee or pairing.referee
    return terms, replace(details, competition=competition, round=_round_title(pairing), referee=referee)


def _round_title(pairing: WirePairing) -> str | None:
    return " · ".join(filter(None, (pairing.round, pairing.group, pairing.teams)))[:LONGEST_NAME] or None
