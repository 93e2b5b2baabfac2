"""All that was decided at the desk: table numbers, pairings, signals and corrections. It is a fold over its log."""

from __future__ import annotations

import datetime
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pydantic import BaseModel

from rules.match.team.first_goal import FirstGoalRuling
from rules.match.team.signals import Signal
from rules.tournament.matches import Pair
from service.desk.protocol.messages import WireCue, WirePairing
from service.desk.protocol.mqtt_client import log
from service.desk.server import log_entries as entries
from service.desk.server.competition.schemas import CompetitionPlan
from service.desk.server.schemas import Change, HistoryItem, NamePair, ResultLine, Shooters, WaitingRound
from service.desk.server.sides import KnownNames
from service.settings.parsers import LONGEST_NAME, plain
from service.storage.event_log import EventLog, LogRow
from service.storage.records import compact
from service.table.timeline import boot


def timestamp() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def names_of(pairing: WirePairing) -> NamePair:
    return {"home": pairing.home, "away": pairing.away}


def teams_title(teams: NamePair | None) -> str | None:
    return f"{teams['home']} – {teams['away']}"[:LONGEST_NAME] if teams else None


@dataclass
class Fixture:
    """The games that take the same signals: the four of a team match, or one alone."""

    id: str
    pairings: dict[int, WirePairing] = field(default_factory=dict)  # by table
    teams: NamePair | None = None
    place: entries.CompetitionPlace | None = None
    signal: Signal | None = None  # the last that was given
    cue_id: str | None = None
    cued_at: float | None = None  # by the uptime; None if the machine has restarted since
    rulings: list[FirstGoalRuling] = field(default_factory=list)
    shooters: Shooters | None = None

    @property
    def terms(self) -> WirePairing:
        """Return one of the pairings, for the round, date and draw rule that they all share."""
        return next(iter(self.pairings.values()))

    def cue(self) -> WireCue | None:
        """Return the last signal with its age, as the tables are sent it."""
        age_s = None if self.cued_at is None else max(time.monotonic() - self.cued_at, 0.0)
        return WireCue(id=self.cue_id, signal=self.signal, age_s=age_s) if self.signal and self.cue_id else None


@dataclass(frozen=True)
class Corrections:
    """What the organiser has changed in one result."""

    by_hand: entries.HandResult | None = None
    names: NamePair | None = None
    known_names: KnownNames | None = None  # None while the names are as they were sent
    table_reversed: bool = False  # the players have changed teams, and their table has kept its sides
    deleted: bool = False
    history: tuple[HistoryItem, ...] = ()


