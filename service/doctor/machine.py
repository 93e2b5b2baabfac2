"""Checks the disk, the power supply and the temperature."""

from __future__ import annotations

import os
from pathlib import Path

from service.doctor.findings import CheckResult, CheckState, grade
from service.settings import Settings
from service.system import gauges

MIN_MB = 200  # replays stop here
RECORDING_MB = 3000  # the reserve, and a match


def disk(folder: Path, settings: Settings) -> CheckResult:
    free_mb = gauges.disk_free_mb(folder)
    if free_mb is None or not os.access(gauges.nearest_existing(folder), os.W_OK):
        remedy = "Run as the folder's owner, and turn off any read-only overlay."
        return CheckResult("disk", CheckState.BAD, f"{folder} cannot be written to.", remedy)
    state = grade(free_mb < (RECORDING_MB if settings.record else 5 * MIN_MB), free_mb < MIN_MB)
    remedy = "Delete old recordings under Set-up, Device, or use a larger card."
    return CheckResult("disk", state, f"{free_mb / 1000:.1f} GB are free for {folder}.", remedy)


def power() -> CheckResult:
    if (read := gauges.power()) is None:
        return CheckResult("power", CheckState.UNKNOWN, "This machine does not report it.")
    summary = "is too low now" if read.low_now else "has been too low" if read.low_since_boot else "has been good"
    remedy = "Use the official supply, 27 W for a Pi 5, with no extension on its lead. A weak one can spoil the card."
    return CheckResult("power", grade(read.low_since_boot, read.low_now), f"The voltage {summary}.", remedy)


def heat() -> CheckResult:
    if (degrees := gauges.temperature_c()) is None:
        return CheckResult("heat", CheckState.UNKNOWN, "This machine does not report it.")
    state = grade(degrees >= gauges.THROTTLES_AT_C - 5, degrees >= gauges.THROTTLES_AT_C)
    return CheckResult("heat", state, f"{degrees:.0f} degrees.", "Fit a fan, and move the lamps away from the Pi.")
