"""Checks that the libraries load, all in one process as the table needs them."""

from __future__ import annotations

import importlib
import platform
from collections.abc import Iterator
from pathlib import Path

import models  # noqa: F401  # it must precede ONNX Runtime
from service.doctor.findings import CheckResult, CheckState, joined, verbatim, words
from service.failures import CameraLost, NoCamera, cause
from service.settings import Settings

LIBRARIES = ("numpy", "cv2", "av", "lap", "onnxruntime", "PIL", "fastapi", "uvicorn")
BOARD = Path("/proc/device-tree/model")


def examine(settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    versions, faults = [f"Python {platform.python_version()}"], []
    for name in LIBRARIES:
        try:
            versions.append(f"{name} {importlib.import_module(name).__version__}")
        except Exception as error:  # one that was built for another NumPy raises anything
            faults.append(words("imports.fault", name=name, cause=cause(error)))
    if faults:
        yield CheckResult("imports", CheckState.BAD, joined(*faults), words("reinstall"))
        return
    yield CheckResult("imports", CheckState.GOOD, verbatim(", ".join(versions)))
    from service.sources.cameras.pi import import_picamera2

    try:
        import_picamera2()
    except CameraLost as fault:
        if isinstance(fault, NoCamera) and not (BOARD.exists() and b"Raspberry Pi" in BOARD.read_bytes()):
            yield CheckResult("picamera2", CheckState.UNKNOWN, words("picamera2.absent"))
        else:
            yield CheckResult("picamera2", CheckState.BAD, words("picamera2.fault"), verbatim(f"{fault}."))
    else:
        yield CheckResult("picamera2", CheckState.GOOD, words("picamera2.good"))