class Schedule:
    """The desk's decisions. Each is logged before it is applied, so that a restart loses none."""

    def __init__(self, event_log: EventLog) -> None:
        self._event_log = event_log
        self.version = 0  # counts changes, for what is costly to work out
        self.devices: dict[int, str] = {}  # by table number
        self.left: set[int] = set()
        self.ever_assigned: set[tuple[int, str]] = set()  # every number that a device has had
        self.removals: Counter[int] = Counter()  # by table number
        self.removed_during: set[tuple[str, int]] = set()  # the fixture that a table had when it was removed
        self.fixtures: dict[str, Fixture] = {}  # oldest first, with those that were deleted
        self.table_of_pairing: dict[str | None, int] = {}
        self.fixture_of_pairing: dict[str, Fixture] = {}
        self.current: dict[int, Fixture] = {}  # by table number: the last that was sent, unless it is deleted
        self._last_sent: dict[int, Fixture] = {}
        self.waiting: dict[str, WaitingRound] = {}  # by the `plain` form of the round's name
        self._corrections: dict[str, Corrections] = {}
        self.competition: CompetitionPlan | None = None
        self.drawn: dict[int, list[Pair]] = {}  # by the competition's round
        self.walkovers: list[entries.Walkover] = []  # of the competitions that are closed
        self.names_used: defaultdict[tuple[str, int], set[str]] = defaultdict(set)  # by competition and entry
        self.taps: set[str | None] = set()
        for row in event_log.rows(""):
            if entry_type := entries.ENTRY_TYPES.get(row.kind):
                try:
                    self._apply(entry_type.model_validate_json(compact(row.body)), row)
                except KeyError:
                    log.warning("Passed over a %s in the desk's log: what it refers to is damaged or lost", row.kind)

    def append(self, entry: BaseModel, tap: str | None = None) -> None:
        """Log and apply one of `ENTRY_TYPES`."""
        kind = entries.ENTRY_KINDS[type(entry)]
        row = LogRow("", kind, entry.model_dump(mode="json"), 0.0, boot(), time.monotonic(), tap)
        self._event_log.append([row], durable=True)
        self._apply(entry, row, just_now=True)

    def give_signal(self, fixtures: list[Fixture], signal: Signal, tap: str | None = None, ago_s: float = 0.0) -> None:
        ids = [fixture.id for fixture in fixtures]
        self.append(entries.SignalEntry(id=secrets.token_hex(6), bouts=ids, signal=signal, ago_s=ago_s), tap)

    def add_ruling(self, fixture: Fixture, ruling: FirstGoalRuling) -> None:
        goals = sorted(ruling.goals)
        self.append(entries.RulingEntry(bout=fixture.id, goals=goals, first=ruling.first, by_clock=ruling.by_clock))

    def corrections(self, result: str) -> Corrections:
        return self._corrections.get(result) or Corrections()

    def by_hand(self, fixture: Fixture, number: int) -> entries.HandResult | None:
        return self.corrections(fixture.pairings[number].id).by_hand

    def known_names(self, pairing: WirePairing) -> KnownNames:
        return self.corrections(pairing.id).known_names or KnownNames.of([pairing.home], [pairing.away])

    def entered_by_hand(self) -> list[str]:
        return [result for result, each in self._corrections.items() if each.by_hand and not each.deleted]

    def standing_fixtures(self) -> list[Fixture]:
        """Return the fixtures that are not deleted, oldest first."""
        return [fixture for fixture in self.fixtures.values() if not self.corrections(fixture.terms.id).deleted]

    def is_joined(self, number: int) -> bool:
        return number in self.devices and number not in self.left

    @contextmanager
    def trying(self, entry: entries.CorrectionEntry) -> Iterator[None]:
        """Apply a correction for the length of the block, with nothing logged, to see what would follow from it."""
        fixture = self.fixture_of_pairing.get(entry.result) or Fixture("")
        before = dict(self._corrections), dict(fixture.pairings), fixture.teams
        try:
            self._correct(entry)
            self._changed()
            yield
        finally:
            self._corrections, fixture.pairings, fixture.teams = before
            self._changed()

    def _changed(self) -> None:
        self.version += 1
        self.current = {n: each for n, each in self._last_sent.items() if not self.corrections(each.terms.id).deleted}

    def _apply(self, entry: BaseModel, row: LogRow, just_now: bool = False) -> None:
        self.taps.add(row.tap)
        match entry:
            case entries.SeatEntry():
                self._seat(entry)
            case entries.LeftEntry():
                (self.left.add if entry.left else self.left.discard)(entry.table)
            case entries.RoundEntry():
                for game in entry.root:
                    name = game.pairing.tie or game.pairing.id
                    fixture = self.fixtures.setdefault(name, Fixture(name, teams=game.teams, place=game.place))
                    fixture.pairings[game.table], self.table_of_pairing[game.pairing.id] = game.pairing, game.table
                    self._last_sent[game.table] = self.fixture_of_pairing[game.pairing.id] = fixture
                    self._stop_waiting(game.pairing)
            case entries.WaitingEntry():
                self._set_waiting(entry.root)
            case entries.SignalEntry():
                same_boot = just_now or (row.boot is not None and row.boot == boot())
                for fixture in (self.fixtures[name] for name in entry.bouts):
                    fixture.signal, fixture.cue_id = entry.signal, entry.id
                    fixture.cued_at = row.uptime - entry.ago_s if same_boot else None
            case entries.RulingEntry():
                ruling = FirstGoalRuling(frozenset(entry.goals), entry.first, entry.by_clock)
                self.fixtures[entry.bout].rulings.append(ruling)
            case entries.ShootersEntry():
                self.fixtures[entry.bout].shooters = entry.shooters
            case entries.ScoreEntry():
                self._correct(_as_correction(entry, self.fixtures[entry.bout].pairings[entry.table]))
            case entries.CorrectionEntry():
                self._correct(entry)
            case entries.CompetitionEntry():
                self._set_competition(entry)
            case entries.DrawnRoundEntry():
                self.drawn[entry.round] = entry.pairs
        self._changed()

    def _set_waiting(self, waiting: WaitingRound) -> None:
        self.waiting[plain(waiting["name"])] = waiting
        self.waiting = {name: each for name, each in self.waiting.items() if each["games"]}

    def _stop_waiting(self, sent: WirePairing) -> None:
        if waiting := self.waiting.get(plain(sent.round)):
            games, players = [*waiting["games"]], (plain(sent.home), plain(sent.away))
            if found := next((each for each in games if (plain(each["home"]), plain(each["away"])) == players), None):
                games.remove(found)
            self._set_waiting({**waiting, "games": games})

    def _seat(self, entry: entries.SeatEntry) -> None:
        self.left.discard(entry.table)
        if entry.device:
            self.devices[entry.table] = entry.device
            self.ever_assigned.add((entry.table, entry.device))
            return
        del self.devices[entry.table]
        self.removals[entry.table] += 1
        if fixture := self.current.get(entry.table):
            self.removed_during.add((fixture.id, entry.table))

    def _correct(self, entry: entries.CorrectionEntry) -> None:
        """Apply a correction. A team match is deleted, or given another draw rule, as a whole."""
        change, fixture = entry.history["change"], self.fixture_of_pairing.get(entry.result)
        whole = fixture and change in (Change.DELETED, Change.RESTORED, Change.DRAW)
        for result in [each.id for each in fixture.pairings.values()] if fixture and whole else [entry.result]:
            now = self.corrections(result)
            if change in (Change.SCORE, Change.TAKEN_BACK):
                now = replace(now, by_hand=entry.by_hand)
            elif change in (Change.DELETED, Change.RESTORED):
                now = replace(now, deleted=change is Change.DELETED)
            elif entry.names:
                reversed_ = now.table_reversed != entry.table_keeps_sides
                now = replace(now, names=entry.names, by_hand=entry.by_hand or now.by_hand, table_reversed=reversed_)
                if fixture:
                    known = self.known_names(fixture.pairings[self.table_of_pairing[result]])
                    now = replace(now, known_names=known.corrected(**entry.names))
            self._corrections[result] = replace(now, history=(*now.history, entry.history))
            if fixture:
                number, update = self.table_of_pairing[result], {"draw": entry.draw} if entry.draw else entry.names
                fixture.pairings[number] = fixture.pairings[number].model_copy(update=update)
        if fixture and entry.teams:
            fixture.teams, title = entry.teams, {"teams": teams_title(entry.teams)}
            fixture.pairings = {number: each.model_copy(update=title) for number, each in fixture.pairings.items()}

    def _set_competition(self, entry: entries.CompetitionEntry) -> None:
        """Take the competition's new form, and give the games that were sent the entries' present names."""
        before, self.competition = self.competition, entry.competition
        self.walkovers += entry.walkovers
        if not (entry.competition and before and before["id"] == entry.competition["id"]):
            self.drawn = {}
        if not entry.competition:
            return
        id_, names = entry.competition["id"], {each["id"]: each["name"] for each in entry.competition["entries"]}
        for player, name in names.items():
            self.names_used[id_, player].add(name)
        for fixture in self.fixtures.values():
            if (place := fixture.place) and place.competition == id_:
                was = fixture.teams or names_of(fixture.terms)
                now = NamePair(home=names.get(place.home, was["home"]), away=names.get(place.away, was["away"]))
                if now != was:
                    self._correct(_renaming(fixture, was, now, entry.at))


def _renaming(fixture: Fixture, was: NamePair, now: NamePair, at: str) -> entries.CorrectionEntry:
    """Return the correction that gives a match of the competition its entries' new names."""
    players = names_of(fixture.terms)
    before, after = (_line(players, names) if fixture.teams else _line(names) for names in (was, now))
    item = HistoryItem(at=at, change=Change.NAMES, before=before, after=after)
    names, teams = (None, now) if fixture.teams else (now, None)
    return entries.CorrectionEntry(result=fixture.terms.id, history=item, names=names, teams=teams)


def _line(names: NamePair, teams: NamePair | None = None) -> ResultLine:
    return {"home": names["home"], "away": names["away"], "score": None, "winner": None, "teams": teams, "draw": None}


def _as_correction(entry: entries.ScoreEntry, pairing: WirePairing) -> entries.CorrectionEntry:
    change, after = Change.SCORE if entry.score else Change.TAKEN_BACK, _line(names_of(pairing))
    after["score"] = entry.score
    history = HistoryItem(at=None, change=change, before=None, after=after if entry.score else None)
    return entries.CorrectionEntry(
        result=pairing.id, history=history, by_hand=entries.HandResult(score=entry.score) if entry.score else None
    )
