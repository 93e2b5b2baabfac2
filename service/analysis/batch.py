"""`flickref analyze` on several files. Each has a process of its own, so that not even a crash stops the rest."""

from __future__ import annotations

import multiprocessing
import signal
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import cast

from service.analysis.interrupt import InterruptFlag
from service.analysis.job import Job
from service.analysis.output import JobOutput, TerminalOutput
from service.failures import INTERRUPTED, OUT_OF_MEMORY, Failure
from service.sources.files.opening import recordings_in
from service.system.process import prepare_process
from service.system.terminal import print_error, print_result

POLL_S = 0.2  # how often to check for Ctrl-C


@dataclass
class _JobProcess:
    name: str
    process: BaseProcess
    outcome: int | Failure | None = None


def analyze_all(inputs: Sequence[Path], template: Job, parallel: int) -> int:
    """Analyse files and folders with the template's options, and return the highest exit status of any file."""
    statuses: list[int] = []
    paths: dict[Path, Path] = {}
    for given in inputs:
        try:
            paths |= {path.absolute(): path for path in (recordings_in(given) if _is_folder(given) else [given])}
        except Failure as failure:
            if len(inputs) == 1:
                raise
            print_error(str(failure))
            statuses.append(failure.status)
    waiting, total = deque(_jobs([*paths.values()], template)), len(paths) + len(statuses)
    workers: dict[Connection, _JobProcess] = {}
    with InterruptFlag() as stop, closing(TerminalOutput()) as terminal:
        try:
            while workers or (waiting and not stop.ever_requested):
                while waiting and len(workers) < parallel and not stop.ever_requested:
                    workers.update([_start(*waiting.popleft())])
                if stop.requested:
                    stop.acknowledge()
                    for worker in workers.values():
                        worker.process.terminate()  # it treats SIGTERM as Ctrl-C
                for pipe in cast(list[Connection], wait(workers, POLL_S)):
                    if not _receive(pipe, workers[pipe], terminal):
                        statuses.append(_exit_status(workers.pop(pipe), terminal, stop.ever_requested))
        finally:
            for worker in workers.values():
                worker.process.terminate()
    print_result(f"Done: {statuses.count(0)} of {total}.")
    return INTERRUPTED if stop.ever_requested else max(statuses)


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # opening it will say why
        return False


def _jobs(paths: Sequence[Path], template: Job) -> Iterator[tuple[str, Job]]:
    """Yield each file's name for messages, and its job. Results folders differ by more than letter case."""
    stems, names = Counter(path.stem.lower() for path in paths), Counter(path.name for path in paths)
    taken: set[str] = set()
    for path in paths:
        stem = path.stem if stems[path.stem.lower()] == 1 else f"{path.stem}-{path.suffix.lstrip('.')}"
        folder = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}").lower() not in taken)
        taken.add(folder.lower())
        job = replace(template, path=path, out=template.out and template.out / folder)
        yield path.name if names[path.name] == 1 else str(path), job


def _start(name: str, job: Job) -> tuple[Connection, _JobProcess]:
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_run_job, args=(job, theirs))
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so that Ctrl-C cannot catch it half started
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, before)
        theirs.close()
    return ours, _JobProcess(name, process)


def _receive(pipe: Connection, worker: _JobProcess, terminal: TerminalOutput) -> bool:
    """Handle one message from a job's process. Return False if the process has closed its pipe."""
    try:
        message = pipe.recv()
    except (EOFError, OSError):
        pipe.close()
        return False
    if isinstance(message, int | Failure):
        worker.outcome = message
    else:
        terminal.show(message, worker.name)
    return True


def _exit_status(worker: _JobProcess, terminal: TerminalOutput, stopping: bool) -> int:
    """Wait for a job's process to end, print its failure if it had one, and return its status."""
    worker.process.join()
    terminal.remove(worker.name)
    outcome = worker.outcome
    if outcome is None:
        outcome = INTERRUPTED if stopping else Failure(f"its analysis crashed, with status {worker.process.exitcode}")
    if isinstance(outcome, int):
        return outcome
    terminal.progress.clear()
    print_error(str(outcome) if worker.name in str(outcome) else f"{worker.name}: {outcome}")
    return outcome.status


def _run_job(job: Job, pipe: Connection) -> None:
    prepare_process()
    try:
        from service.analysis.run import analyze_file

        pipe.send(analyze_file(job, JobOutput(pipe.send)))
    except Failure as failure:
        pipe.send(failure)
    except MemoryError:
        pipe.send(Failure(OUT_OF_MEMORY))
    except KeyboardInterrupt:
        pipe.send(INTERRUPTED)
