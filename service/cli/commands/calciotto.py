from __future__ import annotations

from typing import Annotated

import typer

from service.cli.options import LOOPBACK, PORT, Host, Port


def calciotto(
    host: Host = LOOPBACK,
    port: Port = PORT,
    new_pin: Annotated[bool, typer.Option("--new-pin", help="Make a new PIN, and unpair every device.")] = False,
) -> None:
    """Help with expansion 01L of the board game Calciotto."""
    import random
    from contextlib import suppress

    from service.calciotto.app import create_app
    from service.calciotto.session import GameSession
    from service.settings.file import load
    from service.settings.folders import data_folder
    from service.system.terminal import print_result
    from service.web.access import Access
    from service.web.server import listen, on_a_network, url_of, web_server

    settings, _ = load({})
    folder = data_folder() / "calciotto"
    with suppress(KeyboardInterrupt), listen(host, port) as listener:
        table = GameSession(folder)
        access = Access(folder, new_pin) if new_pin or on_a_network(listener.getsockname()[0]) else None
        server = web_server(create_app(table, settings, access, random.SystemRandom()))
        print_result(f"Calciotto 01L at {url_of(listener)}  (Ctrl-C stops)")
        if access:
            print_result(f"The PIN is {access.spaced_pin}")
        server.run([listener])
