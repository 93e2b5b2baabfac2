"""`flickref serve` and `flickref demo`: the referee's tablet, until Ctrl-C."""

from __future__ import annotations

import os
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import segno

from service.capture.messages import CaptureConfig
from service.desk.table.link import DeskLink
from service.system.terminal import print_result
from service.system.watchdog import Watchdog
from service.table.session import TableSession
from service.table.supervisor import Supervisor
from service.web.access import Access
from service.web.app import create_app
from service.web.server import listen, on_a_network, url_of, web_server

SWITCH_S = 0.001  # the longest that a call waits for the interpreter while viewers are being served


def serve_table(
    config: CaptureConfig, folder: Path, host: str, port: int, pair: bool = False, new_pin: bool = False
) -> None:
    sys.setswitchinterval(SWITCH_S)
    with (
        suppress(KeyboardInterrupt),
        listen(host, port) as listener,
        closing(TableSession(config, folder)) as session,
    ):
        access = Access(folder, new_pin) if pair or new_pin or on_a_network(listener.getsockname()[0]) else None
        with closing(Supervisor(session.config, session.receive, session.publisher.wants_picture)) as supervisor:
            watchdog = Watchdog([lambda: session.ticked_at, lambda: supervisor.looped_at])
            server = web_server(app := create_app(session, supervisor, access), watchdog.tick)
            session.start(on_failure=lambda: setattr(server, "should_exit", True))
            supervisor.start()
            session.wait_until_opened()
            if not session.failure:
                with closing(DeskLink(app, session, supervisor, access, listener.getsockname()[1])):
                    _announce(config, listener, access)
                    server.run([listener])
        if session.failure:
            raise session.failure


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
