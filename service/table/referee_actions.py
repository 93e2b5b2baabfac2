"""All that a referee may ask of a table."""

from __future__ import annotations

import json
import threading
from dataclasses import replace
from typing import Any

from rules.values import stored
from rules.values.ends import EndsFrom
from rules.values.events import AskDistance, Correct, Decision, Entry, SetEnds, Undo
from rules.values.position import Role, Team
from service.capture.messages import ClaimRequest, CloseUpRequest
from service.storage.file_store import FileStore
from service.storage.records import Record
from service.table.bundle import bundle
from service.table.declines import Declined
from service.table.session import TableSession
from service.table.supervisor import CaptureControl

OF_FIGURES = ("offside", "distance")


class RefereeActions:
    """Each method raises Declined when it cannot be done. None waits for the camera while it holds the station."""

    def __init__(self, session: TableSession, camera: CaptureControl) -> None:
        self._session, self._camera = session, camera
        self._bundles, self._bundling = FileStore(session.folder / "wrong-calls"), threading.Lock()

    def decide(self, match: str, tap: str, decision: Record, date: str | None = None) -> Record:
        """A tap that is already in the log is acknowledged again, and counts once."""
        session = self._session
        with session.at_work():
            self._require_current(match)
            index = session.logged_match.entry_of(tap)
            repeated = index is not None
            if index is None:
                index = session.logged_match.decide(tap, entry := self._entry(decision), date)
                if (
                    isinstance(entry, SetEnds) and session.camera_status
                ):  # they hold only while the teams keep their labels
                    session.logged_match.keep_colours(session.camera_status.colours)
            return {"index": index, "repeated": repeated, "saved": not session.event_log.behind}

    def new_match(self, tap: str, terms: Record, fixture: Record) -> Record:
        """The camera starts again: it rechecks the table, and learns the new teams' colours."""
        session = self._session
        with session.at_work():
            if tap != session.begun_by:
                agreed = replace(session.usual_terms(), **terms)
                session.begin(agreed, replace(session.usual_fixture(), **fixture, refereed=True), tap)
                self._restart()
            return {"id": session.logged_match.id, "saved": not session.event_log.behind}

    def rename(self, match: str, home: str | None, away: str | None, date: str | None = None) -> None:
        with self._session.at_work():
            self._require_current(match)
            self._session.logged_match.rename(home, away, date)

    def give(self, values: dict[str, Any]) -> None:
        session = self._session
        with session.at_work():
            width, height = session.camera_status.size_px if session.camera_status else (0, 0)
            for x, y in values.get("corners_px") or ():
                if not width:
                    raise Declined("no_picture")
                if not (-width / 2 <= x <= 1.5 * width and -height / 2 <= y <= 1.5 * height):
                    raise Declined("invalid", f"corners: {x:g},{y:g} is far outside the {width}x{height} picture")
            if session.set_up.give(values):
                self._restart()
                session.post_set_up()

    def check_spot(self) -> None:
        session = self._session
        with session.at_work():
            if not (session.position and session.pitch and session.camera_status):
                raise Declined("no_picture")
            session.set_up.check(session.position, session.pitch, session.camera_status)
            session.post_set_up()

    def claim(self, tap: str, figure: int, team: Team) -> None:
        session = self._session
        with session.at_work():
            position, label, logged_match = (
                session.position,
                team.opponent if session.swapped else team,
                session.logged_match,
            )
            if not position:
                raise Declined("no_picture")
            base = next((each for each in position.figures if each.id == figure and each.role is Role.FIELD), None)
        colours = base and self._camera.ask(ClaimRequest(figure, label)).colours
        if not (base and colours):
            raise Declined("no_piece")
        with session.at_work():
            self._require_current(logged_match.id)
            logged_match.keep_colours(colours)
            logged_match.rename(logged_match.fixture.home, logged_match.fixture.away)  # it is now a referee's match
            if session.camera_status:
                session.camera_status = replace(session.camera_status, colours=colours)
            if base.team is not label and logged_match.entry_of(tap) is None:
                # Ends that were read from the figures were read with the teams the wrong way round. Ends that were
                # given may have been meant of the names or of the figures, so the referee is asked again.
                ends = logged_match.standing.ends
                home = ends.home if ends.source is EndsFrom.GIVEN else ends.home.other
                logged_match.decide(
                    tap,
                    SetEnds(logged_match.timeline.now(), home, sure=ends.source in (EndsFrom.KICK_OFF, EndsFrom.PLAY)),
                )

    def close_up(self, condition: str, figure: int | None) -> bytes:
        session = self._session
        with session.at_work():
            assessment = session.position and session.assessment
        if not assessment:
            raise Declined("no_picture")
        figure, position = figure if condition in OF_FIGURES else None, assessment.position
        piece = (
            next((f for f in position.figures if f.id == figure), None) if condition in OF_FIGURES else position.ball
        )
        if not (piece and piece.seen):
            raise Declined("no_piece")
        if jpeg := self._camera.ask(CloseUpRequest(assessment, condition, figure)).jpeg:
            return jpeg
        raise Declined("no_picture")

    def replay(self, match: str, number: int) -> bytes:
        call = self._call(match, number)
        if replay := self._session.replays.of_call(match, call, match == self._session.logged_match.id):
            return replay
        raise Declined("no_replay")

    def mark_wrong(self, match: str, number: int, answer: str, note: str) -> None:
        packed = bundle(self.replay(match, number), self._call(match, number), answer, note)
        try:
            with self._bundling:
                if packed != self._bundles.get(bundle_name(match, number)):
                    self._bundles.put(bundle_name(match, number), packed)
        except OSError:
            raise Declined("disk_full") from None

    def bundle(self, match: str, number: int) -> bytes:
        if packed := self._bundles.get(bundle_name(match, number)):
            return packed
        raise Declined("not_found")

    def calls(self, match: str) -> list[Record]:
        logged_match = self._session.logged_match
        if match == logged_match.id:
            return [*logged_match.calls]
        self.sheet(match)
        return [row.body for row in self._session.event_log.rows(match, "call")]

    def fates(self, match: str) -> list[Record]:
        """The calls, each with what became of it."""
        calls, event_log = self.calls(match), self._session.event_log
        with self._session.at_work():
            current = self._session.logged_match.view if match == self._session.logged_match.id else None
        kept = None if current else event_log.newest("fates", match)
        fates = current or (kept.body if kept else {"answered": {}, "withdrawn": []})
        withdrawn, answered = fates["withdrawn"], fates["answered"]
        return [
            call | {"fate": "withdrawn" if call["number"] in withdrawn else answered.get(call["id"])} for call in calls
        ]

    def sheet(self, match: str) -> Record:
        logged_match = self._session.logged_match
        if match == logged_match.id:
            return {"id": match, **logged_match.sheet}
        if row := self._session.event_log.newest("sheet", match):
            return {"id": match, **row.body}
        raise Declined("not_found")

    def sheets(self) -> list[Record]:
        """The present match, and then those that were refereed or played to the end, newest first."""
        current = self.sheet(self._session.logged_match.id)
        past = [{"id": row.match, **row.body} for row in self._session.event_log.newest_of_each_match("sheet")]
        return [
            current,
            *(each for each in past if each["id"] != current["id"] and (each["refereed"] or each["final"])),
        ]

    def _call(self, match: str, number: int) -> Record:
        calls = self.calls(match)
        if not 0 < number <= len(calls):
            raise Declined("not_found")
        return calls[number - 1]

    def _restart(self) -> None:
        self._camera.restart()
        self._session.lose_sight()

    def _require_current(self, match: str) -> None:
        if match != self._session.logged_match.id:
            raise Declined("other_match")

    def _entry(self, decision: Record) -> Entry:
        """The table gives the time, and the position where one is needed: a tablet knows neither."""
        logged_match, kind = self._session.logged_match, decision.get("type")
        now, record = logged_match.timeline.now(), {**decision, "format": stored.FORMAT}
        if kind == "ask_distance":
            if position := self._session.position:
                return AskDistance(now, position)
            raise Declined("no_picture")
        if kind == "correct" and isinstance(instead := decision.get("instead"), dict):
            index, entries = decision.get("entry"), logged_match.match.entries
            was = entries[index] if type(index) is int and 0 <= index < len(entries) else None
            record["instead"] = {**instead, "t": getattr(was, "t", now)}
        elif kind not in ("undo", "correct"):
            record["t"] = now
        try:
            entry = stored.entry_from(record)
        except stored.InvalidRecord as error:
            raise Declined("invalid", str(error)) from None
        if not isinstance(entry.instead if isinstance(entry, Correct) else entry, Decision | Undo):
            raise Declined("invalid", f"{json.dumps(kind)} is not a referee's decision")
        return entry


def bundle_name(match: str, number: int) -> str:
    return f"wrong-call-{match}-{number}.zip"
