from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from service.cli.options import LOOPBACK, PORT, Host, Port, option, with_settings
from service.settings import Settings


@with_settings
def serve(
    source: Annotated[str, option("--source", "FILE", "A video or a photo.")],
    settings: Settings,
    loop: Annotated[bool, typer.Option("--loop", help="Start the video again when it ends.")] = False,
    host: Host = LOOPBACK,
    port: Port = PORT,
) -> None:
    """Play a file, and show its verdicts and calls on a live page."""
    from service.cli.serving import serve_page
    from service.live.messages import Programme

    serve_page(Programme(Path(source), settings, loop), host, port)
