"""The Wi-Fi radio, through NetworkManager's nmcli and iw."""

from __future__ import annotations

import logging
from contextlib import suppress
from typing import NamedTuple

from service.device.helper.host import CommandFailed, HostSystem
from service.device.helper.network_files import HALL, HOTSPOT, profile_uuid
from service.device.protocol import WifiMode

JOIN_S = 35  # NetworkManager gives up on a missing network after 25
MOST_NEARBY = 30

logger = logging.getLogger(__name__)


class RadioState(NamedTuple):
    mode: WifiMode
    device: str = ""
    profile: str = ""  # the UUID of the one in use
    connecting: bool = False


class WifiRadio:
    """Each method may raise CommandFailed."""

    def __init__(self, host: HostSystem) -> None:
        self._host = host

    def switch_on(self) -> None:
        """Turn the radio on. Pi OS ships with it off, and setting a country may leave it so."""
        self._nmcli("radio", "wifi", "on")

    def load_profiles(self) -> None:
        """Have NetworkManager read the profiles again. It leaves a network whose profile has gone."""
        self._nmcli("connection", "reload")

    def set_country(self, code: str) -> None:
        self._host.run("iw", "reg", "set", code)

    def state(self) -> RadioState:
        for device, kind, state, profile in self._table("DEVICE,TYPE,STATE,CON-UUID", "device"):
            if kind == "wifi" and state != "unmanaged":
                if state != "connected":
                    return RadioState(WifiMode.SEARCHING, device, connecting=state.startswith("connecting"))
                return RadioState(
                    WifiMode.HOTSPOT if profile == profile_uuid(HOTSPOT) else WifiMode.JOINED, device, profile
                )
        return RadioState(WifiMode.ABSENT)

    def on_a_cable(self) -> bool:
        rows = self._table("DEVICE,TYPE,STATE,CON-UUID", "device")
        return any(kind == "ethernet" and state.startswith("connected") for _, kind, state, _ in rows)

    def known_profiles(self) -> list[str]:
        """Return the UUIDs of the networks that may be joined: the hall's first, then any other, such as Imager's."""
        rows = self._table("UUID,TYPE,AUTOCONNECT", "connection", "show")
        found = [profile for profile, kind, automatic in rows if kind == "802-11-wireless" and automatic == "yes"]
        return sorted(found, key=lambda profile: profile != profile_uuid(HALL))

    def network_name(self, profile: str) -> str:
        ssid = self._nmcli(
            "--escape", "no", "--get-values", "802-11-wireless.ssid", "connection", "show", "uuid", profile
        )
        return ssid.removesuffix("\n")

    def nearby(self) -> tuple[str, ...]:
        """Return the names of the networks in range, the strongest first. A radio that is a hotspot sees none."""
        names = []
        with suppress(CommandFailed):
            for (digits,) in self._table("SSID-HEX", "device", "wifi", "list"):
                with suppress(ValueError):  # a name that is not UTF-8 could not be typed either
                    names.append(bytes.fromhex(digits).decode())
        return tuple(name for name in dict.fromkeys(names) if name and name.isprintable())[:MOST_NEARBY]

    def join(self, profile: str) -> bool:
        """Try a network, and return whether it was joined. It ends the hotspot either way."""
        try:
            self._nmcli("--wait", str(JOIN_S), "connection", "up", "uuid", profile)
        except CommandFailed as failure:
            logger.warning("%s", failure)
            return False
        return True

    def start_hotspot(self) -> None:
        self._nmcli("--wait", str(JOIN_S), "connection", "up", "uuid", profile_uuid(HOTSPOT))

    def stop_hotspot(self) -> None:
        self._nmcli("connection", "down", "uuid", profile_uuid(HOTSPOT))

    def has_clients(self, device: str) -> bool:
        return "Station" in self._host.run("iw", "dev", device, "station", "dump")

    def _table(self, fields: str, *command: str) -> list[list[str]]:
        lines = self._nmcli("--terse", "--fields", fields, *command).splitlines()
        return [line.rsplit(":", fields.count(",")) for line in lines]

    def _nmcli(self, *arguments: str) -> str:
        return self._host.run("nmcli", *arguments)
