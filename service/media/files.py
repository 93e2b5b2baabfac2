"""Opens a file as a photo or a video, by what is in it."""

from __future__ import annotations

import stat
from pathlib import Path

from service.failures import Unreadable, cause
from service.media.photo import open_photo
from service.media.source import Source
from service.settings import Settings

JPEG_STREAMS = (".mjpeg", ".mjpg")  # these begin just as a photo does


def open_file(path: Path, settings: Settings) -> Source:
    try:
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode):
            raise Unreadable(f"{path} is {'a folder, ' * path.is_dir()}not a photo or a video")
        with path.open("rb") as file:
            head = file.read(16)
    except OSError as error:
        raise Unreadable(f"cannot read {path}: {cause(error)}") from error
    if not head:
        raise Unreadable(f"{path} is empty")
    if path.suffix.lower() not in JPEG_STREAMS and (photo := open_photo(path, head)):
        if settings.fps or settings.slowed:
            photo.warnings.append("--fps and --slowed do nothing for a photo.")
        return photo
    from service.media.video import open_video  # PyAV is slow to load, and a photo does without it

    return open_video(path, settings)
