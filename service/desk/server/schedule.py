"""All that was decided at the desk: table numbers, pairings, signals and rulings. It is a fold over the desk's log."""

from __future__ import annotations

import secrets
import time
from collections import Counter
from dataclasses import dataclass, field

from pydantic import BaseModel, RootModel

from rules.match.team.first_goal import FirstGoalRuling
from rules.match.team.signals import Signal
from rules.values.position import Team
from service.desk.protocol.messages import WireCue, WirePairing
from service.desk.server.schemas import NamePair, Shooters
from service.storage.event_log import EventLog, LogRow
from service.storage.records import compact
from service.storage.schemas import ScoreRecord
from service.table.timeline import boot


class SeatEntry(BaseModel):
    table: int
    device: str | None  # None when the table is removed


class PairedGame(BaseModel):
    table: int
    pairing: WirePairing
    teams: NamePair | None


class RoundEntry(RootModel[list[PairedGame]]):
    pass


class SignalEntry(BaseModel):
    id: str
    bouts: list[str]  # the stored name for fixtures' ids, here and below
    signal: Signal
    ago_s: float


class RulingEntry(BaseModel):
    bout: str
    goals: list[str]
    first: Team | None
    by_clock: bool


class ShootersEntry(BaseModel):
    bout: str
    shooters: Shooters


class ScoreEntry(BaseModel):
    bout: str
    table: int
    score: ScoreRecord | None  # None when it is taken back


ENTRY_TYPES: dict[str, type[BaseModel]] = {  # by the kind of the log's row
    "seat": SeatEntry,
    "round": RoundEntry,
    "signal": SignalEntry,
    "ruling": RulingEntry,
    "shooters": ShootersEntry,
    "by_hand": ScoreEntry,
}
ENTRY_KINDS = {entry_type: kind for kind, entry_type in ENTRY_TYPES.items()}


@dataclass
class Fixture:
    """The games that take the same signals: the four of a team match, or one alone."""

    id: str
    pairings: dict[int, WirePairing] = field(default_factory=dict)  # by table
    teams: NamePair | None = None
    signal: Signal | None = None  # the last that was given
    cue_id: str | None = None
    cued_at: float | None = None  # by the uptime; None if the machine has restarted since
    rulings: list[FirstGoalRuling] = field(default_factory=list)
    shooters: Shooters | None = None
    by_hand: dict[int, ScoreRecord] = field(default_factory=dict)  # the organiser's scores, in place of tables' own

    @property
    def terms(self) -> WirePairing:
        """Return one of the pairings, for the round, date and draw rule that they all share."""
        return next(iter(self.pairings.values()))

    def cue(self) -> WireCue | None:
        """Return the last signal with its age, as the tables are sent it."""
        age_s = None if self.cued_at is None else max(time.monotonic() - self.cued_at, 0.0)
        return WireCue(id=self.cue_id, signal=self.signal, age_s=age_s) if self.signal and self.cue_id else None


class Schedule:
    """The desk's decisions. Each is logged before it is applied, so that a restart loses none."""

    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self.devices: dict[int, str] = {}  # by table number
        self.ever_assigned: set[tuple[int, str]] = set()  # every number that a device has had
        self.table_of_pairing: dict[str | None, int] = {}
        self.removals: Counter[int] = Counter()  # by table number
        self.fixtures: dict[str, Fixture] = {}  # oldest first
        self.current: dict[int, Fixture] = {}  # by table number
        self.taps: set[str | None] = set()
        for row in event_log.rows(""):
            if entry_type := ENTRY_TYPES.get(row.kind):
                self._apply(entry_type.model_validate_json(compact(row.body)), row)

    def append(self, entry: BaseModel, tap: str | None = None) -> None:
        """Log and apply one of `ENTRY_TYPES`."""
        row = LogRow("", ENTRY_KINDS[type(entry)], entry.model_dump(mode="json"), 0.0, boot(), time.monotonic(), tap)
        self._event_log.append([row], durable=True)
        self._apply(entry, row, just_now=True)

    def give_signal(self, fixtures: list[Fixture], signal: Signal, tap: str | None = None, ago_s: float = 0.0) -> None:
        ids = [fixture.id for fixture in fixtures]
        self.append(SignalEntry(id=secrets.token_hex(6), bouts=ids, signal=signal, ago_s=ago_s), tap)

    def add_ruling(self, fixture: Fixture, ruling: FirstGoalRuling) -> None:
        goals = sorted(ruling.goals)
        self.append(RulingEntry(bout=fixture.id, goals=goals, first=ruling.first, by_clock=ruling.by_clock))

    def _apply(self, entry: BaseModel, row: LogRow, just_now: bool = False) -> None:
        self.taps.add(row.tap)
        match entry:
            case SeatEntry() if entry.device:
                self.devices[entry.table] = entry.device
                self.ever_assigned.add((entry.table, entry.device))
            case SeatEntry():
                del self.devices[entry.table]
                self.removals[entry.table] += 1
            case RoundEntry():
                for game in entry.root:
                    name = game.pairing.tie or game.pairing.id
                    fixture = self.current[game.table] = self.fixtures.setdefault(name, Fixture(name, teams=game.teams))
                    fixture.pairings[game.table], self.table_of_pairing[game.pairing.id] = game.pairing, game.table
            case SignalEntry():
                same_boot = just_now or (row.boot is not None and row.boot == boot())
                for fixture in (self.fixtures[name] for name in entry.bouts):
                    fixture.signal, fixture.cue_id = entry.signal, entry.id
                    fixture.cued_at = row.uptime - entry.ago_s if same_boot else None
            case RulingEntry():
                ruling = FirstGoalRuling(frozenset(entry.goals), entry.first, entry.by_clock)
                self.fixtures[entry.bout].rulings.append(ruling)
            case ShootersEntry():
                self.fixtures[entry.bout].shooters = entry.shooters
            case ScoreEntry() if entry.score:
                self.fixtures[entry.bout].by_hand[entry.table] = entry.score
            case ScoreEntry():
                self.fixtures[entry.bout].by_hand.pop(entry.table, None)
