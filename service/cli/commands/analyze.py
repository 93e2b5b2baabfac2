from __future__ import annotations

import os.path
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from service.analysis.job import Job
from service.cli.options import option, with_settings
from service.failures import WrongUsage
from service.settings import Settings, parsers
from service.wording.catalogue import LANGUAGES


@with_settings
def analyze(
    inputs: Annotated[
        list[str],
        typer.Argument(metavar="INPUT...", help="Photos, videos, folders of them, or traces.", show_default=False),
    ],
    settings: Settings,
    out: Annotated[
        str | None, option("--out", "DIR", "Where results go. Default: a new folder named after INPUT.")
    ] = None,
    no_report: Annotated[bool, typer.Option("--no-report", help="Write only the three data files.")] = False,
    video: Annotated[bool, typer.Option("--video", help="Also write the whole video, annotated.")] = False,
    highlights: Annotated[bool, typer.Option("--highlights", help="Also write the goals and close calls.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Also write what was detected in each frame.")] = False,
    start: Annotated[str | None, option("--from", "TIME", "Where to start, as a player shows it: 90 or 1:30.")] = None,
    stop: Annotated[str | None, option("--to", "TIME", "Where to stop.")] = None,
    language: Annotated[str | None, option("--language", "|".join(LANGUAGES), "Of the report and videos.")] = None,
    jobs: Annotated[int, typer.Option("--jobs", metavar="N", min=1, max=64, help="Files to judge at once.")] = 1,
) -> int:
    """Judge a photo or a video, and write the results to a folder."""
    if out == "" or "" in inputs:
        raise WrongUsage("--out needs the name of a folder" if out == "" else "INPUT needs the name of a file")
    from_s, to_s = _seconds(start, "--from") or 0.0, _seconds(stop, "--to")
    if to_s is not None and to_s <= from_s:
        raise WrongUsage(f"--to must be later than {'--from' if start else 'the start'}")
    try:
        settings = replace(settings, language=parsers.language(language or settings.language))
    except ValueError as error:
        raise WrongUsage(f"--language: {error}") from None
    job = Job(
        Path(inputs[0]), Path(out) if out else None, settings, from_s, to_s, not no_report, video, highlights, trace
    )
    if len(inputs) > 1 or os.path.isdir(job.path):  # noqa: PTH112, since Path.is_dir can raise
        from service.analysis.batch import analyze_all

        return analyze_all([*map(Path, inputs)], job, jobs)
    from service.analysis.output import JobOutput, TerminalOutput
    from service.analysis.run import analyze_file

    with closing(TerminalOutput()) as terminal:
        return analyze_file(job, JobOutput(terminal.show))


def _seconds(text: str | None, flag: str) -> float | None:
    try:
        return None if text is None else parsers.seconds(text)
    except ValueError as error:
        raise WrongUsage(f"{flag}: {error}") from None
