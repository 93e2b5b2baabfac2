"""The socket and the web server of every command that serves pages."""

from __future__ import annotations

import errno
import ipaddress
import os
import socket
from collections.abc import Callable

import ifaddr
import uvicorn
from fastapi import FastAPI

from service.failures import WrongUsage

SHUTDOWN_S = 1  # how long a stalled viewer may hold up the exit
LARGEST_MESSAGE = 1024  # bytes; pages send nothing on a socket but acknowledgements
SEND_BUFFER_BYTES = 65_536  # for each viewer. With more, a slow one would be shown the past rather than skip it


def on_a_network(address: str) -> bool:
    return not ipaddress.ip_address(address).is_loopback


class _TickingServer(uvicorn.Server):
    """Calls `each_tick` from its loop. uvicorn's `callback_notify` would stop when the wall clock is put back."""

    each_tick: Callable[[], None]

    async def on_tick(self, counter: int) -> bool:
        self.each_tick()
        return await super().on_tick(counter)


def web_server(app: FastAPI, each_tick: Callable[[], None] = lambda: None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="error",  # a viewer's malformed request is not the organiser's concern
        lifespan="off",
        proxy_headers=False,  # or a guesser could claim a new address for each try
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=SHUTDOWN_S,
    )
    server = _TickingServer(config)
    server.each_tick = each_tick
    return server


def listen(host: str, port: int) -> socket.socket:
    """Open the listening socket, or raise WrongUsage with the cause."""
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
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = _network_address() or "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _network_address() -> str | None:
    """Return an address that a tablet can reach. It is read from the interfaces, since a hall may have no route."""
    found = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)]
    usable = [ip for ip in found if not ip.startswith(("127.", "169.254."))]
    return min(usable, key=lambda ip: ip.startswith("172."), default=None)  # those are often a container's bridge
