"""Carries out the service's requests. It decides who may claim a table, and trusts nothing that the service says."""

from __future__ import annotations

import json
import logging
import threading
import time
from collections.abc import Callable

from service.device.helper.configuration import DeviceConfiguration
from service.device.helper.host import CommandFailed, HostSystem
from service.device.helper.network_files import write_network_files
from service.device.helper.radio import WifiRadio
from service.device.helper.wifi import WifiSupervisor
from service.device.protocol import ConfigureRequest, DeviceStatus, HelperRefusal, HelperReply, HelperRequest

CLAIM_S = 30 * 60.0  # after power-on
UNFINISHED_S = 10 * 60.0  # after a claim, when it is applied anyway if nobody is on the set-up hotspot
REPLY_S = 2.0  # for the answer to reach the browser before the network changes
# What is under /run lasts until the power goes, and so through a restart of the helper.
STARTED_AT = "run/flickref/started-at"
CLAIMED_AT = "run/flickref/claimed-at"  # until the claim has been applied
BOOT_FILE_ERROR = "run/flickref/boot-file-error"

logger = logging.getLogger(__name__)


def announce_name(host: HostSystem, name: str) -> bool:
    """Give the running system its name, and return whether that has changed."""
    if host.run("hostname").strip() == name:
        return False
    host.run("hostnamectl", "hostname", name)
    host.run("systemctl", "--no-block", "try-restart", "avahi-daemon.service")
    return True


class DeviceController:
    """One thread calls `handle`, which answers at once. Another calls `step`, which does what is slow or disruptive."""

    def __init__(self, host: HostSystem, clock: Callable[[], float] = time.monotonic) -> None:
        self._host, self._clock, self._lock = host, clock, threading.Lock()
        self._configuration, self._wifi = DeviceConfiguration(host), WifiSupervisor(WifiRadio(host), clock)
        if not host.exists(STARTED_AT):
            host.write(STARTED_AT, str(clock()))
        self._claim_ends_at = float(host.read(STARTED_AT)) + CLAIM_S
        self._due: dict[str, float] = {}  # when each action that has been asked for is to be done

    def handle(self, request: HelperRequest) -> HelperReply:
        with self._lock:
            if refusal := self._refusal(request):
                return HelperReply(refusal=refusal)
            if isinstance(request, ConfigureRequest):
                self._configuration.save(request.identity)
            if request.action == "claim":
                self._host.write(CLAIMED_AT, str(self._clock()))
                self._configuration.claim()
            elif request.action != "status":
                self._due["apply" if request.action == "configure" else request.action] = self._clock() + REPLY_S
            return HelperReply(status=self._status())

    def step(self) -> None:
        with self._lock:
            now, claimed_at = self._clock(), self._host.read(CLAIMED_AT)
            if claimed_at and now - float(claimed_at) > UNFINISHED_S and not self._wifi.has_clients:
                self._due.setdefault("apply", now)
            for action in [action for action, at in self._due.items() if at <= now]:
                del self._due[action]
                try:
                    self._apply() if action == "apply" else self._host.run("systemctl", "--no-block", action)
                except (CommandFailed, OSError) as error:
                    logger.error("%s failed: %s", action, error)
            country, reachable = self._configuration.identity.country, self._configuration.claimed or self._claimable()
            setting_up = not self._configuration.claimed or self._host.exists(CLAIMED_AT)
        self._wifi.step(country, hotspot_allowed=reachable, public_password=setting_up)

    def _claimable(self) -> bool:
        return not self._configuration.claimed and self._clock() < self._claim_ends_at

    def _refusal(self, request: HelperRequest) -> HelperRefusal | None:
        if request.action == "claim" and not self._claimable():
            return "claimed" if self._configuration.claimed else "too_late"
        if request.action not in ("claim", "status") and not self._configuration.claimed:
            return "unclaimed"
        if isinstance(request, ConfigureRequest) and request.identity.country not in (None, *self._host.countries()):
            return "bad_country"
        return None

    def _apply(self) -> None:
        """Take up the configuration. The service is restarted if its number or, after a claim, its language is new."""
        just_claimed = self._host.exists(CLAIMED_AT)
        self._host.remove(CLAIMED_AT)
        write_network_files(self._host, self._configuration)
        self._wifi.start_again()
        if announce_name(self._host, self._configuration.name) or just_claimed:
            self._host.run("systemctl", "--no-block", "try-restart", "flickref.service")

    def _status(self) -> DeviceStatus:
        return DeviceStatus(
            identity=self._configuration.identity,
            claimed=self._configuration.claimed,
            claimable=self._claimable(),
            pending=self._host.exists(CLAIMED_AT),
            hotspot=self._configuration.hotspot,
            wifi=self._wifi.status,
            countries=self._host.countries(),
            boot_file_error=json.loads(self._host.read(BOOT_FILE_ERROR) or "null"),
        )
