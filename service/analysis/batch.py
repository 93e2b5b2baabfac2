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

LOOK_UP_S = 0.2  # for a Ctrl-C


@dataclass
class _Worker:
    name: str
    process: BaseProcess
    outcome: int | Failure | None = None


def analyze_all(inputs: Sequence[Path], like: Job, at_once: int) -> int:
    """Returns the highest exit status of any file."""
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
    waiting, total = deque(_jobs([*paths.values()], like)), len(paths) + len(statuses)
    workers: dict[Connection, _Worker] = {}
    with InterruptFlag() as stop, closing(TerminalOutput()) as terminal:
        try:
            while workers or (waiting and not stop.ever_asked):
                while waiting and len(workers) < at_once and not stop.ever_asked:
                    workers.update([_start(*waiting.popleft())])
                if stop.asked:
                    stop.met()
                    for worker in workers.values():
                        worker.process.terminate()  # which it takes as we took Ctrl-C
                for pipe in cast(list[Connection], wait(workers, LOOK_UP_S)):
                    if not _listen(pipe, workers[pipe], terminal):
                        statuses.append(_end(workers.pop(pipe), terminal, stop.ever_asked))
        finally:
            for worker in workers.values():
                worker.process.terminate()
    print_result(f"Done: {statuses.count(0)} of {total}.")
    return INTERRUPTED if stop.ever_asked else max(statuses)


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # opening it will say why
        return False


def _jobs(paths: Sequence[Path], like: Job) -> Iterator[tuple[str, Job]]:
    """Each with a name for messages, and a folder of its own, even where letter case does not tell folders apart."""
    stems, names = Counter(path.stem.lower() for path in paths), Counter(path.name for path in paths)
    taken: set[str] = set()
    for path in paths:
        stem = path.stem if stems[path.stem.lower()] == 1 else f"{path.stem}-{path.suffix.lstrip('.')}"
        folder = next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}").lower() not in taken)
        taken.add(folder.lower())
        job = replace(like, path=path, out=like.out and like.out / folder)
        yield path.name if names[path.name] == 1 else str(path), job


def _start(name: str, job: Job) -> tuple[Connection, _Worker]:
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_work, args=(job, theirs))
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so that Ctrl-C cannot catch it half started
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, before)
        theirs.close()
    return ours, _Worker(name, process)


def _listen(pipe: Connection, worker: _Worker, terminal: TerminalOutput) -> bool:
    """False when the worker has gone."""
    try:
        news = pipe.recv()
    except (EOFError, OSError):
        pipe.close()
        return False
    if isinstance(news, int | Failure):
        worker.outcome = news
    else:
        terminal.hear(news, worker.name)
    return True


def _end(worker: _Worker, terminal: TerminalOutput, stopping: bool) -> int:
    worker.process.join()
    terminal.forget(worker.name)
    outcome = worker.outcome
    if outcome is None:
        outcome = INTERRUPTED if stopping else Failure(f"its analysis crashed, with status {worker.process.exitcode}")
    if isinstance(outcome, int):
        return outcome
    terminal.progress.clear()
    print_error(str(outcome) if worker.name in str(outcome) else f"{worker.name}: {outcome}")
    return outcome.status


def _work(job: Job, pipe: Connection) -> None:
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
