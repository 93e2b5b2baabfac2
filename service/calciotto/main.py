"""`flickref calciotto`: serves the helper's page until Ctrl-C."""

from __future__ import annotations

import random
from contextlib import suppress
from pathlib import Path

from service.calciotto.app import create_app
from service.calciotto.session import GameSession
from service.settings import Settings
from service.system.terminal import print_result
from service.web.access import Access
from service.web.server import listen, on_a_network, url_of, web_server


def serve_calciotto(settings: Settings, folder: Path, host: str, port: int, new_pin: bool) -> None:
    with suppress(KeyboardInterrupt), listen(host, port) as listener:
        session = GameSession(folder)
        access = Access(folder, new_pin) if new_pin or on_a_network(listener.getsockname()[0]) else None
        server = web_server(create_app(session, settings, access, random.SystemRandom()))
        print_result(f"Calciotto 01L at {url_of(listener)}  (Ctrl-C stops)")
        if access:
            print_result(f"The PIN is {access.spaced_pin}")
        server.run([listener])
