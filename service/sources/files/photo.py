"""Photos: upright by their EXIF tag, with the focal length if the camera recorded it."""

from __future__ import annotations

import math
import struct
import warnings
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from service.failures import Unreadable, cause
from service.sources.source import MIN_SIDE_PX, Source
from vision.frame import Frame

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1")
# The largest phone sensors have 200. A small file can claim enough to fill the memory.
MAX_MEGAPIXELS = 210
MAX_WEB_MEGAPIXELS = 64  # the decoders of WebP and AVIF keep several copies
FINEST_MEGAPIXELS = 32  # a larger picture is halved until it is within this: it shows nothing more that matters
STRIP_ROWS = 256
FILM_DIAGONAL_MM = math.hypot(36, 24)
PLAUSIBLE_FOCAL = (0.2, 8.0)  # in picture diagonals: from an action camera to a long zoom
MM_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}  # of EXIF's FocalPlaneResolutionUnit


def open_photo(path: Path, head: bytes) -> Source | None:
    """Open a photo, or return None if the file is in no photo format. `head` is its first bytes."""
    formats: tuple[str, ...] = FORMATS
    if head[4:8] == b"ftyp" and head[8:12] in HEIF_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ("HEIF",)
    elif head[4:12] == b"ftypavif":
        formats = ("AVIF",)
        if ".avif" not in Image.registered_extensions():
            raise Unreadable(f"{path} is an AVIF photo, which needs Pillow 11.3 or later")
    elif head[4:8] == b"ftyp":  # a video, which Pillow would load all its plug-ins to refuse
        return None
    most = MAX_WEB_MEGAPIXELS if head[8:12] in (b"WEBP", b"avif") else MAX_MEGAPIXELS
    Image.MAX_IMAGE_PIXELS = None  # the limit is ours
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:  # of odd tags
            width, height = image.size
            if width * height > most * 1e6:
                raise Unreadable(f"{path} is too large, at {width}x{height}: the limit is {most} megapixels")
            if image.format == "GIF" and getattr(image, "is_animated", False):
                return None
            if min(image.size) < MIN_SIDE_PX:
                raise Unreadable(f"{path} is too small to show a table: {width}x{height} pixels")
            downscale = next(times for times in (1, 2, 4) if width * height / times**2 <= FINEST_MEGAPIXELS * 1e6)
            small = _shrink(image, downscale, path) if downscale > 1 else image
            small.load()
            focal_px = _focal_px(image)
            if focal_px:
                focal_px *= max(small.size) / max(image.size)
            ImageOps.exif_transpose(small, in_place=True)
            frame = Frame.from_rgb(np.asarray(_in_rgb(small), np.uint8))
    except UnidentifiedImageError as error:
        if formats != FORMATS:
            raise Unreadable(f"{path} is a damaged {'HEIC' if formats == ('HEIF',) else formats[0]} photo") from error
        return None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error) as error:
        if "memory allocation" in str(error).lower():  # the HEIC decoder has no error of its own for it
            raise MemoryError from error
        raise Unreadable(f"{path} is damaged: {cause(error)}") from error
    return Source(path.name, _once(frame), still=True, focal_px=focal_px, downscale=downscale)


def _once(frame: Frame) -> Generator[Frame, None, None]:
    yield frame


def _shrink(image: Image.Image, times: int, path: Path) -> Image.Image:
    """Reduce an image by a whole factor, without ever holding two copies at full size."""
    width, height = image.width // times, image.height // times
    if image.draft("RGB", (width, height)) and image.width < 2 * width:  # a JPEG decodes straight to a smaller size
        return image
    if image.format == "HEIF":
        import pi_heif

        pi_heif.options.DECODE_THREADS = 0  # each reserves memory that a 200-megapixel photo needs
        heif = pi_heif.open_heif(path, remove_stride=False)  # upright already
        rows = np.frombuffer(heif.data, np.uint8).reshape(image.height, heif.stride)
        whole = rows[:, : image.width * len(heif.mode)].reshape(image.height, image.width, -1)
        return Image.fromarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA).squeeze())
    small = Image.new("RGB", (width, height))
    for top in range(0, height, STRIP_ROWS):
        strip = image.crop((0, top * times, width * times, min(top + STRIP_ROWS, height) * times))
        small.paste(_in_rgb(strip).reduce(times), (0, top))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return small


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would clip these to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image if image.mode == "RGB" else image.convert("RGB")


def _focal_px(image: Image.Image) -> float | None:
    """Return the focal length in pixels from the EXIF tags, or None if they are missing or implausible."""
    tags = image.getexif().get_ifd(ExifTags.IFD.Exif)

    def number(tag: int) -> float:
        try:
            value = float(tags.get(tag, 0))
        except (TypeError, ValueError):
            return 0.0
        return value if 0 < value < math.inf else 0.0

    diagonal_px = math.hypot(*image.size)
    taken = sorted([number(ExifTags.Base.ExifImageWidth), number(ExifTags.Base.ExifImageHeight)])
    if all(taken) and not math.isclose(taken[1] / taken[0], max(image.size) / min(image.size), rel_tol=0.01):
        return None  # cropped since it was taken, so the tags describe another picture
    focal_px = number(ExifTags.Base.FocalLengthIn35mmFilm) * diagonal_px / FILM_DIAGONAL_MM
    unit_mm = MM_PER_UNIT.get(int(number(ExifTags.Base.FocalPlaneResolutionUnit)) or 2)
    if not focal_px and all(taken) and unit_mm:
        px_per_mm = number(ExifTags.Base.FocalPlaneXResolution) / unit_mm * max(image.size) / taken[1]
        focal_px = number(ExifTags.Base.FocalLength) * px_per_mm
    return focal_px if PLAUSIBLE_FOCAL[0] < focal_px / diagonal_px < PLAUSIBLE_FOCAL[1] else None
