"""Watches the temperature, power and disk of the table's machine, for the status message."""

from __future__ import annotations

import time
from pathlib import Path

from service.capture.messages import CaptureStats, FrameReport, Shed
from service.recording.match_recorder import MatchRecorder
from service.system import gauges
from service.table.schemas import GaugesView, HealthView

READ_EVERY_S = 5.0


class HealthMonitor:
    def __init__(self, folder: Path) -> None:
        self._folder, self._read_at = folder, -READ_EVERY_S
        self._gauges = GaugesView(temperature_c=None, under_voltage=None, under_voltage_seen=None, disk_free_mb=None)

    def read(self) -> None:
        """Read the gauges if that is due. It may be slow, so it belongs on a thread that no call waits for."""
        if time.monotonic() - self._read_at >= READ_EVERY_S:
            self._read_at, heat, power = time.monotonic(), gauges.temperature_c(), gauges.power()
            seen = bool(self._gauges["under_voltage_seen"])
            self._gauges = {
                "temperature_c": heat and round(heat),
                "under_voltage": power.low_now if power else None,
                "under_voltage_seen": (power.low_since_boot or seen) if power else None,
                "disk_free_mb": gauges.disk_free_mb(self._folder),
            }

    def view(self, report: FrameReport, match_recorder: MatchRecorder) -> HealthView:
        stats = report.capture_stats or CaptureStats()
        return {
            "fps": stats.fps,
            "delay_ms": stats.delay_ms,
            "shed": [*stats.shed],
            "shed_for": stats.shed_for,
            "dropped_frames": report.dropped_frames,
            "unfilmed_frames": report.unfilmed_frames + match_recorder.lost_frames,
            **self._gauges,
            "recording": match_recorder.running and Shed.FILM not in stats.shed,
        }

    def troubles(self) -> dict[str, bool]:
        hot = (self._gauges["temperature_c"] or 0) >= gauges.THROTTLES_AT_C
        return {"under_voltage": bool(self._gauges["under_voltage"]), "hot": hot}
