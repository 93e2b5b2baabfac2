"""Runs the checks in order.

Those that load a library or open a camera run in subprocesses, as they may hang or crash.
"""

from __future__ import annotations

import importlib
import multiprocessing
import signal
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

from service.doctor import machine
from service.doctor.findings import CheckResult, CheckState, Words, words
from service.settings import Settings

TIMEOUT_S = 90.0  # between results; a Pi 4 may take a third of this
REINSTALL = words("reinstall")
SUBPROCESS_CHECKS = {  # each module's `examine`, and what to do if it never answers
    "imports": REINSTALL,
    "camera": words("camera.hungRemedy"),
    "speed": words("speed.hungRemedy"),
}


def examine(settings: Settings, folder: Path, scratch: Path) -> Iterator[CheckResult]:
    """Yield the result of every check. A check may leave pictures in `scratch`, for a support bundle."""
    loads = True
    for check, remedy in SUBPROCESS_CHECKS.items():
        if not loads:
            yield CheckResult(check, CheckState.UNKNOWN, words("notLoaded"))
            continue
        for result in _run_in_subprocess(check, remedy, settings, scratch):
            loads &= result.check != "imports" or result.state is not CheckState.BAD
            yield result
    yield from (machine.disk(folder, settings), machine.power(), machine.heat())


def _run_in_subprocess(check: str, remedy: Words, settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    spawn = multiprocessing.get_context("spawn")
    receiver, sender = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_run, args=(check, settings, scratch, sender), daemon=True)
    with receiver:
        with sender:
            process.start()
        try:
            while receiver.poll(TIMEOUT_S):
                if (result := receiver.recv()) is None:
                    return
                yield result
            yield CheckResult(check, CheckState.BAD, words("hung", seconds=TIMEOUT_S), remedy)
        except EOFError:
            process.join()
            yield CheckResult(check, CheckState.BAD, words("crashed", status=process.exitcode), REINSTALL)
        finally:
            process.kill()
            process.join()


def _run(check: str, settings: Settings, scratch: Path, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        for result in importlib.import_module(f"service.doctor.{check}").examine(settings, scratch):
            sender.send(result)
    except Exception as error:  # the checks that follow are still wanted
        sender.send(CheckResult(check, CheckState.BAD, words("failed", error=repr(error)), REINSTALL))
    sender.send(None)
