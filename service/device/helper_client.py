"""The service's end of the socket to the privileged helper."""

from __future__ import annotations

import logging
import socket

from pydantic import ValidationError

from service.device.protocol import LONGEST_LINE, ActionRequest, DeviceStatus, HelperReply, HelperRequest
from service.device.refusals import DeviceRefusal

TIMEOUT_S = 20.0  # the helper may still be starting

logger = logging.getLogger(__name__)


class HelperClient:
    def __init__(self, path: str) -> None:
        self._path = path

    def status(self) -> DeviceStatus:
        return self.ask(ActionRequest(action="status"))

    def ask(self, request: HelperRequest) -> DeviceStatus:
        """Return the status after the request, or raise DeviceRefusal."""
        try:
            with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as lines:
                link.settimeout(TIMEOUT_S)
                link.connect(self._path)
                link.sendall(request.model_dump_json().encode() + b"\n")
                reply = HelperReply.model_validate_json(lines.readline(LONGEST_LINE))
        except (OSError, ValidationError) as error:
            logger.warning("the helper did not answer: %s", type(error).__name__)
            raise DeviceRefusal("helper_failed") from None
        if not reply.status:
            raise DeviceRefusal(reply.refusal or "helper_failed")
        return reply.status
