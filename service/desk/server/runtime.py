"""A desk with all that it needs to run: its log, its PINs, its accounts and its broker."""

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
from service.desk.server.actions import Organiser
from service.desk.server.broker import Broker
from service.desk.server.coordinator import Desk
from service.desk.server.tournament import Hall
from service.failures import Failure, cause
from service.storage.event_log import EventLog

LOG_BYTES = 1_000_000
LAST_WORD_S = 0.3  # for a table to hear that it has been removed


class BrokerConfig(NamedTuple):
    host: str
    port: int
    ours: bool  # the desk starts it


class DeskRuntime:
    """`address` is the one at which tablets reach the desk's pages. Its host is an IPv4 address."""

    def __init__(self, folder: Path, address: str, plan: BrokerConfig, locked: bool, new_pins: bool = False) -> None:
        self.folder, self.address, self._plan = folder, address, plan
        self._broker = Broker(folder, plan.host, plan.port) if plan.ours else None
        with ExitStack() as opened:
            event_log = opened.enter_context(closing(EventLog(folder)))
            self._hall, self._accounts = Hall(event_log), Accounts(folder)
            try:
                self.doors = DeskAccess(folder, locked, new_pins)
                self._keep_log(opened)
                self._accounts.write(self._changes())
                if self._broker:
                    opened.enter_context(closing(self._broker)).start()
            except OSError as error:
                raise Failure(f"cannot keep the desk's files in {folder}: {cause(error)}") from error
            host = self._broker.address if self._broker else plan.host
            self.desk = Desk(event_log, self._hall, Account(host, plan.port, DESK, self._accounts.password(DESK)))
            self.organiser = Organiser(self.desk, self._lock_out)
            self.desk.open()
            opened.callback(self.desk.close)
            self.close = opened.pop_all().close
        parts = urlsplit(address)
        self.code = encode_invitation(Invitation(parts.hostname or "", parts.port or 80, self.doors.tables.pin))

    def welcome(self, form: forms.JoinForm) -> JoinReply:
        number, plan = self.organiser.seat(form), self._plan
        password = self._accounts.password(user(number), self._changes().get(number, 0))
        beside_the_desk = plan.ours or plan.host == "localhost" or plan.host.startswith("127.")
        broker = None if beside_the_desk else plan.host
        desk = self._accounts.desk
        return JoinReply(format=1, desk=desk, number=number, broker=broker, broker_port=plan.port, password=password)

    def _changes(self) -> dict[int, int]:
        """A broker that is not ours cannot be told of new passwords."""
        return dict(self._hall.schedule.removals) if self._broker else {}

    def _lock_out(self) -> None:
        if broker := self._broker:
            try:
                self._accounts.write(self._changes())
            except OSError as error:
                log.warning("The removed table's password could not be changed: %s", cause(error))
            threading.Timer(LAST_WORD_S, broker.reload).start()

    def _keep_log(self, opened: ExitStack) -> None:
        handler = RotatingFileHandler(self.folder / "desk.log", maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(opened.enter_context(closing(handler)))
        opened.callback(log.removeHandler, handler)
