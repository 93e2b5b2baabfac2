"""Opens the camera at an address, or whichever one is there."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from service.failures import CameraLost, NoCamera
from service.settings import Settings
from service.settings.address import Address, SourceKind
from service.sources.cameras.open_failures import on_a_pi
from service.sources.cameras.pi import open_pi
from service.sources.cameras.stream import open_stream
from service.sources.cameras.webcam import open_webcam
from service.sources.source import Source
from vision.frame import Frame

OTHER_SOURCES = "For a stream or a video, give it with --source"


def open_camera(address: Address, settings: Settings) -> Source:
    """Open a camera and wait for its first frame. Its frames never end, except by raising CameraLost."""
    if address.kind is SourceKind.STREAM:
        return _wait_for_first_frame(open_stream(address))
    if address.kind is SourceKind.PI:
        return _wait_for_first_frame(open_pi(address.number or 0, settings))
    if address.kind is SourceKind.USB:
        return _wait_for_first_frame(open_webcam(address.number, address.model))
    try:
        return _wait_for_first_frame(open_pi(0, settings))
    except NoCamera as no_pi:  # any other fault is of a camera that is there, and must not be hidden behind a webcam
        causes = [str(no_pi)] if on_a_pi() else []
    try:
        return _wait_for_first_frame(open_webcam(None))
    except NoCamera as no_webcam:
        raise NoCamera(f"no camera found: {'; '.join([*causes, str(no_webcam)])}. {OTHER_SOURCES}") from None


def _wait_for_first_frame(source: Source) -> Source:
    """Read one frame to check that the camera works, and return a source that still begins with it."""

    def frames(first: list[Frame]) -> Generator[Frame, None, None]:
        with closing(source.frames):
            yield first.pop()
            yield from source.frames
        raise CameraLost(f"{source.name} has stopped sending")

    if (first := next(source.frames, None)) is None:
        raise CameraLost(f"{source.name} sends no picture")
    return replace(source, frames=frames([first]))
