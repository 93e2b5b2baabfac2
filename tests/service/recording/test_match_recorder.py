"""Recordings of whole matches."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from service.recording.encoder import FootageEncoder
from service.recording.match_recorder import MatchRecorder
from service.settings import Settings
from service.sources.files.opening import open_file
from tests.service.web.table_bench import KITTED
from vision import Frame

MATCH = "0123abcd"


def segments(times):
    """Each frame's brightness tells its time."""
    made, grey = [], np.full((48, 64), 128, np.uint8)
    encoder = FootageEncoder(made.append)
    for t in times:
        encoder.add(Frame(t, np.full((96, 128), 20 + 4 * t, np.uint8), grey, grey, False, 709), None, None)
    encoder.flush()
    return made


def played(path):
    source = open_file(path, Settings())
    with closing(source.frames):
        return [(frame.t, (frame.y.mean() - 20) / 4) for frame in source.frames], source.warnings


def record(match_recorder, times, match=MATCH, in_play=lambda t: True):
    for segment in segments(times):
        match_recorder.add(segment, 100.0, match, in_play(segment.times[0]))
        match_recorder.flush()


def test_uneven_times_and_gaps_are_kept_and_a_cut_anywhere_costs_only_the_end(tmp_path):
    times = [*np.arange(0, 2, 1 / 56), *np.arange(2, 4, 1 / 28), *np.arange(9, 11, 1 / 56)]
    record(match_recorder := MatchRecorder(tmp_path, on=True), times)
    [path] = match_recorder.folder.iterdir()
    whole = path.read_bytes()  # as a power cut leaves it: never closed
    for share in np.linspace(0.4, 1, 25):
        (tmp_path / "cut.mp4").write_bytes(whole[: round(share * len(whole))])
        frames, _ = played(tmp_path / "cut.mp4")
        assert [t for t, _ in frames] == pytest.approx(times[: len(frames)], abs=1e-3)
        assert len(frames) >= (share - 0.3) * len(times)
    assert times[-1] - frames[-1][0] < 0.6
    match_recorder.close()
    frames, warnings = played(path)
    assert (len(frames), warnings) == (len(times), [])
    assert [shown for _, shown in frames] == pytest.approx(times, abs=0.6)


def test_it_records_from_just_before_play_to_just_after_and_each_match_apart(tmp_path):
    match_recorder = MatchRecorder(tmp_path, on=True)
    record(match_recorder, np.arange(0, 50, 0.1), in_play=lambda t: 20 <= t < 30)
    assert not match_recorder.running
    record(match_recorder, np.arange(0, 1, 0.1), "ffff")
    assert match_recorder.running
    match_recorder.close()
    assert [each["name"] for each in match_recorder.recordings()] == ["0002-ffff.mp4", f"0001-{MATCH}.mp4"]
    frames, _ = played(match_recorder.folder / f"0001-{MATCH}.mp4")
    assert (frames[0][1], frames[-1][1]) == pytest.approx((10, 35), abs=1)


def test_a_full_disk_stops_it_without_loss_and_room_starts_it_again(tmp_path, monkeypatch):
    match_recorder = MatchRecorder(tmp_path, on=True)
    for second, free_mb in enumerate((5000, 900, 5000)):
        monkeypatch.setattr("service.recording.match_recorder.disk_free_mb", lambda folder, free_mb=free_mb: free_mb)
        record(match_recorder, np.arange(second, second + 0.95, 0.1))
        assert match_recorder.stopped == (free_mb == 900)
    match_recorder.close()
    assert [len(played(path)[0]) for path in match_recorder.folder.iterdir()] == [10, 10]
    assert match_recorder.lost_frames == 10


def test_what_a_slow_card_loses_is_counted(tmp_path):
    match_recorder, times = MatchRecorder(tmp_path, on=True), np.arange(0, 25, 0.125)
    for segment in segments(times):
        match_recorder.add(segment, 0, MATCH, in_play=True)
    match_recorder.close()
    frames, _ = played(match_recorder.folder / f"0001-{MATCH}.mp4")
    assert (len(frames), match_recorder.lost_frames) == (20 * 8, 5 * 8)
    assert frames[0][1] == pytest.approx(5, abs=0.6)


def test_nothing_is_recorded_unless_asked(tmp_path):
    record(MatchRecorder(tmp_path, on=False), np.arange(0, 2, 0.1))
    assert not [*tmp_path.iterdir()]


def test_only_the_referee_may_fetch_or_delete_a_recording(start, page):
    table = start(replace(KITTED, record=True), paired=True)
    match_recorder, old, new = table.session.match_recorder, f"0001-{MATCH}.mp4", "0002-ffff.mp4"
    for match in (MATCH, "ffff"):
        record(match_recorder, np.arange(0, 2, 0.1), match)
    for method, route in (("GET", ""), ("GET", f"/{old}"), ("DELETE", f"/{old}")):
        assert table.ask(method, f"/recordings{route}").status == 401
    key = {"Authorization": f"Bearer {table.access.key}"}
    assert table.ask("GET", "/recordings/..%2Faccess.json", **key).status == 404
    assert table.ask("DELETE", f"/recordings/{new}", **key).json["error"] == "still_recording"
    page.goto(f"{table.url}/#key={table.access.key}")
    expect(page.locator("[data-notice=sound]")).to_be_visible()
    page.locator("nav [value=setUp]").click()
    page.locator("[value=device]").click()
    row = page.locator("#recordings li", has_text=old)
    with page.expect_download() as download:
        row.get_by_text("Download").click()
    assert download.value.path().read_bytes() == (match_recorder.folder / old).read_bytes()
    row.get_by_text("Delete").click()
    assert (match_recorder.folder / old).exists()
    row.get_by_text("Delete for good").click()
    expect(page.locator("#recordings li")).to_have_count(1)
    assert [path.name for path in match_recorder.folder.iterdir()] == [new]
