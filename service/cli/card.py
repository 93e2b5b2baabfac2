"""Writes the printed card that stands on a table, with its QR codes. Only deploy/install.sh runs this.

It reads the table's facts from the environment, since anyone may read a command line. The page goes to standard
output, and the same for a terminal to standard error.
"""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import jinja2
import segno
from segno.helpers import make_wifi_data

from service.failures import Failure
from service.settings.folders import data_folder
from service.system.terminal import print_error, print_note
from service.web.access import Access
from service.wording.catalogue import Catalogue

CATALOGUE = Catalogue(Path(__file__).parent)
HOTSPOT_ADDRESS = "10.42.0.1"  # as the installer fixes it


@dataclass(frozen=True)
class WifiNetwork:
    name: str
    password: str
    host: str
    own: bool

    def codes(self, key: str) -> dict[str, segno.QRCode]:
        texts = {
            "join": self.name and make_wifi_data(self.name, self.password or None, "WPA" if self.password else None),
            "watch": f"http://{self.host}/watch",
            "referee": f"http://{self.host}/#key={key}",
        }
        return {name: segno.make_qr(text, error="m", encoding="utf-8") for name, text in texts.items() if text}


def page(table: str, networks: list[WifiNetwork], access: Access) -> str:
    """Return the card as HTML, in every language at once."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.globals["translations"] = lambda key: list(CATALOGUE.translations(key).values())
    template = environment.from_string(Path(__file__).with_name("card.html").read_text("utf-8"))
    return template.render(table=table, networks=networks, key=access.key, pin=access.spaced_pin)


def main() -> int:
    env = os.environ
    hall = WifiNetwork(env["HALL_WIFI"], env["HALL_PASSWORD"], f"{env['TABLE_NAME']}.local", own=False)
    hotspot = WifiNetwork(env["TABLE_NAME"], env["HOTSPOT_PASSWORD"], HOTSPOT_ADDRESS, own=True)
    networks = [hall, hotspot] if hall.name else [hotspot, hall]
    try:
        access = Access(data_folder())
    except Failure as failure:
        print_error(str(failure))
        return failure.status
    sys.stdout.buffer.write(page(env["TABLE_NUMBER"], networks, access).encode())
    for name, code in networks[0].codes(access.key).items() if sys.stderr.isatty() else ():
        print_note(f"To {name}:")
        code.terminal(sys.stderr, compact=True, border=2)
    print_note(f"Referee at http://{hall.host}/ with the PIN {access.spaced_pin}")
    print_note(
        f"With no other Wi-Fi: join {hotspot.name}, password {hotspot.password}, and open http://{hotspot.host}/"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
