"""Checks the disk, the power supply and the temperature."""

from __future__ import annotations

import os
from pathlib import Path

from service.doctor.findings import CheckResult, CheckState, grade, words
from service.settings import Settings
from service.system import gauges

MIN_MB = 200  # replays stop here
RECORDING_MB = 3000  # the reserve, and a match


def disk(folder: Path, settings: Settings) -> CheckResult:
    free_mb = gauges.disk_free_mb(folder)
    if free_mb is None or not os.access(gauges.nearest_existing(folder), os.W_OK):
        return CheckResult("disk", CheckState.BAD, words("disk.readOnly", folder=folder), words("disk.readOnlyRemedy"))
    state = grade(free_mb < (RECORDING_MB if settings.record else 5 * MIN_MB), free_mb < MIN_MB)
    return CheckResult("disk", state, words("disk.free", gb=free_mb / 1000, folder=folder), words("disk.remedy"))


def power() -> CheckResult:
    if (read := gauges.power()) is None:
        return CheckResult("power", CheckState.UNKNOWN, words("notReported"))
    summary = words("power.low" if read.low_now else "power.wasLow" if read.low_since_boot else "power.good")
    return CheckResult("power", grade(read.low_since_boot, read.low_now), summary, words("power.remedy"))


def heat() -> CheckResult:
    if (degrees := gauges.temperature_c()) is None:
        return CheckResult("heat", CheckState.UNKNOWN, words("notReported"))
    state = grade(degrees >= gauges.THROTTLES_AT_C - 5, degrees >= gauges.THROTTLES_AT_C)
    return CheckResult("heat", state, words("heat.degrees", degrees=degrees), words("heat.remedy"))
