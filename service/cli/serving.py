"""`flickref serve` and `flickref demo`: the referee's tablet, until Ctrl-C."""

from __future__ import annotations

import errno
import ipaddress
import os
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path

import ifaddr
import segno
import uvicorn
from fastapi import FastAPI

from service.cli.terminal import say
from service.failures import WrongUsage
from service.live.messages import Programme
from service.live.station import Station
from service.live.supervisor import Supervisor
from service.web.access import Access
from service.web.app import create_app

GOODBYE_S = 1  # how long a stalled viewer may hold up the exit
LARGEST_MESSAGE = 1024  # bytes; pages send nothing on a socket but acknowledgements
UNSENT_BYTES = 65_536  # for each viewer. With more, a slow one would be shown the past rather than skip it
SWITCH_S = 0.001  # the longest that a call waits for the interpreter while viewers are being served


def serve_table(
    programme: Programme, folder: Path, host: str, port: int, pair: bool = False, new_pin: bool = False
) -> None:
    sys.setswitchinterval(SWITCH_S)
    with suppress(KeyboardInterrupt), listen(host, port) as listener, closing(Station(programme, folder)) as station:
        access = Access(folder, new_pin) if pair or new_pin or on_a_network(listener.getsockname()[0]) else None
        with closing(Supervisor(station.programme, station.receive, station.board.wants_picture)) as supervisor:
            server = web_server(create_app(station, supervisor, access))
            station.on_failure = lambda: setattr(server, "should_exit", True)
            supervisor.start()
            station.start()
            station.opened.wait()
            if not station.failure:
                _announce(programme, listener, access)
                server.run([listener])
        if station.failure:
            raise station.failure


def on_a_network(address: str) -> bool:
    return not ipaddress.ip_address(address).is_loopback


def web_server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",  # a viewer's malformed request is not the organiser's concern
        lifespan="off",
        proxy_headers=False,  # or a guesser could claim a new address for each try
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=GOODBYE_S,
    )
    return uvicorn.Server(config)


def _announce(programme: Programme, listener: socket.socket, access: Access | None) -> None:
    address = _address(listener)
    say(f"Referee {'a synthetic clip' if programme.synthetic else programme.path.name} at {address}  (Ctrl-C stops)")
    if access:
        say(f"Anyone may watch at {address}watch. The referee's PIN is {access.pin[:4]} {access.pin[4:]}")
        if sys.stdout.isatty() and "utf" in (sys.stdout.encoding or "").lower():
            segno.make_qr(f"{address}#key={access.key}").terminal(compact=True)


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise WrongUsage("--host needs an address, such as 127.0.0.1")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the second is a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise WrongUsage(f"port {port} is in use: stop what is using it, or choose another with --port") from error
        reason = os.strerror(number).lower() if number > 0 else "it is no address of this machine"
        raise WrongUsage(f"cannot listen on --host {host} --port {port}: {reason}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a call waits 40 ms behind the message before it
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, UNSENT_BYTES)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = _network_address() or "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _network_address() -> str | None:
    """One that a tablet can reach. It is read from the interfaces, since a hall may have no route to anywhere."""
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    usable = [ip for ip in found if not ip.startswith(("127.", "169.254."))]
    return min(usable, key=lambda ip: ip.startswith("172."), default=None)  # those are often a container's bridge
