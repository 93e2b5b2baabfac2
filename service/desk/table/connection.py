"""A table's conversation with one desk. It has a thread of its own, so the match never waits for the network."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from itertools import count

from service.desk.protocol import messages
from service.desk.protocol.messages import (
    DESK_TOPIC,
    HEARTBEAT_S,
    OFFLINE_AFTER_S,
    TABLES_TOPIC,
    InvalidMessage,
    Orders,
)
from service.desk.protocol.mqtt_client import MqttClient, log
from service.desk.refusals import Refusal
from service.desk.table import state
from service.desk.table.exporter import MatchExporter
from service.desk.table.membership import Seat
from service.desk.table.orders import OrderExecutor
from service.storage.records import Record
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession

RETRY_S = 0.5


class DeskConnection:
    """`door` is the table's port and key, by which the desk's referees reach it."""

    def __init__(
        self,
        session: TableSession,
        referee: RefereeActions,
        seat: Seat,
        device: str,
        door: Record,
        removed: Callable[[], None],
    ) -> None:
        self._session, self._seat, self._device, self._door, self._removed = session, seat, device, door, removed
        self._number, self._topic = seat.welcome.number, f"{TABLES_TOPIC}/{seat.account.user}"
        self._chronicle = MatchExporter(session, set(seat.earlier))
        with session.at_work():
            self._obeyer = OrderExecutor(session, referee)
        self._run, self._seq = secrets.token_hex(4), count()
        self._heard: tuple[Orders, float | None] | None = None  # and when, unless it was retained
        self._answered: Orders | None = None
        self._greeted, self._said_at = 0, 0.0
        self._said: object = None
        self._told = ("", 0, "")  # a match, how many of its calls, and its digest
        self._news, self._closing = threading.Event(), False
        will = f"{self._topic}/presence", {"device": device, "online": False}
        self._line = MqttClient(
            seat.account, f"{DESK_TOPIC}/{seat.account.user}/orders", self._hear, self._news.set, will
        )
        self._thread = threading.Thread(target=self._converse, name="desk", daemon=True)

    def open(self) -> None:
        self._show()
        self._thread.start()
        self._line.open()

    def close(self) -> None:
        self._closing = True
        self._news.set()
        if threading.current_thread() is not self._thread:
            self._thread.join()
        self._line.close()

    def take_pairing(self) -> None:
        if self._heard and (pairing := self._heard[0].pairing):
            with self._session.at_work():
                self._obeyer.take(pairing)

    def rule(self, verdict: Record) -> None:
        if self._link() != "online":
            raise Refusal("desk_away")
        self._line.send(f"{self._topic}/verdict", {"device": self._device, **verdict})

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        try:
            orders, _ = messages.read(Orders, payload)
        except InvalidMessage as why:
            log.warning("Dropped a message from the desk: %s", why)
            return
        # The broker may still hold what was meant for the table that had this number before.
        if not retained or orders.device == self._device:
            self._heard = orders, None if retained else time.monotonic()
            self._news.set()

    def _converse(self) -> None:
        with self._session.board.subscribe(self._news.set):
            while not self._closing:
                self._news.clear()
                try:
                    self._turn()
                except Exception:  # the match must go on, whatever becomes of the link
                    log.exception("The link to the desk failed, and will try again")
                    time.sleep(HEARTBEAT_S)
                due_s = self._said_at + HEARTBEAT_S - time.monotonic()
                self._news.wait(due_s if due_s > 0 else RETRY_S)

    def _turn(self) -> None:
        session, obeyer, (orders, heard_at) = self._session, self._obeyer, self._heard or (None, None)
        if orders and orders.device != self._device:
            self._removed()
            return
        with session.at_work():
            obeyer.mind_the_clock()
            if orders and orders.pairing:
                if obeyer.waits(orders.pairing):
                    self._chronicle.follow()  # before the match is taken away
                    obeyer.offer(orders.pairing)
                # A retained signal may be hours old.
                if orders.cue and heard_at and session.begun_by == orders.pairing.id:
                    obeyer.obey(orders.cue, self._number, time.monotonic() - heard_at)
            self._chronicle.follow()
            now = state.match_state(session) | {"obeyed": obeyer.obeyed, "asks": obeyer.asks}
            clock, changed = state.clock(session), (session.logged_match.view["taps"][-1:], session.report.phase)
            self._show()
        if not self._line.up:
            return
        if self._greeted != self._line.connections:
            self._greeted, self._said = self._line.connections, None
            here = {"device": self._device, "online": True, "address": self._line.address, **self._door}
            self._line.send(f"{self._topic}/presence", here, retain=True)
        if orders and orders is not self._answered and heard_at:
            self._said = self._said if self._answered and self._answered.run == orders.run else None
            self._answered, want = orders, orders.want
            if want and (story := self._chronicle.story_of(want.match)):
                self._send("log", {"match": want.match, **story.part(want.after, want.base)})
        self._tell_calls()
        now["logs"] = self._chronicle.digests()
        if (now, changed) != self._said or time.monotonic() - self._said_at >= HEARTBEAT_S:
            self._said, self._said_at = (now, changed), time.monotonic()
            more = {"clock": clock, "health": state.health(session), "goal_times": self._chronicle.goal_times()}
            echo = (
                orders and heard_at and {"run": orders.run, "beat": orders.beat, "ago_s": time.monotonic() - heard_at}
            )
            self._send("state", {**now, **more, "echo": echo}, retain=True)

    def _tell_calls(self) -> None:
        match, story = self._chronicle.match, self._chronicle.story
        if (told := (match, len(story.calls), story.digest)) != self._told:
            after = self._told[1] if self._told[0] == match else 0
            self._told = told
            self._send("log", {"match": match, **story.part(after, story.chain[after])})

    def _send(self, leaf: str, record: Record, retain: bool = False) -> None:
        numbered = {"device": self._device, "run": self._run, "seq": next(self._seq)}
        self._line.send(f"{self._topic}/{leaf}", numbered | record, retain)

    def _link(self) -> str:
        if not self._line.up:
            return "refused" if self._line.refused else "no_broker"
        heard_at = self._heard and self._heard[1]
        return "online" if heard_at and time.monotonic() - heard_at < OFFLINE_AFTER_S else "no_desk"

    def _show(self) -> None:
        """The tablet's `desk` message."""
        session, orders = self._session, self._heard[0] if self._heard else None
        pairing = orders and orders.pairing
        with session.at_work():
            ours = orders if orders and pairing and session.begun_by == pairing.id else None
            waiting = pairing and self._obeyer.waits(pairing) and pairing.model_dump(include={"round", "home", "away"})
            cue = ours.cue if ours and ours.cue and ours.cue.id == self._obeyer.obeyed else None
            mine = cue and cue.signal.only in (None, self._number)
            view = {"link": self._link(), "number": self._number, "address": f"{self._seat.address}:{self._seat.port}"}
            signal = {"id": cue.id, "whistle": cue.signal.whistle} if cue and mine else None
            session.board.post("desk", view | {"waiting": waiting or None, "signal": signal, "tie": ours and ours.tie})
