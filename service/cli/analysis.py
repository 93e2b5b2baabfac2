"""`flickref analyze`: the pipeline in line, from a file to a results folder."""

from __future__ import annotations

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from PIL import Image

from rules.conditions.assessment import Assessment
from service.cli.terminal import Progress, say, warn
from service.failures import NoPitch
from service.media.files import open_file
from service.media.source import Source
from service.pipeline.judging import Judge
from service.pipeline.watching import Watcher
from service.reports.findings import findings, line_up
from service.reports.sheet import sheet
from service.settings import Settings
from service.storage.records import Record, position_record, table_record
from service.storage.results import ANNOTATED, CALLS, POSITIONS, TABLE, Results
from vision.frame import Frame


@dataclass(frozen=True)
class Run:
    frame: Frame  # the last one
    assessment: Assessment  # of that frame
    positions: int
    warnings: list[str]


def analyze_file(path: Path, out: Path | None, settings: Settings, report: bool) -> None:
    source = open_file(path, settings)
    with closing(source.frames), Results(out, path) as results:
        watcher = Watcher(source, settings)
        try:
            with results.draft(POSITIONS).open("w", encoding="utf-8") as file:
                run = _judge_frames(source, watcher, Judge(settings), file)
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
        results.draft(CALLS).touch()
        if annotated := report and source.still:
            results.draft_picture(ANNOTATED, sheet(run.frame.rgb(), watcher.table, run.assessment, run.warnings))
        results.publish()

    for warning in run.warnings:
        warn(warning)
    if source.still:
        for line in (line_up(run.assessment, watcher.table), *map(str, findings(run.assessment))):
            say(line)
    else:
        say(f"Judged {run.frame.t:.1f} s of video, with {run.positions} different positions.")
    say(f"Results are in {results.folder}" + (f", with a picture: {results.folder / ANNOTATED}" if annotated else ""))


def _judge_frames(source: Source, watcher: Watcher, judge: Judge, file: TextIO) -> Run:
    warnings: dict[str, None] = {}  # in the order first met
    written: Record | None = None
    positions = 0
    with closing(Progress(source.duration_s)) as progress:
        for frame in source.frames:
            progress.reach(frame.t)
            position = watcher.watch(frame)
            warnings.update(dict.fromkeys(watcher.warnings))
            if position is None:
                record: Record = {"t": 0.0, "ball": None, "figures": []}
            elif changed := judge.judge(position, watcher.table.pitch):
                assessment, record = changed, position_record(changed)
                warnings.update(dict.fromkeys(judge.warnings))
            else:
                continue
            if (timeless := record | {"t": 0.0}) != written:
                file.write(json.dumps(record, separators=(",", ":"), allow_nan=False) + "\n")
                written, positions = timeless, positions + 1
    watcher.finish()
    warnings.update(dict.fromkeys(watcher.warnings))
    return Run(frame, assessment, positions, [*warnings])
