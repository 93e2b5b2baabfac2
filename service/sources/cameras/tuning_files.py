"""Gives libcamera changed copies of the Pi cameras' tuning files, for two things that no control can do."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from service.failures import cause
from service.settings.folders import data_folder
from service.storage.file_store import write_whole

SEARCH_PATH = "LIBCAMERA_IPA_CONFIG_PATH"
SYSTEM_FOLDERS = ("/etc/libcamera/ipa", "/usr/local/share/libcamera/ipa", "/usr/share/libcamera/ipa")
BEYOND_INFINITY_DIOPTRES = 3.0


def install_tuning_files() -> list[str]:
    """Put the changed copies first on libcamera's search path. Return a warning if that fails.

    Call it before picamera2 lists the cameras. libcamera reads the files then, which is before the model is known,
    and it ignores a `tuning` that is passed to Picamera2 afterwards.
    """
    ours = data_folder() / "camera-tuning"
    given = [each for each in os.environ.get(SEARCH_PATH, "").split(os.pathsep) if each not in ("", str(ours))]
    folders = [Path(each) for each in (*given, *SYSTEM_FOLDERS)]
    originals = {path.relative_to(each): path for each in reversed(folders) for path in each.glob("rpi/*/*.json")}
    try:
        for name, original in originals.items():
            copy, changed = ours / name, _changed(original)
            if not (copy.exists() and copy.read_bytes() == changed):  # spares the card
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_whole(copy, changed)
    except OSError as error:
        return [f"The camera's adaptive contrast is still on, as {ours} cannot be written: {cause(error)}."]
    if originals:
        os.environ[SEARCH_PATH] = os.pathsep.join([str(ours), *given])
    return []


def _changed(original: Path) -> bytes:
    text = original.read_bytes()
    try:
        tuning = json.loads(text)
        for algorithm in tuning["algorithms"]:
            # Adaptive contrast follows the histogram, so a hand in the picture would shift every edge.
            algorithm.get("rpi.contrast", {})["ce_enable"] = 0
            if "map" in algorithm.get("rpi.af", {}):
                _extend_lens_range(algorithm["rpi.af"])
    except (ValueError, KeyError):  # libcamera's own reader is more lenient, so leave such a file to it
        return text
    return json.dumps(tuning).encode()


def _extend_lens_range(autofocus: dict[str, Any]) -> None:
    """Let the lens go below 0 dioptres. When it points down its weight pulls it nearer, so the cloth may lie there.

    The map lists pairs of dioptres and motor steps, and libcamera keeps the lens between its ends.
    """
    dioptres, steps, next_dioptres, next_steps = autofocus["map"][:4]
    lowest = steps - BEYOND_INFINITY_DIOPTRES * (next_steps - steps) / (next_dioptres - dioptres)
    if 0 <= lowest < steps:
        autofocus["map"][:2] = dioptres - BEYOND_INFINITY_DIOPTRES, lowest
