"""Checks that the libraries load, all in one process as the table needs them."""

from __future__ import annotations

import importlib
import platform
from collections.abc import Iterator
from pathlib import Path

from service.doctor.findings import CheckResult, CheckState
from service.failures import CameraLost, NoCamera, cause
from service.settings import Settings

LIBRARIES = ("numpy", "cv2", "av", "scipy", "onnxruntime", "PIL", "fastapi", "uvicorn")
BOARD = Path("/proc/device-tree/model")


def examine(settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    versions, faults = [f"Python {platform.python_version()}"], []
    for name in LIBRARIES:
        try:
            versions.append(f"{name} {importlib.import_module(name).__version__}")
        except Exception as error:  # one that was built for another NumPy raises anything
            faults.append(f"{name} does not load: {cause(error)}.")
    if faults:
        yield CheckResult(
            "imports", CheckState.BAD, " ".join(faults), "Install flickref again: on a Pi, run deploy/install.sh."
        )
        return
    yield CheckResult("imports", CheckState.GOOD, ", ".join(versions))
    from service.sources.cameras.pi import import_picamera2

    try:
        import_picamera2()
    except CameraLost as fault:
        if isinstance(fault, NoCamera) and not (BOARD.exists() and b"Raspberry Pi" in BOARD.read_bytes()):
            yield CheckResult("picamera2", CheckState.UNKNOWN, "Not installed. Only a Pi's own camera needs it.")
        else:
            yield CheckResult("picamera2", CheckState.BAD, "It does not load.", f"{fault}.")
    else:
        yield CheckResult("picamera2", CheckState.GOOD, "It loads beside the other libraries.")
