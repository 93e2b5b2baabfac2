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
from service.live.bundle import bundle
from service.live.declines import Declined
from service.live.messages import Claim, CloseUp
from service.live.station import Station
from service.live.supervisor import Camera
from service.storage.records import Record
from service.storage.shelf import Shelf

OF_FIGURES = ("offside", "distance")


class Referee:
    """Each method raises Declined when it cannot be done. None waits for the camera while it holds the station."""

    def __init__(self, station: Station, camera: Camera) -> None:
        self._station, self._camera = station, camera
        self._bundles, self._bundling = Shelf(station.folder / "wrong-calls"), threading.Lock()

    def decide(self, match: str, tap: str, decision: Record, date: str | None = None) -> Record:
        """A tap that is already in the log is acknowledged again, and counts once."""
        station = self._station
        with station.at_work():
            self._require_current(match)
            index = station.scorer.entry_of(tap)
            repeated = index is not None
            if index is None:
                index = station.scorer.decide(tap, entry := self._entry(decision), date)
                if isinstance(entry, SetEnds) and station.outlook:  # they hold only while the teams keep their labels
                    station.scorer.keep_colours(station.outlook.colours)
            return {"index": index, "repeated": repeated, "saved": not station.journal.behind}

    def new_match(self, tap: str, terms: Record, fixture: Record) -> Record:
        """The camera starts again: it rechecks the table, and learns the new teams' colours."""
        station = self._station
        with station.at_work():
            if tap != station.begun_by:
                agreed = replace(station.usual_terms(), **terms)
                station.begin(agreed, replace(station.usual_fixture(), **fixture, refereed=True), tap)
                self._restart()
            return {"id": station.scorer.id, "saved": not station.journal.behind}

    def rename(self, match: str, home: str | None, away: str | None, date: str | None = None) -> None:
        with self._station.at_work():
            self._require_current(match)
            self._station.scorer.rename(home, away, date)

    def give(self, values: dict[str, Any]) -> None:
        station = self._station
        with station.at_work():
            width, height = station.outlook.size_px if station.outlook else (0, 0)
            for x, y in values.get("corners_px") or ():
                if not width:
                    raise Declined("no_picture")
                if not (-width / 2 <= x <= 1.5 * width and -height / 2 <= y <= 1.5 * height):
                    raise Declined("invalid", f"corners: {x:g},{y:g} is far outside the {width}x{height} picture")
            if station.set_up.give(values):
                self._restart()
                station.post_set_up()

    def check_spot(self) -> None:
        station = self._station
        with station.at_work():
            if not (station.position and station.pitch and station.outlook):
                raise Declined("no_picture")
            station.set_up.check(station.position, station.pitch, station.outlook)
            station.post_set_up()

    def claim(self, tap: str, figure: int, team: Team) -> None:
        station = self._station
        with station.at_work():
            position, label, scorer = station.position, team.opponent if station.swapped else team, station.scorer
            if not position:
                raise Declined("no_picture")
            base = next((each for each in position.figures if each.id == figure and each.role is Role.FIELD), None)
        colours = base and self._camera.ask(Claim(figure, label)).colours
        if not (base and colours):
            raise Declined("no_piece")
        with station.at_work():
            self._require_current(scorer.id)
            scorer.keep_colours(colours)
            scorer.rename(scorer.fixture.home, scorer.fixture.away)  # it is now a referee's match
            if station.outlook:
                station.outlook = replace(station.outlook, colours=colours)
            if base.team is not label and scorer.entry_of(tap) is None:
                # Ends that were read from the figures were read with the teams the wrong way round. Ends that were
                # given may have been meant of the names or of the figures, so the referee is asked again.
                ends = scorer.standing.ends
                home = ends.home if ends.source is EndsFrom.GIVEN else ends.home.other
                scorer.decide(
                    tap, SetEnds(scorer.timeline.now(), home, sure=ends.source in (EndsFrom.KICK_OFF, EndsFrom.PLAY))
                )

    def close_up(self, condition: str, figure: int | None) -> bytes:
        station = self._station
        with station.at_work():
            assessment = station.position and station.assessment
        if not assessment:
            raise Declined("no_picture")
        figure, position = figure if condition in OF_FIGURES else None, assessment.position
        piece = (
            next((f for f in position.figures if f.id == figure), None) if condition in OF_FIGURES else position.ball
        )
        if not (piece and piece.seen):
            raise Declined("no_piece")
        if jpeg := self._camera.ask(CloseUp(assessment, condition, figure)).jpeg:
            return jpeg
        raise Declined("no_picture")

    def replay(self, match: str, number: int) -> bytes:
        call = self._call(match, number)
        if replay := self._station.replays.of_call(match, call, match == self._station.scorer.id):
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
        scorer = self._station.scorer
        if match == scorer.id:
            return [*scorer.calls]
        self.sheet(match)
        return [row.body for row in self._station.journal.rows(match, "call")]

    def fates(self, match: str) -> list[Record]:
        """The calls, each with what became of it."""
        calls, journal = self.calls(match), self._station.journal
        with self._station.at_work():
            current = self._station.scorer.view if match == self._station.scorer.id else None
        kept = None if current else journal.newest("fates", match)
        fates = current or (kept.body if kept else {"answered": {}, "withdrawn": []})
        withdrawn, answered = fates["withdrawn"], fates["answered"]
        return [
            call | {"fate": "withdrawn" if call["number"] in withdrawn else answered.get(call["id"])} for call in calls
        ]

    def sheet(self, match: str) -> Record:
        scorer = self._station.scorer
        if match == scorer.id:
            return {"id": match, **scorer.sheet}
        if row := self._station.journal.newest("sheet", match):
            return {"id": match, **row.body}
        raise Declined("not_found")

    def sheets(self) -> list[Record]:
        """The present match, and then those that were refereed or played to the end, newest first."""
        current = self.sheet(self._station.scorer.id)
        past = [{"id": row.match, **row.body} for row in self._station.journal.newest_of_each_match("sheet")]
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
        self._station.lose_sight()

    def _require_current(self, match: str) -> None:
        if match != self._station.scorer.id:
            raise Declined("other_match")

    def _entry(self, decision: Record) -> Entry:
        """The table gives the time, and the position where one is needed: a tablet knows neither."""
        scorer, kind = self._station.scorer, decision.get("type")
        now, record = scorer.timeline.now(), {**decision, "format": stored.FORMAT}
        if kind == "ask_distance":
            if position := self._station.position:
                return AskDistance(now, position)
            raise Declined("no_picture")
        if kind == "correct" and isinstance(instead := decision.get("instead"), dict):
            index, entries = decision.get("entry"), scorer.match.entries
            was = entries[index] if type(index) is int and 0 <= index < len(entries) else None
            record["instead"] = {**instead, "t": getattr(was, "t", now)}
        elif kind not in ("undo", "correct"):
            record["t"] = now
        try:
            entry = stored.entry_from(record)
        except stored.Unreadable as error:
            raise Declined("invalid", str(error)) from None
        if not isinstance(entry.instead if isinstance(entry, Correct) else entry, Decision | Undo):
            raise Declined("invalid", f"{json.dumps(kind)} is not a referee's decision")
        return entry


def bundle_name(match: str, number: int) -> str:
    return f"wrong-call-{match}-{number}.zip"
