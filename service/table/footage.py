"""The video and the detections that a table keeps: replays of its calls, whole matches, and traces."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Final

from rules.values.ends import EndsFrom
from service.recording.match_recorder import MatchRecorder
from service.recording.replays import ReplayBuffer
from service.recording.segments import TraceSegment, VideoSegment
from service.recording.traces import TraceStore
from service.settings import Settings
from service.settings.writing import as_toml
from service.storage.schemas import IssuedCall
from service.table.camera_state import CameraState
from service.table.logged_match import LoggedMatch


class TableFootage:
    """Methods that take the match need the session's lock. The others, and those of its parts, do not."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._traces = TraceStore(folder)
        self.recorder: Final = MatchRecorder(folder, settings.record)
        self.replays: Final = ReplayBuffer(folder, settings.replay_mb, self._traces.up_to)

    def add(self, segment: VideoSegment | TraceSegment, match: LoggedMatch) -> None:
        offset_s = match.timeline.offset
        if isinstance(segment, TraceSegment):
            self._traces.add(segment, offset_s or 0.0)
        elif offset_s is not None:
            self.replays.add(segment, offset_s)
            self.recorder.add(segment, offset_s, match.id, match.in_play)

    def request_replay(self, call: IssuedCall, match: LoggedMatch, camera: CameraState, settings: Settings) -> None:
        """Have a call's replay saved, with the calibration and the settings that are needed to judge it again."""
        self.replays.request(match.id, call)
        if camera.status and (table := camera.status.table):
            ends = match.standing.ends
            judged_with = replace(
                Settings(settings.pitch_mm, settings.camera_height_mm, *camera.team_colours(match, settings)),
                home_end=None if ends.source is EndsFrom.GUESSED else ends.home,
                readings=match.terms.readings,
            )
            self.replays.calibration = {"table": table, "settings": as_toml(judged_with)}

    def troubles(self) -> dict[str, bool]:
        return {"disk_full": self.replays.disk_full, "not_recording": self.recorder.stopped}

    def flush(self) -> None:
        self.replays.flush()
        self.recorder.flush()
        self._traces.flush()

    def close(self) -> None:
        self.recorder.close()
        self._traces.flush(closing=True)
