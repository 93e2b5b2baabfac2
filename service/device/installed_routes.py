"""The routes that only an installed table has, since they need the privileged helper: network, card, power."""

from __future__ import annotations

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from service.device import protocol
from service.device.card import card_page
from service.device.helper_client import HelperClient
from service.device.maintenance_routes import attachment, require_no_play
from service.device.protocol import ActionRequest, ConfigureRequest, DeviceStatus, TableIdentity, WifiLogin
from service.device.refusals import DeviceRefusal
from service.device.schemas import NetworkForm, NetworkView, PowerForm
from service.table.session import TableSession
from service.web.access import Access


def installed_routes(session: TableSession, access: Access, helper: HelperClient) -> APIRouter:
    routes = APIRouter()

    @routes.get("/network")
    def network() -> NetworkView:
        """The table's number, name and Wi-Fi."""
        return network_view(helper.status())

    @routes.put("/network")
    def change_network(form: NetworkForm) -> NetworkView:
        """Change the number, the country or the hall's Wi-Fi. Some seconds later the table joins its Wi-Fi afresh."""
        require_no_play(session)
        before = helper.status()
        status = helper.ask(ConfigureRequest(action="configure", identity=table_identity(form, before)))
        if form.number != before.identity.number:
            session.set_table_number(form.number)
        return network_view(status)

    @routes.get("/card", response_class=HTMLResponse)
    def card(download: bool = False) -> HTMLResponse:
        """The table's card, to print."""
        status = helper.status()
        headers = attachment(f"flickref-table-{status.identity.number}.html") if download else None
        return HTMLResponse(card_page(status.identity, status.hotspot, access, standalone=download), headers=headers)

    @routes.post("/power", status_code=204)
    def power(form: PowerForm) -> None:
        """Restart the table's computer, or shut it down."""
        helper.ask(ActionRequest(action=form.action))

    return routes


def table_identity(form: NetworkForm, before: DeviceStatus) -> TableIdentity:
    wifi, saved = None, before.identity.wifi
    if form.wifi_name:
        kept = saved.password if saved and saved.name == form.wifi_name else ""
        password = kept if form.wifi_password is None else form.wifi_password
        for check, text in ((protocol.wifi_name, form.wifi_name), (protocol.wifi_password, password)):
            try:
                check(text)
            except ValueError:
                raise DeviceRefusal(f"bad_{check.__name__}") from None
        wifi = WifiLogin(name=form.wifi_name, password=password)
    return TableIdentity(number=form.number, country=form.country, wifi=wifi)


def nearby_networks(status: DeviceStatus) -> list[str]:
    return [name for name in status.wifi.nearby if not name.startswith("flickref-")]  # other tables' hotspots


def network_view(status: DeviceStatus) -> NetworkView:
    identity = status.identity
    return {
        "number": identity.number,
        "country": identity.country,
        "wifi_name": identity.wifi.name if identity.wifi else "",
        "host": f"{protocol.host_name(identity.number)}.local",
        "hotspot_name": status.hotspot.name,
        "hotspot_password": status.hotspot.password,
        "mode": status.wifi.mode,
        "network": status.wifi.network,
        "join_failed": status.wifi.join_failed,
        "nearby": nearby_networks(status),
        "countries": [*status.countries],
        "boot_file_error": status.boot_file_error,
    }
