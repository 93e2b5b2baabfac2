"""The requests by which a referee changes a match or the table's set-up."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace

from rules.values import stored
from rules.values.ends import EndsFrom
from rules.values.events import AskDistance, Correct, Decision, Entry, SetEnds, Undo
from rules.values.position import Role, Team
from rules.values.terms import Terms
from service.capture.messages import CapturePhase, ClaimRequest, CloseUpRequest, FrameReport
from service.storage.schemas import MeasuresRecord
from service.table.declines import Declined
from service.table.logged_match import LoggedMatch
from service.table.schemas import DecisionReceipt, NewMatchReceipt
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.table.views import MatchDetails

FIGURE_CONDITIONS = ("offside", "distance")


class RefereeActions:
    """Each method raises Declined when it cannot be done. None waits for the camera while the session is locked."""

    def __init__(self, session: TableSession, camera: CaptureControl) -> None:
        self._session, self._camera = session, camera

    def decide(
        self, match_id: str, tap: str, decision: Mapping[str, object], date: str | None = None
    ) -> DecisionReceipt:
        """Log a decision. A tap that is already in the log is acknowledged again, and counts once."""
        with self._session.locked() as match:
            _require_same(match, match_id)
            index = match.entry_of(tap)
            repeated = index is not None
            if index is None:
                index = match.decide(tap, entry := self._entry(match, decision), date)
                if isinstance(entry, SetEnds):  # the ends hold only while the teams keep their labels
                    self._session.save_colours()
            return {"index": index, "repeated": repeated, "saved": match.saved}

    def new_match(self, tap: str, terms: Terms, details: MatchDetails) -> NewMatchReceipt:
        """Begin a match, and restart the camera so that it rechecks the table and learns the new teams' colours."""
        with self._session.locked() as match:
            if tap != match.begun_by:
                match = self._session.begin_match(terms, replace(details, refereed=True), tap)
                self._restart_camera()
            return {"id": match.id, "saved": match.saved}

    def rename(self, match_id: str, home: str | None, away: str | None, date: str | None = None) -> None:
        with self._session.locked() as match:
            _require_same(match, match_id)
            match.rename(home, away, date)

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

    def close_up(self, condition: str, figure: int | None) -> bytes:
        """Return a JPEG that shows one verdict on the ball or on a figure."""
        assessment = self._session.assessment()
        position, of_figure = assessment.position, condition in FIGURE_CONDITIONS
        piece = next((each for each in position.figures if each.id == figure), None) if of_figure else position.ball
        if not (piece and piece.seen):
            raise Declined("no_piece")
        if jpeg := self._camera.ask(CloseUpRequest(assessment, condition, figure if of_figure else None)).jpeg:
            return jpeg
        raise Declined("no_picture")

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
