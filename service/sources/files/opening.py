"""Opens a file as a photo or a video, by what is in it."""

from __future__ import annotations

import stat
from pathlib import Path

from service.failures import Unreadable, cause
from service.settings import Settings
from service.sources.files.photo import open_photo
from service.sources.source import WHOLE, Source, Span

JPEG_STREAMS = (".mjpeg", ".mjpg")  # these begin just as a photo does
PHOTOS = ".avif .bmp .gif .heic .heif .hif .jfif .jpeg .jpg .png .tif .tiff .webp"
VIDEOS = ".264 .3gp .avi .dv .flv .h264 .h265 .hevc .m2ts .m4v .mkv .mod .mov .mp4 .mpeg .mpg .mts .ts .webm .wmv"
SUFFIXES = {*PHOTOS.split(), *VIDEOS.split(), *JPEG_STREAMS}


def recordings_in(folder: Path) -> list[Path]:
    """List a folder's photos and videos, by their suffixes. Hidden files and subfolders are left out."""
    try:
        named = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]
    except OSError as error:
        raise Unreadable(f"cannot read {folder}: {cause(error)}") from error
    if found := sorted(path for path in named if not path.is_dir()):
        return found
    raise Unreadable(f"{folder} is a folder with no photos or videos in it")


def open_file(path: Path, settings: Settings, span: Span = WHOLE) -> Source:
    """Open a photo or a video, or raise Unreadable with the cause."""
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
        if span != WHOLE:
            photo.warnings.append("--from and --to do nothing for a photo.")
        return photo
    from service.sources.files.video import open_video  # PyAV is slow to load, and a photo does without it

    return open_video(path, settings, span)
