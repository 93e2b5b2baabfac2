"""`flickref serve` and `flickref demo`: the referee's tablet, until Ctrl-C."""

from __future__ import annotations

import os
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import segno

from service.cli.listening import address_of, listen, on_a_network, web_server
from service.cli.terminal import say
from service.desk.table.link import DeskLink
from service.device.watchdog import Watchdog
from service.live.messages import Programme
from service.live.station import Station
from service.live.supervisor import Supervisor
from service.web.access import Access
from service.web.app import create_app

SWITCH_S = 0.001  # the longest that a call waits for the interpreter while viewers are being served


def serve_table(
    programme: Programme, folder: Path, host: str, port: int, pair: bool = False, new_pin: bool = False
) -> None:
    sys.setswitchinterval(SWITCH_S)
    with suppress(KeyboardInterrupt), listen(host, port) as listener, closing(Station(programme, folder)) as station:
        access = Access(folder, new_pin) if pair or new_pin or on_a_network(listener.getsockname()[0]) else None
        with closing(Supervisor(station.programme, station.receive, station.board.wants_picture)) as supervisor:
            watchdog = Watchdog([lambda: station.pulsed_at, lambda: supervisor.turned_at])
            server = web_server(app := create_app(station, supervisor, access), watchdog.tick)
            station.on_failure = lambda: setattr(server, "should_exit", True)
            supervisor.start()
            station.start()
            station.opened.wait()
            if not station.failure:
                with closing(DeskLink(app, station, supervisor, access, listener.getsockname()[1])):
                    _announce(programme, listener, access)
                    server.run([listener])
        if station.failure:
            raise station.failure


def _announce(programme: Programme, listener: socket.socket, access: Access | None) -> None:
    address = address_of(listener)
    say(f"Referee {'a synthetic clip' if programme.synthetic else programme.source.name} at {address}  (Ctrl-C stops)")
    if access and "JOURNAL_STREAM" in os.environ and not sys.stdout.isatty():  # a log is copied and sent about
        say(f"Anyone may watch at {address}watch. The referee's PIN is on the table's card")
    elif access:
        say(f"Anyone may watch at {address}watch. The referee's PIN is {access.spaced_pin}")
        if sys.stdout.isatty() and "utf" in (sys.stdout.encoding or "").lower():
            segno.make_qr(f"{address}#key={access.key}").terminal(compact=True)
