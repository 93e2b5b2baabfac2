"""A full disk and a damaged log lose as little as they can, and never without a word."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks import faults
from service.failures import Failure
from service.storage import log_repair, sqlite_pages
from service.storage.event_log import LogRow
from service.storage.file_store import RESERVE_BYTES, FileStore
from service.storage.recent_rows import HEADER, RecentRows
from service.storage.recovering_log import RecoveringLog
from service.storage.sqlite_pages import PAGE
from tests.paths import ROOT


def fill_the_disk(table):
    log = table.session.event_log
    with log._lock:
        log._db.execute("PRAGMA max_page_count = 1")  # SQLite's own "disk is full"
    while table.tap("swap_ends").json["saved"]:
        pass


def scores(table):
    return [(*sheet["score"].values(), sheet["damaged"]) for sheet in table.ask("GET", "/matches").json]


def losses(table):
    return table.ask("GET", "/losses").json


def change(log, was, now, which=0):
    """Change one occurrence of some bytes in a file."""
    parts = log.read_bytes().split(was)
    log.write_bytes(was.join(parts[: which + 1]) + now + was.join(parts[which + 1 :]))


@pytest.fixture
def log(start, tmp_path):
    """The closed log of two matches, which stand 3-2 and then 1-0."""
    table = start()
    for name, scorers in (("Rovers", ["home"] * 3 + ["away"] * 2), ("City", ["home"])):
        table.new_match(home=name)
        table.tap("start_period")
        for number, team in enumerate(scorers):
            table.tap("award_goal", f"{name}-goal-{number}", team=team)
    table.close()
    return tmp_path / "data" / "log.sqlite"


def test_goals_that_wait_for_room_are_on_a_past_sheet_and_outlast_a_stop(start, monkeypatch):
    warnings = []
    monkeypatch.setattr("logging.Logger.warning", lambda _, text, *values: warnings.append(text % values))
    table = start()
    match = table.new_match()
    table.tap("start_period")
    table.tap("award_goal", team="home")
    fill_the_disk(table)
    assert not table.tap("award_goal", team="away").json["saved"]
    table.new_match()
    assert scores(table) == [(0, 0, False), (1, 1, False)]
    assert [call["team"] for call in table.ask("GET", f"/matches/{match}/calls").json] == [None, "home", "away"]
    table = start()
    assert "the last decisions wait in log.recent" in warnings.pop()
    assert (scores(table), losses(table)) == ([(0, 0, False), (1, 1, False)], [])


def test_decisions_that_can_be_kept_nowhere_are_counted_on_stopping_and_at_the_next_start(start, monkeypatch):
    table = start()
    table.new_match(home="Rovers")
    table.tap("start_period")
    with monkeypatch.context() as patch:
        patch.setattr(RecentRows, "copy", lambda *_: False)
        fill_the_disk(table)
        table.tap("award_goal", team="away")
        with pytest.raises(Failure, match="2 of the referee's decisions could not be saved"):
            table.close()
    [loss] = losses(start())
    assert loss["words"]["en"].startswith(
        "The table was stopped while its disk was full. Decisions of the referee that were lost: 2. Check the result "
        "of: Rovers"
    )


def test_any_zeroed_page_is_mended_from_the_second_copy_and_the_damaged_file_is_kept(log, tmp_path):
    with closing(RecoveringLog(log.parent)) as sound:
        was = [row for kind in ("sheet", "call", "fixture") for row in sound.rows_of_kind(kind)]
    for page in range(log.stat().st_size // PAGE):
        folder = shutil.copytree(log.parent, tmp_path / str(page))
        damaged = log.read_bytes()[: page * PAGE] + bytes(PAGE) + log.read_bytes()[(page + 1) * PAGE :]
        (folder / log.name).write_bytes(damaged)
        with closing(RecoveringLog(folder)) as mended:
            found = [row for kind in ("sheet", "call", "fixture") for row in mended.rows_of_kind(kind)]
            [loss] = mended.losses.values()
        assert [row for row in found if row.match != was[0].match] == [row for row in was if row.match != was[0].match]
        assert (loss["decisions"], (folder / loss["kept_as"]).read_bytes()) == (0, damaged)


def test_a_lost_goal_is_reported_the_score_is_kept_and_later_undos_still_hit_their_mark(log, start):
    os.truncate(log.with_name("log.recent"), HEADER)  # as if its copies had been overwritten since
    change(log, b"Rovers-goal-1", b"Rovers-goal-7")
    table = start()
    [loss] = losses(table)
    assert (loss["decisions"], loss["kept_as"], "Rovers" in loss["words"]["it"]) == (1, "log-damaged-1.sqlite", True)
    assert (scores(table), table.state("status")["troubles"]) == ([(1, 0, False), (3, 2, True)], ["log_damaged"])
    table.ask("POST", f"/matches/{loss['matches'][0]}/resume", {"tap": "resume-it"})
    table.tap("undo", entry=table.tap("award_goal", "Rovers-goal-4", team="away").json["index"])
    table.ask("POST", "/losses/acknowledge")
    table = start()
    assert (scores(table)[0], table.state("status")["troubles"], len(losses(table))) == ((3, 1, True), [], 1)


@pytest.mark.parametrize("empty", [Path.unlink, lambda log: os.truncate(log, 0)])
def test_an_emptied_log_is_reported_and_its_recent_matches_come_back(log, start, empty):
    empty(log)
    table = start()
    assert [score[:2] for score in scores(table)] == [(1, 0), (3, 2)]
    assert (losses(table)[0]["decisions"], table.state("status")["troubles"]) == (0, ["log_damaged"])


@pytest.mark.parametrize(
    "was",
    [
        b'"refereed"',
        b"fixture{",
        *(pytest.param(was, marks=pytest.mark.slow) for was in (b'"source"', b'"team"', b"terms{", b"uptime")),
    ],
)
def test_one_changed_letter_in_a_log_of_the_first_release_is_reported_and_the_rest_is_served(log, start, was):
    faults.as_the_first_release(log.parent)
    change(log, was, was[:2] + b"q" + was[3:], which=log.read_bytes().count(was) - 1)
    table = start()
    for sheet in table.ask("GET", "/matches").json:
        assert table.ask("GET", f"/matches/{sheet['id']}/calls").status == 200
        assert table.ask("POST", f"/matches/{sheet['id']}/resume", {"tap": f"resume-{sheet['id']}"}).status == 200
    assert (sorted(score[:2] for score in scores(table)), len(losses(table))) == ([(1, 0), (3, 2)], 1)


def test_damage_that_a_large_log_s_start_does_not_check_for_is_mended_when_it_is_met(log, start, monkeypatch):
    monkeypatch.setattr(log_repair, "WHOLE_CHECK_BYTES", 0)
    monkeypatch.setattr(log_repair, "NEWEST_ROWS", 3)
    change(log, b'"home":3,"away":2', b'"home":3,"away":9', which=log.read_bytes().count(b'"home":3,"away":2') - 1)
    table = start()
    assert losses(table) == []
    assert ([score[:2] for score in scores(table)], len(losses(table))) == ([(1, 0), (3, 2)], 1)
    assert table.tap("award_goal", team="away").json["saved"]


def test_a_stop_in_the_middle_of_a_repair_loses_nothing(log, start, monkeypatch):
    os.truncate(log.with_name("log.recent"), HEADER)
    change(log, b"SQLite format", b"SQLite formax")
    rename = Path.rename
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "rename", lambda path, to: 1 / 0 if path.name == "log.draft" else rename(path, to))
        RecoveringLog(log.parent)
    assert scores(start()) == [(1, 0, False), (3, 2, False)]


def test_the_second_copy_keeps_the_newest_rows_and_never_overwrites_unsaved_ones(tmp_path, monkeypatch):
    monkeypatch.setattr("service.storage.recent_rows.SIZE", 5000)
    with closing(RecoveringLog(tmp_path)) as log:
        for number in range(100):
            log.append([LogRow("m", "note", {"number": number})], durable=True)
        kept = log._recent.rows()
        assert 30 < len(kept) < 100 and [row.seq for row in kept] == [*range(101 - len(kept), 101)]
        unsaved = [kept[-1]._replace(seq=seq) for seq in range(101, 200)]
        copied = [row for row in unsaved if log._recent.copy([row], saved=False)]
        assert 30 < len(copied) < len(unsaved) and log._recent.rows()[-len(copied) :] == copied


def test_pages_are_read_as_sqlite_reads_them_overflow_and_write_ahead_log_included(tmp_path):
    rows = {n: [n * 7**n % 10**15 - 5, n / 3 + 0.1, "é" * n**2, bytes([n]) * 150 * n, None] for n in range(1, 90)}
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as db:
        db.executescript("CREATE TABLE t (a, b, c, d, e)")
        for number, values in rows.items():
            db.execute("PRAGMA journal_mode = WAL" if number == 50 else "")
            db.execute("INSERT INTO t VALUES (?, ?, ?, ?, ?)", values)
        found = [*sqlite_pages.records(tmp_path / "db", tmp_path / "db-wal")]
    assert all(row in found for row in rows.items())


@pytest.mark.slow
def test_seeded_faults_of_every_kind_end_well(tmp_path):
    assert {faults.run(seed)[1] for seed in range(sum(faults.FAULTS.values()))} <= {*faults.OUTCOMES[:2]}


def test_kept_replays_outlast_the_others_but_leave_them_some_room(tmp_path, monkeypatch):
    disk = SimpleNamespace(free=10**10)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: disk)

    def stored():
        return "".join(name for name in "abcdefghijklmnopqrstuvwxyz" if FileStore(tmp_path, 100).get(name))

    store = FileStore(tmp_path, 100)
    for name in "abcdefghijklmn":
        store.put(name, bytes(10), kept=name == "a")
        store.keep("b")
    assert stored() == "abghijklmn"
    for name in "opqrstuvw":
        store.put(name, bytes(10), kept=True)
    store.put("x", bytes(10))
    assert stored() == "opqrstuvwx"

    monkeypatch.setattr(
        shutil, "disk_usage", lambda folder: SimpleNamespace(free=RESERVE_BYTES + 105 - 10 * len(stored()))
    )
    store = FileStore(tmp_path, 1000)
    with pytest.raises(OSError, match="No space"):
        store.put("y", bytes(10))
    store.put("z", bytes(10), kept=True)
    assert stored() == "opqrstuvwz"


def test_a_garbled_call_of_the_first_release_costs_no_later_undo(start, tmp_path):
    table = start()
    table.tap("undo", entry=table.tap("book", team="home", card="yellow").json["index"])
    table.close()
    faults.as_the_first_release(tmp_path / "data")
    change(tmp_path / "data" / "log.sqlite", b'"verdict"', b'"verdiqt"')
    table = start()
    assert (table.state()["cards"], [loss["decisions"] for loss in losses(table)]) == ([], [0])


ON_A_FULL_DISK = """
import contextlib, pathlib, sys
from service.storage.recovering_log import LogRow, RecoveringLog

folder = pathlib.Path(sys.argv[1])
RecoveringLog(folder).close()
for number in range(3):
    with contextlib.suppress(OSError), (folder / "filler").open("ab", 0) as filler:
        while filler.write(bytes(4096)):
            pass
    with contextlib.closing(RecoveringLog(folder)) as log:
        log.append([LogRow("", "losses_seen", {"id": number})], durable=True)
        print(len(log.rows("", "losses_seen")))
with contextlib.suppress(OSError), (folder / "filler").open("ab", 0) as filler:
    while filler.write(bytes(4096)):
        pass
RecoveringLog(folder / "new")
"""


def test_a_log_opens_on_a_full_disk_at_every_start_and_a_new_one_says_that_the_disk_is_full(tmp_path):
    small_disk = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs -o size=3m tmpfs "$0" && "$@"', tmp_path]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"], check=False).returncode:
        pytest.skip("this system lets no process mount a disk of its own")
    command = [*small_disk, sys.executable, "-c", ON_A_FULL_DISK, tmp_path]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ran.stdout.split() == ["1", "2", "3"]
    assert ran.stderr.endswith("the disk is full. Free a few megabytes on it, and start again\n")
