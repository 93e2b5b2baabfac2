"""All that was decided at the desk: seats, pairings, signals and rulings. It is a fold over the desk's own log."""

from __future__ import annotations

import secrets
import time
from collections import Counter
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter

from rules.match.team.first_goal import FirstGoalRuling
from rules.match.team.signals import Signal
from rules.values.position import Team
from service.desk.protocol.messages import WireCue, WirePairing
from service.storage.event_log import EventLog, LogRow
from service.storage.records import Record, compact
from service.table.timeline import boot

SIGNAL = TypeAdapter(Signal)


@dataclass
class Fixture:
    """Tables that take the same signals: the four of a team match, or one alone."""

    id: str
    pairings: dict[int, WirePairing] = field(default_factory=dict)
    teams: Record | None = None
    signal: Signal | None = None
    cue_id: str | None = None
    cued_at: float | None = None  # by the uptime; None if the machine has restarted since
    rulings: list[FirstGoalRuling] = field(default_factory=list)
    shooters: Record | None = None
    by_hand: dict[int, Record] = field(default_factory=dict)  # scores that the organiser gave in place of a table's

    @property
    def terms(self) -> WirePairing:
        return next(iter(self.pairings.values()))

    def cue(self) -> WireCue | None:
        age_s = None if self.cued_at is None else max(time.monotonic() - self.cued_at, 0.0)
        return WireCue(id=self.cue_id, signal=self.signal, age_s=age_s) if self.signal and self.cue_id else None


class Schedule:
    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self.seats: dict[int, str] = {}  # each table's device
        self.sat: set[tuple[int, str]] = set()  # every seat that a device has had
        self.places: dict[str | None, int] = {}  # each pairing's table
        self.removals: Counter[int] = Counter()
        self.bouts: dict[str, Fixture] = {}  # oldest first
        self.current: dict[int, Fixture] = {}
        self.taps: set[str | None] = set()
        for row in event_log.rows(""):
            self._apply(row)

    def seat(self, table: int, device: str | None) -> None:
        self._note("seat", {"table": table, "device": device})

    def pair(self, tap: str, games: list[Record]) -> None:
        """Each has a `table`, a `pairing`, and the `teams` or None."""
        self._note("round", games, tap)

    def give(self, bouts: list[Fixture], signal: Signal, tap: str | None = None, ago_s: float = 0.0) -> None:
        body = {"id": secrets.token_hex(6), "bouts": [bout.id for bout in bouts], "signal": asdict(signal)}
        self._note("signal", body | {"ago_s": ago_s}, tap)

    def rule(self, bout: Fixture, ruling: FirstGoalRuling) -> None:
        self._note("ruling", {"bout": bout.id, **asdict(ruling), "goals": sorted(ruling.goals)})

    def name_shooters(self, bout: Fixture, shooters: Record) -> None:
        self._note("shooters", {"bout": bout.id, "shooters": shooters})

    def score_by_hand(self, bout: Fixture, table: int, score: Record | None) -> None:
        self._note("by_hand", {"bout": bout.id, "table": table, "score": score})

    def _note(self, kind: str, body: object, tap: str | None = None) -> None:
        row = LogRow("", kind, body, 0.0, boot(), time.monotonic(), tap)
        self._event_log.append([row], durable=True)
        self._apply(row, just_now=True)

    def _apply(self, row: LogRow, just_now: bool = False) -> None:
        body = row.body
        self.taps.add(row.tap)
        match row.kind:
            case "seat" if body["device"]:
                self.seats[body["table"]] = body["device"]
                self.sat.add((body["table"], body["device"]))
            case "seat":
                del self.seats[body["table"]]
                self.removals[body["table"]] += 1
            case "round":
                for game in body:
                    pairing = WirePairing.model_validate_json(compact(game["pairing"]))
                    name = pairing.tie or pairing.id
                    bout = self.current[game["table"]] = self.bouts.setdefault(name, Fixture(name, teams=game["teams"]))
                    bout.pairings[game["table"]], self.places[pairing.id] = pairing, game["table"]
            case "signal":
                timed = just_now or (row.boot is not None and row.boot == boot())
                for bout in map(self.bouts.__getitem__, body["bouts"]):
                    bout.signal, bout.cue_id = SIGNAL.validate_python(body["signal"]), body["id"]
                    bout.cued_at = row.uptime - body["ago_s"] if timed else None
            case "ruling":
                first = body["first"] and Team(body["first"])
                self.bouts[body["bout"]].rulings.append(
                    FirstGoalRuling(frozenset(body["goals"]), first, body["by_clock"])
                )
            case "shooters":
                self.bouts[body["bout"]].shooters = body["shooters"]
            case "by_hand" if body["score"]:
                self.bouts[body["bout"]].by_hand[body["table"]] = body["score"]
            case "by_hand":
                self.bouts[body["bout"]].by_hand.pop(body["table"], None)
