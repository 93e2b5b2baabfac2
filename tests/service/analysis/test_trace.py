"""A trace gives the calls of the video that it came from, with no pixels."""

import gzip
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from rules.match import Match
from service.capture.tracing import TraceSegmenter
from service.pipeline.call_log import CallLog
from service.pipeline.frame_processor import FrameProcessor
from service.recording import traces
from service.settings import Settings
from service.sources.files.opening import open_file
from service.storage.trace import TraceFile
from tests.rules.moves import RECORDING
from tests.rules.test_obscured import occluded, with_a_hand_on


def kinds(folder):
    calls = map(json.loads, Path(folder, "calls.jsonl").read_text(encoding="utf-8").splitlines())
    return [call["kind"] for call in calls if call["kind"] != "touch"]


def test_a_trace_gives_exactly_the_same_calls_and_positions(flickref, attack):
    assert flickref("analyze", attack.results / "detections.trace", "--out", "again").status == 0
    assert kinds("again") == ["shootable", "goal"]
    for name in ("calls.jsonl", "positions.jsonl"):
        assert Path("again", name).read_bytes() == (attack.results / name).read_bytes()


def test_verbose_tells_each_fact_and_why_a_call_is_referred(flickref, attack):
    header, frames = gzip.decompress((attack.results / "detections.trace").read_bytes()).split(b"\n", 1)
    unknown_ends = json.loads(header) | {"home_end": None}
    Path("a.trace").write_bytes(gzip.compress(json.dumps(unknown_ends).encode() + b"\n" + frames))
    assert "Crossing" not in flickref("analyze", "a.trace", "--out", "quiet").err
    told = flickref("analyze", "a.trace", "--verbose").err
    assert "Crossing" in told
    assert "referred with the query ends" in told
    assert "figure=ball" in told


def test_the_log_names_what_was_in_doubt_as_a_call_was_referred(caplog):
    move, log, match = with_a_hand_on(12, 150, 300), CallLog(), Match(RECORDING)
    with caplog.at_level("INFO"):
        for fact in occluded(move).cross(50, 411).facts:
            before = match.state.play
            log.add(fact, match.add(fact), before)
    assert "  in doubt: whether away offended, unseen" in caplog.messages
    assert any("not plainly seen" in line and "Occluded figure=ball" in line for line in caplog.messages)


@pytest.mark.parametrize("option", [("--pitch", "1000x700"), ("--slowed", "2")])
def test_an_option_that_a_trace_cannot_use_gets_a_warning(flickref, attack, option):
    assert "keeps its own calibration" in flickref("analyze", attack.results / "detections.trace", *option).err


def test_a_trace_that_is_judged_in_its_own_folder_is_not_called_out_of_date(flickref, attack):
    shutil.copytree(attack.results, "own")
    run = flickref("analyze", "own/detections.trace", "--out", "own")
    assert (run.status, Path("own/detections.trace").exists()) == (0, True)
    assert "detections.trace" not in run.err


@pytest.mark.parametrize(
    "data", [b"", b"not a trace", gzip.compress(b"{}\n", mtime=0), gzip.compress(b'{"flickref_trace":99}\n', mtime=0)]
)
def test_a_file_that_is_no_trace_is_refused_in_one_line(flickref, data):
    Path("a.trace").write_bytes(data)
    run = flickref("analyze", "a.trace")
    assert (run.status, "a.trace" in run.err, len(run.err.splitlines())) == (3, True, 1)


def test_a_trace_that_a_power_cut_ended_gives_what_it_holds(flickref, attack):
    whole = (attack.results / "detections.trace").read_bytes()
    Path("a.trace").write_bytes(whole[: len(whole) * 9 // 10])
    assert flickref("analyze", "a.trace").status == 0
    assert kinds("a")[:1] == ["shootable"]


@pytest.fixture(scope="module")
def runs(attack):
    """As the capture process posts them."""
    settings, posted = TraceFile(attack.results / "detections.trace").header.under(Settings()), []
    source = open_file(attack.film, settings)
    processor = FrameProcessor(source, settings)
    segmenter = TraceSegmenter(processor, settings, posted.append)
    for frame in source.frames:
        if processor.process(frame):
            segmenter.add_frame()
    segmenter.flush()
    return posted


def test_a_table_keeps_its_trace_and_any_part_of_it_can_be_judged(flickref, runs, tmp_path):
    store = traces.TraceStore(tmp_path)
    for run in runs:
        store.add(run, 0.0)
    store.flush(closing=True)
    Path("late.trace").write_bytes(runs[1].opening + b"".join(run.lines for run in runs[1:]))
    for name in ("traces/00000001.trace", "late.trace"):
        assert flickref("analyze", name, "--home-end", "left", "--out", "out").status == 0
        assert kinds("out")[-1] == "goal"


def test_only_the_newest_traces_are_kept_and_none_on_a_full_disk(runs, tmp_path, monkeypatch):
    store = traces.TraceStore(tmp_path)

    def playing():
        store.add(runs[0], 0.0)
        store.flush(closing=True)
        return [int(path.stem) for path in sorted(tmp_path.glob("traces/*"))]

    kept = [playing() for _ in range(traces.FILES_KEPT + 2)][-1]
    assert kept == [*range(3, traces.FILES_KEPT + 3)]
    monkeypatch.setattr(traces.shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    assert playing() == kept
