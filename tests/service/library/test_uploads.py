"""The library's routes: what they take, what they refuse, and who may use them."""

import datetime
import errno
import os
from pathlib import Path

import pytest

from service.library import jobs, uploads
from service.library.uploads import CHUNK_BYTES, RESERVE_BYTES, Uploads
from tests.service.library.phones import MP4, analysed
from tests.service.reports.matches import MATCH, record_of


@pytest.fixture
def library(open_library, monkeypatch):
    """With a period running, so that no video is judged."""
    monkeypatch.setattr(jobs.JobRunner, "expect_photos", lambda self: None)
    return open_library(period_running=True)


def assert_refused(library, answer, status, reason):
    assert (answer.status, answer.json["error"], library.stored()) == (status, reason, [])
    assert answer.json["words"]["en"] != answer.json["words"]["it"]


def test_bad_files_are_refused_and_leave_nothing(library):
    for name in (
        "../../access.json",
        "a\\b.mp4",
        "<img src=x>.mp4",
        "a\0.mp4",
        "a\r\nb",
        "x\u202egpj.exe",
        "..",
        "a" * 201,
    ):
        assert_refused(library, library.begin(10, name=name), 422, "bad_name")
    assert_refused(library, library.begin(0), 422, "empty")
    assert_refused(library, library.begin(100_000_001, "photo"), 413, "photo_too_large")
    assert_refused(library, library.begin(10**15), 413, "video_too_large")
    playlist = b"#EXTM3U\n#EXTINF:1,\nother.mp4\n"
    for kind, data in (("photo", b"%PDF-1.7"), ("photo", MP4), ("video", playlist), ("video", b"\xff\xd8\xff\xe0")):
        entry = library.begin(len(data) + 5, kind).json["id"]
        assert_refused(library, library.put(entry, 0, data), 415, f"not_a_{kind}")


