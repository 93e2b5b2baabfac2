"""`flickref analyze`: the pipeline in line, from a file to a results folder."""

from __future__ import annotations

import json
from contextlib import closing
from pathlib import Path

from PIL import Image

from service.cli.terminal import Progress, say, warn
from service.failures import NoPitch
from service.media.files import open_file
from service.pipeline.recording import Recorder
from service.pipeline.watching import Watcher
from service.reports.findings import findings, line_up
from service.reports.sheet import sheet
from service.settings import Settings
from service.storage.records import Record, table_record
from service.storage.results import ANNOTATED, CALLS, POSITIONS, TABLE, Results


def analyze_file(path: Path, out: Path | None, settings: Settings, report: bool) -> None:
    source = open_file(path, settings)
    with closing(source.frames), Results(out, path) as results:
        watcher = Watcher(source, settings)
        try:
            with (
                results.draft(POSITIONS).open("w", encoding="utf-8") as positions,
                results.draft(CALLS).open("w", encoding="utf-8") as calls,
                closing(Progress(source.end_s)) as progress,
            ):
                run = Recorder(watcher, settings, positions, calls)
                for frame in source.frames:
                    progress.reach(frame.t)
                    _announce(run.take(frame), progress)
                _announce(run.finish(), progress)
        except NoPitch as failure:
            if watcher.tried is None:
                raise
            picture = results.publish_frame(Image.fromarray(watcher.tried.rgb()))
            raise NoPitch(
                f"{failure}. If {picture} does show a whole pitch, give the pixel places of its four corners, roughly "
                f"and in any order: --corners x,y,x,y,x,y,x,y"
            ) from failure
        table = json.dumps(table_record(watcher.table, run.warnings), indent=1, allow_nan=False)
        results.draft(TABLE).write_text(table + "\n", encoding="utf-8")
        assert run.assessment
        if annotated := report and source.still:
            results.draft_picture(ANNOTATED, sheet(frame.rgb(), watcher.table, run.assessment, run.warnings))
        results.publish()

    for warning in run.warnings:
        warn(warning)
    if source.still:
        for line in (line_up(run.assessment, watcher.table), *map(str, findings(run.assessment))):
            say(line)
    else:
        made = {0: "no calls", 1: "1 call"}.get(run.calls, f"{run.calls} calls")
        say(f"Judged {frame.t:.1f} s of video, with {run.positions} different positions and {made}.")
    say(f"Results are in {results.folder}" + (f", with a picture: {results.folder / ANNOTATED}" if annotated else ""))


def _announce(calls: list[Record], progress: Progress) -> None:
    for call in calls:
        progress.clear()
        minutes, tenths = divmod(round(max(call["t"], 0) * 10), 600)
        say(f"{minutes:2}:{tenths / 10:04.1f}  {call['text']} ({call['rule']})")
