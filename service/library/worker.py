"""The process that runs the library's jobs, so that neither their work nor a crash touches the server."""

from __future__ import annotations

import errno
import gzip
import multiprocessing
import os
import shutil
import signal
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from service.analysis.job import Job
from service.analysis.output import JobOutput, OutputLine, ProgressUpdate
from service.failures import Failure, NoPitch, Unreadable, WrongUsage
from service.system.process import prepare_process


class HighlightsJob(NamedTuple):
    results: Path
    video: Path
    draft: Path


class JobEnded(NamedTuple):
    failure: str | None = None  # a reason of refusals.py


class JobWorker:
    """The server's end of one process. It runs jobs in turn, and ends when the server does."""

    def __init__(self, niceness: int) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawn.Pipe()
        self._process = spawn.Process(target=_serve, args=(theirs, niceness), daemon=True)
        self._paused = False
        with theirs:
            self._process.start()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def submit(self, job: Job | HighlightsJob) -> None:
        self._send(job)

    def pause(self, paused: bool) -> None:
        """Have the job wait, or go on. It does so when it next reports progress, within a second or so."""
        if paused != self._paused:
            self._paused = paused
            self._send(paused)

    def receive(self, timeout_s: float) -> ProgressUpdate | JobEnded | None:
        try:
            message: ProgressUpdate | JobEnded | None = self._pipe.recv() if self._pipe.poll(timeout_s) else None
        except (EOFError, OSError):
            return JobEnded("crashed")
        return message

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # it has crashed, which `receive` reports
            self._pipe.send(message)


def _serve(pipe: Connection, niceness: int) -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(os, "nice"):
        os.nice(niceness)
    # Loaded before any job arrives, so that a photo does not wait for them.
    import service.analysis.photo_report
    import service.analysis.run  # noqa: F401

    def report(message: OutputLine | ProgressUpdate) -> None:
        if isinstance(message, ProgressUpdate):
            try:
                pipe.send(message)
                paused = False
                while paused or pipe.poll():
                    paused = pipe.recv()
            except (EOFError, OSError):  # the server has gone, and will start this job again
                os._exit(1)

    with suppress(EOFError, OSError):
        while True:
            if isinstance(job := pipe.recv(), Job | HighlightsJob):
                pipe.send(JobEnded(_run(job, JobOutput(report))))


def _run(job: Job | HighlightsJob, output: JobOutput) -> str | None:
    """Run a job, and return the reason if it fails."""
    try:
        return _analyse(job, output) if isinstance(job, Job) else _make_highlights(job, output)
    except NoPitch:
        return "no_pitch"
    except (Unreadable, WrongUsage) as failure:
        return "disk_full" if _disk_full(failure.__cause__) else "unreadable"
    except (Failure, OSError, MemoryError) as error:
        return "disk_full" if _disk_full(error) or _disk_full(error.__cause__) else "crashed"


def _disk_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def _analyse(job: Job, output: JobOutput) -> str | None:
    from service.analysis.run import analyze_file
    from service.storage.result_folder import POSITIONS

    assert job.out
    if analyze_file(job, output):  # it was told to stop, as when the system shuts down, and is not whole
        return "crashed"
    with (job.out / POSITIONS).open("rb") as plain, gzip.open(job.out / f"{POSITIONS}.gz", "wb", 6) as packed:
        shutil.copyfileobj(plain, packed)
    (job.out / POSITIONS).unlink()
    return None


def _make_highlights(job: HighlightsJob, output: JobOutput) -> str | None:
    from service.library.reviews import read_reviewed
    from service.reports.highlights import write_highlights
    from service.reports.replays import ReplayRenderer
    from service.settings import Settings
    from service.storage.fingerprints import fingerprint

    match = read_reviewed(job.results)
    record, video = match.record, match.record.video
    if fingerprint(job.video) != video.fingerprint:
        return "unreadable"
    renderer = ReplayRenderer(job.video, Settings(fps=video.fps, slowed=video.slowed), (record.from_s, record.to_s))
    with closing(renderer):
        for done, whole in write_highlights(renderer, match, job.draft):
            output.progress_count("Making highlights", done, whole)
    return None