def test_a_full_disk_is_refused_and_leaves_nothing(library, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    entry = library.begin(2000).json["id"]
    with monkeypatch.context() as patch:
        patch.setattr(uploads.os, "fsync", full)
        assert_refused(library, library.put(entry, 0, MP4), 507, "disk_full")
        assert_refused(library, library.begin(2000), 507, "disk_full")
    entry = library.begin(2000).json["id"]
    monkeypatch.setattr(Uploads, "free_bytes", lambda self: RESERVE_BYTES + 500)
    assert_refused(library, library.put(entry, 0, MP4), 507, "disk_full")
    assert_refused(library, library.begin(2000), 507, "no_room")


def test_unfinished_uploads_keep_their_room_until_they_are_abandoned(library, monkeypatch):
    monkeypatch.setattr(Uploads, "free_bytes", lambda self: RESERVE_BYTES + 3000)
    first = library.begin(2000).json["id"]
    assert library.begin(2000, key="another").json["error"] == "no_room"
    os.utime(library.folder / "library/items" / first / "item.json", (0, 0))
    assert library.begin(2000, key="another").status == 200
    assert library.call("GET", f"/entries/{first}").status == 404


def test_an_upload_resumes_after_a_restart_and_takes_each_byte_once(library, open_library):
    entry = library.begin(2000, name="Città d'Italia 😀.mp4").json["id"]
    assert library.put(entry, 0, MP4).json["received"] == 1000
    assert [library.put(entry, *chunk).status for chunk in ((0, MP4), (1500, b"x"), (1000, bytes(1001)))] == [409] * 3
    assert library.put(entry, 1000, bytes(CHUNK_BYTES + 1)).status == 413
    library = open_library(period_running=True)
    again = library.begin(2000, name="renamed.mov").json
    assert (again["id"], again["received"], again["name"]) == (entry, 1000, "Città d'Italia 😀.mp4")
    assert library.put(entry, 1000, b"y" * 1000).json["state"] == "paused"
    assert (library.folder / "library/items" / entry / "upload").read_bytes() == MP4 + b"y" * 1000
    assert (library.call("DELETE", f"/entries/{entry}").status, library.stored()) == (204, [])


def test_beyond_loopback_the_library_needs_a_code_that_cannot_referee(library, open_library):
    library = open_library(paired=True, period_running=True)
    (library.folder / "recordings").mkdir()
    (library.folder / "recordings/0001-ab.mp4").write_bytes(MP4)
    assert [library.begin(10).status, library.call("GET", "/entries").status, library.stored()] == [401, 401, []]
    assert library.call("POST", "/pair", {"code": "0"}).status == 403
    referee = {"Authorization": f"Bearer {library.referee.key}"}
    pin = library.call("GET", "/invitation", **referee).json["pin"]
    player = {"Cookie": library.call("POST", "/pair", {"code": pin}).headers["Set-Cookie"].partition(";")[0]}
    assert library.begin(10, **player).status == 200
    assert library.begin(10, Origin="http://other.test", **player).status == 403
    assert library.ask("POST", "/matches", {}, **player).status == 401
    listed = [library.call("GET", "/entries", **who).json["recordings"] for who in (player, referee)]
    assert [len(each) for each in listed] == [0, 1]
    assert library.call("POST", "/recordings/0001-ab.mp4", {}, **player).status == 401
    entry = library.call("POST", "/recordings/0001-ab.mp4", {}, **referee).json["id"]
    assert library.call("DELETE", f"/entries/{entry}", **player).status == 204
    assert (library.folder / "recordings/0001-ab.mp4").exists()


def test_a_folder_of_analyze_is_reviewed_in_place_and_never_deleted(library, tmp_path):
    entry = analysed(results := tmp_path / "final", record_of(MATCH), library.folder, datetime.date(2026, 5, 1))
    (results / "calls.csv").write_text("my own")
    for change in ({"t": 60, "ruling": "no_goal"}, {"t": 200, "note": "Lucky"}):
        assert library.call("POST", f"/entries/{entry}/corrections", {"kind": "goal", **change}).status == 204
    for wrong in ({"t": 9000, "note": "x"}, {"t": 5, "ruling": "goal"}, {"t": 5, "note": "x" * 501}):
        assert library.call("POST", f"/entries/{entry}/corrections", {"kind": "goal", **wrong}).status == 422
    assert library.call("GET", "/entries?lang=it").json["entries"][0]["result"] == "Casa - Ospiti: 1-1, 1 da rivedere"
    assert "<title>Home v Away: 1-1, one to review" in (results / "report.html").read_text(encoding="utf-8")
    assert "Lucky" in (results / "calls.csv").read_text(encoding="utf-8")
    assert [file.read_text() for file in results.glob("earlier*/*")] == ["my own"]
    part = library.call("GET", f"/entries/{entry}/media/call-0.mp4", Range="bytes=4-7")
    assert (part.status, part.data, part.headers["Content-Range"]) == (206, b"ftyp", "bytes 4-7/1000")
    assert library.call("GET", f"/entries/{entry}/media/match.json").status == 404
    before = sorted(results.iterdir())
    library.call("DELETE", f"/entries/{entry}")
    assert (library.call("GET", "/entries").json["entries"], sorted(results.iterdir())) == ([], before)


@pytest.mark.slow
def test_a_job_waits_while_a_period_runs_and_can_be_deleted_part_way(library, attack):
    entry = library.send(Path(attack.film).read_bytes())
    running = library.mounted.library.jobs.progress
    assert (library.wait_for(entry, "paused")["share"], running) == (None, {})
    library.session.period_running = False
    library.wait_for(entry, "judging")
    library.session.period_running = True  # before its process has read a frame
    library.wait_for(entry, "paused")
    assert not library.mounted.library.jobs._closing.wait(4)
    assert running[entry].stage == "judging"
    assert (library.call("DELETE", f"/entries/{entry}").status, library.stored(), running) == (204, [], {})
