"""The desk: it hears the tables, keeps the board true, and sends each table its orders."""

from __future__ import annotations

import re
import secrets
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from service.desk.protocol import messages
from service.desk.protocol.messages import (
    DESK_TOPIC,
    HEARTBEAT_S,
    TABLES_TOPIC,
    InvalidMessage,
    LogMessage,
    Presence,
    WireFirstGoal,
    WireTableState,
    user,
)
from service.desk.protocol.mqtt_client import Account, MqttClient, log
from service.desk.refusals import Refusal
from service.desk.server.tournament import Hall
from service.desk.server.views import table_view, tie_view
from service.storage.event_log import EventLog
from service.storage.records import Record
from service.table.publisher import StatePublisher

TOPIC = re.compile(rf"{TABLES_TOPIC}/table-([1-9][0-9]{{0,2}})/(.*)", re.DOTALL)
KINDS: dict[str, type[Presence | WireTableState | LogMessage | WireFirstGoal]] = {
    "presence": Presence,
    "state": WireTableState,
    "log": LogMessage,
    "verdict": WireFirstGoal,
}
PULSE_S = 0.25


class Sent(NamedTuple):
    orders: Record
    at: float


class Desk:
    """Any thread may call it. Whoever reads or changes the hall does so inside `at_work`."""

    def __init__(self, event_log: EventLog, hall: Hall, account: Account) -> None:
        self._event_log, self.hall, self.board = event_log, hall, StatePublisher()
        self._run = secrets.token_hex(4)
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._news = threading.Event()
        self._stale: set[int] = set()
        self._sent: dict[int, Sent] = {}
        self._ties: dict[str, Record] = {}
        self._line = MqttClient(account, f"{TABLES_TOPIC}/+/+", self._hear, self._line_changed)
        self._thread = threading.Thread(target=self._pulse, name="pulse", daemon=True)
        self._refresh(self._numbers())

    def open(self) -> None:
        self._line.open()
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._news.set()
        self._thread.join()
        self._line.close()

    @contextmanager
    def at_work(self, changing: bool = True) -> Iterator[Hall]:
        with self._lock:
            try:
                yield self.hall
            finally:
                if changing:
                    self._refresh(self._numbers())

    def _numbers(self) -> set[int]:
        return {*self.hall.schedule.seats, *self.hall.schedule.removals}

    def _line_changed(self) -> None:
        with self.at_work() as hall:
            self._sent.clear()
            for table in hall.tables.values():
                table.heard_at = None

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        found = TOPIC.fullmatch(topic)
        number = int(found[1]) if found else 0
        with self._lock:
            seated = number in self.hall.schedule.seats
            try:
                if not (found and seated):
                    raise InvalidMessage("no table with that number has joined")
                if found[2] not in KINDS:
                    raise InvalidMessage("there is no such topic")
                self._take(number, *messages.read(KINDS[found[2]], payload), retained)
            except InvalidMessage as why:
                if not retained or seated:  # a table that was removed leaves its last words with the broker
                    log.warning("Dropped a message on %.100r: %s", topic, why)
                if seated:
                    self.hall.tables[number].dropped += 1
                    self.hall.tables[number].last_dropped = str(why)
                return
            self._stale.add(number)
        self._news.set()

    def _take(self, number: int, message: object, record: Record, retained: bool) -> None:
        hall, table = self.hall, self.hall.tables[number]
        if record["device"] != hall.schedule.seats[number]:
            return  # the last words of the table that had this number. If it is still there, its orders send it away
        match message:
            case Presence():
                table.presence, table.heard_at = message, table.heard_at if message.online else None
                self._sent.pop(number, None)
            case WireTableState() if table.is_news(message):
                table.hear(message, retained, self._run)
            case LogMessage() if table.is_news(message):
                hall.ledger.take(hall.played_on(number, message), message, record)
            case WireFirstGoal() if not retained:
                bout = hall.schedule.current.get(number)
                try:
                    if not (bout and bout.teams and bout.id == message.tie):
                        raise Refusal("not_due")
                    hall.rule(bout, message.goals, message.first)
                except Refusal as refusal:
                    log.warning("Table %d's ruling was not taken: %s", number, refusal.words["en"])

    def _pulse(self) -> None:
        """Apart from hearing, so that a desk that has fallen behind works out only the newest state."""
        while not self._closing.is_set():
            self._news.wait(PULSE_S)
            self._news.clear()
            try:
                with self._lock:
                    now, sent, stale, self._stale = time.monotonic(), self._sent, self._stale, set()
                    self._refresh(
                        stale | {n for n in self._numbers() if n not in sent or now - sent[n].at >= HEARTBEAT_S}
                    )
                    if self._event_log.behind:
                        self._event_log.append([], durable=True)
            except Exception:  # with no pulse, a silent table would look well
                log.exception("The desk's pulse failed, and will try again")
                self._closing.wait(HEARTBEAT_S)

    def _refresh(self, numbers: Iterable[int]) -> None:
        """These tables, and those that share a team match with them."""
        hall, current, board, numbers = self.hall, self.hall.schedule.current, self.board, set(numbers)
        news = False
        for bout in {bout.id: bout for n in numbers if (bout := current.get(n)) and bout.teams}.values():
            hall.conduct(bout)
            self._ties[bout.id] = tie_view(hall, bout)
            news |= board.post(f"tie-{bout.id}", {"tie": self._ties[bout.id]})
            numbers |= bout.pairings.keys() & self._numbers()
        for gone in self._ties.keys() - {bout.id for bout in current.values()}:
            del self._ties[gone]
            board.withdraw(f"tie-{gone}")
        for number in sorted(numbers):
            self._order(number)
            if number in hall.schedule.seats:
                news |= board.post(user(number), {"table": table_view(hall, number)})
            else:
                board.withdraw(user(number))
        broker = "up" if self._line.up else "refused" if self._line.refused else "down"
        news |= board.post("desk", {"broker": broker, "saved": not self._event_log.behind})
        board.publish("", (), 0.0, urgent=news)

    def _order(self, number: int) -> None:
        hall, now, last = self.hall, time.monotonic(), self._sent.get(number)
        device, bout = hall.schedule.seats.get(number), hall.schedule.current.get(number)
        orders: Record = {"device": device, "run": self._run}
        if device and (want := hall.want(number)):
            orders["want"] = want.model_dump()
        if device and bout and not hall.settled_elsewhere(number):
            orders |= {
                "pairing": bout.pairings[number].model_dump(),
                "tie": self._ties.get(bout.id),
                "cue": bout.cue_id,
            }
        if not last or last.orders != orders or now - last.at >= HEARTBEAT_S:
            self._sent[number], cue = Sent(orders, now), bout.cue() if device and bout else None
            timed = {"beat": now, "cue": cue and cue.model_dump()}
            self._line.send(f"{DESK_TOPIC}/{user(number)}/orders", orders | timed, retain=True)
