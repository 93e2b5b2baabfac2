"""`flickref serve` and `flickref demo`: the live page, until Ctrl-C."""

from __future__ import annotations

import errno
import os
import socket
from contextlib import closing, suppress

import uvicorn

from service.cli.terminal import say
from service.failures import NoPitch, WrongUsage
from service.live.board import Board
from service.live.messages import Programme
from service.live.supervisor import Supervisor
from service.web.app import create_app

GOODBYE_S = 1  # how long a stalled viewer may hold up the exit
LARGEST_MESSAGE = 1024  # bytes; pages send nothing but acknowledgements


def serve_page(programme: Programme, host: str, port: int) -> None:
    board = Board(programme)
    supervisor = Supervisor(programme, board.receive, board.wants_picture)
    config = uvicorn.Config(
        create_app(board),
        log_level="warning",
        lifespan="off",
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=GOODBYE_S,
    )
    server = uvicorn.Server(config)

    def stop_on_failure() -> None:
        if board.failure:
            server.should_exit = True

    with (
        suppress(KeyboardInterrupt),
        _listen(host, port) as listener,
        closing(supervisor),
        board.reader(stop_on_failure),
    ):
        supervisor.start()
        board.opened.wait()
        if not board.failure:
            name = "a synthetic clip" if programme.synthetic else programme.path.name
            say(f"Watch {name} at {_address(listener)}  (Ctrl-C stops)")
            server.run([listener])
    if isinstance(board.failure, NoPitch):
        raise NoPitch(f"{board.failure}. `flickref analyze` saves the picture that was tried, to read --corners from")
    if board.failure:
        raise board.failure


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise WrongUsage("--host needs an address, such as 127.0.0.1")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # the second is a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise WrongUsage(f"port {port} is in use: stop what is using it, or choose another with --port") from error
        reason = os.strerror(number).lower() if number > 0 else "it is no address of this machine"
        raise WrongUsage(f"cannot listen on --host {host} --port {port}: {reason}") from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        return f"http://localhost:{port}/ or, from another device, at this machine's address with port {port}"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
