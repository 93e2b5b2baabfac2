"""Keeps a table reachable: on a known Wi-Fi where there is one, and otherwise on its own hotspot."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Callable

from service.device.helper.host import CommandFailed
from service.device.helper.radio import RadioState, WifiRadio
from service.device.protocol import WifiMode, WifiStatus

FIRST_WAIT_S = 45.0  # for a known network, after power-on
LOST_WAIT_S = 180.0  # longer than a router takes to restart, which must not send every table to its hotspot
CONNECTING_GRACE_S = 45.0  # more, for a try that is under way when either wait ends
JOIN_EVERY_S = 20.0
IDLE_HOTSPOT_S = 180.0  # with nobody on it, before the known networks are tried again
SCAN_EVERY_S = 300.0

logger = logging.getLogger(__name__)


class WifiSupervisor:
    """Call `step` every few seconds, from one thread. It may wait for a network for half a minute."""

    def __init__(self, radio: WifiRadio, clock: Callable[[], float] = time.monotonic) -> None:
        self._radio, self._clock = radio, clock
        self.status = WifiStatus()
        self.has_clients = False  # on the hotspot
        self._switched_on = self._profiles_loaded = self._start_again = False
        self._country: str | None = None
        self._hotspot_due_at = clock() + FIRST_WAIT_S
        self._hotspot_used_at, self._tried_at, self._scanned_at = clock(), clock(), -math.inf
        self._last_failure = ""

    def start_again(self) -> None:
        """Have the next step load the profiles afresh, try the known networks, and else start the hotspot."""
        self._profiles_loaded, self._start_again = False, True

    def step(self, country: str | None, hotspot_allowed: bool, public_password: bool) -> None:
        try:
            # NetworkManager lets a hotspot's clients through to the cable's network, which must not be open to all.
            self._step(country, hotspot_allowed and not (public_password and self._radio.on_a_cable()))
        except CommandFailed as failure:  # NetworkManager may be starting; the next step tries again
            if str(failure) != self._last_failure:
                logger.warning("%s", failure)
            self._last_failure = str(failure)

    def _step(self, country: str | None, hotspot_allowed: bool) -> None:
        if not self._switched_on:
            self._radio.switch_on()
            self._switched_on = True
        state = self._radio.state()
        # The installer may have changed the profiles, and a login over the present Wi-Fi must not be cut.
        if not self._profiles_loaded and (self._start_again or not state.profile):
            self._radio.load_profiles()
            self._profiles_loaded, state = True, self._radio.state()
        self._note(state)
        if state.mode is WifiMode.ABSENT:
            return
        if country and country != self._country:
            self._country = country  # first, so that a failure here never keeps the hotspot from starting
            self._radio.set_country(country)
        if self._start_again:
            self._try_known_networks(hotspot_allowed)
            self._start_again = False
        elif state.mode is WifiMode.JOINED:
            self._hotspot_due_at, self._tried_at = self._clock() + LOST_WAIT_S, self._clock()
        elif state.mode is WifiMode.HOTSPOT:
            self._tend_hotspot(hotspot_allowed)
        else:
            self._search(state, hotspot_allowed)

    def _note(self, state: RadioState) -> None:
        changes: dict[str, object] = {"mode": state.mode}
        if not state.profile:
            changes["network"] = None
        elif state.mode is not self.status.mode or not self.status.network:
            changes["network"] = self._radio.network_name(state.profile)
        if state.mode is WifiMode.JOINED:
            changes["join_failed"] = False
        self.has_clients = state.mode is WifiMode.HOTSPOT and self._radio.has_clients(state.device)
        self.status = self.status.model_copy(update=changes)

    def _tend_hotspot(self, hotspot_allowed: bool) -> None:
        """Leave the hotspot alone while anyone is on it: one radio cannot serve them and look elsewhere too."""
        if not hotspot_allowed:
            self._radio.stop_hotspot()
        elif self.has_clients:
            self._hotspot_used_at = self._clock()
        elif self._clock() - self._hotspot_used_at > IDLE_HOTSPOT_S and self._radio.known_profiles():
            self._try_known_networks(hotspot_allowed)

    def _search(self, state: RadioState, hotspot_allowed: bool) -> None:
        now, known = self._clock(), self._radio.known_profiles()
        if state.connecting and now < self._hotspot_due_at + CONNECTING_GRACE_S:
            return
        if hotspot_allowed and (now >= self._hotspot_due_at or not known):
            self._start_hotspot(join_failed=bool(known))
        elif known and not state.connecting and now - self._tried_at > JOIN_EVERY_S:
            # After one failed handshake NetworkManager takes the password for wrong, and never tries again by itself.
            any(map(self._radio.join, known))
            self._tried_at = self._clock()

    def _try_known_networks(self, hotspot_allowed: bool) -> None:
        known = self._radio.known_profiles()
        self.status = self.status.model_copy(update={"mode": WifiMode.SEARCHING, "network": None})
        if any(map(self._radio.join, known)):
            self._hotspot_due_at = self._clock() + LOST_WAIT_S
            return
        self._hotspot_due_at = self._clock()
        if hotspot_allowed:
            self._start_hotspot(join_failed=bool(known))

    def _start_hotspot(self, join_failed: bool) -> None:
        nearby = self.status.nearby
        if self._clock() - self._scanned_at > SCAN_EVERY_S and (found := self._radio.nearby()):
            nearby, self._scanned_at = found, self._clock()
        self.status = self.status.model_copy(update={"nearby": nearby, "join_failed": join_failed})
        self._radio.start_hotspot()
        self._hotspot_used_at = self._clock()
