"""The server's requests to a running capture loop, on the fake camera."""

import threading
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from service.capture.main import analyse
from service.capture.messages import (
    CameraStatus,
    CapturePhase,
    CaptureReply,
    FocusState,
    FrameReport,
    NewTeamsRequest,
    RefocusRequest,
    SampleRequest,
)
from service.capture.reader import FrameReader
from service.capture.workers import BackgroundWorkers
from service.failures import CameraLost
from service.recording.segments import TraceSegment
from service.settings.address import Address, SourceKind
from service.sources.cameras.opening import open_camera
from service.sources.demo import SETTINGS

PATIENCE_S = 90


@contextmanager
def capturing(rig, settings):
    """The capture process's work on a thread, with the server's end of its pipes."""
    messages, source = SimpleQueue(), open_camera(Address(SourceKind.PI), settings)
    link = SimpleNamespace(post=messages.put, requests=SimpleQueue(), offer_preview=lambda encode: None)

    def until(kind, wanted=lambda message: True):
        end = time.monotonic() + PATIENCE_S
        while not (isinstance(message := messages.get(timeout=PATIENCE_S), kind) and wanted(message)):
            assert time.monotonic() < end and not isinstance(message, CameraLost), message
        return message

    def ask(request):
        link.requests.put(request)
        return until(CaptureReply)

    def run():
        try:
            analyse(source, reader, link, workers)
        except CameraLost as lost:
            messages.put(lost)

    with closing(BackgroundWorkers(link, settings)) as workers, closing(FrameReader(source.frames, True)) as reader:
        threading.Thread(target=run, daemon=True).start()
        yield SimpleNamespace(until=until, ask=ask, send=link.requests.put, lens=source.lens)


@pytest.mark.slow
def test_a_camera_is_focused_when_it_first_sees_a_pitch_and_refocus_keeps_the_teams(rig, camera_clip):
    rig.set(sharp_at=6.3)
    with capturing(rig, replace(SETTINGS, replay_mb=0)) as table:
        for state in (FocusState.MEASURING, FocusState.ESTIMATED):  # with no pitch, it tries the whole picture
            assert not table.until(CameraStatus, lambda status, state=state: status.focus is state).table
        assert table.lens.kept is None
        rig.set(clip=camera_clip)
        table.until(FrameReport, lambda report: report.phase is CapturePhase.PLAYING)
        assert table.lens.kept.dioptres == pytest.approx(6.3, abs=0.08)
        before = table.until(CameraStatus, lambda status: status.table and all(status.colours))
        assert (before.focus, "blurred" in before.advice) == (FocusState.MEASURED, False)
        rig.set(sharp_at=5.6)
        assert table.ask(RefocusRequest()).refocusing
        table.until(CameraStatus, lambda status: status.focus is FocusState.MEASURING)
        after = table.until(CameraStatus, lambda status: status.table and all(status.colours))
        assert table.lens.kept.dioptres == pytest.approx(5.6, abs=0.08)
        assert np.abs(np.subtract(after.colours, before.colours)).max() < 20


def test_the_running_camera_gives_a_sample_and_one_with_no_motor_declines_to_refocus(rig):
    rig.set(model="imx296")
    with capturing(rig, replace(SETTINGS, replay_mb=0)) as table:
        for _ in range(10):
            table.until(FrameReport, lambda report: report.phase is CapturePhase.NO_PITCH)
        reply = table.ask(SampleRequest())
        assert not table.ask(RefocusRequest()).refocusing
    sample = reply.sample
    assert (sample.name, sample.size_px, sample.asked_fps) == ("Global Shutter Camera", (1456, 1088), 60)
    assert (sample.pitch_found, sample.focus, sample.exposure_s) == (False, None, pytest.approx(0.002, rel=0.05))
    assert 0 < sample.fps < 60.1 and "level" in sample.figures and reply.jpeg.startswith(b"\xff\xd8")


def test_a_new_match_learns_the_teams_afresh_with_the_camera_left_open(rig, camera_clip):
    def teams(report):
        return {(round(each.outline.x / 20), round(each.outline.y / 20)): each.team for each in report.position.figures}

    rig.set(clip=camera_clip)
    with capturing(rig, SETTINGS) as table:
        before = teams(table.until(FrameReport, lambda report: report.position and report.position.t > 0))
        table.until(TraceSegment)
        table.send(NewTeamsRequest((SETTINGS.away, SETTINGS.home)))
        table.until(FrameReport, lambda report: report.phase is CapturePhase.SEARCHING)
        after = teams(table.until(FrameReport, lambda report: report.position))
        assert table.until(TraceSegment).first
    same_places = before.keys() & after.keys()
    assert len(same_places) > 14 and all(before[place] != after[place] for place in same_places if before[place])
    assert len(rig.library.opened) == 1
