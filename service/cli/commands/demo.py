from __future__ import annotations

from service.cli.options import LOOPBACK, PORT, Host, Port


def demo(host: Host = LOOPBACK, port: Port = PORT) -> None:
    """Show the referee's tablet on a short synthetic clip. Nothing is kept."""
    from dataclasses import replace
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from rules.values.terms import Mode
    from service.capture.messages import CaptureConfig
    from service.cli.serving import serve_table
    from service.sources.demo import CLIP, SETTINGS

    settings = replace(SETTINGS, home_name="Pink", away_name="Blue", mode=Mode.AUTO, replay_mb=50)
    with TemporaryDirectory(prefix="flickref-demo-") as folder:
        serve_table(CaptureConfig(CLIP, settings, loop=True, synthetic=True), Path(folder), host, port)
