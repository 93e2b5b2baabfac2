"""What a table keeps in /etc/flickref, one value to a file. docs/device.md lists them."""

from __future__ import annotations

import secrets

from service.device.helper.host import HostSystem
from service.device.protocol import UNCLAIMED_NAME, TableIdentity, WifiLogin, host_name

FOLDER = "etc/flickref"
UNCLAIMED = f"{FOLDER}/unclaimed"  # holds the end of the set-up hotspot's name
PRIVATE_SET_UP = f"{FOLDER}/private-set-up"  # the set-up hotspot has the table's own password
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none look alike, since a password may have to be typed
# This is in the guide, and is no secret. It only keeps passing phones from joining.
SET_UP_PASSWORD = "flickref"


def _random_text(length: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(length))


class DeviceConfiguration:
    def __init__(self, host: HostSystem) -> None:
        self._host = host

    @property
    def claimed(self) -> bool:
        return not self._host.exists(UNCLAIMED)

    @property
    def identity(self) -> TableIdentity:
        name = self._read("wifi-name")
        return TableIdentity(
            number=int(self._read("table").removeprefix("TABLE_NUMBER=") or 1),
            country=self._read("country") or None,
            wifi=WifiLogin(name=name, password=self._read("wifi-password")) if name else None,
        )

    @property
    def name(self) -> str:
        """The table's name on a network. An unclaimed one has no number until it is given one."""
        numbered = self.claimed or self._host.exists(f"{FOLDER}/table")
        return host_name(self.identity.number) if numbered else UNCLAIMED_NAME

    @property
    def hotspot(self) -> WifiLogin:
        if self.claimed:
            return WifiLogin(name=self.name, password=self._read("hotspot-password"))
        password = self._read("hotspot-password") if self._host.exists(PRIVATE_SET_UP) else SET_UP_PASSWORD
        return WifiLogin(name=f"{UNCLAIMED_NAME}-{self._host.read(UNCLAIMED)}", password=password)

    def make_secrets(self) -> None:
        """Make what an image must not hold, unless this table has it already."""
        if not self._read("hotspot-password"):
            self.set_hotspot_password()
        if not (self.claimed or self._host.read(UNCLAIMED)):
            self.unclaim()

    def save(self, identity: TableIdentity, numbered: bool = True) -> None:
        """Keep an identity. Its number is left out unless `numbered`."""
        if numbered:
            self._host.write(f"{FOLDER}/table", f"TABLE_NUMBER={identity.number}", 0o644)  # the service's environment
        wifi = identity.wifi
        values = {
            "country": identity.country,
            "wifi-password": wifi.password if wifi else None,
            "wifi-name": wifi.name if wifi else None,
        }
        for name, value in values.items():
            if value is None:
                self._host.remove(f"{FOLDER}/{name}")
            else:
                self._host.write(f"{FOLDER}/{name}", value)

    def set_hotspot_password(self, password: str | None = None) -> None:
        self._host.write(f"{FOLDER}/hotspot-password", password or _random_text(12))

    def make_set_up_private(self) -> None:
        """Give the set-up hotspot the table's own password, which the organiser has chosen and so knows."""
        self._host.write(PRIVATE_SET_UP, "")

    def claim(self) -> None:
        self._host.remove(UNCLAIMED)
        self._host.remove(PRIVATE_SET_UP)

    def unclaim(self) -> None:
        self._host.remove(PRIVATE_SET_UP)
        self._host.write(UNCLAIMED, _random_text(4))

    def _read(self, name: str) -> str:
        return self._host.read(f"{FOLDER}/{name}")
