"""Starts and stops all that a desk needs: its log, its PINs, its accounts and its broker."""

from __future__ import annotations

import logging
import threading
from contextlib import ExitStack, closing
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from service.desk.protocol.join_code import Invitation, encode_invitation
from service.desk.protocol.messages import JoinReply, user
from service.desk.protocol.mqtt_client import Account, log
from service.desk.server import forms
from service.desk.server.access import DeskAccess
from service.desk.server.accounts import DESK, Accounts
from service.desk.server.actions import DeskActions
from service.desk.server.broker import Broker
from service.desk.server.coordinator import Coordinator
from service.desk.server.desk_log import DeskLog
from service.desk.server.tournament import Tournament
from service.failures import Failure, cause

LOG_BYTES = 1_000_000
RELOAD_DELAY_S = 0.3  # so that a table first hears that it has been removed


class BrokerConfig(NamedTuple):
    host: str
    port: int
    managed: bool  # the desk starts it


class DeskRuntime:
    """A running desk. `address` is where tablets reach its pages, and its host must be an IPv4 address."""

    def __init__(self, folder: Path, address: str, config: BrokerConfig, locked: bool, new_pins: bool = False) -> None:
        self.folder, self.address, self._config = folder, address, config
        self._broker = Broker(folder, config.host, config.port) if config.managed else None
        with ExitStack() as opened:
            event_log = opened.enter_context(closing(DeskLog(folder)))
            self._tournament, self._accounts = Tournament(event_log), Accounts(folder)
            try:
                self.access = DeskAccess(folder, locked, new_pins)
                self._open_log_file(opened)
                self._accounts.write(self._password_versions())
                if self._broker:
                    opened.enter_context(closing(self._broker)).start()
            except OSError as error:
                raise Failure(f"cannot keep the desk's files in {folder}: {cause(error)}") from error
            host = self._broker.address if self._broker else config.host
            self.desk = Coordinator(
                event_log, self._tournament, Account(host, config.port, DESK, self._accounts.password(DESK))
            )
            for words in self.desk.losses.unacknowledged_words():
                log.warning("%s", words["en"])
            self.actions = DeskActions(self.desk, self._change_password)
            self.desk.open()
            opened.callback(self.desk.close)
            self.close = opened.pop_all().close
        parts = urlsplit(address)
        self.code = encode_invitation(Invitation(parts.hostname or "", parts.port or 80, self.access.tables.pin))

    def join(self, form: forms.JoinForm) -> JoinReply:
        """Give a table its number, and return its account at the broker."""
        number, config = self.actions.assign_number(form), self._config
        password = self._accounts.password(user(number), self._password_versions().get(number, 0))
        beside_the_desk = config.managed or config.host == "localhost" or config.host.startswith("127.")
        broker = None if beside_the_desk else config.host
        desk = self._accounts.desk
        return JoinReply(format=1, desk=desk, number=number, broker=broker, broker_port=config.port, password=password)

    def _password_versions(self) -> dict[int, int]:
        """Return how often each table's password has changed: never, if the desk does not manage the broker."""
        return dict(self._tournament.schedule.removals) if self._broker else {}

    def _change_password(self) -> None:
        if broker := self._broker:
            try:
                self._accounts.write(self._password_versions())
            except OSError as error:
                log.warning("The removed table's password could not be changed: %s", cause(error))
            threading.Timer(RELOAD_DELAY_S, broker.reload).start()

    def _open_log_file(self, opened: ExitStack) -> None:
        handler = RotatingFileHandler(self.folder / "desk.log", maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(opened.enter_context(closing(handler)))
        opened.callback(log.removeHandler, handler)
