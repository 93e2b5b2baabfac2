"""Photos: upright by their EXIF tag, with the focal length if the camera recorded it."""

from __future__ import annotations

import math
import struct
import warnings
from collections.abc import Generator
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from service.failures import Unreadable, cause
from service.media.source import LEAST_SIDE_PX, Source
from vision.frame import Frame, Pixels

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"mif1")
MOST_MEGAPIXELS = 110  # a phone's largest usual mode; a small file can claim enough to fill the memory
FILM_DIAGONAL_MM = math.hypot(36, 24)
PLAUSIBLE_FOCAL = (0.2, 8.0)  # in picture diagonals: from an action camera to a long zoom
MM_PER_UNIT = {2: 25.4, 3: 10.0, 4: 1.0}  # of EXIF's FocalPlaneResolutionUnit


def open_photo(path: Path, head: bytes) -> Source | None:
    """None if the file is of no photo format."""
    formats: tuple[str, ...] = FORMATS
    if head[4:8] == b"ftyp" and head[8:12] in HEIF_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ("HEIF",)
    too_large = f"{path} is too large: the limit is {MOST_MEGAPIXELS} megapixels"
    try:
        # Pillow warns of large pictures and of odd tags, and both are dealt with here.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 1e6:
                raise Unreadable(too_large)
            if min(image.size) < LEAST_SIDE_PX:
                raise Unreadable(f"{path} is too small to show a table: {image.width}x{image.height} pixels")
            image.load()
            focal_px = _focal_px(image)
            frame = Frame.from_rgb(_upright_rgb(image))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise Unreadable(too_large) from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error) as error:
        raise Unreadable(f"{path} is damaged: {cause(error)}") from error
    return Source(path.name, _once(frame), still=True, focal_px=focal_px)


def _once(frame: Frame) -> Generator[Frame, None, None]:
    yield frame


def _upright_rgb(image: Image.Image) -> Pixels:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Pillow would clip these to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"), np.uint8)


def _focal_px(image: Image.Image) -> float | None:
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
