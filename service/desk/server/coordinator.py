"""Receives the tables' messages, publishes the tournament's state to the pages, and sends each table its orders."""

from __future__ import annotations

import re
import secrets
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from service.desk.protocol import messages
from service.desk.protocol.messages import (
    DESK_TOPIC,
    HEARTBEAT_S,
    TABLES_TOPIC,
    InvalidMessage,
    JsonObject,
    LogMessage,
    LogRequest,
    Presence,
    WireCue,
    WireFirstGoal,
    WirePairing,
    WireTableState,
    user,
)
from service.desk.protocol.mqtt_client import Account, MqttClient, log
from service.desk.refusals import Refusal
from service.desk.server import results
from service.desk.server.competition.state import competition_of
from service.desk.server.competition.views import competition_view
from service.desk.server.desk_log import DeskLog, loss_words
from service.desk.server.log_entries import LeftEntry
from service.desk.server.replicas import key_of
from service.desk.server.schemas import TableOverview, TieView
from service.desk.server.tournament import Tournament
from service.desk.server.views import table_view, tie_view
from service.table.losses import LossReports
from service.table.publisher import StatePublisher

TOPIC = re.compile(rf"{TABLES_TOPIC}/table-([1-9][0-9]{{0,2}})/(.*)", re.DOTALL)
MESSAGE_TYPES: dict[str, type[Presence | WireTableState | LogMessage | WireFirstGoal]] = {
    "presence": Presence,
    "state": WireTableState,
    "log": LogMessage,
    "verdict": WireFirstGoal,
}
REFRESH_S = 0.25


class OrdersRecord(TypedDict):
    """The `Orders` message, as the desk writes it."""

    device: str | None
    run: str
    beat: float
    cue: WireCue | None
    want: NotRequired[LogRequest]
    pairing: NotRequired[WirePairing]
    tie: NotRequired[TieView | None]


ORDERS, TABLE_OVERVIEW = TypeAdapter(OrdersRecord), TypeAdapter(TableOverview)


class SentOrders(NamedTuple):
    orders: OrdersRecord  # without the beat and the cue, whose times differ at every sending
    cue_id: str | None
    at: float


