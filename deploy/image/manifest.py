"""Writes the manifest by which Raspberry Pi Imager lists a compressed image, checks it, and offers to customise it."""

from __future__ import annotations

import argparse
import datetime
import hashlib
import json
import lzma
import sys
from pathlib import Path

ICON = Path(__file__).parents[2] / "service/web/pages/icon.svg"
BOARDS = {"pi5-64bit": "Raspberry Pi 5", "pi4-64bit": "Raspberry Pi 4"}
INIT_FORMAT = "cloudinit-rpi"  # Trixie's. With another, Imager would write files that nothing reads


def manifest(image: Path, url: str, icon: str, version: str) -> dict[str, object]:
    with image.open("rb") as packed, lzma.open(image) as unpacked:
        download, extract = hashlib.file_digest(packed, "sha256"), hashlib.file_digest(unpacked, "sha256")
        extract_size = unpacked.tell()
    entry = {
        "name": f"flickref {version}".strip(),
        "description": "A camera referee's aid for Subbuteo, on Raspberry Pi OS Lite (64-bit)",
        "icon": icon,
        "url": url,
        "release_date": datetime.date.today().isoformat(),
        "extract_size": extract_size,
        "extract_sha256": extract.hexdigest(),
        "image_download_size": image.stat().st_size,
        "image_download_sha256": download.hexdigest(),
        "devices": [*BOARDS],
        "init_format": INIT_FORMAT,
    }
    devices = [{"name": name, "description": name, "tags": [tag], "icon": icon} for tag, name in BOARDS.items()]
    return {"imager": {"devices": devices}, "os_list": [entry]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="flickref.img.xz")
    parser.add_argument("--published", metavar="URL", help="Of the folder that will hold the image and icon.svg.")
    parser.add_argument("--version", default="")
    options = parser.parse_args()
    url, icon = options.image.resolve().as_uri(), ICON.resolve().as_uri()
    if options.published:
        url, icon = (f"{options.published.rstrip('/')}/{path.name}" for path in (options.image, ICON))
    try:
        print(json.dumps(manifest(options.image, url, icon, options.version), indent=2))
    except (OSError, EOFError, lzma.LZMAError) as error:
        sys.exit(f"manifest.py: cannot read {options.image} as a whole .xz file: {error}")


if __name__ == "__main__":
    main()
