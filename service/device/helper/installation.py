"""The installer's part in Python. It reads the options from the environment, since anyone may read a command line."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from service.device.card import card_page, card_sections
from service.device.helper.boot import BOOT_FILE, BOOT_PARTITION, as_service_user
from service.device.helper.boot_file import blank_form
from service.device.helper.configuration import UNCLAIMED, DeviceConfiguration
from service.device.helper.host import HostSystem, replace_file
from service.device.helper.network_files import write_network_files
from service.device.protocol import HOTSPOT_ADDRESS, TableIdentity, WifiLogin
from service.failures import WrongUsage
from service.system.terminal import print_note
from service.web.access import Access


def prepare_image(host: HostSystem) -> None:
    """Leave the table unclaimed and with no secret, for its first boot to finish."""
    host.write(UNCLAIMED, "")
    _offer_boot_file(host)


def install(host: HostSystem, options: Mapping[str, str]) -> str:
    """Configure and claim the table, say how to reach it, and return its card. What is not given stays as it was."""
    configuration = DeviceConfiguration(host)
    before, country = configuration.identity, options["COUNTRY"].upper()
    if country and country not in host.countries():
        raise WrongUsage(f"--country: {country!r} is not a country's code, such as IT or GB")
    wifi = before.wifi if options["WIFI_CHANGE"] == "none" else None
    if options["WIFI_CHANGE"] == "given":
        wifi = WifiLogin(name=options["WIFI"], password=options["WIFI_PASSWORD"])
    identity = TableIdentity(
        number=int(options["TABLE"] or before.number), country=country or before.country, wifi=wifi
    )
    with as_service_user(host) as folder:
        access = Access(folder)
    configuration.save(identity)
    configuration.claim()
    configuration.make_secrets()
    write_network_files(host, configuration)
    _offer_boot_file(host)
    hotspot = configuration.hotspot
    for figure in card_sections(identity, hotspot, access.key).for_a_terminal() if sys.stderr.isatty() else ():
        print_note(f"To {figure.purpose}:")
        figure.code().terminal(sys.stderr, compact=True, border=2)
    print_note(f"Referee at http://{configuration.name}.local/ with the PIN {access.spaced_pin}")
    print_note(
        f"With no other Wi-Fi: join {hotspot.name}, password {hotspot.password}, and open http://{HOTSPOT_ADDRESS}/"
    )
    return card_page(identity, hotspot, access, standalone=True)


def _offer_boot_file(host: HostSystem) -> None:
    if host.exists(BOOT_PARTITION) and not host.exists(BOOT_FILE):
        replace_file(host.root / BOOT_FILE, blank_form(), 0o644)
