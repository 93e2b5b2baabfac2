"""Readings of the machine. Each is None where the machine does not give it."""

from __future__ import annotations

import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SYSTEM = Path("/sys")
THROTTLES_AT_C = 80.0  # a Pi's cores
LOW_NOW, LOW_EVER = 1 << 0, 1 << 16  # bits of `vcgencmd get_throttled`


class Power(NamedTuple):
    """Whether the supply's voltage is too low now, and whether it has been since boot."""

    low_now: bool
    low_since_boot: bool


def temperature_c() -> float | None:
    """Return a Pi's CPU temperature.

    Other machines give None: a laptop runs hot by design, and its first zone may be any sensor.
    """
    zone = SYSTEM / "class/thermal/thermal_zone0"
    try:
        return int((zone / "temp").read_text()) / 1000 if (zone / "type").read_text().strip() == "cpu-thermal" else None
    except (OSError, ValueError):
        return None


def power() -> Power | None:
    """Read a Pi's under-voltage flags from vcgencmd, or else from the kernel's sensor."""
    said = ""
    if program := shutil.which("vcgencmd"):
        with suppress(OSError, subprocess.TimeoutExpired):
            said = subprocess.run([program, "get_throttled"], capture_output=True, text=True, timeout=2).stdout
    if found := re.search(r"throttled=(0x[0-9a-f]+)", said):
        bits = int(found[1], 16)
        return Power(bool(bits & LOW_NOW), bool(bits & (LOW_NOW | LOW_EVER)))
    for monitor in (SYSTEM / "class/hwmon").glob("hwmon*"):
        try:
            if (monitor / "name").read_text().strip() == "rpi_volt":
                low = bool(int((monitor / "in0_lcrit_alarm").read_text()))
                return Power(low, low)
        except (OSError, ValueError):
            continue
    return None


def disk_free_mb(folder: Path) -> int | None:
    try:
        return shutil.disk_usage(nearest_existing(folder)).free // 10**6
    except OSError:
        return None


def nearest_existing(folder: Path) -> Path:
    """Return the folder if it exists, or else its nearest ancestor that does."""
    return next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
