from __future__ import annotations

from typing import Annotated

import typer

from service.cli.options import LOOPBACK, Host, Port, option, read_settings
from service.settings.folders import data_folder
from service.wording.catalogue import LANGUAGES

PORT = 8100  # beside a table on the same machine
BROKER_PORT = 1884  # beside the Mosquitto that Debian starts on 1883


def desk(
    host: Host = LOOPBACK,
    port: Port = PORT,
    broker: Annotated[str | None, option("--broker", "HOST[:PORT]", "Use this Mosquitto, and start none.")] = None,
    broker_port: Annotated[
        int, typer.Option("--broker-port", min=1, max=65535, help="Port of the Mosquitto that the desk starts.")
    ] = BROKER_PORT,
    language: Annotated[
        str | None, option("--language", "|".join(LANGUAGES), "Of the pages, until a reader chooses.")
    ] = None,
    pair: Annotated[bool, typer.Option("--pair", help="Ask for PINs even on loopback, as behind a proxy.")] = False,
    new_pin: Annotated[bool, typer.Option("--new-pin", help="Make new PINs and a new code. Tables stay.")] = False,
) -> None:
    """Run a tournament's tables from one page."""
    from service.desk.server.main import broker_config, serve_desk

    config = broker_config(broker, host, broker_port)
    serve_desk(read_settings(language=language), data_folder() / "desk", host, port, config, pair, new_pin)
