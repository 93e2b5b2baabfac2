"""A table's MQTT connection to one desk."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Literal, NamedTuple

from rules.values.position import Team
from rules.values.terms import Terms
from service.desk.protocol import messages
from service.desk.protocol.messages import (
    DESK_TOPIC,
    HEARTBEAT_S,
    OFFLINE_AFTER_S,
    TABLES_TOPIC,
    Echo,
    InvalidMessage,
    Orders,
    WireTableState,
)
from service.desk.protocol.mqtt_client import MqttClient, log
from service.desk.refusals import Refusal
from service.desk.table import state
from service.desk.table.attempts import PairingAttempts
from service.desk.table.exporter import LogBatch, MatchExporter
from service.desk.table.membership import Registration
from service.desk.table.orders import OrderExecutor
from service.table.referee_actions import RefereeActions
from service.table.schemas import DeskLinkView
from service.table.session import TableSession
from service.table.views import MatchDetails

RETRY_S = 0.5


class TableEndpoint(NamedTuple):
    """How a referee gets from the desk's page to this table's."""

    port: int
    key: str | None


class DeskConnection:
    """Sends the state and the calls, and follows orders, on its own thread so that the match never waits."""

    def __init__(
        self,
        session: TableSession,
        referee: RefereeActions,
        registration: Registration,
        device: str,
        endpoint: TableEndpoint,
        on_removed: Callable[[], None],
    ) -> None:
        self._session, self._registration, self._device, self._endpoint, self._on_removed = (
            session,
            registration,
            device,
            endpoint,
            on_removed,
        )
        self._number, self._topic = registration.welcome.number, f"{TABLES_TOPIC}/{registration.account.user}"
        with session.locked() as match:
            attempts = PairingAttempts(session.event_log)
            self._exporter = MatchExporter(session.event_log, set(registration.earlier), attempts, match)
            self._executor = OrderExecutor(session, referee, attempts, match)
        self._run, self._seq = secrets.token_hex(4), count()
        self._received: tuple[Orders, float | None] | None = None  # and when, unless it was retained
        self._handled: Orders | None = None
        self._announced = 0  # the number of the connection on which presence was last sent
        self._state_sent_at = 0.0
        self._state_sent: object = None
        self._calls_sent = ("", 0, "")  # a match, how many of its calls, and its digest
        self._wake, self._closing = threading.Event(), False
        will = f"{self._topic}/presence", {"device": device, "online": False}
        self._line = MqttClient(
            registration.account,
            f"{DESK_TOPIC}/{registration.account.user}/orders",
            self._receive,
            self._wake.set,
            will,
        )
        self._thread = threading.Thread(target=self._run_loop, name="desk", daemon=True)

    def open(self) -> None:
        self._session.adapt_new_match = self._keep_pairing
        self._show()
        self._thread.start()
        self._line.open()

    def close(self, leaving: bool = False) -> None:
        """Disconnect. With `leaving`, the desk is told that the table is not coming back, so it is not in trouble."""
        self._session.adapt_new_match, self._closing = None, True
        self._wake.set()
        if threading.current_thread() is not self._thread:
            self._thread.join()
        self._line.close(left=leaving)

    def take_pairing(self) -> None:
        """Begin the pairing that waits, even though that ends the present match."""
        if self._received and (pairing := self._received[0].pairing):
            with self._session.locked() as match:
                self._executor.take(match, pairing)

    def _keep_pairing(self, tap: str, terms: Terms, details: MatchDetails) -> tuple[Terms, MatchDetails]:
        if self._received and (pairing := self._received[0].pairing):
            with self._session.locked() as match:
                return self._executor.keep_pairing(match, pairing, tap, terms, details)
        return terms, details

    def send_first_goal(self, tie: str, goals: list[str], first: Team | None) -> None:
        if self._link_state() != "online":
            raise Refusal("desk_away")
        self._line.send(f"{self._topic}/verdict", {"device": self._device, "tie": tie, "goals": goals, "first": first})

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        try:
            orders, _ = messages.read(Orders, payload)
        except InvalidMessage as why:
            log.warning("Dropped a message from the desk: %s", why)
            return
        # The broker may still hold what was meant for the table that had this number before.
        if not retained or orders.device == self._device:
            self._received = orders, None if retained else time.monotonic()
            self._wake.set()

    def _run_loop(self) -> None:
        with self._session.publisher.subscribe(self._wake.set):
            while not self._closing:
                self._wake.clear()
                try:
                    self._step()
                except Exception:  # the match must go on, whatever becomes of the link
                    log.exception("The link to the desk failed, and will try again")
                    time.sleep(HEARTBEAT_S)
                due_s = self._state_sent_at + HEARTBEAT_S - time.monotonic()
                self._wake.wait(due_s if due_s > 0 else RETRY_S)

    def _step(self) -> None:
        """Carry out the newest orders, and send the desk whatever it does not have yet."""
        orders, received_at = self._received or (None, None)
        if orders and orders.device != self._device:
            self._on_removed()
            return
        with self._session.locked() as match:
            self._executor.correct_clock_after_undo(match)
            if orders and orders.pairing and self._executor.is_pending(orders.pairing):
                self._exporter.update(match)  # before the match is replaced
                self._executor.offer(match, orders.pairing)
        with self._session.locked() as match:
            if orders and orders.pairing and self._executor.is_playing(match, orders.pairing):
                self._executor.follow(match, orders.pairing)
                if orders.cue and received_at:  # a retained signal, which has no time, may be hours old
                    self._executor.obey(match, orders.cue, self._number, time.monotonic() - received_at)
            self._exporter.update(match)
            progress, clock, status = state.progress(match), state.clock(match), self._session.status()
            obeyed, asks = self._executor.obeyed(match), self._executor.requested_whistle(match)
            last_tap = match.view["taps"][-1:]
            self._show()
        if not self._line.up:
            return
        self._announce()
        if orders and received_at:
            self._answer(orders)
        self._send_new_calls()
        logs, now = self._exporter.digests(), time.monotonic()
        news = progress, obeyed, asks, logs, last_tap, status["phase"]
        if news != self._state_sent or now - self._state_sent_at >= HEARTBEAT_S:
            self._state_sent, self._state_sent_at = news, now
            message = WireTableState(
                device=self._device,
                run=self._run,
                seq=next(self._seq),
                **progress,
                clock=clock,
                health=state.health(status),
                logs=logs,
                obeyed=obeyed,
                asks=asks,
                echo=Echo(run=orders.run, beat=orders.beat, ago_s=now - received_at)
                if orders and received_at
                else None,
                goal_times=self._exporter.goal_times(),
            )
            self._line.send(f"{self._topic}/state", message.model_dump(mode="json"), retain=True)

    def _announce(self) -> None:
        """Send the table's presence, once for each connection to the broker."""
        if self._announced != self._line.connections:
            self._announced, self._state_sent = self._line.connections, None
            presence = {
                "device": self._device,
                "online": True,
                "address": self._line.address,
                **self._endpoint._asdict(),
            }
            self._line.send(f"{self._topic}/presence", presence, retain=True)

    def _answer(self, orders: Orders) -> None:
        """Send the calls that new orders ask for. A desk that has restarted is also sent the state again."""
        if orders is self._handled:
            return
        if not self._handled or self._handled.run != orders.run:
            self._state_sent = None
        self._handled = orders
        if (want := orders.want) and (exported := self._exporter.find(want.match)):
            self._send_log(want.match, exported.part(want.after, want.base))

    def _send_new_calls(self) -> None:
        match_id, exported = self._exporter.match_id, self._exporter.present
        if (sent := (match_id, len(exported.calls), exported.digest)) != self._calls_sent:
            after = self._calls_sent[1] if self._calls_sent[0] == match_id else 0
            self._calls_sent = sent
            self._send_log(match_id, exported.part(after, exported.chain[after]))

    def _send_log(self, match_id: str, batch: LogBatch) -> None:
        header = {"device": self._device, "run": self._run, "seq": next(self._seq), "match": match_id}
        self._line.send(f"{self._topic}/log", {**header, **batch})

    def _link_state(self) -> Literal["online", "no_desk", "no_broker", "refused"]:
        if not self._line.up:
            return "refused" if self._line.refused else "no_broker"
        received_at = self._received and self._received[1]
        return "online" if received_at and time.monotonic() - received_at < OFFLINE_AFTER_S else "no_desk"

    def _show(self) -> None:
        """Publish the `desk` message for the table's own pages."""
        orders, address = (
            self._received[0] if self._received else None,
            f"{self._registration.address}:{self._registration.port}",
        )
        view = DeskLinkView(
            link=self._link_state(), number=self._number, address=address, waiting=None, signal=None, tie=None
        )
        with self._session.locked() as match:
            if orders and (pairing := orders.pairing):
                if self._executor.waits(match, pairing):
                    view["waiting"] = {"round": pairing.round, "home": pairing.home, "away": pairing.away}
                if self._executor.is_playing(match, pairing):
                    view["tie"], cue = orders.tie, orders.cue
                    if cue and cue.id == self._executor.obeyed(match) and cue.signal.only in (None, self._number):
                        view["signal"] = {"id": cue.id, "whistle": cue.signal.whistle}
            self._session.show_desk_link(view)
