"""`flickref serve` and `flickref demo`: the referee's tablet, until Ctrl-C."""

from __future__ import annotations

import os
import socket
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import segno

from service.capture.messages import CaptureConfig
from service.desk.table.link import DeskLink
from service.device.helper_client import HelperClient
from service.device.mount import mount_device
from service.device.protocol import SOCKET_VARIABLE
from service.library.mount import mount_library
from service.settings.address import Address
from service.settings.editing import SettingsOrigin
from service.system.terminal import print_result
from service.system.watchdog import Watchdog
from service.table.session import TableSession
from service.table.supervisor import Supervisor
from service.web.access import Access
from service.web.app import create_app
from service.web.server import listen, on_a_network, url_of, web_server

SWITCH_S = 0.001  # the longest that a call waits for the interpreter while viewers are being served


def serve_table(
    config: CaptureConfig,
    folder: Path,
    host: str,
    port: int,
    pair: bool = False,
    new_pin: bool = False,
    origin: SettingsOrigin | None = None,
) -> None:
    """Serve until stopped, and start again whenever the Device page asks. With no `origin`, no setting can change."""
    sys.setswitchinterval(SWITCH_S)
    helper = HelperClient(path) if (path := os.environ.get(SOCKET_VARIABLE)) else None
    with suppress(KeyboardInterrupt), listen(host, port) as listener:
        pair = pair or new_pin or on_a_network(listener.getsockname()[0])
        # An installed table just ends, and systemd starts it again.
        while _serve_once(config, folder, listener, pair, new_pin, origin, helper) and not helper:
            new_pin = False
            if origin:  # it waits, or a camera that was named wrongly would take away the page that can put it right
                settings = origin.read_again()
                config = replace(config, source=settings.source or Address(), settings=settings, wait=True)


def _serve_once(
    config: CaptureConfig,
    folder: Path,
    listener: socket.socket,
    pair: bool,
    new_pin: bool,
    origin: SettingsOrigin | None,
    helper: HelperClient | None,
) -> bool:
    """Run the table, and return whether it has ended in order to start again."""
    restarting = threading.Event()

    def restart() -> None:
        restarting.set()
        server.should_exit = True

    with closing(TableSession(config, folder)) as session:
        access = Access(folder, new_pin) if pair else None
        with closing(Supervisor(session.config, session.receive, session.publisher.wants_picture)) as supervisor:
            watchdog = Watchdog([lambda: session.ticked_at, lambda: supervisor.looped_at])
            server = web_server(app := create_app(session, supervisor, access), watchdog.tick)
            mount_device(app, session, supervisor, access, origin, restart, helper)
            session.start(on_failure=lambda: setattr(server, "should_exit", True))
            supervisor.start()
            session.wait_until_opened()
            if not session.failure:
                with (
                    closing(DeskLink(app, session, supervisor, access, listener.getsockname()[1])),
                    closing(mount_library(app, session, access, new_pin)) as library,
                ):
                    _announce(config, listener, access)
                    print_result(library.announcement(url_of(listener), secret=sys.stdout.isatty()))
                    server.run([listener.dup()])  # it closes its socket, and the port must stay ours
        if session.failure:
            raise session.failure
    return restarting.is_set()


def _announce(config: CaptureConfig, listener: socket.socket, access: Access | None) -> None:
    address = url_of(listener)
    print_result(
        f"Referee {'a synthetic clip' if config.synthetic else config.source.name} at {address}  (Ctrl-C stops)"
    )
    if access and "JOURNAL_STREAM" in os.environ and not sys.stdout.isatty():  # a log is copied and sent about
        print_result(f"Anyone may watch at {address}watch. The referee's PIN is on the table's card")
    elif access:
        print_result(f"Anyone may watch at {address}watch. The referee's PIN is {access.spaced_pin}")
        if sys.stdout.isatty() and "utf" in (sys.stdout.encoding or "").lower():
            segno.make_qr(f"{address}#key={access.key}").terminal(compact=True)
