"""Writes the table's name and its NetworkManager profiles.

The profiles are written as files: nmcli would take their passwords on its command line, which anyone may read.
"""

from __future__ import annotations

import uuid

from service.device.helper.configuration import DeviceConfiguration
from service.device.helper.host import HostSystem
from service.device.protocol import HOTSPOT_ADDRESS, SET_UP_ADDRESS, WifiLogin

HALL, HOTSPOT = "flickref-hall", "flickref-hotspot"
PROFILES = "etc/NetworkManager/system-connections"
HOTSPOT_DNS = "etc/NetworkManager/dnsmasq-shared.d/flickref.conf"
CHANNELS = (1, 6, 11)  # they do not overlap, and every country allows them
DISABLED = {"powersave": 2, "pmf": 1}  # as NetworkManager numbers it for each

Sections = dict[str, dict[str, object]]


def profile_uuid(profile: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, f"{profile}.local"))


def write_network_files(host: HostSystem, configuration: DeviceConfiguration) -> None:
    """Bring the system's files into line with the configuration. Nothing that is running is disturbed."""
    identity, name = configuration.identity, configuration.name
    address = HOTSPOT_ADDRESS if configuration.claimed else SET_UP_ADDRESS
    host.write("etc/hostname", name, 0o644)
    # Android before 12 has no mDNS, and asks the hotspot's name server instead.
    host.write(HOTSPOT_DNS, f"address=/{name}.local/{address}", 0o644)
    hotspot = _hotspot(configuration.hotspot, address, CHANNELS[identity.number % len(CHANNELS)])
    host.write(f"{PROFILES}/{HOTSPOT}.nmconnection", _keyfile(hotspot))
    if identity.wifi:
        host.write(f"{PROFILES}/{HALL}.nmconnection", _keyfile(_hall(identity.wifi)))
    else:
        host.remove(f"{PROFILES}/{HALL}.nmconnection")


def _profile(profile: str, login: WifiLogin) -> Sections:
    ssid = "".join(f"{byte};" for byte in login.name.encode())  # as numbers, so that no name needs quoting
    sections: Sections = {
        "connection": {"id": profile, "uuid": profile_uuid(profile), "type": "wifi"},
        "wifi": {"ssid": ssid, "powersave": DISABLED["powersave"]},
    }
    if login.password:
        escaped = login.password.replace("\\", "\\\\").replace(" ", "\\s")
        sections["wifi-security"] = {"key-mgmt": "wpa-psk", "psk": escaped}
    return sections


def _hall(login: WifiLogin) -> Sections:
    sections = _profile(HALL, login)
    sections["connection"] |= {"autoconnect-priority": 50, "autoconnect-retries": 0}
    sections["wifi"] |= {"mode": "infrastructure", "hidden": "true"}  # so it is asked for by name, and needs no scan
    return sections | {"ipv4": {"method": "auto"}, "ipv6": {"method": "auto"}}


def _hotspot(login: WifiLogin, address: str, channel: int) -> Sections:
    sections = _profile(HOTSPOT, login)
    sections["connection"] |= {"autoconnect": "false"}
    sections["wifi"] |= {"mode": "ap", "band": "bg", "channel": channel}
    # Plain WPA2 is what a Pi's Wi-Fi chip and every tablet agree on.
    sections["wifi-security"] |= {"proto": "rsn;", "pairwise": "ccmp;", "group": "ccmp;", "pmf": DISABLED["pmf"]}
    return sections | {
        "ipv4": {"method": "shared", "address1": f"{address}/24"},
        "ipv6": {"method": "disabled"},
    }


def _keyfile(sections: Sections) -> str:
    return "\n\n".join(
        "\n".join([f"[{heading}]", *(f"{key}={value}" for key, value in values.items())])
        for heading, values in sections.items()
    )
