"""Answers the service on a Unix socket that only root and the service's user can open."""

from __future__ import annotations

import logging
import socket
import threading
import time
from contextlib import suppress
from typing import NoReturn

from pydantic import ValidationError

from service.device.helper.controller import DeviceController
from service.device.protocol import HELPER_REQUEST, LONGEST_LINE, HelperReply

SYSTEMD_DESCRIPTOR = 3  # of the socket that systemd passes
STEP_S = 3.0
CLIENT_TIMEOUT_S = 2.0

logger = logging.getLogger(__name__)


def serve_helper(controller: DeviceController) -> NoReturn:
    listener = socket.socket(fileno=SYSTEMD_DESCRIPTOR)
    answering = threading.Thread(target=answer_requests, args=(listener, controller), daemon=True)
    answering.start()
    while answering.is_alive():
        controller.step()
        time.sleep(STEP_S)
    raise SystemExit(1)  # systemd starts another


def answer_requests(listener: socket.socket, controller: DeviceController) -> None:
    """Answer one request on each connection, until the listener is shut down."""
    while True:
        try:
            connection, _ = listener.accept()
        except OSError:
            return
        with connection, connection.makefile("rb") as lines, suppress(OSError):
            connection.settimeout(CLIENT_TIMEOUT_S)
            connection.sendall(_reply(lines.readline(LONGEST_LINE), controller).model_dump_json().encode() + b"\n")


def _reply(line: bytes, controller: DeviceController) -> HelperReply:
    try:
        return controller.handle(HELPER_REQUEST.validate_json(line))
    except ValidationError:  # its words may quote a password
        logger.error("a request, or a file in /etc/flickref, is malformed")
    except OSError as error:
        logger.error("a request failed: %s", error)
    return HelperReply(refusal="helper_failed")