class Coordinator:
    """Any thread may call it. Code that reads or changes the tournament does so inside `locked`."""

    def __init__(self, event_log: DeskLog, tournament: Tournament, account: Account) -> None:
        self._event_log, self.tournament, self.publisher = event_log, tournament, StatePublisher()
        self.losses = LossReports(event_log, loss_words)
        self._run = secrets.token_hex(4)
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._wake = threading.Event()
        self._stale: set[int] = set()
        self._sent: dict[int, SentOrders] = {}
        self._ties: dict[str, TieView] = {}
        self._version: tuple[int, int] | None = None  # of the tournament, when the next two were worked out
        self._shown: set[int] = set()
        self._disputed: list[str] = []
        self._mqtt = MqttClient(account, f"{TABLES_TOPIC}/+/+", self._on_message, self._on_connection_change)
        self._thread = threading.Thread(target=self._refresh_forever, name="refresh", daemon=True)
        self._refresh(self._numbers())

    def open(self) -> None:
        self._mqtt.open()
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        self._thread.join()
        self._mqtt.close()

    @contextmanager
    def locked(self, changing: bool = True) -> Iterator[Tournament]:
        """Lock the tournament. If `changing`, update the pages and the tables' orders afterwards."""
        with self._lock:
            try:
                yield self.tournament
            finally:
                if changing:
                    self._refresh(self._numbers())

    def _numbers(self) -> set[int]:
        """Return the tables that are sent orders. One that was removed is told so."""
        return {*self.tournament.schedule.devices, *self.tournament.schedule.removals}

    def _on_connection_change(self) -> None:
        with self.locked() as tournament:
            self._sent.clear()
            for table in tournament.tables.values():
                table.heard_at = None

    def _on_message(self, topic: str, payload: bytes, retained: bool) -> None:
        found = TOPIC.fullmatch(topic)
        number = int(found[1]) if found else 0
        with self._lock:
            joined = number in self.tournament.schedule.devices
            try:
                if not (found and joined):
                    raise InvalidMessage("no table with that number has joined")
                if found[2] not in MESSAGE_TYPES:
                    raise InvalidMessage("there is no such topic")
                self._handle(number, *messages.read(MESSAGE_TYPES[found[2]], payload), retained)
            except InvalidMessage as error:
                if not retained or joined:  # a table that was removed leaves retained messages with the broker
                    log.warning("Dropped a message on %.100r: %s", topic, error)
                if joined:
                    self.tournament.tables[number].dropped += 1
                    self.tournament.tables[number].last_dropped = str(error)
                return
            self._stale.add(number)
        self._wake.set()

    def _handle(self, number: int, message: object, record: JsonObject, retained: bool) -> None:
        tournament, table = self.tournament, self.tournament.tables[number]
        if record["device"] != tournament.schedule.devices[number]:
            return  # from the table that had this number before. If it is still there, its orders tell it to leave
        match message:
            case Presence():
                table.presence, table.heard_at = message, table.heard_at if message.online else None
                self._sent.pop(number, None)
                if (message.left or message.online) and message.left != (number in tournament.schedule.left):
                    tournament.schedule.append(LeftEntry(table=number, left=message.left))
            case WireTableState() if table.is_newer(message):
                table.update(message, retained, self._run)
                tournament.replicas.mark_present(key_of(message.device, message.match))
            case LogMessage() if table.is_newer(message):
                tournament.replicas.apply(tournament.table_of(number, message), message, record)
            case WireFirstGoal() if not retained:
                fixture = tournament.schedule.current.get(number)
                try:
                    if not (fixture and fixture.teams and fixture.id == message.tie):
                        raise Refusal("not_due")
                    tournament.rule_on_first_goal(fixture, message.goals, message.first)
                except Refusal as refusal:
                    log.warning("Table %d's ruling was not taken: %s", number, refusal.words["en"])

    def _refresh_forever(self) -> None:
        """Refresh the tables that have changed or are due a heartbeat.

        It has its own thread, so that a desk that falls behind works out only the newest state.
        """
        while not self._closing.is_set():
            self._wake.wait(REFRESH_S)
            self._wake.clear()
            try:
                with self._lock:
                    now, sent, stale, self._stale = time.monotonic(), self._sent, self._stale, set()
                    self._refresh(
                        stale | {n for n in self._numbers() if n not in sent or now - sent[n].at >= HEARTBEAT_S}
                    )
                    if self._event_log.behind:
                        self._event_log.append([], durable=True)
            except Exception:  # if this thread ended, a silent table would look online
                log.exception("The desk's refresh failed, and will try again")
                self._closing.wait(HEARTBEAT_S)

    def _refresh(self, numbers: Iterable[int]) -> None:
        """Publish the views and send the orders of these tables, and of those in a team match with them."""
        tournament, publisher, numbers, changed = self.tournament, self.publisher, set(numbers), False
        if self._version != tournament.version:
            was_shown, changed = self._shown, self._refresh_results()
            numbers |= (was_shown | self._shown) - tournament.schedule.devices.keys()  # these send no heartbeat
        current = tournament.schedule.current
        for fixture in {fixture.id: fixture for n in numbers if (fixture := current.get(n)) and fixture.teams}.values():
            tournament.give_due_signal(fixture)
            self._ties[fixture.id] = tie_view(tournament, fixture)
            changed |= publisher.post(f"tie-{fixture.id}", {"tie": self._ties[fixture.id]})
            numbers |= fixture.pairings.keys()
        for gone in self._ties.keys() - {fixture.id for fixture in current.values()}:
            del self._ties[gone]
            publisher.withdraw(f"tie-{gone}")
        for number in sorted(numbers & self._numbers()):
            self._send_orders(number)
        for number in sorted(numbers):
            if number in self._shown:
                view = TABLE_OVERVIEW.dump_python(table_view(tournament, number))
                changed |= publisher.post(user(number), {"table": view})
            else:
                publisher.withdraw(user(number))
        broker = "up" if self._mqtt.up else "refused" if self._mqtt.refused else "down"
        desk = {"broker": broker, "saved": not self._event_log.behind, "disputed": self._disputed}
        waiting, losses = [*tournament.schedule.waiting.values()], self.losses.unacknowledged_words()
        changed |= publisher.post("desk", {**desk, "waiting": waiting, "losses": losses})
        publisher.publish("", (), 0.0, urgent=changed)

    def _refresh_results(self) -> bool:
        """Work out what changes only with a result or a decision, and return whether the pages should hear."""
        tournament = self.tournament
        self._version, self._shown = tournament.version, tournament.tables_shown()
        self._disputed = results.disputed(tournament)
        if competition := competition_of(tournament):
            return self.publisher.post("competition", {"competition": competition_view(competition)})
        self.publisher.withdraw("competition")
        return True

    def _send_orders(self, number: int) -> None:
        """Send a table its orders, if they have changed or a heartbeat is due."""
        tournament, now, last = self.tournament, time.monotonic(), self._sent.get(number)
        device, fixture = tournament.schedule.devices.get(number), tournament.schedule.current.get(number)
        orders: OrdersRecord = {"device": device, "run": self._run, "beat": 0.0, "cue": None}
        cue = tournament.cue(fixture, number) if device and fixture else None
        if device and (log_request := tournament.log_request(number)):
            orders["want"] = log_request
        if device and fixture and not tournament.settled_elsewhere(number):
            orders |= {"pairing": tournament.pairing_for_table(fixture, number), "tie": self._ties.get(fixture.id)}
        cue_id = cue.id if cue else None
        if not last or (last.orders, last.cue_id) != (orders, cue_id) or now - last.at >= HEARTBEAT_S:
            self._sent[number] = SentOrders(orders, cue_id, now)
            message = ORDERS.dump_python({**orders, "beat": now, "cue": cue})
            self._mqtt.send(f"{DESK_TOPIC}/{user(number)}/orders", message, retain=True)
