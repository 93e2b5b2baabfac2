from __future__ import annotations

from service.cli.options import LOOPBACK, PORT, Host, Port


def demo(host: Host = LOOPBACK, port: Port = PORT) -> None:
    """Show the live page on a short synthetic clip."""
    from service.cli.serving import serve_page
    from service.demo import CLIP, SETTINGS
    from service.live.messages import Programme

    serve_page(Programme(CLIP, SETTINGS, loop=True, synthetic=True), host, port)
