"""`flickref desk`: serves the tournament's pages until Ctrl-C."""

from __future__ import annotations

import re
import sys
from contextlib import closing, suppress
from pathlib import Path

import segno

from service.desk.server.app import create_app
from service.desk.server.runtime import BrokerConfig, DeskRuntime
from service.failures import WrongUsage
from service.settings import Settings
from service.system.terminal import print_result
from service.web.server import listen, on_a_network, url_of, web_server

MQTT_PORT = 1883


def broker_config(broker: str | None, host: str, port: int) -> BrokerConfig:
    """Return the broker that `--broker` names, or else one for the desk to start at `host` and `port`."""
    if broker is None:
        return BrokerConfig(host, port, managed=True)
    found = re.fullmatch(r"(?:(?:mqtt|tcp)://)?([\w-]{1,63}(?:\.[\w-]{1,63})*)(?::(\d{1,5}))?/?", broker.strip(), re.A)
    if not (found and 0 < int(found[2] or MQTT_PORT) <= 65535):
        raise WrongUsage("--broker takes a name or an IPv4 address, and perhaps a port, such as 192.168.1.10:1883")
    return BrokerConfig(found[1], int(found[2] or MQTT_PORT), managed=False)


def serve_desk(
    settings: Settings, folder: Path, host: str, port: int, config: BrokerConfig, pair: bool, new_pins: bool
) -> None:
    if ":" in host:
        raise WrongUsage("the desk needs an IPv4 address for its code: try --host 0.0.0.0")
    with suppress(KeyboardInterrupt), listen(host, port) as listener:
        host, address = listener.getsockname()[0], url_of(listener).replace("//localhost:", "//127.0.0.1:")
        locked = pair or new_pins or on_a_network(host)
        with closing(
            DeskRuntime(folder, address, config._replace(host=host) if config.managed else config, locked, new_pins)
        ) as runtime:
            server = web_server(create_app(runtime, settings))
            _announce(runtime, config, on_a_network(host))
            server.run([listener])


def _announce(runtime: DeskRuntime, config: BrokerConfig, reachable: bool) -> None:
    address, organiser, referee = runtime.address, runtime.access.organiser, runtime.access.referee
    print_result(f"The desk is at {address}  (Ctrl-C stops)")
    print_result(f"To add a table, open Set-up, Desk on its tablet, and type {runtime.code}")
    if not reachable:
        print_result("Only this machine can connect. For a hall, start with --host 0.0.0.0")
    if not config.managed:
        print_result(
            f"The Mosquitto at {config.host}:{config.port} must use the files passwords and acl from {runtime.folder}"
        )
    if runtime.access.locked:
        pins = (access.spaced_pin for access in (organiser, referee))
        print_result("The organiser's PIN is {}, and the referees' is {}".format(*pins))
        if sys.stdout.isatty() and "utf" in (sys.stdout.encoding or "").lower():
            segno.make_qr(f"{address}#key={organiser.key}&role=organiser").terminal(compact=True)
