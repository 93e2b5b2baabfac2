"""How the table's machine is doing, for the page."""

from __future__ import annotations

import time
from dataclasses import asdict
from pathlib import Path

from service.capture.messages import CaptureStats, FrameReport, Shed
from service.recording.match_recorder import MatchRecorder
from service.storage.records import Record
from service.system import gauges

READ_EVERY_S = 5.0


class HealthMonitor:
    """`read` may be slow, so it belongs on a thread that no call waits for."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._read_at = folder, -READ_EVERY_S
        self._gauges: Record = dict.fromkeys(("temperature_c", "under_voltage", "under_voltage_seen", "disk_free_mb"))

    def read(self) -> None:
        if time.monotonic() - self._read_at >= READ_EVERY_S:
            self._read_at, heat, power = time.monotonic(), gauges.temperature_c(), gauges.power()
            self._gauges = {
                "temperature_c": heat and round(heat),
                "under_voltage": power and power.low_now,
                "under_voltage_seen": power and (power.low_since_boot or bool(self._gauges["under_voltage_seen"])),
                "disk_free_mb": gauges.disk_free_mb(self._folder),
            }

    def view(self, report: FrameReport, match_recorder: MatchRecorder) -> Record:
        pace = asdict(report.capture_stats or CaptureStats())
        lost = {
            "dropped_frames": report.dropped_frames,
            "unfilmed_frames": report.unfilmed_frames + match_recorder.lost_frames,
        }
        return {**pace, **lost, **self._gauges, "recording": match_recorder.running and Shed.FILM not in pace["shed"]}

    def troubles(self) -> dict[str, object]:
        hot = (self._gauges["temperature_c"] or 0) >= gauges.THROTTLES_AT_C
        return {"under_voltage": self._gauges["under_voltage"], "hot": hot}
