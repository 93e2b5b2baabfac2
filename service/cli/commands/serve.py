from __future__ import annotations

from functools import partial
from typing import Annotated

import typer

from service.cli.options import LOOPBACK, PORT, Host, Port, with_settings
from service.failures import WrongUsage
from service.settings import Settings
from service.settings.address import Address
from service.settings.editing import SettingsOrigin
from service.settings.folders import data_folder
from service.settings.keys import CAMERA, SERVE


@partial(with_settings, extra=(SERVE, CAMERA))
def serve(
    settings: Settings,
    origin: SettingsOrigin,
    loop: Annotated[bool, typer.Option("--loop", help="Start the video again when it ends.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="Start even if the camera that --source names is missing.")
    ] = False,
    host: Host = LOOPBACK,
    port: Port = PORT,
    pair: Annotated[bool, typer.Option("--pair", help="Ask for the PIN even on loopback, as behind a proxy.")] = False,
    new_pin: Annotated[bool, typer.Option("--new-pin", help="Make a new PIN, and unpair every tablet.")] = False,
) -> None:
    """Referee a table from a tablet. With no --source, it takes the camera that is there."""
    from service.capture.messages import CaptureConfig
    from service.cli.serving import serve_table

    config = CaptureConfig(settings.source or Address(), settings, loop, wait=wait or settings.source is None)
    if loop and config.live:
        raise WrongUsage("--loop is for a video: give one with --source")
    serve_table(config, data_folder(), host, port, pair, new_pin, origin)
