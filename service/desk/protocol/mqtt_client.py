"""A connection to the broker that keeps itself open, and never makes its caller wait."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from service.desk.protocol.messages import written
from service.storage.records import Record

KEEP_ALIVE_S = 5  # the broker sends the last will after one and a half of these
LONGEST_RETRY_S = 2
GOODBYE_S = 0.5

log = logging.getLogger("flickref.desk")


class Account(NamedTuple):
    host: str
    port: int
    user: str
    password: str


class MqttClient:
    """`hear` is given each topic, payload and whether it was retained. Both functions run on the line's own thread."""

    def __init__(
        self,
        account: Account,
        topic: str,
        hear: Callable[[str, bytes, bool], None],
        changed: Callable[[], None],
        will: tuple[str, Record] | None = None,
    ) -> None:
        self._account, self._topic, self._hear, self._changed, self._will = account, topic, hear, changed, will
        self.up = self.refused = False
        self.connections = 0
        self.address: str | None = None  # this machine's, on the broker's network
        client = self._client = Client(CallbackAPIVersion.VERSION2, account.user)
        client.username_pw_set(account.user, account.password)
        client.reconnect_delay_set(1, LONGEST_RETRY_S)
        client.on_connect, client.on_disconnect, client.on_message = self._connected, self._lost, self._heard
        if will:
            client.will_set(will[0], written(will[1]), qos=1, retain=True)

    def open(self) -> None:
        self._client.connect_async(self._account.host, self._account.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def send(self, topic: str, record: Record, retain: bool = False) -> None:
        """Nothing is queued through an outage: what was lost is asked for again, from the log."""
        if self.up:
            self._client.publish(topic, written(record), retain=retain)

    def close(self) -> None:
        if self._will:
            self.send(*self._will, retain=True)  # the broker keeps a will back after a polite goodbye
        self._client.disconnect()
        ending = threading.Thread(target=self._client.loop_stop, daemon=True)  # it may be dialling a dead address
        ending.start()
        ending.join(GOODBYE_S)

    def _connected(self, client: Client, data: Any, flags: Any, reason: ReasonCode, properties: Any) -> None:
        self.refused = reason.is_failure
        if not self.refused:
            if isinstance(link := client.socket(), socket.socket):
                with suppress(OSError):
                    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.address = link.getsockname()[0]
            client.subscribe(self._topic)
            self.up = True
            self.connections += 1
        self._changed()

    def _lost(self, *details: Any) -> None:
        self.up = False
        self._changed()

    def _heard(self, client: Client, data: Any, message: MQTTMessage) -> None:
        try:
            self._hear(message.topic, bytes(message.payload), bool(message.retain))
        except Exception:  # it would end this thread, and with it the line of every table
            log.exception("A message could not be handled")
