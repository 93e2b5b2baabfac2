"""An MQTT client that reconnects by itself, and never blocks its caller."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from service.desk.protocol.messages import written

KEEP_ALIVE_S = 5  # the broker sends the last will after one and a half of these
LONGEST_RETRY_S = 2
CLOSE_TIMEOUT_S = 0.5

log = logging.getLogger("flickref.desk")


class Account(NamedTuple):
    host: str
    port: int
    user: str
    password: str


class MqttClient:
    """Subscribes to `topic`, and calls `on_message` with each topic, payload and whether it was retained.

    `on_change` is called when it connects, is refused or disconnects. Both run on the client's own thread.
    """

    def __init__(
        self,
        account: Account,
        topic: str,
        on_message: Callable[[str, bytes, bool], None],
        on_change: Callable[[], None],
        will: tuple[str, Mapping[str, object]] | None = None,
    ) -> None:
        self._account, self._topic, self._on_message, self._on_change, self._will = (
            account,
            topic,
            on_message,
            on_change,
            will,
        )
        self.up = self.refused = False
        self.connections = 0
        self.address: str | None = None  # this machine's, on the broker's network
        client = self._client = Client(CallbackAPIVersion.VERSION2, account.user)
        client.username_pw_set(account.user, account.password)
        client.reconnect_delay_set(1, LONGEST_RETRY_S)
        client.on_connect, client.on_disconnect, client.on_message = self._connected, self._disconnected, self._received
        if will:
            client.will_set(will[0], written(will[1]), qos=1, retain=True)

    def open(self) -> None:
        self._client.connect_async(self._account.host, self._account.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def send(self, topic: str, record: Mapping[str, object], retain: bool = False) -> None:
        """Publish a message if connected. Nothing is queued, since the desk asks again for whatever it lacks."""
        if self.up:
            self._client.publish(topic, written(record), retain=retain)

    def close(self, **more: object) -> None:
        """Disconnect. The broker sends no will after a clean disconnect, so it is sent first, with `more` fields."""
        if self._will:
            self.send(self._will[0], {**self._will[1], **more}, retain=True)
        self._client.disconnect()
        stopping = threading.Thread(
            target=self._client.loop_stop, daemon=True
        )  # it may be connecting to a dead address
        stopping.start()
        stopping.join(CLOSE_TIMEOUT_S)

    def _connected(self, client: Client, data: object, flags: object, reason: ReasonCode, properties: object) -> None:
        self.refused = reason.is_failure
        if not self.refused:
            if isinstance(connection := client.socket(), socket.socket):
                with suppress(OSError):
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.address = connection.getsockname()[0]
            client.subscribe(self._topic)
            self.up = True
            self.connections += 1
        self._on_change()

    def _disconnected(self, *details: object) -> None:
        self.up = False
        self._on_change()

    def _received(self, client: Client, data: object, message: MQTTMessage) -> None:
        try:
            self._on_message(message.topic, bytes(message.payload), bool(message.retain))
        except Exception:  # it would end this thread, and with it the connection to every table
            log.exception("A message could not be handled")
