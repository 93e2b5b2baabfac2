from __future__ import annotations

from typing import Annotated

import typer

from service.cli.options import LOOPBACK, PORT, Host, Port
from service.settings.file import load
from service.settings.folders import data_folder


def calciotto(
    host: Host = LOOPBACK,
    port: Port = PORT,
    new_pin: Annotated[bool, typer.Option("--new-pin", help="Make a new PIN, and unpair every device.")] = False,
) -> None:
    """Help with expansion 01L of the board game Calciotto."""
    from service.calciotto.main import serve_calciotto

    settings, _ = load({})
    serve_calciotto(settings, data_folder() / "calciotto", host, port, new_pin)
