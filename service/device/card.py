"""The printed card that stands on a table, with its QR codes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import jinja2
import segno
from segno.helpers import make_wifi_data

from service.device.protocol import HOTSPOT_ADDRESS, TableIdentity, WifiLogin, host_name
from service.device.wording import CATALOGUE, PAGES
from service.web.access import Access


@dataclass(frozen=True)
class CardCode:
    """One QR code. `purpose` is "join", "watch" or "referee", and `captions` give the same for typing."""

    purpose: str
    text: str
    captions: tuple[str, ...]

    def code(self) -> segno.QRCode:
        return segno.make_qr(self.text, error="m", encoding="utf-8")


class CardSections(NamedTuple):
    hall: list[CardCode]
    hotspot: list[CardCode]
    referee: list[CardCode]  # by the name, which holds on either network, and then by the hotspot's address
    on_hall_wifi: bool

    def for_a_terminal(self) -> list[CardCode]:
        return [*self.hall, self.referee[0]] if self.on_hall_wifi else [*self.hotspot[:2], self.referee[1]]


def card_sections(identity: TableIdentity, hotspot: WifiLogin, key: str) -> CardSections:
    def join(login: WifiLogin) -> CardCode:
        text = make_wifi_data(login.name, login.password or None, "WPA" if login.password else None)
        return CardCode("join", text, (login.name, login.password))

    def watch(host: str) -> CardCode:
        return CardCode("watch", f"http://{host}/watch", (f"{host}/watch",))

    name = f"{host_name(identity.number)}.local"
    return CardSections(
        hall=[*([join(identity.wifi)] if identity.wifi else []), watch(name)],
        hotspot=[join(hotspot), watch(HOTSPOT_ADDRESS), watch(name)],
        referee=[CardCode("referee", f"http://{host}/#key={key}", (host,)) for host in (name, HOTSPOT_ADDRESS)],
        on_hall_wifi=identity.wifi is not None,
    )


def card_page(identity: TableIdentity, hotspot: WifiLogin, access: Access, standalone: bool) -> str:
    """Return the card as HTML, in every language at once. A `standalone` one holds its styles, to be saved."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.globals["translations"] = lambda key: list(CATALOGUE.translations(f"card.{key}").values())
    return environment.from_string((PAGES / "card.html").read_text("utf-8")).render(
        table=identity.number,
        sections=card_sections(identity, hotspot, access.key),
        pin=access.spaced_pin,
        styles=(PAGES / "styles/card.css").read_text("utf-8") if standalone else None,
    )
