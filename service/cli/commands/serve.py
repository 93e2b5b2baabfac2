from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from service.cli.options import LOOPBACK, PORT, Host, Port, option, with_settings
from service.settings import Settings
from service.settings.folders import data_folder


@partial(with_settings, serving=True)
def serve(
    source: Annotated[str, option("--source", "FILE", "A video or a photo.")],
    settings: Settings,
    loop: Annotated[bool, typer.Option("--loop", help="Start the video again when it ends.")] = False,
    host: Host = LOOPBACK,
    port: Port = PORT,
    pair: Annotated[bool, typer.Option("--pair", help="Ask for the PIN even on loopback, as behind a proxy.")] = False,
    new_pin: Annotated[bool, typer.Option("--new-pin", help="Make a new PIN, and unpair every tablet.")] = False,
) -> None:
    """Referee a table from a tablet."""
    from service.cli.serving import serve_table
    from service.live.messages import Programme

    serve_table(Programme(Path(source), settings, loop), data_folder(), host, port, pair, new_pin)
