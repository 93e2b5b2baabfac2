"""The requests by which a referee changes a match or the table's set-up."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Unpack

from rules.values import stored
from rules.values.ends import EndsFrom
from rules.values.events import Accept, Advantage, AskDistance, Correct, Decision, Dismiss, Entry, SetEnds, Undo
from rules.values.position import Role, Team
from rules.values.terms import Terms
from service.capture.messages import CapturePhase, ClaimRequest, CloseUpRequest, FrameReport
from service.storage.schemas import CompetitionRecord, MeasuresRecord
from service.table.consent import UNATTENDED, Consent
from service.table.declines import Declined
from service.table.logged_match import LoggedMatch
from service.table.schemas import DecisionReceipt, NewMatchReceipt
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.table.views import MatchDetails

FIGURE_CONDITIONS = ("offside", "distance")
DOUBLE_TAP_S = 0.7  # the same request again within this time is one tap, if a person makes it
NEW_MATCH = -1  # stands for an entry's index, which the tap that begins a match does not have


class _LastTap(NamedTuple):
    request: object
    uptime: float
    entry: int


class RefereeActions:
    """Each method raises Declined when it cannot be done. None waits for the camera while the session is locked."""

    def __init__(self, session: TableSession, camera: CaptureControl) -> None:
        self._session, self._camera = session, camera
        self._last_tap = _LastTap(None, -DOUBLE_TAP_S, 0)

    def decide(
        self,
        match_id: str,
        tap: str,
        decision: Mapping[str, object],
        date: str | None = None,
        consent: Consent = UNATTENDED,
    ) -> DecisionReceipt:
        """Log a decision. A tap that is already in the log is acknowledged again, and counts once."""
        with self._session.locked() as match:
            index = match.entry_of(tap) if match_id == match.id else self._index_in_a_past_match(match_id, tap)
            if index is None and consent.interactive and self._is_double_tap((match_id, decision)):
                match.count_once(tap, index := self._last_tap.entry)
            if index is not None:
                return {"index": index, "repeated": True, "saved": match.saved}
            entry = self._entry(match, decision)
            consent.require_to_overturn(match, entry)
            index = match.decide(tap, entry, date, partial(consent.require_to_void, match, entry))
            self._last_tap = _LastTap((match_id, decision), time.monotonic(), index)
            if isinstance(entry, SetEnds):  # the ends hold only while the teams keep their labels
                self._session.save_colours()
            self._keep_replay_if_disputed(match, entry)
            return {"index": index, "repeated": False, "saved": match.saved}

    def new_match(self, tap: str, terms: Terms, details: MatchDetails, interactive: bool = False) -> NewMatchReceipt:
        """Begin a match. A tap that has begun one before gets that match's id again, and changes nothing."""
        with self._session.locked() as match:
            if begun := self._match_begun_by(tap):
                return {"id": begun, "saved": match.saved}
            if interactive and self._is_double_tap((match.id, terms, details)):
                match.count_once(tap, NEW_MATCH)
                return {"id": match.id, "saved": match.saved}
            asked = terms, details
            if adapt := self._session.adapt_new_match:
                terms, details = adapt(tap, terms, details)
            match = self._session.begin_match(terms, replace(details, refereed=True), tap)
            self._last_tap = _LastTap((match.id, *asked), time.monotonic(), NEW_MATCH)
            self._change_teams()
            return {"id": match.id, "saved": match.saved}

    def resume(self, match_id: str, tap: str) -> NewMatchReceipt:
        """Go on with a past match. The present one is kept, and can be resumed in its turn."""
        with self._session.locked() as match:
            if all(row.tap != tap for row in self._session.event_log.rows(match_id, "resumed")):
                if match_id == match.id:  # logged all the same, or resending it would end a later match
                    match.mark_resumed(tap, match.details.source)
                else:
                    match = self._session.resume_match(match_id, tap)
                    self._change_teams()
            return {"id": match_id, "saved": match.saved}

    def rename(
        self,
        match_id: str,
        home: str | None,
        away: str | None,
        date: str | None = None,
        **competition: Unpack[CompetitionRecord],
    ) -> None:
        with self._session.locked() as match:
            _require_same(match, match_id)
            match.set_details(replace(match.details, home=home, away=away, **competition), date)

    def set_measures(self, measures: MeasuresRecord) -> None:
        with self._session.locked():
            if self._session.set_measures(measures):
                self._restart_camera()

    def claim(self, tap: str, figure: int, team: Team) -> None:
        """Say which team a figure belongs to, and so which team wears which colour."""
        with self._session.locked() as match:
            match_id, label = match.id, team.opponent if match.labels_swapped else team
            figures = self._session.position().figures
        base = next((each for each in figures if each.id == figure and each.role is Role.FIELD), None)
        colours = base and self._camera.ask(ClaimRequest(figure, label)).colours
        if not (base and colours):
            raise Declined("no_piece")
        with self._session.locked() as match:
            _require_same(match, match_id)
            self._session.save_colours(colours)
            match.rename(match.details.home, match.details.away)  # which marks it as refereed
            if base.team is not label and match.entry_of(tap) is None:
                # Ends that were read from the figures were read with the teams the wrong way round. Ends that were
                # given may have been meant of the names or of the figures, so the referee is asked again.
                ends = match.standing.ends
                home = ends.home if ends.source is EndsFrom.GIVEN else ends.home.other
                match.decide(tap, SetEnds(match.now(), home, sure=ends.source in (EndsFrom.KICK_OFF, EndsFrom.PLAY)))

    def close_up(self, condition: str, figure: int | None, language: str) -> bytes:
        """Return a JPEG that shows one verdict on the ball or on a figure."""
        assessment = self._session.assessment()
        position, of_figure = assessment.position, condition in FIGURE_CONDITIONS
        piece = next((each for each in position.figures if each.id == figure), None) if of_figure else position.ball
        if not (piece and piece.seen):
            raise Declined("no_piece")
        if jpeg := self._camera.ask(
            CloseUpRequest(assessment, condition, figure if of_figure else None, language)
        ).jpeg:
            return jpeg
        raise Declined("no_picture")

    def _is_double_tap(self, request: object) -> bool:
        return request == self._last_tap.request and time.monotonic() - self._last_tap.uptime < DOUBLE_TAP_S

    def _match_begun_by(self, tap: str) -> str | None:
        event_log = self._session.event_log
        begun = {row.body["tap"]: row.match for row in event_log.rows_of_kind("repeat")}
        begun |= {row.tap: row.match for row in event_log.rows_of_kind("terms")}
        return begun.get(tap)

    def _index_in_a_past_match(self, match_id: str, tap: str) -> int:
        """Return the index of a decision that was made before another match began. Decline any other."""
        event_log = self._session.event_log
        indices = {row.body["tap"]: row.body["index"] for row in event_log.rows(match_id, "repeat")}
        indices |= {row.tap: row.entry or n for n, row in enumerate(event_log.rows(match_id, "entry"))}
        if tap not in indices:
            raise Declined("other_match")
        return int(indices[tap])

    def _keep_replay_if_disputed(self, match: LoggedMatch, entry: Entry) -> None:
        answer = entry.instead if isinstance(entry, Correct) else entry
        if isinstance(answer, Accept | Dismiss | Advantage):
            for call in match.calls:
                if call["id"] == answer.call and (isinstance(answer, Dismiss) or call["query"]):
                    self._session.replays.keep(match.id, call["number"])

    def _change_teams(self) -> None:
        """Have the camera learn the colours of the match that is now played. A file starts again."""
        if self._session.has_camera:
            self._camera.change_teams()
        else:
            self._restart_camera()

    def _restart_camera(self) -> None:
        self._camera.restart()
        self._session.receive(FrameReport(CapturePhase.SEARCHING))

    def _entry(self, match: LoggedMatch, decision: Mapping[str, object]) -> Entry:
        """Make a log entry of a decision, adding the time and the position, which a tablet does not know."""
        kind, now, record = decision.get("type"), match.now(), {**decision, "format": stored.FORMAT}
        if kind == "ask_distance":
            return AskDistance(now, self._session.position())
        if kind == "correct" and isinstance(instead := decision.get("instead"), dict):
            index = decision.get("entry")
            record["instead"] = {**instead, "t": match.time_of(index) if type(index) is int else now}
        elif kind not in ("undo", "correct"):
            record["t"] = now
        try:
            entry = stored.entry_from(record)
        except stored.InvalidRecord as error:
            raise Declined("invalid", str(error)) from None
        if not isinstance(entry.instead if isinstance(entry, Correct) else entry, Decision | Undo):
            raise Declined("invalid", f"{json.dumps(kind)} is not a referee's decision")
        return entry


def _require_same(match: LoggedMatch, match_id: str) -> None:
    if match_id != match.id:
        raise Declined("other_match")
